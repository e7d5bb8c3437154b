#pragma once

#include "engine/model/model.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"
#include "engine/testing/suite.hpp"

namespace trawl::ranking {

// Cuts each test before every input that it gives in the initial state, so that a tour becomes many
// tests that can be put in order. The pieces of `t1` are `t1.1`, `t1.2` and so on. Together they
// take the same edges, but not the pairs of edges around a cut.
Suite split_at_start(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job);

}  // namespace trawl::ranking
