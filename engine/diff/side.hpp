#pragma once

// One of the two models as the tester of a comparison sees it. The tester cannot tell which of
// several states a nondeterministic model is in, so it stands in a *belief*: all states that
// explain what it has seen. Both sides number their inputs and outputs in one table.

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/diff/split_outputs.hpp"
#include "engine/diff/wording.hpp"
#include "engine/graph/model_graph.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"

namespace trawl::diff {

// A single state s is 2s, and needs no table.
using BeliefId = std::uint32_t;

// An arrow from a state of the belief. With marks it has only an input or only an output.
struct Way {
  TextId input, output;
  StateId source, target;
  std::uint32_t label;
};
using Ways = std::span<const Way>;

struct SharedTexts {
  Texts texts;
  std::set<std::string> used_renamings;
};

class Side {
 public:
  // Without a graph, it explores the model as far as it is asked to.
  Side(const Compared& own, const Compared& other, const Graph* graph, const DiffOptions& options,
       SharedTexts& shared, const Job& job);

  bool marked() const { return system_->marked(); }
  const Wording& wording() const { return wording_; }
  BeliefId initial();
  std::string start_output();

  // All that follows is about this belief.
  void enter(BeliefId belief);
  // Sorted by input and output.
  Ways ways() const { return ways_; }
  // Where the model lists only a sample of its steps, this adds those that the other side has.
  void try_also(Ways others);
  // Whether a restriction, or a real clock, leaves open what the input does. With kNoText: what
  // the model says next.
  bool leaves_open(TextId input) const { return std::ranges::count(open_, input) > 0; }
  bool is_single() const { return members_.size() == 1; }

  BeliefId after(Ways ways);
  // None if the belief has no such state. `ways` are all of one input.
  std::optional<BeliefId> after_refusal(Ways ways);
  std::optional<BeliefId> after_silence();
  // Those that the ways fire, sorted.
  std::vector<std::uint32_t> transitions_of(Ways ways) const;

 private:
  TextId shared_id(TextId own, bool is_input);
  void add_ways(StateId source, StateId listed);
  void note_cuts(StateId state);
  void note_unlisted(Ways others);
  BeliefId number(Belief& belief);

  const Compared& compared_;
  Wording wording_;
  SharedTexts& shared_;
  const Graph* graph_;
  std::unique_ptr<TransitionSystem> own_system_;
  ModelGraph* lazy_ = nullptr;  // that, if there is no graph
  std::optional<SplitOutputs> split_;
  TransitionSystem* system_;
  std::optional<SuspensionAutomaton> automaton_;

  std::vector<std::vector<std::uint32_t>> fired_;  // by the lazy graph's label
  std::vector<TextId> inputs_, outputs_;           // shared numbers, by the system's
  Texts beliefs_;

  std::vector<StateId> members_, sorted_;
  std::vector<Way> ways_;
  std::vector<TextId> open_;
  Belief next_;
};

}  // namespace trawl::diff
