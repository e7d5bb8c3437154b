#include "engine/symbolic/queries/net_sets.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace trawl::diagrams {

Node child_at(const Forest& forest, Node set, petri::Tokens tokens) {
  const std::span<const Arc> arcs = forest.arcs(set);
  const auto arc = std::ranges::lower_bound(arcs, tokens, {}, &Arc::tokens);
  return arc != arcs.end() && arc->tokens == tokens ? arc->child : kEmpty;
}

NetSets::NetSets(const petri::Rules& of, Diagram& on)
    : rules(of),
      diagram(on),
      forest(on.forest),
      disabled(forest, relations),
      classes(priority_classes(rules, diagram.order, relations)) {}

Node NetSets::only(const petri::Marking& marking) {
  Node set = kOne;
  for (Level level = 1; level <= forest.levels(); ++level)
    set = forest.make(level, {{Arc{arc_tokens(marking[diagram.order.place_at(level)]), set}}});
  return set;
}

bool NetSets::contains(Node set, const petri::Marking& marking) {
  Work work = 0;
  for (; set != kEmpty && set != kOne; work += 3 * Forest::kArcWork)
    set = child_at(forest, set, marking[diagram.order.place_at(forest.level(set))]);
  forest.spend(work);
  return set == kOne;
}

petri::Marking NetSets::some_marking(Node set) const {
  petri::Marking marking(rules.initial.size());
  for (; set != kOne; set = forest.arcs(set)[0].child)
    marking[diagram.order.place_at(forest.level(set))] = forest.arcs(set)[0].tokens;
  return marking;
}

Node NetSets::enabling(Node set, std::span<const std::uint32_t> some_rules) {
  std::map<std::int64_t, std::vector<Relation>> guards;  // by priority
  for (const std::uint32_t rule : some_rules)
    guards[rules.all[rule].priority].push_back(relations.guard(rules.all[rule], diagram.order));
  Node found = kEmpty;
  for (const auto& [members, higher] : classes) {
    const auto some = guards.find(members[0]->priority);
    if (some == guards.end()) continue;
    const Relation any = relations.merge(std::move(some->second));
    const Node free = disabled.apply(set, higher);
    found = forest.unite(found, forest.subtract(free, disabled.apply(free, any)));
  }
  return found;
}

Node NetSets::dead_in(Node set) {
  if (all_guards_ == kNoRules) {
    std::vector<Relation> guards;
    guards.reserve(rules.all.size());
    for (const petri::Rule& rule : rules.all)
      guards.push_back(relations.guard(rule, diagram.order));
    all_guards_ = relations.merge(std::move(guards));
  }
  return disabled.apply(set, all_guards_);
}

}  // namespace trawl::diagrams
