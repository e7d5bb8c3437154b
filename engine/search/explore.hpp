#pragma once

// Counts a model's states, edges and deadlocks. The search stores each state once, exactly, and no
// edge. The counts of a finished search are the same for any order, threads and ranks. SearchDriver
// says how the search runs.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class Archive;
struct Exploration;
class Ranks;

enum class SearchOrder { breadth_first, depth_first };

// How a state of several words is stored.
enum class StoreKind {
  tree,  // as a tree of parts that states share
  flat,  // whole
};

struct SearchOptions {
  SearchOrder order = SearchOrder::breadth_first;
  // End soon after the first deadlock. The figures are then those of a part.
  bool until_deadlock = false;
  StoreKind store = StoreKind::tree;
  bool skip_commuting = true;  // count an edge without a look-up where another path has its target
  // With several ranks the search is collective, and each returns the figures of all.
  Ranks* ranks = nullptr;
  // Resumes from the checkpoint, and saves when that is due and at a limit. It needs a tree.
  Archive* archive = nullptr;
  // For one rank: asked after a level, each time that the states have grown by an eighth, with how
  // many of them are expanded. If it says no, the figures are those of a part.
  std::function<bool(const Exploration& so_far, std::uint64_t expanded)> go_on = nullptr;
};

struct Exploration {
  std::uint64_t states = 0, edges = 0, deadlocks = 0;
  std::uint64_t depth = 0;    // of the farthest state; breadth first only
  std::uint64_t lookups = 0;  // the edges whose target was sought in the store
  TokenBounds tokens;
  std::vector<std::uint64_t> states_by_rank;  // if there are several
  std::uint64_t bytes_sent = 0;               // between them, since the search last started
  std::optional<LimitReached> stopped;        // if so, the figures are those of a part
  std::uint64_t cut = 0;                      // the steps that a restriction left out
};

// Counts the reachable states on all of the job's threads, without keeping the edges.
Exploration explore(ModelPtr model, Job& job, const SearchOptions& options = {});

}  // namespace trawl
