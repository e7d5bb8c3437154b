#include "engine/online/safety_part.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "engine/logic/vacuity.hpp"

namespace trawl::online {
namespace {

class SafetyWriter {
 public:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;

  SafetyPart write(std::span<const Formula> alternatives) && {
    std::vector<Form> roots;
    for (const Formula& formula : alternatives)
      roots.push_back(add(formula.premises ? formula.premises->written : formula));
    const Form whole = joined(Op::disjunction, roots);
    SafetyPart part{{},
                    (whole.omitted & kLiveness) != 0,
                    (whole.omitted & kTime) != 0,
                    (whole.omitted & kOtherRuns) != 0};
    // One automaton for a conjunction would be the product of those for its operands.
    for (std::vector waiting{whole.node}; !waiting.empty();) {
      const NodeId id = waiting.back();
      waiting.pop_back();
      if (id == true_) continue;
      if (out_[id].on_path && out_[id].op == Op::conjunction) {
        waiting.insert(waiting.end(), out_[id].operands.begin(), out_[id].operands.end());
      } else {
        part.conjuncts.push_back(out_.part(id));
      }
    }
    return part;
  }

 private:
  enum Omission : std::uint8_t { kLiveness = 1, kTime = 2, kOtherRuns = 4 };

  // A node of `out_` that holds on a run if some given node has some value where the run starts.
  struct Form {
    NodeId node;
    unsigned omitted = 0;
  };

  Form add(const Formula& formula) {
    const NodeId offset = out_.nodes().size();
    out_.include(formula);
    std::vector<std::array<Form, 2>> forms;  // by node and value
    for (const Formula::Node& node : formula.nodes()) {
      const NodeId own = offset + forms.size();
      std::array<Form, 2> both{Form{out_.negation(own)}, Form{own}};
      for (const bool value : {false, true}) {
        if (!node.temporal) break;
        std::vector<Form> operands;
        operands.reserve(node.operands.size());
        for (const NodeId operand : node.operands)
          operands.push_back(forms[operand].at(value != (node.op == Op::negation)));
        const bool is_finally = node.operands.size() == 2 && formula[node.operands[0]].is_true();
        both.at(value) = form_of(node, value, operands, is_finally);
      }
      forms.push_back(both);
    }
    return forms.back()[1];
  }

  Form form_of(const Formula::Node& node, bool value, const std::vector<Form>& operands,
               bool is_finally) {
    const auto [first, last] = std::pair(operands.front(), operands.back());
    if (node.is_about_a_path() && value) return {true_, kOtherRuns};
    const unsigned waiting = node.deadline ? kTime : kLiveness;
    switch (node.op) {
      case Op::conjunction:
        return joined(value ? Op::conjunction : Op::disjunction, operands);
      case Op::disjunction:
        return joined(value ? Op::disjunction : Op::conjunction, operands);
      case Op::next:
        return next(first);
      case Op::exists_next:
        return joined(Op::disjunction, {{out_.add({Op::deadlock})}, next(first)});
      case Op::exists_globally:
        return {true_, waiting};
      case Op::until:
      case Op::exists_until:
        if (value && is_finally) return {true_, waiting};
        if (value) return release(last, joined(Op::disjunction, operands), waiting);
        return node.deadline ? Form{true_, kTime} : release(first, last, 0);
      default:  // a negation or exists_path
        return first;
    }
  }

  Form next(Form a) { return a.node == true_ ? a : Form{out_.next(Paths::one, a.node), a.omitted}; }

  Form release(Form a, Form b, unsigned omitted) {
    omitted |= a.omitted | b.omitted;
    if (b.node == true_) return {true_, omitted};
    return {out_.negation(out_.until(Paths::one, out_.negation(a.node), out_.negation(b.node))),
            omitted};
  }

  Form joined(Op op, const std::vector<Form>& operands) {
    std::vector<NodeId> nodes;
    unsigned omitted = 0;
    for (const Form& operand : operands) {
      nodes.push_back(operand.node);
      omitted |= operand.omitted;
    }
    const bool has_true = std::erase(nodes, true_) > 0;
    if (nodes.empty() || (has_true && op == Op::disjunction)) return {true_, omitted};
    return {nodes.size() == 1 ? nodes[0] : out_.add({op, std::move(nodes)}), omitted};
  }

  Formula out_;
  const NodeId true_ = out_.constant(true);
};

}  // namespace

SafetyPart safety_part(std::span<const Formula> alternatives) {
  return SafetyWriter().write(alternatives);
}

}  // namespace trawl::online
