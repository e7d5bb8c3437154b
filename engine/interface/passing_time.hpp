#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/interface/interface.hpp"
#include "engine/model/controls.hpp"

namespace trawl {

// Lets any amount of time pass in a state. A net's stamps say just when its tokens are ready. A
// chart's zone holds all the moments that a run can have, so the one at hand is kept in words of
// its own, in front of the chart's: one that says that they are in use, and then what each running
// timer has left.
class PassingTime {
 public:
  static constexpr std::size_t kMostTimers = 16;
  static std::size_t own_words(const Interface* interface, const Outline& outline);

  PassingTime(const Interface* interface, const Outline& outline, Controls& controls);

  std::size_t own_words() const { return own_words_; }
  // The times below count in these ticks.
  double ticks_in_unit() const { return ticks_in_unit_; }
  // Until the next timer or token is due, or Controls::kNoMoment.
  double next_moment(StateView state);
  void pass(std::vector<Word>& state, double time);
  // The chart's timer that expires now, if any does.
  std::optional<std::uint32_t> due_timer(StateView state);
  // The state after a step, from the model's own.
  std::vector<Word> after(StateView before, Firing& firing);

 private:
  void load(StateView state);
  void store(Word* state) const;

  Controls& controls_;
  std::size_t own_words_;
  double ticks_in_unit_ = 1;
  std::vector<Duration> at_start_, timers_;
};

}  // namespace trawl
