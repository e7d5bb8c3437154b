#include "formats/checkpoint/save_schedule.hpp"

#include <algorithm>

#include "engine/support/memory.hpp"

namespace trawl {
namespace {

constexpr double kShortestDefault = 60, kWorkPerSave = 20, kAssumedBytesPerSecond = 500e6;

}  // namespace

SaveSchedule::SaveSchedule(double seconds)
    : fixed_(seconds > 0), interval_(fixed_ ? seconds : kShortestDefault), wait_(interval_) {}

// The next save should cost what the last did, plus the writing of the memory taken since.
bool SaveSchedule::due() const {
  const Seconds elapsed = Clock::now() - last_save_;
  if (elapsed < wait_.load(std::memory_order_relaxed)) return false;
  if (fixed_) return true;
  const std::size_t growth = std::max(resident_memory(), last_memory_) - last_memory_;
  const Seconds cost = last_cost_ + Seconds(static_cast<double>(growth) / kAssumedBytesPerSecond);
  wait_ = kWorkPerSave * cost;
  return elapsed >= kWorkPerSave * cost;
}

double SaveSchedule::note_save(Clock::time_point start) {
  last_save_ = Clock::now();
  last_cost_ = last_save_ - start;
  last_memory_ = resident_memory();
  wait_ = interval_;
  return last_cost_.count();
}

}  // namespace trawl
