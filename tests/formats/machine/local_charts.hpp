#pragma once

#include <utility>

#include "engine/models/chart/statechart.hpp"
#include "formats/machine/readers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_charts.hpp"

namespace trawl::test {

// A timeless random chart, whose raised events are known not to come from outside. Throws
// InputError if it does not come to rest.
inline ModelPtr random_local_chart(unsigned seed) {
  const Scratch scratch;
  Statechart chart =
      read_scxml(scratch.write("m.scxml", random_scxml(seed, ChartFeatures::timeless)), {});
  chart.guesses.clear();
  return make_model(std::move(chart));
}

}  // namespace trawl::test
