#pragma once

#include <gtest/gtest.h>

namespace trawl::test {

#ifdef TRAWL_SANITIZED
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

}  // namespace trawl::test

#define SKIP_UNDER_SANITIZERS(reason) \
  if (trawl::test::kSanitized) GTEST_SKIP() << "built with sanitizers: " reason
