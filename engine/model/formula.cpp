#include "engine/model/formula.hpp"

#include <algorithm>

#include "engine/support/error.hpp"

namespace trawl {

void Sum::add(const Sum& other, double factor) {
  for (const Term& term : other.terms) terms.push_back({term.factor * factor, term.quantity});
  constant += other.constant * factor;
}

void Formula::require_one_state() const {
  if (nodes_.back().temporal || asks_for_bound())
    throw InputError("expected a condition on one state");
}

Formula::NodeId Formula::add(Node node) {
  const auto any_operand_is = [&](bool Node::*flag) {
    return std::ranges::any_of(node.operands, [&](NodeId a) { return nodes_[a].*flag; });
  };
  node.on_path = node.op == Op::next || node.op == Op::until ||
                 (node.op != Op::exists_path && any_operand_is(&Node::on_path));
  node.temporal = node.on_path || node.is_about_a_path() || any_operand_is(&Node::temporal);
  nodes_.push_back(std::move(node));
  return root();
}

Formula::NodeId Formula::include(const Formula& other) {
  const NodeId offset = nodes_.size();
  for (Node node : other.nodes_) {
    for (NodeId& operand : node.operands) operand += offset;
    nodes_.push_back(std::move(node));
  }
  return root();
}

Formula::NodeId Formula::compare(const Sum& left, Relation relation, const Sum& right) {
  if (relation == Relation::unequal) return negation(compare(left, Relation::equal, right));
  if (relation == Relation::at_least) return compare(right, Relation::at_most, left);
  if (relation == Relation::greater) return compare(right, Relation::less, left);
  Node node{.op = Op::equal, .sum = left};
  if (relation != Relation::equal) node.op = relation == Relation::less ? Op::less : Op::at_most;
  node.sum.add(right, -1);
  return add(std::move(node));
}

Formula::NodeId Formula::next(Paths paths, NodeId a) {
  if (paths == Paths::all) return negation(next(Paths::some, negation(a)));
  return add({paths == Paths::one ? Op::next : Op::exists_next, {a}});
}

Formula::NodeId Formula::finally(Paths paths, NodeId a, Deadline deadline) {
  if (paths == Paths::all) return negation(globally(Paths::some, negation(a), deadline));
  return until(paths, constant(true), a, deadline);
}

Formula::NodeId Formula::globally(Paths paths, NodeId a, Deadline deadline) {
  if (paths == Paths::some)
    return add({.op = Op::exists_globally, .operands = {a}, .deadline = deadline});
  return negation(finally(paths == Paths::all ? Paths::some : paths, negation(a), deadline));
}

Formula::NodeId Formula::until(Paths paths, NodeId a, NodeId b, Deadline deadline) {
  if (paths == Paths::all) return all_of({weak_until(paths, a, b), finally(paths, b, deadline)});
  const Op op = paths == Paths::one ? Op::until : Op::exists_until;
  return add({.op = op, .operands = {a, b}, .deadline = deadline});
}

Formula::NodeId Formula::weak_until(Paths paths, NodeId a, NodeId b) {
  if (paths == Paths::some) return any_of({until(paths, a, b), globally(paths, a)});
  const NodeId not_b = negation(b);
  return negation(
      until(paths == Paths::all ? Paths::some : paths, not_b, all_of({negation(a), not_b})));
}

Formula::NodeId Formula::on_all_paths(NodeId a) {
  return negation(add({Op::exists_path, {negation(a)}}));
}

void Formula::assume(const std::shared_ptr<const FairnessConstraints>& fairness) {
  for (Node& node : nodes_) {
    if (node.op == Op::exists_path || node.op == Op::exists_globally) node.fairness = fairness;
  }
}

bool Formula::has(Op op) const { return std::ranges::count(nodes_, op, &Node::op) != 0; }

bool Formula::has_deadlines() const {
  return std::ranges::any_of(nodes_, [](const Node& node) { return node.deadline.has_value(); });
}

std::vector<bool> Formula::needed_by(std::span<const NodeId> roots) const {
  std::vector<bool> needed(nodes_.size());
  for (const NodeId node : roots) needed[node] = true;
  for (NodeId node = nodes_.size(); node-- > 0;) {
    if (!needed[node]) continue;
    for (const NodeId operand : nodes_[node].operands) needed[operand] = true;
  }
  return needed;
}

Formula Formula::part(NodeId top) const {
  const std::vector<bool> needed = needed_by({&top, 1});
  std::vector<NodeId> numbers(needed.size());
  Formula formula;
  formula.is_users = is_users;
  for (NodeId id = 0; id <= top; ++id) {
    if (!needed[id]) continue;
    Node node = nodes_[id];
    for (NodeId& operand : node.operands) operand = numbers[operand];
    numbers[id] = formula.add(std::move(node));
  }
  return formula;
}

}  // namespace trawl
