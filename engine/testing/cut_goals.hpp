#pragma once

// Keeps a suite's claims from resting on a restriction. What the restricted graph lacks may lie
// behind a cut, so a goal stays infeasible only if that is proved for the whole model.

#include <string>

#include "engine/testing/criterion.hpp"
#include "engine/testing/partial/aims.hpp"

namespace trawl {

// Completes "stopped: ...".
std::string steps_are_cut(const Outline& outline);

// For a graph with cuts: moves what is not proved to the open goals. The aims are those that the
// goals' names may stand for.
void open_cut_goals(const Graph& graph, const Aims& aims, Achieved& achieved, Job& job);

}  // namespace trawl
