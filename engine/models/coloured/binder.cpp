#include "engine/models/coloured/binder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "engine/support/job.hpp"

namespace trawl::coloured {
namespace {

using Action = BindingPlan::Action;

}  // namespace

Binder::Binder(const Core& core, Interpreter& interpreter)
    : net_(core.net), tokens_(core.tokens), interpreter_(interpreter) {
  clear();
}

void Binder::clear() {
  arena_.clear();
  bindings_.clear();
  nodes_.clear();
  checks_.clear();
  children_.clear();
  roots_.assign(net_.transitions.size(), WordMap::kAbsent);
}

void Binder::begin(std::uint32_t transition, std::span<const Multiset> marking,
                   std::vector<BindingId>& found) {
  transition_ = &net_.transitions[transition];
  index_ = transition;
  marking_ = marking;
  found_ = &found;
  picked_.resize(std::max(picked_.size(), transition_->plan.picks.size()));
  starts_ = transition_->samples;
  past_guard_ = is_one_off_ = false;
}

void Binder::find(std::uint32_t transition, std::span<const Multiset> marking, bool afresh,
                  std::vector<BindingId>& found) {
  begin(transition, marking, found);
  if (afresh || roots_[transition] == WordMap::kAbsent) roots_[transition] = extend(kNone, 0);
  descend(roots_[transition], 0);
}

void Binder::find_from(Starts starts, bool past_guard, std::uint32_t transition,
                       std::span<const Multiset> marking, std::vector<BindingId>& found) {
  begin(transition, marking, found);
  if (!starts.empty()) starts_ = starts;
  past_guard_ = past_guard;
  is_one_off_ = true;
  descend(extend(kNone, 0), 0);
}

void Binder::descend(BindingId first, std::size_t stage) {
  const auto& picks = transition_->plan.picks;
  const auto present = [&](const TokenMove& flow) {
    return holds(marking_[flow.place], flow, tokens_);
  };
  for (BindingId id = first; id != kNone; id = nodes_[id].next) {
    const Node node = nodes_[id];
    ++tried_;
    if (!std::all_of(checks_.begin() + node.first_check, checks_.begin() + node.end_check,
                     present)) {
      continue;
    }
    if (stage == picks.size()) {
      found_->push_back(id);
      continue;
    }
    const std::uint32_t place = transition_->inputs[picks[stage]].place;
    const bool timed = net_.places[place].timed;
    picked_[stage] = kPlainToken;
    tried_ += marking_[place].size();
    check_work();
    for (const Held& held : marking_[place]) {
      const TokenId colour = timed ? tokens_[held.token].colour : held.token;
      if (std::exchange(picked_[stage], colour) == colour) continue;
      BindingId child = is_one_off_ ? WordMap::kAbsent : children_.find(pair_key(id, colour));
      if (child == WordMap::kAbsent) {
        child = extend(id, stage + 1);
        if (!is_one_off_) children_.set(pair_key(id, colour), child);
      }
      if (child != kNone) descend(child, stage + 1);
    }
  }
}

// Makes the bindings that follow from the stage's pick, and returns the first.
BindingId Binder::extend(BindingId parent, std::size_t stage) {
  check_work();
  retention_.note_new_result(
      std::accumulate(picked_.begin(), picked_.begin() + stage, Word{index_} + 1,
                      [](Word key, TokenId colour) { return scramble(key) + colour; }));
  const BindingPlan& plan = transition_->plan;
  TokenMove picked;
  const auto first = static_cast<BindingId>(bindings_.size());
  ranged_ = 0;
  if (parent == kNone) {
    const std::vector<ml::Value> unbound(starts_.empty() ? transition_->variables.size() : 0);
    for (const std::vector<ml::Value>& start : starts_.empty() ? Starts(&unbound, 1) : starts_) {
      interpreter_.enter(index_, start);
      taken_.clear();
      run(plan.stages[stage], nullptr);
    }
  } else {
    interpreter_.enter(index_, bindings_[parent].values);
    picked = {transition_->inputs[plan.picks[stage - 1]].place, picked_[stage - 1], 1};
    const ml::Value value = tokens_[picked.colour].value;
    if (!interpreter_.evaluator().match(plan.patterns[stage - 1], value, interpreter_.binding())) {
      return kNone;
    }
    taken_.assign(bindings_[parent].taken.begin(), bindings_[parent].taken.end());
    run(plan.stages[stage], bindings_[parent].fault);
  }
  nodes_.resize(bindings_.size());
  const TokenMoves checked = parent == kNone ? TokenMoves() : bindings_[parent].taken;
  for (BindingId id = first; id < bindings_.size(); ++id) {
    nodes_[id].next = id + 1 < bindings_.size() ? id + 1 : kNone;
    nodes_[id].first_check = checks_.size();
    for (const TokenMove& flow : bindings_[id].taken) {
      if (net_.places[flow.place].timed || flow == picked) continue;
      if (std::ranges::find(checked, flow) == checked.end()) checks_.push_back(flow);
    }
    nodes_[id].end_check = checks_.size();
  }
  return first < bindings_.size() ? first : kNone;
}

void Binder::run(Actions actions, std::exception_ptr fault) {
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const Action& action = actions[i];
    if (action.kind == Action::Kind::range) {
      if (interpreter_.binding()[action.index]) continue;  // it was given its value
      return range(action.index, actions.subspan(i + 1), fault);
    }
    try {
      if (!passes(action)) return;
    } catch (const InputError&) {
      if (!fault) fault = std::current_exception();
      if (action.kind == Action::Kind::solve) break;  // what follows needs its variables
    }
  }
  keep(std::move(fault));
}

