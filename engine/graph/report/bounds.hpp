#pragma once

// The least and the most that each place, state or variable holds in any reachable state, from one
// pass over the graph's states. A state lists only what it holds, so a lower bound is 0 unless
// every state lists the part or the value.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"

namespace trawl {

// The fewest and the most tokens in any state.
struct TokenRange {
  std::uint64_t lower = 0, upper = 0;

  bool operator==(const TokenRange&) const = default;
};

struct PartBounds {
  struct Value {
    std::string text;
    TokenRange tokens;
  };
  TokenRange tokens;
  // The multiset bounds: each value that the part ever holds, numbers first and then by text. Plain
  // tokens have no entry, and time stamps are left out.
  std::vector<Value> values;
};

// Into the order of PartBounds::values.
void sort_values(std::vector<PartBounds::Value>& values);

// By part.
std::vector<PartBounds> find_bounds(const Graph& graph, Job& job);
// The same in the first `count` of some states.
std::vector<PartBounds> find_bounds(const Model& model, const PackedStates& states, StateId count,
                                    Job& job);

}  // namespace trawl
