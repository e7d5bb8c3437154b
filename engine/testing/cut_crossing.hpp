#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/testing/conformance/suspension_automaton.hpp"
#include "engine/testing/conformance/twin_steps.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// A marked test expects all outputs that its last input causes. A restriction may have cut some of
// them, but a correct system gives them all the same. This follows them in the whole model.
class CutCrossing {
 public:
  struct Run {
    std::vector<const Step*> steps;
    std::vector<StateId> targets;  // by step
  };

  CutCrossing(ModelPtr whole, const Roles& roles, Job& job);

  // The walk of the restricted graph, and then outputs and internal steps until the whole model is
  // silent, if that is soon. It lasts until the next call.
  std::optional<Run> settled(const Graph& graph, Walk walk);
  std::string state_name(StateId state) { return whole_.graph().state_name(state); }

 private:
  bool is_silent(StateId state);

  TwinSteps whole_;
  SuspensionAutomaton automaton_;
};

}  // namespace trawl
