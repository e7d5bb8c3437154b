#include "engine/simulation/gauges.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/logic/conditions.hpp"
#include "engine/logic/last_step.hpp"

namespace trawl::simulation {

using Op = Formula::Op;

Gauge GaugeMaker::of_condition(const Formula& condition) const {
  condition.require_one_state();
  return of_node(condition, condition.root());
}

GaugedReward GaugeMaker::of_reward(const Reward& reward) const {
  GaugedReward gauged{reward.name};
  for (const Reward::Term& term : reward.terms) {
    std::vector<Gauge> factors;
    factors.reserve(term.factors.size());
    for (const Formula::NodeId factor : term.factors)
      factors.push_back(of_node(reward.formula, factor));
    const auto amount = [constant = term.constant, factors] {
      double product = constant;
      for (const Gauge& factor : factors) product = times_factor(product, factor());
      return product;
    };
    gauged.terms.push_back({amount, term.steps.empty() ? nullptr : of_last_step(term.steps)});
  }
  return gauged;
}

// The nodes are read in their order, so that no depth of nesting needs any stack.
Gauge GaugeMaker::of_node(const Formula& formula, Formula::NodeId root) const {
  Formula part = formula.part(root);
  std::vector<Gauge> atoms;
  for (Formula::NodeId id = 0; id <= part.root(); ++id) {
    require_known_values(model_, part[id]);
    atoms.push_back(of_atom(part[id]));
  }
  if (atoms.size() == 1 && atoms[0]) return atoms[0];
  return [part = std::move(part), atoms, truths = std::vector<bool>(atoms.size())]() mutable {
    const auto holds = [&](Formula::NodeId id) -> bool { return truths[id]; };
    for (Formula::NodeId id = 0; id < atoms.size(); ++id) {
      const Formula::Node& node = part[id];
      truths[id] = atoms[id]                    ? atoms[id]() != 0
                   : node.op == Op::negation    ? !holds(node.operands[0])
                   : node.op == Op::conjunction ? std::ranges::all_of(node.operands, holds)
                                                : std::ranges::any_of(node.operands, holds);
    }
    return truths.back() ? 1.0 : 0.0;
  };
}

// Null for a connective.
Gauge GaugeMaker::of_atom(const Formula::Node& atom) const {
  switch (atom.op) {
    case Op::bound:
      return of_sum(atom.sum);
    case Op::less:
      return [sum = of_sum(atom.sum)] { return sum() < 0; };
    case Op::at_most:
      return [sum = of_sum(atom.sum)] { return sum() <= 0; };
    case Op::equal:
      return [sum = of_sum(atom.sum)] { return sum() == 0; };
    case Op::initial:
      return [&run = run_, &steps = steps_, first = std::string()]() mutable {
        if (steps == 0) first = run.state_name();
        return steps == 0 || run.state_name() == first;
      };
    case Op::deadlock:
      return [&run = run_] {
        return run.next_time() == kNoStep && run.standstill() == RandomRun::Standstill::deadlock;
      };
    case Op::cut:
      return model_.is_restricted() ? run_.condition(atom) : [] { return 0; };
    case Op::fired: {
      ActionIndex actions;
      actions.add(0, atom.transitions, atom.text);
      return [&steps = steps_, fired = of_last_step(actions),
              at_start = !actions.taken_by(model_.outline().start).empty()] {
        return steps == 0 ? at_start : fired() != 0;
      };
    }
    case Op::entered:
      return of_entering(atom.part);
    case Op::enabled:
    case Op::predicate:
      return run_.condition(atom);
    default:
      return nullptr;
  }
}

Gauge GaugeMaker::of_sum(const Sum& sum) const {
  std::vector<std::pair<double, Gauge>> terms;
  terms.reserve(sum.terms.size());
  for (const auto& [factor, quantity] : sum.terms) terms.emplace_back(factor, run_.gauge(quantity));
  return [terms, constant = sum.constant] {
    double total = 0;
    for (const auto& [factor, gauge] : terms) total += factor * gauge();
    return total + constant;
  };
}

// A whole Step is dear to make, so the transitions decide where they can.
Gauge GaugeMaker::of_last_step(const ActionIndex& actions) const {
  if (actions.has_inputs())
    return [&run = run_, actions] { return !actions.taken_by(run.last_step()).empty(); };
  std::vector<bool> named(model_.outline().transitions.size());
  for (std::uint32_t id = 0; id < named.size(); ++id)
    named[id] = !actions.taken_by({.transitions = {id}}).empty();
  return [&run = run_, named] {
    return std::ranges::any_of(run.last_transitions(), [&](auto id) -> bool { return named[id]; });
  };
}

Gauge GaugeMaker::of_entering(std::uint32_t part) const {
  if (enters_what_is_active(model_.outline())) return run_.gauge({.part = part});
  return [&run = run_, &steps = steps_, part, start = model_.outline().start] {
    return std::ranges::count((steps == 0 ? start : run.last_step()).entered, part) > 0;
  };
}

}  // namespace trawl::simulation
