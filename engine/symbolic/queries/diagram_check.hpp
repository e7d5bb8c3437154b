// CTL on the diagram of a net's reachable markings (Burch, Clarke, McMillan, Dill and Hwang,
// "Symbolic model checking: 10^20 states and beyond", 1992). EX is one step backwards, and EU one
// saturation. Paths are maximal, so EG holds on the way to a dead marking, and in what is left of
// the other markings once those without a successor among them have been dropped, again and again.
// The outermost operators are asked only about the initial marking, which often needs no set.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "engine/symbolic/queries/backwards.hpp"
#include "engine/symbolic/queries/sums.hpp"

namespace trawl::diagrams {

// What all questions to one diagram share. The rules and the diagram must outlive it.
class DiagramQueries {
 public:
  DiagramQueries(const petri::Rules& rules, Diagram& diagram) : rules_(rules), diagram_(diagram) {}

  const petri::Rules& rules() const { return rules_; }
  Diagram& diagram() const { return diagram_; }
  // These two only within Forest::run().
  NetSets& sets() { return sets_ ? *sets_ : sets_.emplace(rules_, diagram_); }
  Backwards& backwards() { return backwards_ ? *backwards_ : backwards_.emplace(sets()); }

 private:
  const petri::Rules& rules_;
  Diagram& diagram_;
  std::optional<NetSets> sets_;
  std::optional<Backwards> backwards_;
};

struct RuleWitness {
  RuleRun run;
  std::optional<std::size_t> loop_start = {};  // the rules from this one on repeat for ever
};

// Checks one formula. Call its functions within Forest::run(), again and again until they end. They
// throw LimitReached as SumOnDiagram does.
class DiagramCheck {
 public:
  // The formula is translated, and is CTL that is nested a few hundred deep at most.
  DiagramCheck(DiagramQueries& queries, Formula formula);

  const Formula& formula() const { return formula_; }
  Forest& forest() const { return forest_; }
  // The reachable markings in which it holds.
  Node markings() { return set_of(formula_.root()); }
  bool holds_initially() { return holds_initially(formula_.root()); }
  // As witness.hpp says, but no leg need be shortest. None if the verdict is about all paths.
  std::optional<RuleWitness> witness();

 private:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;
  // The sets of the nodes, within one set of markings.
  struct Labels {
    Node all = kEmpty;
    std::vector<std::optional<Node>> sets;
  };
  // The markings of an EG that lead to a dead one, and those that may still lie on an endless path.
  struct Staying {
    Node to_dead, endless;
    bool is_final = false;
  };

  Node set_of(NodeId id) { return set_of(id, reachable_); }
  Node set_of(NodeId id, Labels& labels);
  Node from_operands(NodeId id, Labels& labels);
  Node compared(NodeId id, Node all);
  Node inside_of(NodeId until);
  const Staying& staying(NodeId id, const petri::Marking* watched = nullptr);
  bool holds_initially(NodeId id);
  bool holds_in(NodeId id, const petri::Marking& marking, bool is_initial);
  std::optional<NodeId> operator_to_show(NodeId id, const petri::Marking& marking, bool is_initial);
  void add_step(petri::Marking& marking, RuleRun& run, Node into);
  void add_loop(const petri::Marking& start, RuleWitness& witness, Node inside);

  DiagramQueries& queries_;
  Forest& forest_;
  Formula formula_;
  Labels reachable_, initial_;
  std::vector<std::optional<bool>> initially_;  // by node
  std::map<NodeId, SumOnDiagram> sums_;         // those that were broken off
  std::map<NodeId, Staying> staying_;
};

}  // namespace trawl::diagrams
