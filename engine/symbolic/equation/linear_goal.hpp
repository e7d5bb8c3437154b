#pragma once

// A goal in the form that linear arithmetic takes: "and" and "or" over upper limits on weighted
// sums of places, with whole numbers. Negations are pushed into the limits, where `not p <= 0`
// becomes `p >= 1`, so that a solution in the reals cannot slip between two integers. What the
// known limits of the places decide is folded away as the goal is built.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/symbolic/equation/flows.hpp"

namespace trawl::equation {

struct LinearGoal {
  struct Node {
    enum class Kind : std::uint8_t { at_most, all, any };
    Kind kind = Kind::all;
    std::vector<std::uint32_t> operands = {};
    SparseVector weights = {};
    std::int64_t limit = 0;

    auto operator<=>(const Node&) const = default;
  };

  bool is_false() const { return nodes.back() == Node{Node::Kind::any}; }
  bool is_true() const { return nodes.back() == Node{Node::Kind::all}; }
  bool holds(const petri::Marking& marking) const;
  // The operands and terms of all nodes.
  std::size_t size() const;

  auto operator<=>(const LinearGoal&) const = default;

  std::vector<Node> nodes;  // each after its operands, and all needed by the last
  // If not, it also holds in some markings that do not meet the formula.
  bool is_exact = true;
  // For a bound, whose condition is true. Its value is `objective * unit + offset`.
  std::optional<SparseVector> objective = {};
  double unit = 1, offset = 0;
};

// For a translated condition on one marking, or bound. None if a bound's numbers do not fit.
std::optional<LinearGoal> linear_goal(const Formula& formula, const petri::Rules& rules,
                                      const TokenLimits& limits, const Job& job);

// Makes the nodes of a goal, each once.
class GoalBuilder {
 public:
  using Id = std::uint32_t;
  static constexpr Id kFalse = 0, kTrue = 1;

  // Both must outlive it.
  GoalBuilder(const petri::Rules& rules, const TokenLimits& limits);

  Id at_most(SparseVector weights, Int128 limit);
  Id join(LinearGoal::Node::Kind kind, std::vector<Id> operands);
  // Stands for a condition that cannot be expressed.
  Id unknown();
  LinearGoal finish(Id root) const;

 private:
  Id intern(LinearGoal::Node node);

  const petri::Rules& rules_;
  const TokenLimits& limits_;
  std::map<LinearGoal::Node, Id> ids_;
  std::vector<const LinearGoal::Node*> nodes_;
  bool is_exact_ = true;
};

}  // namespace trawl::equation
