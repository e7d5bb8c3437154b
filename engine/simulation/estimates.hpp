#pragma once

// Turns the totals of independent runs into means with 95% confidence intervals. A mean has
// Student's interval. A probability has Wilson's, which keeps close to 95% (Brown, Cai and
// DasGupta, "Interval estimation for a binomial proportion", 2001), unless the event or its absence
// was seen fewer than 10 times. Then it has Clopper and Pearson's, which never holds less.

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/simulation/totals.hpp"

namespace trawl::simulation {

// NaN where too few runs have the figure.
struct Interval {
  double mean = NAN, low = NAN, high = NAN;

  // The longer of its two sides.
  double half_width() const { return std::max(mean - low, high - mean); }
};

Interval mean_interval(const Moments& moments);
Interval probability_interval(double hits, double runs);

struct Estimate {
  Measure measure;
  Interval interval;
  Moments moments;  // over the runs that have the figure
  // As the runs came in: their number, and the interval after them.
  std::vector<std::pair<std::uint64_t, Interval>> course = {};
};

// All that a simulation has found.
struct Summary {
  // `stages` are the totals of more and more runs, and the last has them all.
  Summary(const Experiment& experiment, const std::vector<Totals>& stages);

  std::uint64_t runs = 0;
  bool is_timed = false;            // otherwise each step counts 1
  std::vector<Estimate> estimates;  // a monitor's five follow each other, and the mean is the first
  std::vector<std::pair<RunEnd, std::uint64_t>> endings;  // those that occur, with their runs
  std::map<std::string, std::uint64_t> breakpoints;
  std::vector<std::pair<std::string, std::string>> monitors_not_run;  // with the reasons
  std::vector<std::string> monitors_without_figures;  // the others that collect no data
};

}  // namespace trawl::simulation
