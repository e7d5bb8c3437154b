#pragma once

// A parallel breadth-first search that numbers the states exactly as a sequential one would.
//
// The search works in rounds. A round takes the next states of one level and expands them in
// parallel blocks; then the successors that are new get their numbers (see Numbering). Where rounds
// end depends on the model alone, so whatever is decided between them is the same for any thread
// count. Following the parents from a state gives the first of its shortest paths: first when paths
// are compared by the positions of their edges.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/graph/growing_array.hpp"
#include "engine/graph/numbering.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class OrderedSearch {
 public:
  enum class Parents { forget, keep };

  // One block of a round, as the worker that has expanded it sees it.
  struct Block {
    unsigned worker;
    std::uint32_t index;
    StateId first;
    Batch states;
    const Successors& edges;
    // By edge, ids for number_of(). The visitor may take the vector.
    std::vector<std::uint32_t>& targets;
  };

  OrderedSearch(ModelPtr model, Job& job, Parents parents);
  ~OrderedSearch();

  bool finished() const { return expanded_ == numbering_.count(); }
  // Plans the next round, and returns how many blocks it has. Throws LimitReached.
  std::uint32_t plan_round();
  // Throws what the model throws, Outgrown included.
  void run_round(const std::function<void(const Block&)>& visit);

  // Set once the model has proved that it is infinite. The caller decides whether to go on.
  const std::optional<LimitReached>& unbounded() const { return unbounded_; }
  // Adds to a limit's text what was still growing.
  LimitReached explain(const LimitReached& limit) const;

  StateId found() const { return numbering_.count(); }
  StateId expanded() const { return expanded_; }
  // After the round that met the id.
  StateId number_of(std::uint32_t id) const { return numbering_[id]; }
  // The level of the round that was planned last.
  std::uint64_t depth() const { return depth_; }
  const ModelPtr& model() const { return model_; }

  // These three need Parents::keep. The levels whose states all have their numbers:
  std::size_t levels() const { return level_ends_.size(); }
  // The first state of one of these levels, and the state after its last.
  std::pair<StateId, StateId> level(std::size_t depth) const {
    return {depth == 0 ? 0 : level_ends_[depth - 1], level_ends_[depth]};
  }
  // The state that first led to this one.
  StateId parent(StateId state) const { return parents_[state]; }

  std::shared_ptr<const PackedStates> states() const;
  // Ends the search, and keeps the states in less memory.
  std::shared_ptr<const PackedStates> take_states() &&;
  Exploration figures() const;

 private:
  struct States;
  struct Worker;
  struct Meeting {
    std::uint32_t id;
    StateId source;
  };
  struct alignas(kCacheLine) Meetings : std::vector<Meeting> {};

  Worker& worker_for(unsigned number);
  void note_meetings(const Block& block);
  void watch_growth();
  void add_state(const Meeting& meeting);

  ModelPtr model_;
  Job& job_;
  Parents keep_;
  std::shared_ptr<States> states_;
  GrowthWatch watch_;
  std::optional<LimitReached> unbounded_;
  Numbering numbering_;
  GrowingArray<StateId> parents_, level_ends_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Meetings> meetings_;  // by block

  StateId expanded_ = 0, level_end_ = 1;
  std::uint64_t depth_ = 0;
  std::size_t round_size_ = 0, block_size_ = 0;
};

// Looks on while a graph is built, so that a question about its states needs no second search.
class RoundWatcher {
 public:
  virtual ~RoundWatcher() = default;
  // The search begins, or begins again in a roomier packing. It keeps the parents.
  virtual void start(const OrderedSearch& search) = 0;
  // Workers call this at the same time.
  virtual void inspect(const OrderedSearch::Block& block) = 0;
  virtual void end_round() = 0;
};

}  // namespace trawl
