#include "engine/logic/early/simplify.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/logic/dead_repeats.hpp"

namespace trawl {
namespace {

class Simplifier {
 public:
  Simplifier(const Formula& given, const IsNeverMet& is_never_met)
      : given_(given), is_never_met_(is_never_met) {
    out_.constant(false);
    out_.constant(true);
  }

  Formula result() && {
    const std::vector<bool> needed = given_.needed_by({{given_.root()}});
    for (NodeId id = 0; id < needed.size(); ++id)
      moved_.push_back(needed[id] ? rewritten(given_[id]) : kFalse);
    Formula formula = out_.part(settled(moved_.back()));
    formula.is_users = given_.is_users;
    formula.wants_trace = given_.wants_trace;
    return formula;
  }

 private:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;
  using Fairness = std::shared_ptr<const FairnessConstraints>;
  static constexpr NodeId kFalse = 0, kTrue = 1;
  // The node holds wherever `goal` does, and implies `EF goal`, or even `AF goal`.
  struct Promise {
    NodeId goal;
    bool is_certain;
  };
  // Conditions on the state alone, of which the first implies the node and the second follows.
  struct Glance {
    NodeId sure, maybe;
  };

  NodeId rewritten(const Formula::Node& node) {
    std::vector<NodeId> operands;
    for (const NodeId operand : node.operands) {
      const bool is_boolean = node.op == Op::conjunction || node.op == Op::disjunction;
      operands.push_back(node.temporal && !is_boolean ? settled(moved_[operand]) : moved_[operand]);
    }
    switch (node.op) {
      case Op::negation:
        return negation(operands[0]);
      case Op::conjunction:
        return is_until_on_all_paths(node) ? until_on_all_paths(node) : join(node.op, operands);
      case Op::disjunction:
        return join(node.op, operands);
      case Op::exists_next:
        if (operands[0] == kTrue) return negation(deadlock());
        return operands[0] == kFalse ? kFalse : make(node.op, operands);
      case Op::exists_until:
        return exists_until(operands[0], operands[1]);
      case Op::exists_globally:
        return exists_globally(operands[0], node.fairness);
      case Op::next:
        return is_constant(operands[0]) ? operands[0] : make(node.op, operands);
      case Op::until:
        return until(operands[0], operands[1]);
      case Op::exists_path:
        if (operands.size() == 1) return exists_path(operands[0], node.fairness);
        return make(node.op, operands, node.fairness);
      case Op::deadlock:
        return deadlock();
      default:
        return out_.add(node);
    }
  }

  // Equal nodes are made once.
  NodeId make(Op op, const std::vector<NodeId>& operands, const Fairness& fairness = {}) {
    const auto [at, is_new] = made_.try_emplace({op, operands, fairness.get()});
    if (is_new) at->second = out_.add({.op = op, .operands = operands, .fairness = fairness});
    return at->second;
  }
  NodeId deadlock() { return make(Op::deadlock, {}); }
  static bool is_constant(NodeId id) { return id == kTrue || id == kFalse; }

  NodeId negation(NodeId a) {
    if (is_constant(a)) return a == kTrue ? kFalse : kTrue;
    return out_[a].op == Op::negation ? out_[a].operands[0] : make(Op::negation, {a});
  }

  // The conditions among temporal operands become one, which comes first.
  NodeId join(Op op, const std::vector<NodeId>& operands) {
    const NodeId decisive = op == Op::conjunction ? kFalse : kTrue;
    std::vector<NodeId> conditions, temporal;
    for (const NodeId operand : operands) {
      if (operand == decisive) return decisive;
      for (const NodeId part : parts_of(op, operand))
        (out_[part].temporal ? temporal : conditions).push_back(part);
    }
    if (!temporal.empty() && !conditions.empty()) {
      const NodeId condition = settled(join(op, conditions));
      if (condition == decisive) return decisive;
      if (!is_constant(condition)) temporal.insert(temporal.begin(), condition);
    }
    std::vector<NodeId> kept;
    std::set<NodeId> have;
    for (const NodeId part : temporal.empty() ? conditions : temporal) {
      if (have.insert(part).second) kept.push_back(part);
    }
    for (const NodeId part : kept) {
      if (out_[part].op == Op::negation && have.contains(out_[part].operands[0])) return decisive;
    }
    if (kept.empty()) return negation(decisive);
    return kept.size() == 1 ? kept[0] : make(op, kept);
  }

