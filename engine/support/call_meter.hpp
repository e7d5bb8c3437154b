#pragma once

#include <cstdint>

namespace trawl {

// Counts the calls that a model's code makes on this thread while the meter exists. One step can
// make millions, so a budget of work charges for them. The count is the same on every machine.
class CallMeter {
 public:
  static void add(std::uint64_t calls) { made_ += calls; }

  std::uint64_t calls() const { return made_ - start_; }

 private:
  static inline thread_local std::uint64_t made_ = 0;
  std::uint64_t start_ = made_;
};

}  // namespace trawl
