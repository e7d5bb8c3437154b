#pragma once

#include <functional>
#include <memory>

#include "engine/mutation/subject.hpp"

namespace trawl::mutation {

// The mutants of a model as a tester sees them through its interface. Each is built as a model of
// its own, and is wired as the original is. All of them get the same inputs in every state, so that
// a refusal compares with a refusal: every combination of an operation that has few, the telling
// inputs of the others, and those of the suites. `plain` makes the subject of the model itself, of
// which only the operators are used.
std::unique_ptr<Subject> interfaced_subject(
    const ModelPtr& model, Job& job,
    const std::function<std::unique_ptr<Subject>(const ModelPtr&, Job&)>& plain);

}  // namespace trawl::mutation
