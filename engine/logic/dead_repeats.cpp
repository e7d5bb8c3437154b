#include "engine/logic/dead_repeats.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace trawl {
namespace {

class RepeatRewriter {
 public:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;

  explicit RepeatRewriter(const Formula& formula) {
    for (const Formula::Node& node : formula.nodes()) rewrite(node);
  }

  Formula rewritten() const { return out_.part(nodes_.back().own); }
  Formula repeated() const { return out_.part(nodes_.back().repeated); }

 private:
  // The two are the same unless the node speaks of the last step.
  struct Rewritten {
    NodeId own, repeated;
  };

  void rewrite(Formula::Node node) {
    std::vector<NodeId> repeated;
    for (NodeId& operand : node.operands) {
      repeated.push_back(nodes_[operand].repeated);
      operand = nodes_[operand].own;
    }
    const bool differs = node.is_about_last_step() || repeated != node.operands;
    const Op op = node.op;
    if ((op == Op::exists_until || op == Op::until) && repeated[1] != node.operands[1]) {
      const NodeId at_the_end = joined(Op::conjunction, {dead_, node.operands[0], repeated[1]});
      node.operands[1] = joined(Op::disjunction, {node.operands[1], at_the_end});
    } else if (op == Op::exists_globally && differs) {
      const NodeId goes_on = joined(Op::disjunction, {out_.negation(dead_), repeated[0]});
      node.operands[0] = joined(Op::conjunction, {node.operands[0], goes_on});
    }
    NodeId own = out_.add(std::move(node));
    if (op == Op::next && differs) {
      own = joined(Op::disjunction, {joined(Op::conjunction, {dead_, repeated[0]}),
                                     joined(Op::conjunction, {out_.negation(dead_), own})});
    }
    nodes_.push_back({own, differs ? in_repeats(op, std::move(repeated)) : own});
  }

  NodeId in_repeats(Op op, std::vector<NodeId> operands) {
    if (op == Op::entered || op == Op::fired || op == Op::exists_next) return false_;
    if (op == Op::conjunction || op == Op::disjunction) return joined(op, std::move(operands));
    if (op != Op::negation) return operands.back();
    return operands[0] == true_    ? false_
           : operands[0] == false_ ? true_
                                   : out_.negation(operands[0]);
  }

  // Leaves constants out, so that `AG !entered(x)` stays as it is.
  NodeId joined(Op op, std::vector<NodeId> operands) {
    const NodeId neutral = op == Op::conjunction ? true_ : false_;
    const NodeId deciding = op == Op::conjunction ? false_ : true_;
    if (std::ranges::count(operands, deciding) != 0) return deciding;
    std::erase(operands, neutral);
    if (operands.size() <= 1) return operands.empty() ? neutral : operands[0];
    return out_.add({op, std::move(operands)});
  }

  Formula out_;
  const NodeId false_ = out_.constant(false), true_ = out_.constant(true);
  const NodeId dead_ = out_.add({Op::deadlock});
  std::vector<Rewritten> nodes_;  // by node of the given formula
};

}  // namespace

bool speaks_of_last_step(const Formula& formula) {
  return std::ranges::any_of(formula.nodes(), &Formula::Node::is_about_last_step);
}

Formula with_dead_repeats(const Formula& formula) { return RepeatRewriter(formula).rewritten(); }

Formula while_repeating(const Formula& condition) { return RepeatRewriter(condition).repeated(); }

}  // namespace trawl