  // The node as a conjunction or disjunction of others. A long one stays whole, since a chain of
  // them would take quadratic time.
  std::vector<NodeId> parts_of(Op op, NodeId id) {
    constexpr std::size_t kMostParts = 16;
    const bool is_negated = out_[id].op == Op::negation;
    const Formula::Node& inner = out_[is_negated ? out_[id].operands[0] : id];
    const Op dual = op == Op::conjunction ? Op::disjunction : Op::conjunction;
    if (inner.op != (is_negated ? dual : op) || inner.operands.size() > kMostParts) return {id};
    std::vector<NodeId> parts = inner.operands;
    if (is_negated) {
      for (NodeId& part : parts) part = negation(part);
    }
    return parts;
  }

  bool is_finally(NodeId id, Op op) const {
    return out_[id].op == op && out_[id].operands[0] == kTrue;
  }
  // `EF a`, which holds in every state that leads to one where it holds.
  bool is_possibility(NodeId id) const { return is_finally(id, Op::exists_until); }

  std::optional<Promise> promise_of(NodeId id) {
    if (out_[id].op == Op::exists_until) return Promise{out_[id].operands[1], false};
    if (const auto found = untils_.find(id); found != untils_.end())
      return Promise{found->second, true};
    if (out_[id].op != Op::negation) return std::nullopt;
    const Formula::Node& inner = out_[out_[id].operands[0]];
    if (inner.op != Op::exists_globally) return std::nullopt;
    return Promise{negation(inner.operands[0]), true};
  }

  // The goal of a search, without the operators that only lead to it.
  NodeId goal_in(NodeId id, bool must_be_certain) {
    std::vector<NodeId> goals;
    const bool is_whole = promise_of(id).has_value() || must_be_certain;
    for (NodeId goal : is_whole ? std::vector{id} : parts_of(Op::disjunction, id)) {
      for (auto promise = promise_of(goal); promise && (promise->is_certain || !must_be_certain);
           promise = promise_of(goal)) {
        goal = promise->goal;
      }
      goals.push_back(goal);
    }
    return join(Op::disjunction, goals);
  }

  NodeId exists_until(NodeId a, NodeId b) {
    if (a == negation(b) || a == negation(deadlock())) a = kTrue;
    if (a == kTrue) b = settled(goal_in(b, false));
    if (is_constant(b) || is_possibility(b) || a == kFalse || a == b || a == deadlock()) return b;
    // A goal that can be sought by itself no longer lies inside the search.
    std::vector<NodeId> ways, others;
    for (const NodeId part : parts_of(Op::disjunction, b))
      (is_possibility(part) ? ways : others).push_back(part);
    if (ways.empty()) return make(Op::exists_until, {a, b});
    if (!others.empty()) ways.push_back(make(Op::exists_until, {a, join(Op::disjunction, others)}));
    return join(Op::disjunction, ways);
  }

  NodeId exists_globally(NodeId a, const Fairness& fairness) {
    a = negation(goal_in(negation(a), true));
    if (is_constant(a) || a == deadlock()) return a;
    // `AG b` stays true along every path.
    std::vector<NodeId> lasting, others;
    for (const NodeId part : parts_of(Op::conjunction, a))
      (is_possibility(negation(part)) ? lasting : others).push_back(part);
    if (lasting.empty()) return make(Op::exists_globally, {a}, fairness);
    if (!others.empty())
      lasting.push_back(make(Op::exists_globally, {join(Op::conjunction, others)}, fairness));
    return join(Op::conjunction, lasting);
  }

  NodeId until(NodeId a, NodeId b) {
    if (is_constant(b) || is_finally(b, Op::until) || a == kFalse || a == b) return b;
    return make(Op::until, {a, a == kTrue && out_[b].op == Op::until ? out_[b].operands[1] : b});
  }

  NodeId exists_path(NodeId a, const Fairness& fairness) {
    if (!out_[a].on_path) return a;
    const NodeId first = out_[a].operands.front(), last = out_[a].operands.back();
    if (out_[a].op == Op::until && !out_[first].on_path && !out_[last].on_path)
      return exists_until(first, last);
    return make(Op::exists_path, {a}, fairness);
  }

