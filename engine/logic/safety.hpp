#pragma once

// Answers deadlocks, bounds, and Boolean combinations of `AG c` and `EF c`, by one breadth-first
// search on the SearchDriver, on one process or on many ranks.
//
// The search is that of `explore`: it stores no edge and keeps no order within a level.
// OpenQuestions sees each state, and reviews its findings only when a whole level has been seen. So
// the verdicts, and the level of each goal, do not depend on threads, ranks or a stop in between. A
// Tracer then turns a goal into a path. While the search does not end, it asks the prover now and
// then whether its goals can be met at all: see proof/prover.hpp.

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/graph/ordered_search.hpp"
#include "engine/logic/check.hpp"

namespace trawl {

// True of a bound, and of any Boolean combination of `EF c`, `AG c` and `c`, where each c speaks of
// one state alone.
bool is_safety_question(const Formula& formula);

// How far a model that is known to be infinite is searched, unless the job limits the states.
inline constexpr std::uint64_t kStatesOfInfiniteModel = 10'000'000;

// How far the search goes for a shortest trace, once another method has found some trace.
inline constexpr std::uint64_t kStatesForShortestTrace = 10'000'000;

struct OpenQuestion {
  const Formula* formula;
  Answer* answer;
};

// The model, made to remember what these questions ask about the last step: see last_step.hpp.
ModelPtr remembering_for(const ModelPtr& model, const std::vector<OpenQuestion>& questions);

// Collective. Searches until all questions are answered. When it throws LimitReached, the answers
// that it has found stay. The archive may be null; its checkpoint must be of the same questions.
// Returns whether the search has seen every state. It gives up after the level in which it passes
// `most_states`, or a small share of them if the model is proved infinite.
bool answer_safety_questions(const ModelPtr& model, const std::vector<OpenQuestion>& questions,
                             Job& job, Ranks& ranks, Archive* archive,
                             std::uint64_t most_states = UINT64_MAX);

// Answers the questions while a graph is built, so that they need no search of their own.
class SafetyWatcher : public RoundWatcher {
 public:
  // For a search that has stopped: answers what is known but for a shortest trace.
  virtual void accept_any_trace() = 0;
};
std::unique_ptr<SafetyWatcher> safety_watcher(const std::vector<OpenQuestion>& questions, Job& job);

}  // namespace trawl
