// Random walks that store no state, and test every open goal in each state that they pass. No one
// way of choosing steps suits all models, so each walk draws a policy and a length (Thierry-Mieg,
// "Structural reductions revisited", 2020). Each length gets about the same share of the work.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/support/random.hpp"
#include "engine/symbolic/walks/game.hpp"

namespace trawl {

inline constexpr const char* kFoundByWalk = "found by a random walk";

// For one thread at a time.
class RandomWalks {
 public:
  using Run = std::vector<Game::Move>;
  struct Best {
    double score = -HUGE_VAL;
    Run run = {};  // to a state of that score
  };

  RandomWalks(std::shared_ptr<Game> game, std::span<const Formula> goals, std::uint64_t seed);

  Game& game() const { return *game_; }
  // A condition has one only once it is met.
  const Best& best(std::size_t goal) const { return best_[goal]; }
  // A bound needs no more walks once it has this value.
  void be_content_with(std::size_t goal, double value);
  void close(std::size_t goal);

  // Walks for about so much, or until all goals are closed.
  void walk_for(Work work, const Job& job);

 private:
  enum class Policy : std::uint8_t {
    even,
    repeat,      // the same move for as long as it is enabled
    newest,      // the move that was enabled last
    priorities,  // drawn for each walk
    rarest,      // the move that all walks together have made least
    climb,       // the move that is best for one goal
    climb_far,   // the same, and repeated while the score does not fall
    count,
  };

  void walk(std::size_t length, Work until, const Job& job);
  Game::Move choose(std::span<const Game::Move> moves);
  template <class Merit>
  Game::Move best_of_some(std::span<const Game::Move> moves, std::size_t most, const Merit& merit);
  void look_at_goals();

  std::shared_ptr<Game> game_;
  std::vector<bool> is_bound_;
  std::vector<Best> best_;
  std::vector<double> enough_;
  std::vector<std::uint32_t> open_;
  Random random_;
  Work own_work_ = 0;
  std::vector<Work> work_by_length_;
  std::vector<std::uint32_t> times_made_;  // by move

  // Of the present walk.
  Run run_;
  std::vector<std::size_t> best_lengths_;  // by goal; kNone unless this walk has done best
  Policy policy_ = Policy::even;
  std::uint64_t salt_ = 0, noise_ = 0;
  std::uint32_t aim_ = 0;
  double last_score_ = 0;
  std::vector<Game::Move> candidates_;
};

// A shorter run to a state in which the goal has at least this score, within a bounded effort.
RandomWalks::Run shorter_run(Game& game, RandomWalks::Run run, std::size_t goal, double score,
                             const Job& job);

}  // namespace trawl
