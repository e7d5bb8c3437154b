#include "engine/logic/restriction/verdicts.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/partial_model.hpp"
#include "engine/logic/proof/prover.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {
namespace {

using Op = Formula::Op;

Formula opposite_of(Formula formula) {
  formula.negation(formula.root());
  return formula;
}

bool is_always_true(const Formula& formula, Formula::NodeId id) {
  bool positive = true;
  for (; formula[id].op == Op::negation; positive = !positive) id = formula[id].operands[0];
  return formula[id].op == (positive ? Op::conjunction : Op::disjunction) &&
         formula[id].operands.empty();
}

// `EX true` and `AX false` ask only whether there is a step, and a cut is one.
Formula with_deadlock_atoms(const Formula& formula) {
  Formula out;
  out.is_users = formula.is_users;
  std::vector<Formula::NodeId> moved;
  for (Formula::Node node : formula.nodes()) {
    if (node.op == Op::exists_next && is_always_true(formula, node.operands[0])) {
      moved.push_back(out.negation(out.add({Op::deadlock})));
      continue;
    }
    for (Formula::NodeId& operand : node.operands) operand = moved[operand];
    moved.push_back(out.add(std::move(node)));
  }
  return out;
}

Formula nothing_is_cut() {
  Formula formula;
  formula.globally(Paths::all, formula.negation(formula.add({Op::cut})));
  return formula;
}

// None unless the formula depends on fairness. The whole model always has a fair path.
std::optional<Formula> some_path_is_fair(const Formula& formula) {
  const auto fair = std::ranges::find_if(
      formula.nodes(), [](const Formula::Node& node) { return node.fairness != nullptr; });
  if (fair == formula.nodes().end()) return std::nullopt;
  Formula some;
  some.globally(Paths::some, some.constant(true));
  some.assume(fair->fairness);
  some.wants_trace = false;
  return some;
}

// The bound itself, or the goal c of each `EF c`. None if the whole model lacks a part that they
// name, which is a chart's clock.
std::vector<Formula> goals_of(const Formula& formula, const Model& whole) {
  std::vector<Formula> goals;
  if (formula.asks_for_bound()) goals.push_back(formula);
  for (const Formula::Node& node : formula.nodes()) {
    for (const Sum::Term& term : node.sum.terms) {
      if (term.quantity.kind == Quantity::Kind::expression) continue;
      if (term.quantity.part >= whole.outline().parts.size()) return {};
    }
    if (node.op == Op::exists_until) goals.push_back(formula.part(node.operands[1]));
  }
  return goals;
}

// If the whole model meets none of the goals, it agrees with the restricted one on the formula.
// Returns how that was proved.
std::optional<std::string> prove_for_whole(const ModelPtr& whole, const Formula& formula,
                                           const Answer& within, Job& job) {
  constexpr std::uint64_t kStates = 1 << 16;
  if (!whole || whole->has_guesses() || !is_safety_question(formula)) return std::nullopt;
  const std::vector<Formula> goals = goals_of(formula, *whole);
  if (goals.empty()) return std::nullopt;
  const std::vector<Proof> proofs =
      prove(remembering_for(whole, {{&formula, nullptr}}), goals, kStates, job);
  const auto settles = [&](const Proof& proof) {
    return proof.ceiling && (!within.bound || *proof.ceiling == *within.bound);
  };
  return std::ranges::all_of(proofs, settles) ? std::optional(proofs[0].method) : std::nullopt;
}

}  // namespace

RestrictedQuestions::RestrictedQuestions(ModelPtr model, const std::vector<Question>& questions)
    : model_(std::move(model)), all_(questions) {
  if (!model_->is_restricted()) return;
  for (Question& question : all_) question.formula = with_deadlock_atoms(question.formula);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Question question = all_[i];
    Forms& forms = forms_.emplace_back();
    if (question.formula.asks_for_bound()) {
      forms.surely_holds = all_.size();
      all_.push_back({question.name, nothing_is_cut()});
      all_.back().formula.wants_trace = false;
    } else {
      forms.surely_holds = add_sure_form(question, question.formula);
      forms.surely_fails = add_sure_form(question, opposite_of(question.formula));
      if (std::optional<Formula> fair = some_path_is_fair(question.formula)) {
        forms.has_fair_path = all_.size();
        all_.push_back({question.name, std::move(*fair)});
      }
    }
  }
}

// A safety question's own trace leads to a real goal. Any other may end at a cut.
std::optional<std::size_t> RestrictedQuestions::add_sure_form(const Question& question,
                                                              const Formula& claim) {
  std::optional<Formula> sure = surely_despite_cuts(claim);
  if (!sure) return std::nullopt;
  sure->wants_trace = !is_safety_question(claim);
  all_.push_back({question.name, std::move(*sure)});
  return all_.size() - 1;
}

Answers RestrictedQuestions::conclude(Answers answers, Job& job) const {
  if (forms_.empty()) return answers;
  const std::string restrictions = model_->outline().restrictions.text();
  std::string why_open;
  bool has_gaps = false;
  for (std::size_t i = 0; i < forms_.size(); ++i) {
    Answer& answer = answers.list[i];
    has_gaps |= !answer.known();
    const auto form = answer.holds == false ? forms_[i].surely_fails : forms_[i].surely_holds;
    // The search itself may have proved it, and its proofs are of the whole model.
    if (!answer.known() || !form || !answer.method.empty()) continue;
    if (Answer& sure = answers.list[*form]; sure.holds == true) {
      if (all_[*form].formula.wants_trace) answer.trace = std::move(sure.trace);
      continue;
    }
    std::optional<std::string> method;
    try {
      method = prove_for_whole(whole_of(*model_), all_[i].formula, answer, job);
    } catch (const LimitReached& limit) {
      answers.stopped = limit;
    }
    if (method) {
      answer.method = std::move(*method);
      continue;
    }
    if (const auto fair = forms_[i].has_fair_path; fair && answers.list[*fair].holds == false) {
      why_open = fmt::format("no path within {} is fair", restrictions);
      answer = {.method = why_open};
      continue;
    }
    if (answer.holds == false && why_open.empty())
      why_open = fmt::format("a formula needs a witness, and none lies within {}", restrictions);
    if (answer.holds == false) answer = {};
    answer.exact = false;
  }
  answers.list.resize(forms_.size());
  // What stopped only a further form has made its answer inexact, which says enough.
  if (!has_gaps && answers.stopped && answers.stopped->limit() != Limit::interrupt)
    answers.stopped.reset();
  if (!why_open.empty() && !answers.stopped) answers.stopped.emplace(Limit::size, why_open);
  return answers;
}

Formula unless_cuts_may_help(const Formula& formula) {
  const Formula plain = with_deadlock_atoms(formula);
  const std::optional<Formula> fails = surely_despite_cuts(opposite_of(plain));
  return fails ? opposite_of(*fails) : plain;
}

}  // namespace trawl