  // Of the given formula: `!E[!b U !a & !b] & !EG !b`.
  bool is_until_on_all_paths(const Formula::Node& node) const {
    const auto below = [&](NodeId id, Op op) -> const Formula::Node* {
      if (given_[id].op != Op::negation) return nullptr;
      const Formula::Node& inner = given_[given_[id].operands[0]];
      return inner.op == op ? &inner : nullptr;
    };
    if (node.operands.size() != 2) return false;
    const Formula::Node* breaks = below(node.operands[0], Op::exists_until);
    const Formula::Node* never = below(node.operands[1], Op::exists_globally);
    if (breaks == nullptr || never == nullptr) return false;
    const Formula::Node& end = given_[breaks->operands[1]];
    return moved_[breaks->operands[0]] == moved_[never->operands[0]] && end.op == Op::conjunction &&
           end.operands.size() == 2 && end.operands[1] == breaks->operands[0];
  }

  NodeId until_on_all_paths(const Formula::Node& node) {
    const Formula::Node& breaks = given_[given_[node.operands[0]].operands[0]];
    const NodeId a = settled(negation(moved_[given_[breaks.operands[1]].operands[0]]));
    const NodeId b = settled(negation(moved_[breaks.operands[0]]));
    if (a == kFalse || moved_[node.operands[1]] == b) return b;
    const NodeId id = join(Op::conjunction, {moved_[node.operands[0]], moved_[node.operands[1]]});
    if (id > b && out_[id].op == Op::conjunction) untils_.emplace(id, b);
    return id;
  }

  Glance glance_at(NodeId id) {
    while (glances_.size() <= id) {
      const Glance next = glance_from_operands(glances_.size());
      glances_.push_back(next);
    }
    return glances_[id];
  }

  Glance glance_from_operands(NodeId id) {
    const Op op = out_[id].op;
    if (!out_[id].temporal) return {id, id};
    std::vector<NodeId> sures, maybes;
    for (const NodeId operand : out_[id].operands) {
      sures.push_back(glances_[operand].sure);
      maybes.push_back(glances_[operand].maybe);
    }
    switch (op) {
      case Op::negation:
        return {negation(maybes[0]), negation(sures[0])};
      case Op::conjunction:
      case Op::disjunction:
        return {join(op, sures), join(op, maybes)};
      case Op::exists_until:
      case Op::until:
        return {sures[1], join(Op::disjunction, maybes)};
      case Op::exists_globally:
        return {kFalse, maybes[0]};
      default:
        return {kFalse, kTrue};
    }
  }

  bool is_never_met(NodeId condition) {
    if (is_constant(condition)) return condition == kFalse;
    const auto [at, is_new] = never_met_.try_emplace(condition);
    if (is_new) at->second = is_never_met_ && is_never_met_(out_.part(condition));
    return at->second;
  }

  // The node, or the constant that it is in every reachable state.
  NodeId settled(NodeId id) {
    const Glance glance = glance_at(id);
    if (is_never_met(glance.maybe)) return kFalse;
    return is_never_met(negation(glance.sure)) ? kTrue : id;
  }

  const Formula& given_;
  const IsNeverMet& is_never_met_;
  Formula out_;
  std::vector<NodeId> moved_;  // by node of the given formula
  std::map<std::tuple<Op, std::vector<NodeId>, const FairnessConstraints*>, NodeId> made_;
  std::map<NodeId, NodeId> untils_;  // the b of each `A[a U b]`
  std::vector<Glance> glances_;      // by node
  std::map<NodeId, bool> never_met_;
};

}  // namespace

Formula simplified(const Formula& formula, const IsNeverMet& is_never_met) {
  if (formula.has_deadlines() || speaks_of_last_step(formula)) return formula;
  return Simplifier(formula, is_never_met).result();
}

std::optional<bool> constant_value(const Formula& formula) {
  const Formula::Node& root = formula[formula.root()];
  if (root.is_true()) return true;
  if (root.op == Formula::Op::disjunction && root.operands.empty()) return false;
  return std::nullopt;
}

}  // namespace trawl
