// Follows a net's rules backwards, within a given set of markings. The markings that lead to a goal
// are found by constrained saturation (Zhao and Ciardo, "Symbolic CTL model checking of
// asynchronous systems using constrained saturation", 2009): a node is closed under the rules of
// its level before it is stored, and the given set is walked down beside it.
//
// A run to the goal needs no sets by distance, which are far larger than saturated ones. A node is
// built again from the caches, with a log of what each step added. The first entry that holds a
// marking names a rule that takes it to an earlier entry, and so in the end to the goal.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "engine/symbolic/queries/net_sets.hpp"

namespace trawl::diagrams {

// Use it within Forest::run(), and make it there.
class Backwards {
 public:
  explicit Backwards(NetSets& sets);

  // The markings of `inside` that have a successor in `set`.
  Node predecessors(Node inside, Node set);
  // Those from which a path within `inside` leads to `goals`, which must be a subset of it.
  Node leading_to(Node inside, Node goals);
  // Takes one of those markings along such a path.
  void lead(petri::Marking& marking, RuleRun& run, Node inside, Node goals);

 private:
  struct Event {
    Relation rules, higher;
  };
  // What one branch of a relation, or with kNoRules a child of the goals, has added to a node.
  struct Addition {
    Arc source = {};  // of `inside`
    Node free = kEmpty, fired = kEmpty,
         added = kEmpty;  // the first is `source` where not pre-empted
    Node targets = kEmpty;
    Relations::Branch branch = {};
    const Event* event = nullptr;  // null if the rule began at a higher level
  };
  using Log = std::vector<Addition>;
  // The upper part of a rule that is about to fire.
  struct Firing {
    Relation higher;
    std::vector<petri::Effect> effects = {};
  };
  struct Tracing {
    petri::Marking& marking;
    RuleRun& run;
  };

  Relation chain_of(std::vector<petri::Effect> effects);
  std::uint32_t pair_number(Node inside, Relation relation);
  template <class Visit>
  void for_each_source(Node inside, const petri::Effect& effect, std::uint32_t tokens,
                       const Visit& visit) const;
  Node image(Node inside, Node set, Relation relation);
  Node fire(Node inside, Node set, Relation relation);
  void build(Node inside, Node set, Relation relation, Log* log);
  void add_sources(Node inside, Arc target, Relation relation, const Event* event, Log* log);
  void add(const Addition& addition, Level level, Log* log);
  void trace(Tracing& tracing, Node inside, Node set, Relation relation, Firing* firing);

  NetSets& sets_;
  Forest& forest_;
  std::vector<Event> whole_classes_;
  std::vector<std::vector<Event>> events_;                        // by level
  std::map<std::pair<Relation, Relation>, std::uint32_t> rules_;  // by `higher` and chain
  std::vector<OpenNode> open_;                                    // by level
  PairCache pairs_, images_, fired_, saturated_;
  std::uint32_t pair_count_ = 0;
};

}  // namespace trawl::diagrams
