#pragma once

// Watches requirements while a test runs (runtime verification, as in Bauer, Leucker and
// Schallhart, "Runtime verification for LTL and TLTL", 2011).
//
// A monitor is an automaton of the runs that keep a requirement, and each of its states accepts
// some run. So a run has broken the requirement once the monitor has no state left. The system's
// answers may be explained by many runs of the model. Each believed state therefore holds the
// monitors' states over all runs that lead to it, and a violation is certain only when no believed
// state has any.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/online/letters.hpp"

namespace trawl::online {

// It hands all on to another recorder, which numbers the points.
class Watch final : public RunRecorder {
 public:
  Watch(Watchlist& watchlist, Guide& guide, RunRecorder& numbering);

  void clear() override;
  Point extend(Point from, const Move& move) override;
  void merge(Point fresh, Point known) override;
  void begin_step(std::span<const BelievedState> belief) override;
  void end_step(std::span<const BelievedState> belief) override;

  // The entries that every run so far has broken.
  const std::vector<std::uint32_t>& violated() const { return violated_; }
  // Ends the test. By counted premise: the fewest states in which it held on any run.
  std::vector<std::uint64_t> take_counts();

 private:
  // Of all runs to one point.
  struct Progress {
    std::vector<std::uint32_t> states;  // of all monitors, sorted
    std::vector<std::uint64_t> occurred;

    bool operator==(const Progress&) const = default;
  };
  // A move between two positions in `progress_`.
  struct Link {
    std::uint32_t from, to;
    Move move;
  };

  void set_position(Point point, std::uint32_t position);
  void read(const Letters::Letter& letter, const Progress& before, Progress& after);
  bool follow(const Link& link, bool is_first);
  void find_violated();

  Watchlist& watchlist_;
  ModelGraph& graph_;
  RunRecorder& numbering_;
  Letters letters_;
  bool hides_draws_;

  // The first are those of the belief, in its order. One follows for each link of this step.
  std::vector<Progress> progress_;
  std::size_t believed_ = 0;
  std::vector<std::uint32_t> positions_;  // by point
  std::vector<Link> links_;
  bool has_merges_ = false;
  std::vector<std::uint32_t> violated_;

  Progress arriving_;
  std::vector<Progress> kept_;
  std::vector<bool> is_alive_;  // by monitor
};

}  // namespace trawl::online
