#include "engine/simulation/estimates.hpp"

#include <algorithm>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

namespace trawl::simulation {
namespace {

constexpr double kTail = 0.025;  // on each side

Interval interval_of(Measure::Kind kind, const Moments& moments, std::uint64_t runs) {
  using enum Measure::Kind;
  if (kind == probability_to_reach) return probability_interval(moments.sum, moments.count);
  // The runs that got there are the quick ones, so their mean would be too low.
  const bool needs_all = kind == time_to_reach || kind == reward_to_reach;
  return needs_all && moments.count < static_cast<double>(runs) ? Interval()
                                                                : mean_interval(moments);
}

}  // namespace

Interval mean_interval(const Moments& moments) {
  const double mean = moments.mean(), freedom = moments.count - 1;
  if (freedom < 1) return {mean};
  const double reach = quantile(boost::math::students_t(freedom), 1 - kTail) *
                       std::sqrt(moments.deviations / freedom / moments.count);
  return {mean, mean - reach, mean + reach};
}

Interval probability_interval(double hits, double runs) {
  constexpr double kFew = 10, kNormalQuantile = 1.959963984540054;
  if (runs == 0) return {};
  const double misses = runs - hits, share = hits / runs;
  if (std::min(hits, misses) < kFew) {
    return {share, hits == 0 ? 0 : boost::math::ibeta_inv(hits, misses + 1, kTail),
            misses == 0 ? 1 : boost::math::ibeta_inv(hits + 1, misses, 1 - kTail)};
  }
  const double square = kNormalQuantile * kNormalQuantile;
  const double centre = (hits + square / 2) / (runs + square);
  const double reach = kNormalQuantile * std::sqrt(share * misses + square / 4) / (runs + square);
  return {share, centre - reach, centre + reach};
}

Summary::Summary(const Experiment& experiment, const std::vector<Totals>& stages)
    : runs(stages.back().runs),
      is_timed(experiment.run().is_timed()),
      breakpoints(stages.back().breakpoints) {
  const Totals& all = stages.back();
  for (std::size_t at = 0; at < kRunEnds; ++at) {
    if (all.endings[at] > 0) endings.emplace_back(static_cast<RunEnd>(at), all.endings[at]);
  }
  for (std::size_t at = 0; const ListedMonitor& monitor : experiment.model().outline().monitors) {
    if (const auto why = all.why_not_run.find(at++); why != all.why_not_run.end()) {
      monitors_not_run.emplace_back(monitor.name, why->second);
    } else if (!monitor.has_figures) {
      monitors_without_figures.push_back(monitor.name);
    }
  }
  const auto name_of = [](const auto& named) { return named.first; };
  for (std::size_t at = 0; Measure & measure : experiment.measures()) {
    const std::size_t number = at++;
    if (runs == 0 || (measure.kind >= Measure::Kind::monitor_mean &&
                      std::ranges::count(monitors_not_run, measure.name, name_of) > 0)) {
      continue;
    }
    Estimate& estimate =
        estimates.emplace_back(Estimate{std::move(measure), {}, all.moments[number]});
    for (const Totals& stage : stages) {
      estimate.interval = interval_of(estimate.measure.kind, stage.moments[number], stage.runs);
      estimate.course.emplace_back(stage.runs, estimate.interval);
    }
  }
}

}  // namespace trawl::simulation
