#include "engine/interface/passing_time.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/model/timing.hpp"

namespace trawl {

std::size_t PassingTime::own_words(const Interface* interface, const Outline& outline) {
  return interface != nullptr && interface->clock && has_timers(outline) ? 1 + kMostTimers : 0;
}

PassingTime::PassingTime(const Interface* interface, const Outline& outline, Controls& controls)
    : controls_(controls),
      own_words_(own_words(interface, outline)),
      at_start_(Timing::from_bytes(outline.start.timing).starts) {
  if (own_words_ > 0 && interface->clock)
    ticks_in_unit_ = static_cast<double>(interface->clock->unit);
}

// A timer's word is one more than its nanoseconds, so that 0 stands for none.
void PassingTime::load(StateView state) {
  timers_.clear();
  if (state[0] == 0) timers_ = at_start_;
  for (std::size_t at = 1; at < own_words_ && state[at] != 0; ++at)
    timers_.push_back(static_cast<Duration>(state[at] - 1));
}

void PassingTime::store(Word* state) const {
  if (timers_.size() > kMostTimers) {
    throw LimitReached(Limit::size,
                       fmt::format("with a clock, at most {} sends can be pending", kMostTimers));
  }
  std::fill_n(state, own_words_, 0);
  if (timers_ == at_start_) return;
  state[0] = 1;
  for (const Duration left : timers_) *++state = left + 1;
}

double PassingTime::next_moment(StateView state) {
  if (own_words_ == 0) return controls_.next_moment(state);
  load(state);
  return timers_.empty() ? Controls::kNoMoment : static_cast<double>(std::ranges::min(timers_));
}

void PassingTime::pass(std::vector<Word>& state, double time) {
  if (own_words_ == 0) return controls_.pass(state, time);
  load(state);
  for (Duration& left : timers_) left = std::max<Duration>(0, left - static_cast<Duration>(time));
  store(state.data());
}

std::optional<std::uint32_t> PassingTime::due_timer(StateView state) {
  if (own_words_ == 0) return std::nullopt;
  load(state);
  const auto due = std::ranges::find(timers_, 0);
  return due == timers_.end() ? std::nullopt : std::optional<std::uint32_t>(due - timers_.begin());
}

std::vector<Word> PassingTime::after(StateView before, Firing& firing) {
  std::vector<Word> state = std::move(firing.target);
  if (own_words_ == 0) return state;
  load(before);
  const Timing timing = Timing::from_bytes(firing.step.timing);
  for (auto ended = timing.ends.rbegin(); ended != timing.ends.rend(); ++ended)
    timers_.erase(timers_.begin() + *ended);
  timers_.insert(timers_.end(), timing.starts.begin(), timing.starts.end());
  state.insert(state.begin(), own_words_, 0);
  store(state.data());
  return state;
}

}  // namespace trawl
