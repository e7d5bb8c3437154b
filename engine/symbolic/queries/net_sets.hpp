#pragma once

#include <span>
#include <vector>

#include "engine/symbolic/diagrams/saturation.hpp"

namespace trawl::diagrams {

// The child under so many tokens, or kEmpty.
Node child_at(const Forest& forest, Node set, petri::Tokens tokens);

// What the rules of a net say about sets of its markings. Use it within Forest::run(), and make it
// there. The rules and the diagram must outlive it.
class NetSets {
 public:
  NetSets(const petri::Rules& of, Diagram& on);
  NetSets(const NetSets&) = delete;
  NetSets& operator=(const NetSets&) = delete;

  Node only(const petri::Marking& marking);
  // The set may be of any level, and then only the places up to that count.
  bool contains(Node set, const petri::Marking& marking);
  // Of a set that is not empty.
  petri::Marking some_marking(Node set) const;

  // The markings of the set in which one of the rules can fire, priorities included. The rules are
  // positions in Rules::all, in increasing order.
  Node enabling(Node set, std::span<const std::uint32_t> some_rules);
  Node dead_in(Node set);

  const petri::Rules& rules;
  Diagram& diagram;
  Forest& forest;
  Relations relations;
  DisabledFilter disabled;
  std::vector<PriorityClass> classes;

 private:
  Relation all_guards_ = kNoRules;
};

}  // namespace trawl::diagrams
