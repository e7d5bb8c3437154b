#pragma once

// Gives decision diagrams their turns between the levels of a breadth-first search: briefly while
// the model may be small, and for most of the time once it is known to be large. The turns are
// measured in work and not in time, so the same engine answers on any number of threads.

#include <memory>
#include <optional>

#include "engine/search/census.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

namespace counting {
class NetCounter;
}

class DiagramTurns {
 public:
  // `slowness` says how many times longer the search takes than one that only counts.
  DiagramTurns(const Model& model, Job& job, double slowness = 1);
  ~DiagramTurns();

  void keep_up_with(const Exploration& so_far, std::uint64_t expanded);
  // Throws LimitReached if the model turns out to be infinite.
  void finish_alone();

  // Once a diagram has counted the model.
  const std::optional<Census>& census() const { return census_; }
  // At least so many states are reachable.
  double states_seen() const { return states_seen_; }
  // Why no diagram will be whole, if the model has a plain net.
  const std::optional<LimitReached>& given_up() const { return given_up_; }
  bool holds_memory() const { return counter_ != nullptr; }

 private:
  Work next_turn() const;
  void take_turn();

  const Model& model_;
  Job& job_;
  double slowness_;
  std::unique_ptr<counting::NetCounter> counter_;
  std::optional<Census> census_;
  std::optional<LimitReached> given_up_;
  double states_expected_ = 0, states_seen_ = 0;
  Work granted_ = 0, edge_work_ = 0;
  bool over_ = false;
};

// Whether the limit says that the states are too many, and the job may go on in another way.
bool is_out_of_room(const LimitReached& limit, const Job& job);

}  // namespace trawl
