#pragma once

#include <gtest/gtest.h>

namespace trawl::test {

#ifdef TRAWL_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

// How many random cases to try. The optimised build tries them all. The sanitizers, which run
// several times slower, watch the same code on the first quarter.
template <class Count>
constexpr Count rounds(Count all) {
  return kSanitized ? (all + 3) / 4 : all;
}

}  // namespace trawl::test

#define SKIP_UNDER_SANITIZERS(reason) \
  if (trawl::test::kSanitized) GTEST_SKIP() << "built with sanitizers: " reason
