#include "engine/logic/formula.hpp"

#include <algorithm>

namespace trawl {

void Sum::add(const Sum& other, double factor) {
  for (const Term& term : other.terms) terms.push_back({term.factor * factor, term.quantity});
  constant += other.constant * factor;
}

Formula::NodeId Formula::add(Node node) {
  node.temporal = node.is_about_a_path() ||
                  std::ranges::any_of(node.operands, [&](NodeId a) { return nodes_[a].temporal; });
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
  return add({Op::exists_next, {a}});
}

Formula::NodeId Formula::finally(Paths paths, NodeId a) {
  if (paths == Paths::all) return negation(globally(Paths::some, negation(a)));
  return until(paths, constant(true), a);
}

Formula::NodeId Formula::globally(Paths paths, NodeId a) {
  if (paths == Paths::all) return negation(finally(Paths::some, negation(a)));
  return add({Op::exists_globally, {a}});
}

Formula::NodeId Formula::until(Paths paths, NodeId a, NodeId b) {
  if (paths == Paths::all) return all_of({weak_until(paths, a, b), finally(paths, b)});
  return add({Op::exists_until, {a, b}});
}

Formula::NodeId Formula::weak_until(Paths paths, NodeId a, NodeId b) {
  if (paths == Paths::some) return any_of({until(paths, a, b), globally(paths, a)});
  const NodeId not_b = negation(b);
  return negation(until(Paths::some, not_b, all_of({negation(a), not_b})));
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
