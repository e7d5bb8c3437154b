#pragma once

#include <cstdint>

#include "engine/testing/criterion.hpp"

namespace trawl::complete {

// Refuses a suite over the size limit as soon as that is plain, with an estimate of its size.
class SizeGuard {
 public:
  explicit SizeGuard(const TestOptions& options);

  void check_least(double steps) const;
  // For an estimate from the lengths of the identifiers, which overlapping tests may halve.
  bool refuses_estimate(double steps) const { return steps > kCheap && steps > 2 * limit_; }
  void check_estimate(double steps) const {
    if (refuses_estimate(steps)) refuse("probably more than", steps);
  }
  // The suite has `steps` steps so far, and `done` is the fraction of its work that they cover.
  void check_progress(std::uint64_t steps, double done) const {
    if (steps > kCheap) extrapolate(steps, done);
  }

 private:
  // A suite of this size is finished before it is judged, so that its exact size is known.
  static constexpr std::uint64_t kCheap = 4'000'000;

  void extrapolate(std::uint64_t steps, double done) const;
  [[noreturn]] void refuse(const char* how_sure, double steps) const;

  const TestOptions& options_;
  double limit_;
};

}  // namespace trawl::complete
