#include "engine/testing/conformance/nodes_met.hpp"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/graph/model_graph.hpp"
#include "engine/testing/active_parts.hpp"

namespace trawl {
namespace {

class NodeFollower {
 public:
  NodeFollower(const ModelPtr& model, const Job& job)
      : graph_(model, {},
               {[this](const Step& step, LabelId) { entered_.push_back(step.entered); }}),
        job_(job),
        notes_entered_(model->outline().notes_entered),
        met_(model->outline().parts.size()),
        left_(nodes_of(model->outline()).size()) {}

  void follow(const TestRun& run) {
    if (run.wrong_at_start) return;
    for (const std::uint32_t part : graph_.model()->outline().start.entered) meet(part);
    StateId state = kInitialState;
    look_at(state);
    for (const std::uint32_t choice : run.choices) {
      if (left_ == 0) return;
      if (graph_.is_large()) graph_.forget({&state, 1});
      state = take(state, choice);
    }
    std::vector<StateId> reached{kInitialState};  // by point
    for (const Branch& branch : run.branches) {
      if (branch.to >= reached.size()) reached.resize(branch.to + 1);
      reached[branch.to] = take(reached[branch.from], branch.choice);
    }
  }

  std::vector<bool> met() && { return std::move(met_); }

 private:
  // No test can tell the arrow from its twins, which have the same input, output and target.
  StateId take(StateId state, std::uint32_t choice) {
    job_.check();
    const Arrows arrows = graph_.arrows(state).subspan(choice);
    const StateId target = graph_.target(state, arrows[0]);
    for (const Arrow& twin : arrows) {
      if (twin.input != arrows[0].input || twin.output != arrows[0].output ||
          graph_.target(state, twin) != target)
        continue;
      for (const std::uint32_t part : entered_[graph_.label(twin)]) meet(part);
    }
    look_at(target);
    return target;
  }

  void look_at(StateId state) {
    if (notes_entered_) return;
    held_.clear();
    graph_.model()->contents(graph_.packed(state), held_);
    for (const Holding& holding : held_) meet(holding.part);
  }

  void meet(std::uint32_t part) {
    if (met_[part] || graph_.model()->outline().parts[part].kind == Part::Kind::variable) return;
    met_[part] = true;
    --left_;
  }

  std::vector<std::vector<std::uint32_t>> entered_;  // by label
  ModelGraph graph_;
  const Job& job_;
  bool notes_entered_;
  std::vector<bool> met_;
  std::size_t left_;
  std::vector<Holding> held_;
};

}  // namespace

std::vector<bool> nodes_met(const Replayed& replayed, Job& job) {
  NodeFollower follower(replayed.model, job);
  for (const TestRun& run : replayed.runs) follower.follow(run);
  return std::move(follower).met();
}

}  // namespace trawl
