#pragma once

// Finds the reachable markings of a net under one order of the levels, by saturation (Ciardo,
// Lüttgen and Siminiceanu 2001). Each rule is filed under its highest level. Before a node is
// stored it is closed under the rules of its level, and its children are closed already. So only
// closed nodes exist, and they are far fewer than a search by depth would make.
//
// A rule that others can pre-empt is filed no lower than their tests, and fires from the markings
// that enable none of them. On an infinite net saturation does not end.

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/symbolic/diagrams/open_node.hpp"
#include "engine/symbolic/diagrams/relations.hpp"

namespace trawl::diagrams {

// A set of markings with all that it takes to read it.
struct Diagram {
  explicit Diagram(LevelOrder levels) : order(std::move(levels)), forest(order.top()) {}

  LevelOrder order;
  Forest forest;
  Node markings = kOne;
};

// The rules of one priority.
struct PriorityClass {
  std::vector<const petri::Rule*> rules;
  Relation higher = kNoRules;  // the guards of all rules that pre-empt them
};

// From the highest priority down.
std::vector<PriorityClass> priority_classes(const petri::Rules& rules, const LevelOrder& order,
                                            Relations& relations);

class Saturation {
 public:
  // The rules must outlive it.
  Saturation(const petri::Rules& rules, LevelOrder order);

  // Goes on for about that much work, and says whether it has ended. Throws LimitReached, after
  // which it cannot go on.
  bool advance(Work budget, Job& job);
  Work work() const { return diagram_->forest.work(); }
  std::size_t bytes() const { return diagram_->forest.bytes() + fired_.bytes(); }
  // Before it has ended: at least so many markings are reachable. It needs a deep stack.
  double markings_seen() const;
  // The work that it takes before the first rule fires.
  static Work work_to_start(const petri::Rules& rules);
  // Once it has ended.
  std::unique_ptr<Diagram> take_diagram() { return std::move(diagram_); }

 private:
  struct Event {
    Relation rules, higher;
  };
  // At most one node of a level is open at a time. Its frame outlasts a spent budget, so the same
  // calls go on where they were broken off.
  struct Frame {
    OpenNode node;
    bool open = false, closing = false;
    Arc changed = {};  // while closing: the arc from which the level's rules fire
    std::uint32_t source_arc = 0, event = 0, branch = 0;
  };

  void file_rules();
  Node fire(Node set, Relation relation);
  void fire_branches(Frame& frame, Arc arc, std::span<const Relations::Branch> branches);
  Node close(Frame& frame, Level level);

  const petri::Rules& rules_;
  std::unique_ptr<Diagram> diagram_;
  Forest& forest_;
  Relations relations_;
  DisabledFilter disabled_;
  std::vector<std::vector<Event>> events_;  // by level
  std::vector<Frame> frames_;               // likewise
  PairCache fired_;
  Level closed_ = 0;
};

}  // namespace trawl::diagrams