bool Binder::passes(const Action& action) {
  ml::Evaluator& evaluator = interpreter_.evaluator();
  const ml::Binding binding = interpreter_.binding();
  const auto& conjuncts = transition_->guard.conjuncts;
  switch (action.kind) {
    case Action::Kind::test:
      return past_guard_ || evaluator.holds(conjuncts[action.index].test, binding);
    case Action::Kind::confirm:
      return ml::equal(evaluator.evaluate(transition_->inputs[action.index].term.value, binding),
                       tokens_[picked_[action.detail]].value);
    case Action::Kind::solve: {
      const auto& equation = conjuncts[action.index].equations[action.detail];
      const auto is_bound = [&](ml::VariableId id) { return static_cast<bool>(binding[id]); };
      if (past_guard_ && std::ranges::all_of(equation.pattern.variables, is_bound)) return true;
      return evaluator.match(equation.pattern, evaluator.evaluate(equation.source, binding),
                             binding);
    }
    case Action::Kind::take_picked: {
      const auto& [place, term] = transition_->inputs[action.index];
      taken_.push_back({place, picked_[action.detail], add_copies(0, term.copies.value_or(1))});
      return true;
    }
    default:
      interpreter_.add_taken(transition_->inputs[action.index], taken_);
      return true;
  }
}

void Binder::range(ml::VariableId variable, Actions rest, const std::exception_ptr& fault) {
  const ml::ColourSet& colours = *net_.program.variable(variable).colours;
  const std::vector<ml::Value> before = interpreter_.values(*transition_);
  const std::size_t taken = taken_.size();
  for (std::uint64_t position = 0; position < colours.size; ++position) {
    if (++ranged_ > kMaxRanged) {
      throw LimitReached(Limit::size,
                         fmt::format("the free variables of {} have more than {} combinations",
                                     net_.source.transitions[index_].name, kMaxRanged));
    }
    ++tried_;
    check_work();
    interpreter_.bind(*transition_, before);
    const ml::Value value = colours.at(position, interpreter_.evaluator().heap());
    if (colours.repeats && colours.position_of(value) != position) continue;
    interpreter_.binding()[variable] = value;
    taken_.resize(taken);
    run(rest, fault);
  }
}

void Binder::check_work() const {
  WorkingFor::check();
  if (size() > most_size_ || tried_ > most_tried_) {
    throw LimitReached(Limit::size, fmt::format("{} has too many bindings to try in one state",
                                                net_.source.transitions[index_].name));
  }
}

void Binder::keep(std::exception_ptr fault) {
  // Picked values are parts of interned tokens, but computed ones would go with the next reset.
  for (const ml::VariableId variable : transition_->plan.computed) {
    ml::Value& value = interpreter_.binding()[variable];
    if (!value || value.is_integer()) continue;
    value = tokens_[interpreter_.intern_variable(variable, value)].value;
  }
  sorted_ = taken_;
  normalise(sorted_, tokens_);
  const TokenMoves taken = arena_.keep(sorted_);
  std::erase_if(sorted_, [&](const TokenMove& flow) { return !net_.places[flow.place].timed; });
  bindings_.push_back({arena_.keep(interpreter_.values(*transition_)), taken, arena_.keep(sorted_),
                       std::move(fault)});
}

}  // namespace trawl::coloured
