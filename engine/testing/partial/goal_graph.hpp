#pragma once

// What a search for goals knows of a model: the states that it has expanded, the shortest way that
// it has found to each, where each goal was met, and how much work all that has cost. Work is
// counted from the content of states and steps, so it is the same on every machine.

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <queue>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/graph/excerpt.hpp"
#include "engine/graph/model_graph.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/testing/partial/aims.hpp"

namespace trawl {

class GoalGraph {
 public:
  // Steps are of one kind if they fire the same transitions and meet the same goals.
  using Kind = std::uint32_t;

  GoalGraph(const ModelPtr& model, const Aims& aims, Job& job);
  GoalGraph(const GoalGraph&) = delete;
  GoalGraph& operator=(const GoalGraph&) = delete;

  // As ModelGraph::arrows(). There are none where a limit of the model keeps them from being found.
  Arrows arrows(StateId state);
  Kind kind_of(const Arrow& arrow) const { return label_kinds_[graph_.label(arrow)]; }
  // The target of one of the arrows of an expanded state.
  StateId take(StateId state, std::uint32_t choice);
  void follow(const Choices& run);
  // Expands the successors of the rarest state that has not had its turn. False if all have.
  bool open_rarest();

  bool is_met_along(const Arrow& arrow, Goal goal) const;
  bool is_met_in(StateId state, Goal goal);
  // It is neither met nor ruled out.
  bool is_unmet(Goal goal) const { return meetings_[goal].state == kNoState && !ruled_out_[goal]; }
  void rule_out(Goal goal);
  bool has_unmet_goals() const { return unmet_ > 0; }
  std::optional<Choices> run_to(Goal goal) const;

  std::span<const StateId> expanded() const { return expanded_; }
  // The states in which some goal or kind of step was first met.
  std::span<const StateId> landmarks() const { return landmarks_; }
  std::uint64_t work() const { return work_; }

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

  struct Visit {
    StateId parent = kNoState;
    std::uint32_t choice = kNone, depth = kNone;
    std::uint32_t cost = 0;  // of expanding it; 0 until then
    bool stuck = false;      // it cannot be expanded
  };
  // A state, or with a choice one of its arrows.
  struct Meeting {
    StateId state = kNoState;
    std::uint32_t choice = kNone;
  };
  using KindKey = std::pair<std::vector<std::uint32_t>, std::vector<Goal>>;
  using Ranked = std::pair<std::uint64_t, StateId>;

  void learn(const Step& step);
  void expand(StateId state);
  std::uint64_t survey(StateId state, std::size_t arrow_count);
  void find_goals_in(StateId state, std::vector<Goal>& out);
  void meet(Goal goal, Meeting meeting);

  const Aims& aims_;
  Job& job_;
  ModelGraph graph_;
  std::vector<Visit> visits_;  // by state
  std::vector<StateId> expanded_, landmarks_;
  StateId listed_ = kNoState;  // the model has listed its targets last
  std::uint64_t work_ = 0;

  std::map<KindKey, Kind> kind_numbers_;
  std::vector<const KindKey*> kinds_;
  std::vector<Kind> label_kinds_;

  std::vector<Meeting> meetings_;  // by goal
  std::vector<bool> ruled_out_;    // likewise
  std::size_t unmet_ = 0;
  Formula formula_;  // all conditions of the aims, which have these roots
  std::vector<Formula::NodeId> roots_;
  ModelPtr judged_;  // the packing that `conditions_` reads
  std::optional<Conditions> conditions_;

  std::unordered_map<Word, std::uint32_t> sightings_;  // by the hash of a holding
  std::vector<std::uint64_t> values_;                  // by part: its distinct holdings
  std::priority_queue<Ranked, std::vector<Ranked>, std::greater<>> rarest_;
  std::vector<Holding> held_;
  std::vector<Goal> found_;
};

}  // namespace trawl
