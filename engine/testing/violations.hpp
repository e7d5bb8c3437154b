#pragma once

#include <string>
#include <vector>

#include "engine/logic/trace.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// A requirement that the model breaks: each of its alternatives is a formula that fails, and some
// run shows why. A goal that no run reaches has no such run, and is only infeasible.
struct Violation {
  std::string id;
  Trace counterexample;  // to the first of the formulas
};

// False if its form alone shows that no model can violate the requirement.
bool can_be_violated(const Requirement& requirement);

// In the order of all_requirements(). None of them rests on a guess about the model's inputs.
std::vector<Violation> find_violations(const Graph& graph, const TestOptions& options, Job& job);

}  // namespace trawl
