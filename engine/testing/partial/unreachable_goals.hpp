#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/testing/partial/aims.hpp"

namespace trawl {

// By goal: whether no run meets it, as the drawing shows, or the prover within a small budget of
// work. `found` has the runs that are known, by goal.
std::vector<bool> unreachable_goals(const ModelPtr& model, const Aims& aims,
                                    std::span<const std::optional<Choices>> found, Job& job);

}  // namespace trawl
