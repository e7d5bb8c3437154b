#pragma once

#include <memory>

#include "engine/model/model.hpp"
#include "engine/model/random_run.hpp"

namespace trawl::simulation {

// A run of any model, through its expander. So a step costs as much as all those of its state, and
// no monitor is run.
std::unique_ptr<RandomRun> make_walked_run(ModelPtr model);

// The model's own kind of run, if it has one, and otherwise that. The model must outlive it.
std::unique_ptr<RandomRun> make_run(const ModelPtr& model, const RunOptions& options = {});

}  // namespace trawl::simulation
