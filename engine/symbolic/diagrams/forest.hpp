#pragma once

// Sets of markings as multi-valued decision diagrams. Each level stands for a place, each arc for a
// number of tokens in it, and each path from a node down to kOne for a marking. No path skips a
// level, no arc leads to kEmpty, and equal sets are the same node: the diagrams are quasi-reduced
// (Kam, Villa, Brayton and Sangiovanni-Vincentelli 1998). A node lasts as long as its forest.
//
// Operations recurse over the levels and remember their results. They run within Forest::run(),
// which gives them a stack that is deep enough and breaks them off when their budget is spent. An
// operation that is called again then finds its finished parts in the caches, and so goes on.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/symbolic/diagrams/pair_cache.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl::diagrams {

using Node = std::uint32_t;
using Level = std::uint32_t;       // 0 is that of kOne
inline constexpr Node kEmpty = 0;  // the empty set, at any level
inline constexpr Node kOne = 1;    // the set that holds the marking of no places
inline constexpr Work kAllWork = std::numeric_limits<Work>::max();

struct Arc {
  std::uint32_t tokens;
  Node child;

  bool operator==(const Arc&) const = default;
};

// Throws LimitReached if an arc cannot hold so many.
std::uint32_t arc_tokens(petri::Tokens tokens);

// For one thread at a time.
class Forest {
 public:
  // What it costs to follow an arc, and to look into a table that may not be in the CPU's cache.
  static constexpr Work kArcWork = 4, kLookupWork = 30;

  explicit Forest(Level levels);

  Level levels() const { return static_cast<Level>(scratch_.size() - 1); }
  Level level(Node node) const { return head(node)->child; }
  // By rising tokens. They never move.
  std::span<const Arc> arcs(Node node) const {
    const Arc* first = head(node);
    return {first + 1, first->tokens};
  }
  // The arcs rise by tokens, and lead to nodes of the level below. Without arcs it is kEmpty.
  Node make(Level level, std::span<const Arc> arcs);

  // Of two sets at one level.
  Node unite(Node a, Node b);
  Node intersect(Node a, Node b);
  Node subtract(Node a, Node b);

  // Calls `operation`, and says whether it ended within about that much further work. Throws
  // LimitReached, after which the forest is still sound. Calls do not nest.
  bool run(Work budget, Job& job, const std::function<void()>& operation);
  // Counts work, checks the job's limits, and breaks the operation off if the budget is spent. To
  // advance on any budget, an operation calls it just after it has remembered a result.
  void spend(Work work) {
    work_ += work;
    if (work_ >= next_check_) check();
  }
  Work work() const { return work_; }
  std::size_t bytes() const {
    return (next_ * sizeof(Arc)) + unique_.size() + unions_.bytes() + intersections_.bytes() +
           differences_.bytes();
  }

 private:
  enum class Operation : std::uint8_t { unite, intersect, subtract };
  struct Slot {
    std::uint32_t hash;
    Node node;
  };
  static constexpr int kPageBits = 12;

  // A node is the position of its head, which holds its size and level, and its arcs follow.
  const Arc* head(Node node) const { return pages_[node >> kPageBits] + (node % (1 << kPageBits)); }
  Node store(Level level, std::span<const Arc> arcs);
  void add_block(std::size_t least_arcs);
  void grow_unique_table();
  template <Operation operation>
  Node combine(Node a, Node b, PairCache& cache);
  void check();

  std::vector<Pages> blocks_;
  std::vector<Arc*> pages_;
  std::size_t next_ = 0;
  Pages unique_;
  std::size_t unique_slots_ = 0, node_count_ = 0;
  PairCache unions_, intersections_, differences_;
  std::vector<std::vector<Arc>> scratch_;  // by level
  Work work_ = 0, next_check_ = 0, limit_ = kAllWork;
};

}  // namespace trawl::diagrams
