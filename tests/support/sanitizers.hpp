#pragma once

#include <gtest/gtest.h>

namespace trawl::test {

#ifdef TRAWL_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

// So many random cases, or as many finds among them. Sanitizers make a case three times slower, and
// watch the same code in a third of them.
constexpr unsigned scaled(unsigned count) { return kSanitized ? count / 3 : count; }

}  // namespace trawl::test

#define SKIP_UNDER_SANITIZERS(reason) \
  if (trawl::test::kSanitized) GTEST_SKIP() << "built with sanitizers: " reason
