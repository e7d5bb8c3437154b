#include "formats/page/level_chart.hpp"

#include <algorithm>
#include <cmath>

#include "formats/page/chart_axes.hpp"

namespace trawl::page {
namespace {

constexpr double kChartWidth = 1040, kChartHeight = 230;
constexpr double kLeft = 80, kRight = kChartWidth - 30, kTop = 12, kBottom = kChartHeight - 42;

std::uint64_t whole_step(std::uint64_t range, std::uint64_t parts) {
  return range <= parts ? 1 : std::llround(round_step(range, parts));
}

}  // namespace

void add_level_chart(const evidence::Structure& structure, const evidence::Reach* reach,
                     Sheet& sheet) {
  constexpr std::uint64_t kMostBars = 200, kRules = 4, kTicks = 12;
  constexpr double kWidestBar = 60;
  const std::vector<StateId>& starts = structure.level_starts;
  const std::uint64_t levels = starts.size() - 1, per_bar = whole_step(levels, kMostBars);
  const auto states_from = [&](std::uint64_t level) {
    return std::pair(starts[level], starts[std::min(level + per_bar, levels)]);
  };
  std::uint64_t tallest = 0;
  for (std::uint64_t level = 0; level < levels; level += per_bar) {
    const auto [first, last] = states_from(level);
    tallest = std::max<std::uint64_t>(tallest, last - first);
  }
  const std::uint64_t rule = whole_step(tallest, kRules), top = (tallest + rule - 1) / rule * rule;
  const std::uint64_t slots = (levels + per_bar - 1) / per_bar;
  const double slot = (kRight - kLeft) / slots;
  const double width = std::min(slot * 0.84, kWidestBar);
  const auto x_of = [&](std::uint64_t level) {
    const std::uint64_t bar = level / per_bar;
    return kLeft + slot * (bar + 0.5);
  };
  const auto y_of = [&](std::uint64_t states) { return kBottom - (kBottom - kTop) * states / top; };
  const auto bar = [&](std::uint64_t level, std::uint64_t states, const char* style) {
    const double y = std::min(y_of(states), kBottom - (states == 0 ? 0 : 1));
    return html("<rect class=\"{}\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"/>", style,
                coordinate(x_of(level) - width / 2), coordinate(y), coordinate(width),
                coordinate(kBottom - y));
  };

  Html chart = axis_label((kLeft + kRight) / 2, kChartHeight - 4, "middle", "steps from the start");
  for (std::uint64_t states = 0; states <= top; states += rule) {
    chart += level_rule(kLeft, kRight, y_of(states), states);
  }
  for (std::uint64_t level = 0; level < levels; level += whole_step(levels, kTicks)) {
    chart += axis_label(x_of(level), kBottom + 17, "middle", level);
  }
  for (std::uint64_t level = 0; level < levels; level += per_bar) {
    const auto [first, last] = states_from(level);
    Html bars = bar(level, last - first, reach != nullptr ? "unvisited" : "all");
    Html hint = html("{}: {}", level, counted(last - first, "state"));
    if (reach != nullptr) {
      const std::uint64_t visited =
          std::count(reach->visited.begin() + first, reach->visited.begin() + last, true);
      bars += bar(level, visited, "visited");
      hint += html(", {} visited", visited);
    }
    chart += html("<g><title>{}</title>{}</g>", hint, bars);
  }

  Html caption = "How many states lie at each distance from the initial state.";
  if (per_bar > 1) caption += html(" Each bar is the sum of {} levels.", per_bar);
  if (reach != nullptr) caption += " The tests visit the strong, green part of each bar.";
  sheet.figure("States per level", chart_picture(kChartWidth, kChartHeight, chart), caption);
}

}  // namespace trawl::page
