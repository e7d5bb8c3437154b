#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/symbolic/net_question.hpp"
#include "engine/testing/partial/aims.hpp"

namespace trawl {

// The shortfall under the symbolic engine.
inline constexpr const char* kNotListed = "the symbolic engine lists no states";

// For Achieved::method.
std::string method_without_graph(const char* found, const std::set<std::string>& proofs);

// Null under the explicit engine. Throws InputError if the symbolic one is asked for in vain.
std::shared_ptr<const PlainNet> plain_net_for_tests(const Model& model, Job& job);

// What the methods for nets may spend on one criterion.
Work budget_for_goals(const PlainNet& net);

// Gives those methods ever longer rounds, until all conditions are settled or the budget is used
// up, and takes what they spend from it. The runs are shortened.
std::vector<NetProof> settle_conditions(std::shared_ptr<const PlainNet> net,
                                        std::vector<Formula> conditions, Work& budget, Job& job);

// That one of these rules is enabled, or that one of these places is marked.
Formula::NodeId add_enabled_or_marked(Formula& formula, std::vector<std::uint32_t> rules,
                                      const std::vector<std::uint32_t>& places);

struct SettledGoals {
  std::vector<Choices> runs;  // each meets some goal
  std::vector<Goal> unreachable;
  std::set<std::string> methods;  // of the proofs
};

// Settles what it can of the wanted goals in the model's plain net, if that has one.
SettledGoals settle_in_net(const ModelPtr& model, const Aims& aims, std::vector<bool> wanted,
                           Job& job);

}  // namespace trawl
