#pragma once

#include <vector>

#include "engine/logic/safety.hpp"

namespace trawl {

// Collective. The traces are the same for any number of ranks above one.
void answer_on_all_ranks(const ModelPtr& model, const std::vector<OpenQuestion>& questions,
                         Job& job, Ranks& ranks);

}  // namespace trawl
