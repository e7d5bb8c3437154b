#pragma once

#include <cstdint>
#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {

// True of a bound, and of any Boolean combination of `EF c`, `AG c` and `c`, where each c speaks of
// one state alone.
bool is_safety_question(const Formula& formula);

// How far a model that is known to be infinite is searched, unless the job limits the states.
inline constexpr std::uint64_t kStatesOfInfiniteModel = 10'000'000;

struct OpenQuestion {
  const Formula* formula;
  Answer* answer;
};

// Searches breadth first until all are answered. Each trace is one of the shortest, and on one
// rank the first. When it throws LimitReached, the answers that it has found stay.
void answer_safety_questions(const ModelPtr& model, const std::vector<OpenQuestion>& questions,
                             Job& job, Ranks& ranks);

}  // namespace trawl
