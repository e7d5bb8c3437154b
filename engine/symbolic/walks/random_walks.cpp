#include "engine/symbolic/walks/random_walks.hpp"

#include <algorithm>
#include <utility>

#include "engine/support/shorten.hpp"

namespace trawl {
namespace {

constexpr std::size_t kNoLength = SIZE_MAX;

}  // namespace

RandomWalks::RandomWalks(std::shared_ptr<Game> game, std::span<const Formula> goals,
                         std::uint64_t seed)
    : game_(std::move(game)),
      best_(goals.size()),
      random_(seed),
      best_lengths_(goals.size(), kNoLength) {
  for (const Formula& goal : goals) {
    open_.push_back(is_bound_.size());
    is_bound_.push_back(goal.asks_for_bound());
    enough_.push_back(goal.asks_for_bound() ? HUGE_VAL : 0);
  }
}

void RandomWalks::be_content_with(std::size_t goal, double value) {
  enough_[goal] = std::min(enough_[goal], value);
  if (best_[goal].score >= value && std::erase(open_, goal) != 0) game_->forget(goal);
}

void RandomWalks::close(std::size_t goal) { be_content_with(goal, -HUGE_VAL); }

void RandomWalks::walk_for(Work work, const Job& job) {
  constexpr std::size_t kShortest = 32, kLengths = 6, kLongerBy = 3;  // as a power of two
  work_by_length_.resize(kLengths);
  const auto spent = [this] { return game_->work() + own_work_; };
  for (const Work until = spent() + work; spent() < until && !open_.empty();) {
    const auto poorest = std::ranges::min_element(work_by_length_);
    const Work before = spent();
    walk(kShortest << kLongerBy * (poorest - work_by_length_.begin()), until, job);
    *poorest += spent() - before;
  }
}

void RandomWalks::walk(std::size_t length, Work until, const Job& job) {
  constexpr Work kStep = 30;
  const auto policies = game_->has_slopes() ? Policy::count : Policy::climb;
  policy_ = static_cast<Policy>(random_.below(static_cast<std::size_t>(policies)));
  salt_ = random_.bits() | 1;
  // One step in so many is drawn evenly, which gets a walk out of a rut.
  noise_ = std::uint64_t{4} << 3 * random_.below(5);
  aim_ = open_[random_.below(open_.size())];
  run_.clear();
  game_->restart();
  for (look_at_goals(); run_.size() < length && !open_.empty(); look_at_goals()) {
    job.check();
    own_work_ += kStep;
    const std::span<const Game::Move> moves = game_->moves();
    if (moves.empty() || game_->work() + own_work_ > until) break;
    const Game::Move move = choose(moves);
    if (!game_->make(move)) break;
    run_.push_back(move);
    if (move >= times_made_.size()) times_made_.resize(2 * std::size_t{move} + 1);
    ++times_made_[move];
  }
  for (std::size_t goal = 0; goal < best_.size(); ++goal) {
    const std::size_t steps = std::exchange(best_lengths_[goal], kNoLength);
    if (steps != kNoLength) best_[goal].run.assign(run_.begin(), run_.begin() + steps);
  }
  own_work_ += kStep + best_.size();
}

void RandomWalks::look_at_goals() {
  for (const std::uint32_t goal : game_->news()) {
    if (best_[goal].score >= enough_[goal]) continue;
    const double score = game_->score(goal);
    if (!(score > best_[goal].score) || (!is_bound_[goal] && score < 0)) continue;
    best_[goal].score = score;
    best_lengths_[goal] = run_.size();
    be_content_with(goal, enough_[goal]);
  }
}

Game::Move RandomWalks::choose(std::span<const Game::Move> moves) {
  constexpr std::size_t kMostRanked = 64, kMostTried = 12;
  if (moves.size() == 1) return moves[0];
  const std::uint64_t draw = random_.bits();
  if (policy_ == Policy::even || (draw >> 32) % noise_ == 0)
    return moves[static_cast<std::uint32_t>(draw) % moves.size()];
  const auto can_repeat = [&] {
    own_work_ += moves.size() / 4;
    return !run_.empty() && std::ranges::find(moves, run_.back()) != moves.end();
  };
  switch (policy_) {
    case Policy::repeat:
      return can_repeat() ? run_.back() : moves[static_cast<std::uint32_t>(draw) % moves.size()];
    case Policy::newest:
      return moves[moves.size() - 1 - draw % 2];
    case Policy::priorities:
      return best_of_some(moves, kMostRanked, [&](Game::Move move) {
        const std::uint64_t mixed = (move + 1) * salt_;
        return static_cast<double>((mixed ^ mixed >> 32) * salt_ >> 11);
      });
    case Policy::rarest:
      return best_of_some(moves, kMostRanked, [&](Game::Move move) {
        return move < times_made_.size() ? -static_cast<double>(times_made_[move]) : 0;
      });
    default:
      if (policy_ == Policy::climb_far && can_repeat()) {
        const double score = game_->score(aim_);
        if (score >= std::exchange(last_score_, score)) return run_.back();
      }
      last_score_ = game_->score(aim_);
      return best_of_some(moves, kMostTried, [&](Game::Move move) {
        if (!game_->make(move)) return -HUGE_VAL;
        const double score = game_->score(aim_);
        game_->take_back();
        return score;
      });
  }
}

// Of equal moves it takes any.
template <class Merit>
Game::Move RandomWalks::best_of_some(std::span<const Game::Move> moves, std::size_t most,
                                     const Merit& merit) {
  const std::size_t count = std::min(moves.size(), most), stride = moves.size() / count;
  candidates_.clear();
  for (std::size_t at = random_.below(moves.size()); candidates_.size() < count; at += stride)
    candidates_.push_back(moves[at < moves.size() ? at : at - moves.size()]);
  own_work_ += 3 * count;
  std::pair best(-HUGE_VAL, candidates_[0]);
  for (const Game::Move move : candidates_) {
    if (const double value = merit(move); value > best.first) best = {value, move};
  }
  return best.second;
}

RandomWalks::Run shorter_run(Game& game, RandomWalks::Run run, std::size_t goal, double score,
                             const Job& job) {
  constexpr std::size_t kMostTries = 1024, kMostSteps = 1 << 22;
  // A long run shrinks fast at first, so it may be replayed a few times whatever that costs.
  constexpr Work kMostWork = 30'000'000;
  constexpr std::size_t kFreeTries = 24;
  Work until = 0;
  std::size_t tries = 0;
  const auto replay = [&](const std::vector<bool>& dropped) -> std::optional<StepKinds> {
    if (++tries <= kFreeTries) until = game.work() + kMostWork;
    if (game.work() > until) return std::nullopt;
    game.restart();
    RandomWalks::Run kept;
    for (std::size_t next = 0;; ++next) {
      job.check();
      if (std::ranges::count(game.news(), goal) != 0 && game.score(goal) >= score)
        return run = kept;
      while (next < run.size() && (dropped[next] || !game.make(run[next]))) ++next;
      if (next == run.size()) return std::nullopt;
      kept.push_back(run[next]);
    }
  };
  shorten(run, kMostTries, kMostSteps, replay);
  return run;
}

}  // namespace trawl
