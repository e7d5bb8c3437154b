#pragma once

#include <algorithm>

#include "engine/mutation/judge/reference.hpp"
#include "engine/testing/conformance/verdict.hpp"

namespace trawl::mutation {

struct Response {
  Verdict verdict;
  StateId target = kNoState;
};

// The one rule by which a mutant passes a step, in a test and in the search for a difference.
// `ways` are the original's arrows for the input, of which the test takes `step`, and `answers` are
// the mutant's. It must not have more ways, or other outputs, than the original allows.
inline Response respond(const Reference& reference, const Arrow& step, Arrows ways,
                        Arrows answers) {
  if (answers.empty()) return {Verdict::invalid_event};
  if (answers.size() > ways.size()) return {Verdict::non_deterministic_event};
  const Arrow* taken = nullptr;
  bool ambiguous = false;
  for (const Arrow& answer : answers) {
    const auto allows = [&](const Arrow& way) {
      return reference.allows(way.output, answer.output);
    };
    if (!allows(step)) {
      if (std::ranges::any_of(ways, allows)) continue;
      return {Verdict::wrong_output};
    }
    ambiguous = ambiguous || (taken != nullptr && taken->target != answer.target);
    if (taken == nullptr || answer.target == step.target) taken = &answer;
  }
  if (taken == nullptr) return {Verdict::wrong_output};
  if (ambiguous && taken->target != step.target) return {Verdict::non_deterministic_event};
  return {Verdict::success, taken->target};
}

}  // namespace trawl::mutation
