#pragma once

// Looks for runs to goals in a model that is too large to explore. Two methods take turns, with
// equal shares of a budget of work, and each goes on from the states that the other has found.
//
//   - A best-first search prefers the state that holds the rarest value of a part with few values
//     (after Lipovetzky and Geffner, "Best-first width search", 2017). So it climbs one counter to
//     its limit without trying all combinations with the others.
//   - Random walks of many lengths choose evenly, prefer the steps that were taken least, or shun
//     a random half of the steps (Groce et al., "Swarm testing", 2012). So they get past a reset.
//
// A run that is found is then shortened by leaving out steps for as long as it still meets its goal
// (Zeller and Hildebrandt, "Simplifying and isolating failure-inducing input", 2002). It all runs
// on one thread and reads no clock, so the same seed gives the same runs.

#include <optional>
#include <span>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/testing/partial/net_goals.hpp"

namespace trawl {

struct FoundGoals {
  std::vector<std::optional<Choices>> runs;  // by goal: one that meets it, if one was found
  SettledGoals in_net;
};

// The search starts from the known runs, and then leaves the goals to the model's plain net. It
// stops as soon as it has met all goals that are not ruled out.
FoundGoals search_goals(const ModelPtr& model, const Aims& aims, std::span<const Choices> known,
                        Job& job);

}  // namespace trawl
