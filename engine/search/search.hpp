#pragma once

// One rank's part of a search: its store, and the step from a block of states to the new states
// among their successors. A worker expands a batch, sends the successors that other ranks own, and
// looks the rest up in one lock-free table that all workers share (Laarman, van de Pol and Weber,
// 2010, "Boosting multi-core reachability performance with shared hash tables"). An Order only
// decides which worker visits which block when.
//
// However a visit ends, each stored state is either expanded and counted or waits in a block, so
// the search can go on or be saved.

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/search/cluster/state_router.hpp"
#include "engine/search/explore.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/search/halt.hpp"
#include "engine/search/key_maker.hpp"
#include "engine/search/work_list.hpp"
#include "engine/store/word_set.hpp"

namespace trawl {

// Sees each state that a rank expands, with its edges.
class Inspector {
 public:
  virtual ~Inspector() = default;
  // Whether the inspector needs Edges::every. The search asks before each level, and keeps to
  // Edges::enough after the first no.
  virtual bool needs_every_edge() const = 0;
  // Workers call this at the same time. Returns true if no level after this one is needed.
  virtual bool inspect(unsigned worker, const Batch& states, const Successors& edges) = 0;
  // The model has proved that it is infinite. The search goes on.
  virtual void note_unbounded(const LimitReached& proof) = 0;
  // Collective. What a checkpoint must keep of the states that were inspected on any rank.
  virtual std::string findings() { return {}; }
};

class Search {
 public:
  Search(const Model& model, Job& job, const SearchOptions& options, Ranks& ranks,
         const Partition& partition, Inspector* inspector);
  ~Search();

  const Model& model() const { return model_; }
  Job& job() const { return job_; }
  Ranks& ranks() const { return ranks_; }
  Halt& halt() { return halt_; }
  const StateTree& tree() const { return tree_; }
  WordSet& seen() { return seen_; }
  KeyMaker key_maker() { return {tree_, whole_states_ ? &*whole_states_ : nullptr}; }
  // The new states that a worker has found, and its share of the level of a breadth-first search.
  WorkList& work_list(unsigned worker) { return workers_[worker].work_list; }
  WorkList& level(unsigned worker) { return workers_[worker].level; }
  std::uint64_t states() const { return states_.load(std::memory_order_relaxed); }

  // Expands states of the block and takes them out of it, until it is empty or the search halts.
  // New states go on their owner's work lists, in blocks of `fill`.
  void visit(unsigned worker, Block& block, std::size_t fill);
  // Shows the inspector the states that still wait in the level. They go on waiting, and their
  // successors are not stored.
  void inspect_level();
  // Between rounds: changes to Edges::enough if the inspector no longer needs every edge.
  void choose_edges() {
    if (edges_ == Edges::every && !inspector_->needs_every_edge()) change_to_enough_edges();
  }
  // Takes states to their owners. Labels are arrivals, or else say where a saved state was.
  void deliver(unsigned worker, Parcel parcel);
  enum SavedAs : Word { kExpanded, kInLevel, kOnWorkList };
  void expect_saved_states(bool saved) { restoring_ = saved; }

  // Collective. Once no state is on its way, gathers `report()`.
  std::vector<std::string> settle(const std::function<std::string()>& report);
  // Tells a round how many states all ranks had at its start.
  void start_round(std::uint64_t all_states);
  // Tells a breadth-first search which level it visits next.
  void start_level(std::uint64_t depth) { depth_ = depth; }
  // States that came from other ranks when the memory was full. Some may be in the store already.
  const std::vector<Word>& strays() const { return strays_; }

  // Whether this rank has met what the caller looks for: a deadlock, or the inspector's goal.
  bool goal_met() const { return goal_met_.load(std::memory_order_relaxed); }
  // Of this rank.
  Exploration figures() const;
  // The limit, with the parts of the model that were still growing.
  LimitReached explain(const LimitReached& limit);

 private:
  struct Scratch;
  struct alignas(2 * kCacheLine) Worker {
    WorkList work_list, level;
    std::unique_ptr<Scratch> scratch;  // made by the thread that first needs it
  };

  Scratch& scratch(unsigned worker);
  void change_to_enough_edges();
  Batch unpack(Scratch& own, const Block& block, std::size_t first, std::size_t size) const;
  void expand(unsigned worker, const Batch& batch, std::size_t fill);
  void review(unsigned worker, const Batch& batch);
  void admit(unsigned worker, std::span<const Word> keys, const Word* arrivals, std::size_t fill);
  void take_in(unsigned worker, Parcel parcel);
  void put_back(unsigned worker, std::span<const Word> keys, const Word* places);
  bool receive(unsigned worker);
  bool use_pause(unsigned worker);
  void keep_strays(std::span<const Word> states);
  void keep_unread_messages();

  const Model& model_;
  Job& job_;
  SearchOptions options_;
  Ranks& ranks_;
  Inspector* inspector_;
  Edges edges_;
  Halt halt_;
  StateTree tree_;
  std::optional<ByteInterner> whole_states_;
  WordSet seen_;
  GrowthWatch watch_;
  std::optional<StateRouter> router_;
  std::vector<Worker> workers_;
  bool restoring_ = false, kept_unread_messages_ = false;
  std::atomic<bool> goal_met_{false};
  std::uint64_t all_at_start_ = 0, own_at_start_ = 0, depth_ = kUnknownDepth;
  std::mutex strays_mutex_;
  std::vector<Word> strays_;
  alignas(kCacheLine) std::atomic<std::uint64_t> states_{0};
};

// Decides who visits what. A round lasts until its states are all visited or the search halts.
class Order {
 public:
  virtual ~Order() = default;
  // Starts the next round, once all ranks have finished theirs.
  virtual void advance() = 0;
  // Starts or continues the round.
  virtual void visit() = 0;
};

std::unique_ptr<Order> breadth_first(Search& search);
std::unique_ptr<Order> depth_first(Search& search);

}  // namespace trawl
