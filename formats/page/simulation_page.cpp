#include "formats/page/simulation_page.hpp"

#include <algorithm>
#include <cmath>

#include "formats/page/chart_axes.hpp"
#include "formats/page/page.hpp"
#include "formats/simulation/figures.hpp"

namespace trawl::page {
namespace {

using simulation::Estimate;
using simulation::Summary;
using MeasureKind = simulation::Measure::Kind;

// The mean as the runs come in, within the band of its interval. The first intervals are so wide
// that they would flatten the rest, and are cut off.
Html course_plot(const Estimate& estimate) {
  constexpr double kWidth = 520, kHeight = 230, kFrom = 80, kTo = kWidth - 20, kHigh = 12;
  constexpr double kLow = kHeight - 42, kRules = 5, kTicks = 6;
  auto course = estimate.course;
  std::erase_if(course, [](const auto& stage) { return std::isnan(stage.second.low); });
  double least = estimate.interval.low, most = estimate.interval.high;
  for (const auto& [runs, interval] : std::span(course).subspan(course.size() / 5))
    least = std::min(least, interval.low), most = std::max(most, interval.high);
  const double rule = round_step(std::max(most - least, std::abs(most) * 1e-4 + 1e-300), kRules);
  const double first_rule = std::floor(least / rule);
  const int rules = std::max(1, static_cast<int>(std::ceil(most / rule) - first_rule));
  const std::uint64_t all_runs = course.back().first;
  const auto x_of = [&](std::uint64_t runs) { return kFrom + (kTo - kFrom) * runs / all_runs; };
  const auto y_of = [&](double value) {
    return kLow - (kLow - kHigh) * std::clamp((value / rule - first_rule) / rules, 0.0, 1.0);
  };
  const auto point = [&](std::uint64_t runs, double value) {
    return html("{},{} ", coordinate(x_of(runs)), coordinate(y_of(value)));
  };

  Html band, means, plot = axis_label((kFrom + kTo) / 2, kHeight - 4, "middle", "runs");
  for (const auto& [runs, interval] : course) {
    band += point(runs, interval.high);
    means += point(runs, interval.mean);
  }
  for (auto stage = course.rbegin(); stage != course.rend(); ++stage)
    band += point(stage->first, stage->second.low);
  plot += html("<polygon class=\"band\" points=\"{}\"/>", band);
  for (int at = 0; at <= rules; ++at) {
    const double value = (first_rule + at) * rule;
    plot += level_rule(kFrom, kTo, y_of(value), simulation::number_text(value));
  }
  const auto tick = static_cast<std::uint64_t>(std::ceil(round_step(all_runs, kTicks)));
  for (std::uint64_t runs = 0; runs <= all_runs; runs += tick)
    plot += axis_label(x_of(runs), kLow + 17, "middle", runs);
  plot += html("<polyline class=\"course\" points=\"{}\"/>", means);
  return chart_picture(kWidth, kHeight, plot);
}

void add_estimates(const Summary& summary, Sheet& sheet) {
  std::vector<const Estimate*> figures, monitors;
  for (const Estimate& estimate : summary.estimates) {
    const MeasureKind kind = estimate.measure.kind;
    if (kind == MeasureKind::monitor_mean) monitors.push_back(&estimate);
    if (kind >= MeasureKind::monitor_mean || std::isnan(estimate.interval.mean)) continue;
    figures.push_back(&estimate);
    if (kind != MeasureKind::probability_to_reach) continue;
    sheet.finding(Tone::plain, html("The {} is {}.", title_of(estimate.measure, summary),
                                    interval_text(estimate)));
  }
  sheet.table({"Estimates",
               {{"figure"}, {"mean", true}, {"runs", true}},
               figures.size(),
               [&](std::size_t at) -> Table::Row {
                 return {title_of(figures[at]->measure, summary), interval_text(*figures[at]),
                         static_cast<std::uint64_t>(figures[at]->moments.count)};
               }});
  sheet.table(
      {"Monitors",
       {{"monitor"}, {"mean", true}, {"count", true}, {"sum", true}, {"min", true}, {"max", true}},
       monitors.size(),
       [&](std::size_t at) {
         Table::Row row{code(monitors[at]->measure.name)};
         for (const Estimate& each : std::span(monitors[at], 5))
           row.emplace_back(interval_text(each));
         return row;
       }});
  for (const auto& [name, why] : summary.monitors_not_run)
    sheet.left_out(html("The monitor {}", code(name)), why);
}

void add_courses(const Summary& summary, Sheet& sheet) {
  sheet.begin_section("courses", "How the estimates settle");
  if (summary.runs < 2) return sheet.left_out("The plots", "they need several replications");
  sheet.paragraph("Each plot shows an estimate and its interval as the runs come in.");
  sheet.side_by_side([&] {
    bool mean_varies = false;
    for (const Estimate& estimate : summary.estimates) {
      const MeasureKind kind = estimate.measure.kind;
      const bool varies = estimate.interval.low < estimate.interval.high;
      if (kind == MeasureKind::monitor_mean) mean_varies = varies;
      if (!varies || kind > MeasureKind::monitor_count) continue;
      // The count matters where the mean tells nothing, as with a monitor of occurrences.
      if (kind == MeasureKind::monitor_count && mean_varies) continue;
      sheet.figure(title_of(estimate.measure, summary), course_plot(estimate),
                   interval_text(estimate));
    }
  });
}

}  // namespace

std::string simulation_page_text(const Summary& summary, std::string_view stopped,
                                 std::string_view within, const Record& record) {
  Sheet sheet;
  sheet.begin_section("estimates", "Estimates");
  sheet.tile(summary.runs, summary.runs == 1 ? "run" : "independent runs");
  if (!summary.endings.empty())
    sheet.finding(Tone::plain, html("The runs ended: {}.", endings_text(summary)));
  if (!summary.monitors_not_run.empty())
    sheet.tile(summary.monitors_not_run.size(), "monitors not run", Tone::warning);
  sheet.paragraph(
      "Each figure is a mean over the runs, with its 95% confidence interval. The least and the "
      "greatest value of a monitor are those of all runs together.");
  add_estimates(summary, sheet);
  add_courses(summary, sheet);
  return finish_page(sheet, record, "Estimates from random runs of the model", within, stopped);
}

}  // namespace trawl::page
