#include "engine/testing/requirements/exercises.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

class ExerciseWriter {
 public:
  explicit ExerciseWriter(const Formula& formula)
      : given_(formula.premises ? formula.premises->written : formula),
        is_cause_(given_.nodes().size()) {
    out_.include(given_);
    nothing_ = out_.constant(true);
    if (formula.premises) {
      for (const Premise& premise : formula.premises->list) is_cause_[premise.cause] = true;
    }
    for (const Formula::Node& node : given_.nodes()) {
      std::array has{false, !causes_of(node).empty()};
      for (const NodeId operand : node.operands) {
        for (const bool value : {false, true})
          has.at(value) |= has_premise(operand, value != (node.op == Op::negation));
      }
      has_premise_.push_back(has);
    }
  }

  std::vector<Exercise> write() && {
    std::vector<Exercise> exercises;
    for (const auto [whole, least] : drafts(given_.root(), true)) {
      exercises.push_back(
          {with_dead_repeats(out_.part(whole)), with_dead_repeats(out_.part(least))});
    }
    return exercises;
  }

 private:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;

  // An Exercise as nodes of `out_`, which begins with the given nodes.
  struct Draft {
    NodeId with_response, premise_alone;
  };
  using Drafts = std::vector<Draft>;

  // Empty unless the node is an implication. Its last operand is then the conclusion.
  std::vector<NodeId> causes_of(const Formula::Node& node) const {
    std::vector<NodeId> causes;
    for (const NodeId operand : node.operands) {
      const Formula::Node& way = given_[operand];
      if (node.op == Op::disjunction && way.op == Op::negation && is_cause_[way.operands[0]])
        causes.push_back(way.operands[0]);
    }
    return causes;
  }

  // Whether an implication must hold for the node to have this value.
  bool has_premise(NodeId id, bool value) const { return has_premise_[id].at(value); }

  static bool is_junction(const Formula::Node& node) {
    return node.op == Op::conjunction || node.op == Op::disjunction;
  }
  static bool needs_all(const Formula::Node& node, bool value) {
    return node.op == (value ? Op::conjunction : Op::disjunction);
  }
  static bool is_next(const Formula::Node& node) {
    return node.op == Op::next || node.op == Op::exists_next;
  }

  // For an until or an EG: the operand that ends the wait by taking the node's value.
  std::optional<NodeId> response_of(const Formula::Node& node, bool value) const {
    if (node.op == Op::exists_globally)
      return value ? std::nullopt : std::optional(node.operands[0]);
    const NodeId response = value ? node.operands[1] : node.operands[0];
    return value || !given_[response].is_true() ? std::optional(response) : std::nullopt;
  }

  // The exercises for a state in which the node has this value.
  Drafts drafts(NodeId id, bool value) {
    spend();
    const Formula::Node& node = given_[id];
    if (node.op == Op::negation) return drafts(node.operands[0], !value);
    if (node.op == Op::exists_path) return drafts(node.operands[0], value);
    if (!has_premise(id, value) && !(node.temporal && needs_all(node, value)))
      return {{seen(id, value, nothing_), nothing_}};
    if (const std::vector<NodeId> causes = causes_of(node); value && !causes.empty())
      return after_causes(causes, drafts(node.operands.back(), true));

    const bool waits = !is_junction(node) && !is_next(node);
    Drafts all;
    for (const NodeId operand : node.operands) {
      const bool matters = has_premise(operand, value) ||
                           (needs_all(node, value) && given_[operand].temporal) ||
                           (waits && response_of(node, value) == operand);
      if (!matters) continue;
      for (Draft draft : drafts(operand, value)) {
        for (NodeId* form : {&draft.with_response, &draft.premise_alone}) {
          if (waits) *form = later(*form);
          if (is_next(node)) *form = out_.next(Paths::some, *form);
        }
        all.push_back(draft);
      }
    }
    return all;
  }

  Drafts after_causes(const std::vector<NodeId>& causes, Drafts conclusions) {
    for (Draft& draft : conclusions) {
      for (NodeId* form : {&draft.with_response, &draft.premise_alone}) {
        for (const NodeId cause : std::vector(causes.rbegin(), causes.rend()))
          *form = is_decided_in_state(cause) ? both(cause, *form) : seen(cause, true, *form);
      }
    }
    return conclusions;
  }

  bool is_decided_in_state(NodeId id) const {
    return !given_[id].on_path && !given_.part(id).has_deadlines();
  }

  // A run that shows the node's value as far as a finite run can, and then shows `then`.
  NodeId seen(NodeId id, bool value, NodeId then) {
    spend();
    const Formula::Node& node = given_[id];
    if (!node.temporal) return both(value ? id : out_.negation(id), then);
    if (node.op == Op::negation) return seen(node.operands[0], !value, then);
    if (node.op == Op::exists_path) return seen(node.operands[0], value, then);
    if (is_next(node)) return out_.next(Paths::some, seen(node.operands[0], value, then));
    if (!is_junction(node)) {
      const std::optional<NodeId> response = response_of(node, value);
      if (!response) return seen(node.operands.back(), value, then);
      const NodeId goal = seen(*response, value, then), meanwhile = node.operands[0];
      return value && !given_[meanwhile].temporal ? out_.until(Paths::some, meanwhile, goal)
                                                  : later(goal);
    }
    std::vector<NodeId> operands = node.operands;
    if (!needs_all(node, value)) {
      for (NodeId& operand : operands) operand = seen(operand, value, then);
      return out_.any_of(std::move(operands));
    }
    // The conditions speak of this state, so they come before any step.
    std::stable_partition(operands.begin(), operands.end(),
                          [&](NodeId one) { return !given_[one].temporal; });
    for (const NodeId operand : std::vector(operands.rbegin(), operands.rend()))
      then = seen(operand, value, then);
    return then;
  }

  NodeId both(NodeId a, NodeId b) { return b == nothing_ ? a : out_.all_of({a, b}); }
  NodeId later(NodeId a) {
    const bool is_later_already =
        out_[a].op == Op::exists_until && !out_[a].deadline && out_[out_[a].operands[0]].is_true();
    return a == nothing_ || is_later_already ? a : out_.finally(Paths::some, a);
  }

  // Nested equivalences double the work at each level. This also bounds the recursion.
  void spend() {
    constexpr unsigned kMostVisits = 10'000;
    if (++visits_ > kMostVisits)
      throw InputError("the formula has too many cases to test; write it as several requirements");
  }

  const Formula& given_;
  Formula out_;
  NodeId nothing_ = 0;
  std::vector<bool> is_cause_;                    // by node
  std::vector<std::array<bool, 2>> has_premise_;  // by node and value
  unsigned visits_ = 0;
};

}  // namespace

bool is_claim(const Formula& formula) {
  if (formula.has_deadlines()) return true;
  // By node and value: whether that value may rest on some path from this very state.
  std::vector<std::array<bool, 2>> has_path;
  for (const Formula::Node& node : formula.nodes()) {
    std::array has{false, node.is_about_a_path()};
    for (const Formula::NodeId operand : node.operands) {
      for (const bool value : {false, true}) {
        if (!node.is_about_a_path())
          has.at(value) |= has_path[operand].at(value != (node.op == Formula::Op::negation));
      }
    }
    has_path.push_back(has);
  }
  return formula[formula.root()].temporal && !has_path.back()[1];
}

std::vector<Exercise> exercises_of(const Formula& formula) {
  return ExerciseWriter(formula).write();
}

}  // namespace trawl
