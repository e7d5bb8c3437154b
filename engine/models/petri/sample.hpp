#pragma once

#include <bitset>
#include <vector>

#include "engine/model/net_rules.hpp"

namespace trawl::petri {

// What short random walks show of a net. The sample guides the packing and decides no result.
struct Sample {
  using Snapshots = std::bitset<512>;

  Marking most;                   // tokens seen in each place
  std::vector<Snapshots> marked;  // by place: in which of some markings it holds a token
};

Sample sample_walks(const Rules& rules, const Marking& start);

}  // namespace trawl::petri
