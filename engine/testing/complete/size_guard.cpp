#include "engine/testing/complete/size_guard.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/testing/counts.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl::complete {

SizeGuard::SizeGuard(const TestOptions& options) : options_(options), limit_(options.max_steps) {
  // Counting lifts the limit, but these suites can only be counted by making them.
  constexpr double kMostToCount = 1e9;
  if (options.count_only) limit_ = std::max(limit_, kMostToCount);
}

void SizeGuard::check_least(double steps) const {
  if (steps > limit_) refuse("at least", steps);
}

void SizeGuard::extrapolate(std::uint64_t steps, double done) const {
  // Early work is the dearest, since few tests can be joined yet.
  constexpr double kMargin = 4;
  const double expected = steps / std::clamp(done, 1e-12, 1.0);
  if (steps > limit_ || (steps > limit_ / 10 && expected > kMargin * limit_)) {
    refuse("about", expected);
  }
}

void SizeGuard::refuse(const char* how_sure, double steps) const {
  const std::string count = readable_count(fmt::format("{:.0f}", std::min(steps, 1e300)));
  refuse_suite(fmt::format("{} {} steps", how_sure, count), options_);
}

}  // namespace trawl::complete
