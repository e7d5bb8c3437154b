#pragma once

#include <memory>

#include "engine/model/abstraction.hpp"
#include "engine/models/petri/plan.hpp"

namespace trawl::petri {

// The transitions that matter, on the places that they or the question read. Null if the net is
// proved to be bounded.
std::unique_ptr<Abstraction> abstraction_of(const std::shared_ptr<const Plan>& plan,
                                            const Interest& interest);

}  // namespace trawl::petri
