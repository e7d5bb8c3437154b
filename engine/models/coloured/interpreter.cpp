#include "engine/models/coloured/interpreter.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "engine/models/coloured/decimal_time.hpp"
#include "engine/models/coloured/pools/bytes.hpp"
#include "engine/models/coloured/token_rules.hpp"
#include "engine/models/ml/fault.hpp"

namespace trawl::coloured {

Interpreter::Interpreter(Core& core, Edges edges, std::uint64_t seed)
    : net_(core.net),
      table_(core.tokens),
      tokens_(core.tokens),
      shared_evaluator_(std::make_shared<ml::Evaluator>(net_.program)),
      evaluator_(*shared_evaluator_),
      seeded_(seed),
      sampling_(edges == Edges::sampled),
      binding_(net_.program.variable_count()),
      references_(net_.references.list.size()) {
  if (net_.settings.note_branches) evaluator_.note_branches_in(&branches_);
  if (sampling_) {
    evaluator_.set_chance(&seeded_);
    evaluator_.allow_assignments();
  }
}

void Interpreter::enter(std::uint32_t transition, std::span<const ml::Value> values) {
  evaluator_.reset();
  if (!references_.empty()) {
    evaluator_.references() = references_;
    evaluator_.set_assignable({});
  }
  if (!sampling_) evaluator_.set_chance(nullptr);
  evaluator_.set_instance(net_.source.transitions[transition].instance);
  bind(net_.transitions[transition], values);
}

void Interpreter::bind(const CompiledTransition& transition, std::span<const ml::Value> values) {
  for (std::size_t i = 0; i < values.size(); ++i) binding_[transition.variables[i]] = values[i];
}

std::vector<ml::Value> Interpreter::values(const CompiledTransition& transition) const {
  std::vector<ml::Value> values(transition.variables.size());
  std::ranges::transform(transition.variables, values.begin(), [&](auto v) { return binding_[v]; });
  return values;
}

TokenId Interpreter::intern_variable(ml::VariableId variable, ml::Value value) {
  return tokens_.intern(*net_.program.variable(variable).colours, value);
}

// Tokens are often passed on unchanged, and then a long one need not be read again.
TokenId Interpreter::checked_colour(std::uint32_t place, ml::Value value, const ml::Term& term) {
  Checked& slot = checked_[((Word{place} << 20) + value.bits()) * 0x9E3779B97F4A7C15 >> 54];
  if (slot.bits == value.bits() && slot.place == place) return slot.colour;
  const ml::ColourSet& colours = *net_.places[place].colours;
  require_member(colours, value, term, evaluator_);
  const TokenId colour = tokens_.intern(colours, value);
  if (value.is_integer() || value.object().shared) slot = {value.bits(), place, colour};
  return colour;
}

void Interpreter::add_taken(const ArcTerm& input, std::vector<TokenMove>& taken) {
  evaluated_.clear();
  evaluator_.add_tokens(input.term, binding_, evaluated_);
  for (const ml::Tokens& tokens : evaluated_) {
    const TokenId colour = tokens_.intern(*net_.places[input.place].colours, tokens.value);
    taken.push_back(taken_move(net_, input, tokens, colour));
  }
}

void Interpreter::add_given(std::uint32_t place, const ml::Term& term, double delay,
                            std::vector<TokenMove>& given) {
  evaluated_.clear();
  evaluator_.add_tokens(term, binding_, evaluated_);
  for (const ml::Tokens& tokens : evaluated_) {
    given.push_back(
        given_move(net_, place, term, tokens, checked_colour(place, tokens.value, term), delay));
  }
}

// The binder has evaluated these among failing candidates, so they run again for their branches.
void Interpreter::note_enabling(const CompiledTransition& transition) {
  branches_.clear();
  if ((transition.enabling_effects & (ml::kDraws | ml::kAssigns)) != 0) return;
  CodeReadings* const readings = evaluator_.note_readings_in(nullptr);  // a guard is read apart
  for (const ml::Conjunct& conjunct : transition.guard.conjuncts) {
    evaluator_.holds(conjunct.test, binding_);
  }
  evaluator_.note_readings_in(readings);
  for (const ArcTerm& input : transition.inputs) {
    evaluated_.clear();
    evaluator_.add_tokens(input.term, binding_, evaluated_);
  }
}

void Interpreter::allow_own_assignments(const CompiledTransition& transition, std::size_t output) {
  if (!transition.touched.empty()) evaluator_.set_assignable(transition.own_references[output]);
}

void Interpreter::add_assigned(Outcome& outcome) {
  for (std::uint32_t number = 0; number < references_.size(); ++number) {
    const ml::Value now = evaluator_.references()[number], before = references_[number];
    if (now.bits() == before.bits() || (before && ml::equal(now, before))) continue;
    outcome.assigned.emplace_back(number,
                                  tokens_.intern(*net_.references.list[number].colours, now));
  }
}

Outcome Interpreter::perform(const CompiledTransition& transition) try {
  if (net_.settings.note_branches) note_enabling(transition);
  if (!transition.touched.empty()) evaluator_.set_assignable(transition.assigned);
  if (transition.code) evaluator_.run(*transition.code, binding_);
  allow_own_assignments(transition, transition.outputs.size());
  const double delay = transition.delay ? evaluator_.number(*transition.delay, binding_) : 0;
  Outcome outcome;
  if (transition.code && net_.settings.controlled) {
    for (const ml::VariableId result : transition.code->outputs)
      outcome.results.push_back(intern_variable(result, binding_[result]));
  }
  outcome.given.reserve(transition.outputs.size());
  for (std::size_t output = 0; const auto& [place, term] : transition.outputs) {
    allow_own_assignments(transition, output++);
    const std::size_t first = outcome.given.size();
    add_given(place, term, delay, outcome.given);
    refuse_stamps_if_relative(net_, term, TokenMoves(outcome.given).subspan(first));
  }
  normalise(outcome.given, table_);
  outcome.branches = branches_;
  add_assigned(outcome);
  return outcome;
} catch (const ml::Fault& fault) {
  evaluator_.blame_last_expression(fault);
}

std::vector<Outcome> Interpreter::outcomes(std::uint32_t transition,
                                           std::span<const ml::Value> values) {
  std::vector<Outcome> outcomes;
  std::unordered_map<std::string, std::size_t> positions;
  ml::EveryChance chance;
  for (bool more = true; more;) {
    enter(transition, values);
    if (!sampling_) evaluator_.set_chance(&chance);
    Outcome outcome = perform(net_.transitions[transition]);
    outcome.probability = chance.probability();
    more = chance.next();
    if (more || !outcomes.empty()) {
      std::string key;
      append_bytes(key, outcome.assigned.size());
      for (const auto& [number, contents] : outcome.assigned) append_bytes(key, number, contents);
      for (const TokenId result : outcome.results) append_bytes(key, result);
      append_flows(key, outcome.given);
      if (const auto [known, fresh] = positions.emplace(key, outcomes.size()); !fresh) {
        Outcome& same = outcomes[known->second];
        same.probability += outcome.probability;
        std::ranges::set_union(std::exchange(same.branches, {}), outcome.branches,
                               std::back_inserter(same.branches));
        continue;
      }
    }
    outcomes.push_back(std::move(outcome));
  }
  if (outcomes.size() == 1) outcomes.front().probability = 1;  // whatever the rounding
  return outcomes;
}

std::vector<TokenMove> Interpreter::initial_tokens(std::uint32_t place) {
  const ml::Inscription& initial = net_.places[place].initial;
  if (!initial.variables.empty()) {
    throw InputError(net_.source.places[place].initial.where,
                     fmt::format("an initial marking cannot use the variable '{}'",
                                 net_.program.variable(initial.variables.front()).name));
  }
  evaluator_.reset();
  evaluator_.set_instance(net_.source.places[place].instance);
  std::vector<TokenMove> flows;
  for (const ml::Term& term : initial.terms) add_given(place, term, 0, flows);
  normalise(flows, table_);
  return flows;
}

Held Interpreter::arriving(const TokenMove& given, double now) {
  if (!net_.places[given.place].timed) return {given.colour, given.count};
  double stamp = given.time + (given.stamped ? 0 : now);
  if (net_.time == TimeMode::relative) stamp = std::max(as_decimal(stamp, stamp), 0.0);
  require_exact_stamp(net_, given.place, stamp);
  return {tokens_.stamped(given.colour, stamp), given.count};
}

}  // namespace trawl::coloured
