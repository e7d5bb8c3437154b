#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/pools/multiset.hpp"
#include "engine/models/ml/evaluator.hpp"

namespace trawl::coloured {

// Carries out the stages of a BindingPlan, for a class that picks the tokens. That class has:
//
//   picked_             the colours that it has picked, and picked_value(pick) for their values
//   taken_              the moves of the tokens that the binding takes so far
//   take(input)         evaluates an input term, and appends to `taken_`
//   note_try()          is told of each value that is tried for a free variable
//   keep(fault)         is called for each binding that passes, with what was thrown on the way
template <class Picker>
class PlanFollower {
  friend Picker;

  PlanFollower(const CompiledNet& net, ml::Evaluator& evaluator, ml::Binding binding)
      : net_(net), evaluator_(evaluator), binding_(binding) {}

  // The binding must have the values of the earlier stages and of this stage's pick.
  void follow(std::size_t stage, std::exception_ptr fault) {
    ranged_ = 0;
    run(transition_->plan.stages[stage], std::move(fault));
  }

  [[noreturn]] void refuse_more_bindings() const {
    throw LimitReached(Limit::size, fmt::format("{} has too many bindings to try in one state",
                                                net_.source.transitions[index_].name));
  }

  const CompiledNet& net_;
  ml::Evaluator& evaluator_;
  ml::Binding binding_;
  std::uint32_t index_ = 0;
  const CompiledTransition* transition_ = nullptr;  // that of the index, or a part of it
  bool past_guard_ = false;

  using Action = BindingPlan::Action;
  using Actions = std::span<const Action>;

  static constexpr std::uint64_t kMaxRanged = 10'000'000;

  Picker& picker() { return static_cast<Picker&>(*this); }

  void run(Actions actions, std::exception_ptr fault) {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const Action& action = actions[i];
      if (action.kind == Action::Kind::range) {
        if (binding_[action.index]) continue;  // it was given its value
        return range(action.index, actions.subspan(i + 1), fault);
      }
      try {
        if (!passes(action)) return;
      } catch (const InputError&) {
        if (!fault) fault = std::current_exception();
        if (action.kind == Action::Kind::solve) break;  // what follows needs its variables
      }
    }
    picker().keep(std::move(fault));
  }

  bool passes(const Action& action) {
    const auto& conjuncts = transition_->guard.conjuncts;
    switch (action.kind) {
      case Action::Kind::test:
        return past_guard_ || evaluator_.holds(conjuncts[action.index].test, binding_);
      case Action::Kind::confirm:
        return ml::equal(
            evaluator_.evaluate(transition_->inputs[action.index].term.value, binding_),
            picker().picked_value(action.detail));
      case Action::Kind::solve: {
        const auto& equation = conjuncts[action.index].equations[action.detail];
        const auto is_bound = [&](ml::VariableId id) { return static_cast<bool>(binding_[id]); };
        if (past_guard_ && std::ranges::all_of(equation.pattern.variables, is_bound)) return true;
        return evaluator_.match(equation.pattern, evaluator_.evaluate(equation.source, binding_),
                                binding_);
      }
      case Action::Kind::take_picked: {
        const auto& [place, term] = transition_->inputs[action.index];
        picker().taken_.push_back(
            {place, picker().picked_[action.detail], add_copies(0, term.copies.value_or(1))});
        return true;
      }
      default:
        picker().take(transition_->inputs[action.index]);
        return true;
    }
  }

  void range(ml::VariableId variable, Actions rest, const std::exception_ptr& fault) {
    const ml::ColourSet& colours = *net_.program.variable(variable).colours;
    const std::vector<ml::VariableId>& variables = transition_->variables;
    std::vector<ml::Value> before(variables.size());
    std::ranges::transform(variables, before.begin(), [&](auto id) { return binding_[id]; });
    const std::size_t taken = picker().taken_.size();
    for (std::uint64_t position = 0; position < colours.size; ++position) {
      if (++ranged_ > kMaxRanged) {
        throw LimitReached(Limit::size,
                           fmt::format("the free variables of {} have more than {} combinations",
                                       net_.source.transitions[index_].name, kMaxRanged));
      }
      picker().note_try();
      for (std::size_t i = 0; i < variables.size(); ++i) binding_[variables[i]] = before[i];
      const ml::Value value = colours.at(position, evaluator_.heap());
      if (colours.repeats && colours.position_of(value) != position) continue;
      binding_[variable] = value;
      picker().taken_.resize(taken);
      run(rest, fault);
    }
  }

  std::uint64_t ranged_ = 0;
};

}  // namespace trawl::coloured
