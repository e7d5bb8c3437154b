#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/testing/conformance/graph_system.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"
#include "engine/testing/coverage/scout.hpp"
#include "engine/testing/cut_crossing.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl {

// Turns walks into tests: leads each to its ending, and gives its steps their texts.
class WalkStream final : public WalkSink {
 public:
  WalkStream(const Graph& graph, const TestOptions& options, TestStream& tests, Job& job);

  void expect_steps(std::uint64_t at_least) override;
  void add(Walk walk, std::span<const Refusal> refusals) override;

 private:
  Walk completed(Walk walk);
  bool is_stable(StateId state);
  void add_observed(Walk walk);
  bool add_across_cuts(Walk walk);
  void name_all_states();
  const std::string& name_of(StateId state);

  const Graph& graph_;
  const TestOptions& options_;
  TestStream& tests_;
  Job& job_;
  std::vector<bool> ends_;
  std::optional<GraphSystem> system_;  // these two with marks
  std::optional<SuspensionAutomaton> automaton_;
  std::optional<CutCrossing> crossing_;  // with marks and a restriction
  std::optional<TestGraph> test_graph_;
  std::optional<Scout> scout_;
  Path longer_;
  std::vector<std::string> names_;  // by state, empty until needed
  bool all_named_ = false;
};

}  // namespace trawl
