#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/online/guide.hpp"
#include "engine/testing/suite.hpp"

namespace trawl::online {

// A step of a test, with texts as the model's graph numbers them. With marks, the outputs that
// precede all inputs are a first step whose input is kNoText.
struct HistoryStep {
  TextId input = kNoText, output = kNoText;
  bool refused = false;
  bool hurried = false;     // the tester does not wait for silence after the output
  std::uint64_t place = 0;  // once it has run: a hash of where the model was before it
  TextId model = kNoText;   // a number in Outline::models
};
using History = std::vector<HistoryStep>;

History history_of(const Suite& suite, std::size_t test, ObservedModel& model);

// The steps from `begin` up to `end` leave the model where it was.
struct Loop {
  std::size_t begin, end;
};

// These are for steps that have run, and they leave the last one alone.

// From each step to the last and to the next time that the model is in the same place.
std::vector<Loop> loops_in(std::span<const HistoryStep> steps);
History without_loops(std::span<const HistoryStep> steps);

// Goes over tests again, on the model alone.
class Retracer {
 public:
  explicit Retracer(ObservedModel& model) : graph_(model.graph), tracker_(model, &trail_) {}

  // A state that the model can be in after these steps.
  StateId state_after(std::span<const HistoryStep> steps);

  // With `name_states`, a step that can lead to several states names one, so that the test replays.
  void send(std::string_view name, const History& trace, bool name_states, TestSink& sink);

 private:
  // Returns whether the model allows the step.
  bool take(const HistoryStep& step);
  // By step: the name of the state that it reaches, where the test alone does not tell that.
  std::map<std::size_t, std::string> names_at_forks(const History& trace);

  ModelGraph& graph_;
  Trail trail_;
  Tracker tracker_;
};

}  // namespace trawl::online
