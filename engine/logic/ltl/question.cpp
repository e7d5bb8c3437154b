#include "engine/logic/ltl/question.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {
namespace {

class LtlRewriter {
 public:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;

  explicit LtlRewriter(const Formula& formula) : given_(formula) {
    for (const Formula::Node& node : formula.nodes()) forms_.push_back(forms_of(node));
  }

  Formula question() && {
    std::vector<NodeId> parts;
    for (std::vector waiting{given_.root()}; !waiting.empty();) {
      const NodeId id = waiting.back();
      waiting.pop_back();
      const Formula::Node& node = given_[id];
      if (node.on_path && node.op == Op::conjunction) {
        waiting.insert(waiting.end(), node.operands.rbegin(), node.operands.rend());
      } else {
        const std::optional<NodeId> ctl = forms_[id].always;
        parts.push_back(ctl && is_answered_sooner(*ctl) ? *ctl : out_.on_all_paths(forms_[id].own));
      }
    }
    return out_.part(parts.size() == 1 ? parts[0] : out_.all_of(parts));
  }

 private:
  // A node in `out_`, and the CTL formulas, if any, which say that it holds on all paths and on
  // none (Maidl, "The common fragment of CTL and LTL", 2000).
  struct Forms {
    NodeId own;
    std::optional<NodeId> always = {}, never = {};
  };

  bool is_answered_sooner(NodeId ctl) const {
    const Formula formula = out_.part(ctl);
    return formula.has_deadlines() || is_safety_question(formula);
  }

  Forms forms_of(const Formula::Node& node) {
    Forms forms{copy(node)};
    if (!node.on_path) return {forms.own, forms.own, out_.negation(forms.own)};
    const Forms first = forms_[node.operands[0]], last = forms_[node.operands.back()];
    const auto on_paths =
        std::ranges::count_if(node.operands, [&](NodeId id) { return given_[id].on_path; });
    if (node.op == Op::negation) return {forms.own, first.never, first.always};
    if (node.op == Op::next) {
      forms.always = at_next_position(first.always);
      forms.never = at_next_position(first.never);
    } else if (node.op == Op::until && on_paths == 0) {
      forms.always = out_[first.own].is_true()
                         ? out_.finally(Paths::all, last.own, node.deadline)
                         : out_.until(Paths::all, first.own, last.own, node.deadline);
      forms.never = out_.negation(out_.until(Paths::some, first.own, last.own, node.deadline));
    } else if (node.op == Op::until && out_[first.own].is_true() && last.never) {
      forms.never = out_.globally(Paths::all, *last.never, node.deadline);
    } else if (node.op == Op::conjunction) {
      forms.always = joined(Op::conjunction, node, &Forms::always);
      if (on_paths == 1) forms.never = joined(Op::disjunction, node, &Forms::never);
    } else if (node.op == Op::disjunction) {
      forms.never = joined(Op::conjunction, node, &Forms::never);
      if (on_paths == 1) forms.always = joined(Op::disjunction, node, &Forms::always);
    }
    return forms;
  }

  // AX is true in a dead state, but X goes on to its repeats.
  std::optional<NodeId> at_next_position(std::optional<NodeId> ctl) {
    if (!ctl) return std::nullopt;
    const Formula claim = out_.part(*ctl);
    if (!claim.has_deadlines()) return std::nullopt;
    const NodeId repeated =
        speaks_of_last_step(claim) ? out_.include(while_repeating(claim)) : *ctl;
    const NodeId if_dead = out_.implication(out_.add({Op::deadlock}), repeated);
    return out_.all_of({out_.next(Paths::all, *ctl), if_dead});
  }

  // The conditions in one conjunction or disjunction are grouped, so that an automaton reads them
  // as one.
  NodeId copy(Formula::Node node) {
    for (NodeId& operand : node.operands) operand = forms_[operand].own;
    if (node.on_path && (node.op == Op::conjunction || node.op == Op::disjunction)) {
      const auto end = node.operands.end();
      const auto first = std::stable_partition(node.operands.begin(), end,
                                               [&](NodeId id) { return out_[id].on_path; });
      if (end - first > 1) {
        *first = out_.add({node.op, {first, end}});
        node.operands.erase(first + 1, end);
      }
    }
    return out_.add(std::move(node));
  }

  std::optional<NodeId> joined(Op op, const Formula::Node& node,
                               std::optional<NodeId> Forms::*form) {
    std::vector<NodeId> operands;
    for (const NodeId operand : node.operands) {
      const std::optional<NodeId> found = forms_[operand].*form;
      if (!found) return std::nullopt;
      operands.push_back(*found);
    }
    return out_.add({op, std::move(operands)});
  }

  const Formula& given_;
  Formula out_;
  std::vector<Forms> forms_;  // by node of the given formula
};

}  // namespace

Formula ltl_question(const Formula& path_formula) {
  Formula question = LtlRewriter(path_formula).question();
  for (const Formula::Node& node : question.nodes()) {
    if (node.op == Formula::Op::exists_path) Automaton(question, node.operands[0]);
  }
  return question;
}

}  // namespace trawl
