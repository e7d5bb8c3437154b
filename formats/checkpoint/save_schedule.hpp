#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

namespace trawl {

// Says when to save: at a fixed interval, or else as often as a small share of the time allows.
class SaveSchedule {
 public:
  using Clock = std::chrono::steady_clock;

  // 0 for no fixed interval.
  explicit SaveSchedule(double seconds);

  // For any thread.
  bool due() const;
  // Returns the seconds that it took.
  double note_save(Clock::time_point start);

 private:
  using Seconds = std::chrono::duration<double>;

  bool fixed_;
  Seconds interval_;
  Clock::time_point last_save_ = Clock::now();
  Seconds last_cost_{0};
  std::size_t last_memory_ = 0;
  mutable std::atomic<Seconds> wait_;  // after the last save, at the least
};

}  // namespace trawl
