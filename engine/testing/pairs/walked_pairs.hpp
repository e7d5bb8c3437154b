#pragma once

// The ordered pairs of a model whose graph is out of reach. Long walks cover most of them. For the
// rest, the methods for plain nets either prove that no run has the pair, which is then not
// required, or give a run that has it, from which a further walk goes on. What is left is open.

#include <span>
#include <string>

#include "engine/graph/excerpt.hpp"
#include "engine/testing/pairs/pair_terms.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl {

// The pairs that the `known` runs cover get no tests, but count as covered.
Achieved walked_pairs(const ModelPtr& model, PairTerms::Kind kind, const std::string& shortfall,
                      std::span<const Choices> known, const TestOptions& options, TestStream& tests,
                      Job& job);

}  // namespace trawl
