#include "engine/logic/deadlines/standstill.hpp"

#include <array>
#include <utility>
#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {
namespace {

Formula::Node without_deadline(Formula::Node node) {
  node.deadline.reset();
  return node;
}

// By node and value: whether the verdict can rest on that the node has this value.
std::vector<std::array<bool, 2>> values_behind(const Formula& formula, bool verdict) {
  std::vector<std::array<bool, 2>> values(formula.nodes().size());
  values.back().at(verdict) = true;
  for (Formula::NodeId id = values.size(); id-- > 0;) {
    for (const Formula::NodeId operand : formula[id].operands) {
      for (const bool value : {false, true})
        values[operand].at(value != (formula[id].op == Formula::Op::negation)) |=
            values[id].at(value);
    }
  }
  return values;
}

// A standstill can only make `EG<=d a` true and `a U<=d b` false. None if the verdict needs
// neither.
std::optional<Formula> counting_standstills(const Formula& formula, bool verdict) {
  const std::vector<std::array<bool, 2>> values = values_behind(formula, verdict);
  Formula out;
  std::vector<Formula::NodeId> moved;
  for (Formula::Node node : formula.nodes()) {
    for (Formula::NodeId& operand : node.operands) operand = moved[operand];
    Formula::NodeId id = out.add(node);
    const bool is_until = node.op == Formula::Op::until;
    if (node.deadline && node.op != Formula::Op::exists_until &&
        values[moved.size()].at(is_until)) {
      const std::vector both{id, out.add(without_deadline(node))};
      id = is_until ? out.all_of(both) : out.any_of(both);
    }
    moved.push_back(id);
  }
  if (out.root() == formula.root()) return std::nullopt;
  return out;
}

Formula reaches_standstill(const Formula& formula) {
  Formula out = formula;
  std::vector<Formula::NodeId> standstills;
  for (Formula::NodeId id = 0; id <= formula.root(); ++id) {
    if (formula[id].deadline && formula[id].op == Formula::Op::exists_globally)
      standstills.push_back(out.all_of({out.negation(id), out.add(without_deadline(formula[id]))}));
  }
  return out.part(out.finally(Paths::some, out.any_of(std::move(standstills))));
}

}  // namespace

std::optional<Trace> standstill_behind(const Formula& formula, bool verdict, CtlChecker& checker,
                                       Job& job) {
  const std::optional<Formula> counting = counting_standstills(formula, verdict);
  if (!counting) return std::nullopt;
  CtlChecker* telling = &checker.for_verdict(*counting);
  const Labelling labelling = telling->check(*counting);
  if (labelling.holds() == verdict) return std::nullopt;
  std::optional<Witness> run = telling->witness(labelling);
  // The other verdict may be about all paths, or its first witness about another part.
  if (!formula.has(Formula::Op::exists_path) && (!run || !run->loop_start)) {
    const Formula anywhere = reaches_standstill(formula);
    telling = &checker.for_verdict(anywhere);
    run = telling->witness(telling->check(anywhere));
  }
  return run ? std::optional(trace_of(telling->graph(), *run, job)) : std::nullopt;
}

}  // namespace trawl
