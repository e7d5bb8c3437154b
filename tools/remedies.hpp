#pragma once

// The options with which a stopped run can go on. A restriction is tried before it is offered: the
// model is explored a little with it, and whatever then still grows gets a bound too.

#include <optional>
#include <string>
#include <vector>

#include "engine/logic/pump_trace.hpp"
#include "engine/search/explore.hpp"
#include "engine/support/error.hpp"
#include "tools/shared_options.hpp"

namespace trawl {

struct Remedy {
  std::string options;                    // ready for a shell
  std::optional<Exploration> trial = {};  // of the model with them; a larger limit has none
};

// The model is null if the limit stopped no search.
std::vector<Remedy> remedies_for(const LimitReached& limit, const ModelPtr& model,
                                 const std::optional<Pump>& pump, const SharedOptions& options);

}  // namespace trawl
