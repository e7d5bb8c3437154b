#pragma once

#include <functional>

#include "engine/mutation/campaign/campaign.hpp"

namespace trawl::mutation {

// Says whether a suite of one test may be added. Without it, any may.
using MayAdd = std::function<bool(const Suite&)>;
// Allows the tests that cross no cut of the model's restriction, if it has one.
MayAdd staying_inside(const ModelPtr& model, const Roles& roles, Job& job);

// The suite, followed by few and short tests that leave no mutant alive.
Suite strengthened(const Campaign& campaign, const Suite& suite, const MayAdd& may_add = {});

// A cheap part of the suite that kills all that the whole does. None of its tests can be dropped.
Suite shrunken(const Campaign& campaign, const Suite& suite, const Traces& traces);

}  // namespace trawl::mutation
