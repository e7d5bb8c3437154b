#pragma once

// Follows a test while it is being run, when its next step is not known yet. It keeps the belief of
// a model's suspension automaton, and lists the inputs that a tester may give there.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/graph/model_graph.hpp"
#include "engine/testing/conformance/suspension_automaton.hpp"

namespace trawl {

// One thread's view of a model. Several trackers may share it, if only one test runs at a time.
struct ObservedModel {
  ObservedModel(ModelPtr model, Roles roles, ModelGraph::Options options, const Job& job)
      : graph(std::move(model), std::move(roles), std::move(options)), automaton(graph, job) {}
  ObservedModel(const ObservedModel&) = delete;
  ObservedModel& operator=(const ObservedModel&) = delete;

  ModelGraph graph;
  SuspensionAutomaton automaton;
};

// What is known of the answer to an input.
struct Reaction {
  std::optional<std::string_view> output;  // with none, any will do
  bool hurried = false;                    // no silence need follow
};

class Tracker {
 public:
  // An arrow with an input, from a state of the belief.
  struct Choice {
    Move move;
    TextId input, output;
  };

  explicit Tracker(ObservedModel& model, RunRecorder* runs = nullptr)
      : graph_(model.graph), automaton_(model.automaton), runs_(runs) {}

  const Belief& belief() const { return now_.belief; }
  // For a caller that gives the states other numbers or points.
  Belief& edit_belief() {
    now_.listed = false;
    return now_.belief;
  }
  std::span<const Choice> choices() { return list_choices(now_); }
  // These two last until the next call of either. They also find an input that is not listed.
  std::span<const Choice> choices_for(TextId input);
  // Null if no state of the belief has the input, for this model if one is given.
  const Choice* choice_for(TextId input, TextId model = kNoText);
  StateId target(const Choice& choice) {
    return graph_.target(choice.move.source, graph_.arrows(choice.move.source)[choice.move.choice]);
  }
  // One answer that the model can give to the choice.
  SuspensionAutomaton::DrawnAnswer draw_answer(const Choice& choice, Random& random);

  // Each of these returns whether the model allows what it is told, and only then moves on. States
  // may get other numbers when it does.
  // Goes to the start in any case, and past the outputs that precede all inputs.
  bool open(const Reaction& reaction);
  bool follow(TextId input, const Reaction& reaction, MeantModel to = {});
  bool refuse(TextId input);

  // follow() in two parts, so that its work can be done before the reaction is certain.
  bool rehearse(TextId input, const Reaction& reaction, MeantModel to = {});
  bool rehearse_refusal(TextId input);
  void list_rehearsed_choices() {
    if (!graph_.asks()) list_choices(next_);
  }
  void commit();

 private:
  struct Position {
    Belief belief;
    bool listed = false;  // whether the choices are up to date
    std::vector<Choice> choices;
  };

  std::span<const Choice> list_choices(Position& position);
  void begin_step();
  bool listen(const Reaction& reaction);

  ModelGraph& graph_;
  SuspensionAutomaton& automaton_;
  RunRecorder* runs_;
  Position now_, next_;
  std::vector<Choice> for_input_;
};

}  // namespace trawl
