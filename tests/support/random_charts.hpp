#pragma once

#include <string>
#include <string_view>

namespace trawl::test {

// A timeless chart has no delayed sends, and no services.
enum class ChartFeatures { all, timeless };

// Mostly local transitions in parallel regions, with some of every other feature.
std::string random_scxml(unsigned seed, ChartFeatures features = ChartFeatures::all);

// The parallel state `all` and the state `off`. Region N goes from aN to bN to cN, and if it is
// cyclic back to aN. `beside` is further content of `all`.
std::string regions_scxml(int count, bool cyclic, std::string_view beside = "");

}  // namespace trawl::test
