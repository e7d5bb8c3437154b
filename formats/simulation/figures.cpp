#include "formats/simulation/figures.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/io/columns.hpp"
#include "formats/io/escape.hpp"

namespace trawl::simulation {
namespace {

using Object = nlohmann::ordered_json;
using MeasureKind = Measure::Kind;

bool is_extreme(MeasureKind kind) { return kind >= MeasureKind::monitor_least; }

// The least or the greatest that any run has observed.
double extreme_of(const Estimate& estimate) {
  if (estimate.moments.count == 0) return NAN;
  return estimate.measure.kind == MeasureKind::monitor_least ? estimate.moments.least
                                                             : estimate.moments.most;
}

// NaN is written as null.
Object object_of(const Estimate& estimate) {
  const Interval& interval = estimate.interval;
  Object object{{"mean", interval.mean},
                {"half_width", interval.half_width()},
                {"low", interval.low},
                {"high", interval.high},
                {"runs", std::llround(estimate.moments.count)}};
  if (estimate.measure.kind == MeasureKind::probability_to_reach)
    object["hits"] = std::llround(estimate.moments.sum);
  return object;
}

// The first column is set to the left, and the others to the right.
std::string table_text(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at)
      widths[at] = std::max(widths[at], columns_of(row[at]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string gap(widths[at] - columns_of(row[at]), ' ');
      text += at == 0 ? '\n' + row[at] + gap : "  " + gap + row[at];
    }
  }
  return text;
}

}  // namespace

const char* name_of(RunEnd ending) {
  constexpr std::array<const char*, kRunEnds> kNames{"steps",    "time", "goal",      "breakpoint",
                                                     "deadlock", "cut",  "no_weight", "loop"};
  return kNames.at(static_cast<std::size_t>(ending));
}

const char* name_of(MeasureKind kind) {
  constexpr std::array kNames{"steps",
                              "time",
                              "probability_to_reach",
                              "time_to_reach",
                              "reward_to_reach",
                              "accumulated_reward",
                              "reward",
                              "mean",
                              "count",
                              "sum",
                              "min",
                              "max"};
  return kNames.at(static_cast<std::size_t>(kind));
}

void add_figures(const Summary& summary, Object& object) {
  for (const Estimate& estimate : summary.estimates) {
    const auto& [kind, name, reward] = estimate.measure;
    const std::string key = name_of(kind);
    if (kind <= MeasureKind::time) continue;
    if (kind == MeasureKind::reward_to_reach) {
      object[key][name][reward] = object_of(estimate);
    } else if (kind < MeasureKind::monitor_mean) {
      object[key][name] = object_of(estimate);
    } else if (kind == MeasureKind::monitor_mean) {
      object["monitors"][name] = object_of(estimate);
    } else if (is_extreme(kind)) {
      object["monitors"][name][key] = extreme_of(estimate);
    } else {
      object["monitors"][name][key] = estimate.interval.mean;
      object["monitors"][name][key + "_half_width"] = estimate.interval.half_width();
    }
  }
  for (const auto& [name, why] : summary.monitors_not_run) object["monitors_not_run"][name] = why;
  for (const std::string& name : summary.monitors_without_figures)
    object["monitors_without_figures"].push_back(name);
}

std::string figures_csv(const Summary& summary, std::string_view stopped, std::string_view within) {
  const auto cell = [](double number) {
    return std::isnan(number) ? "" : fmt::format("{}", number);
  };
  std::string text = "figure,name,reward,value,half_width,low,high,runs,note\n";
  const auto add_note = [&](const char* key, std::string_view name, std::string_view note) {
    if (!note.empty()) text += fmt::format("{},{},,,,,,,{}\n", key, csv_cell(name), csv_cell(note));
  };
  add_note("incomplete", "", stopped);
  add_note("within", "", within);
  for (const Estimate& estimate : summary.estimates) {
    const auto& [kind, name, reward] = estimate.measure;
    const Interval interval = is_extreme(kind) ? Interval{extreme_of(estimate)} : estimate.interval;
    text += fmt::format("{}{},{},{},{},{},{},{},{},\n",
                        kind >= MeasureKind::monitor_mean ? "monitor_" : "", name_of(kind),
                        csv_cell(name), csv_cell(reward), cell(interval.mean),
                        cell(interval.half_width()), cell(interval.low), cell(interval.high),
                        estimate.moments.count);
  }
  for (const auto& [name, why] : summary.monitors_not_run) add_note("monitor_not_run", name, why);
  return text;
}

std::string number_text(double number) {
  if (std::isnan(number)) return "-";
  const bool is_long = std::abs(number) >= 1e5 && std::abs(number) < 1e15;
  return is_long ? fmt::format("{:.0f}", number) : fmt::format("{:.6g}", number);
}

std::string title_of(const Measure& measure, const Summary& summary) {
  const auto& [kind, name, reward] = measure;
  switch (kind) {
    case MeasureKind::steps:
    case MeasureKind::time:
      return fmt::format("{} of a run", name_of(kind));
    case MeasureKind::probability_to_reach:
      return "probability of reaching " + name;
    case MeasureKind::time_to_reach:
      return fmt::format("{} to reach {}", summary.is_timed ? "time" : "steps", name);
    case MeasureKind::reward_to_reach:
      return fmt::format("{} until {}", reward, name);
    case MeasureKind::accumulated_reward:
      return name + " in all";
    case MeasureKind::reward:
      return name + (summary.is_timed ? " in a unit of time" : " in a step");
    default:
      return fmt::format("{} of {}", name_of(kind), name);
  }
}

std::string interval_text(const Estimate& estimate) {
  const auto& [mean, low, high] = estimate.interval;
  if (is_extreme(estimate.measure.kind)) return number_text(extreme_of(estimate));
  if (std::isnan(low) || low == high) return number_text(mean);
  if (estimate.measure.kind == MeasureKind::probability_to_reach)
    return fmt::format("{} ({:.3g} to {:.3g})", number_text(mean), low, high);
  const double reach = estimate.interval.half_width();
  return number_text(mean) + " ± " +
         (reach < 1000 ? fmt::format("{:.3g}", reach) : fmt::format("{:.0f}", reach));
}

std::string endings_text(const Summary& summary) {
  constexpr std::array<const char*, kRunEnds> kWords{"after the last step",
                                                     "at the end of the time",
                                                     "at the goal",
                                                     "",
                                                     "in a deadlock",
                                                     "where all steps are cut",
                                                     "where no step has any weight",
                                                     "in a state that they never leave"};
  std::vector<std::string> parts;
  for (const auto& [ending, runs] : summary.endings) {
    if (ending != RunEnd::breakpoint)
      parts.push_back(fmt::format("{} {}", runs, kWords.at(static_cast<std::size_t>(ending))));
  }
  for (const auto& [name, runs] : summary.breakpoints)
    parts.push_back(fmt::format("{} at the breakpoint '{}'", runs, name));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string figures_text(const Summary& summary) {
  std::vector<std::vector<std::string>> figures, monitors;
  for (const Estimate& estimate : summary.estimates) {
    const MeasureKind kind = estimate.measure.kind;
    if (kind == MeasureKind::monitor_mean) monitors.push_back({estimate.measure.name});
    if (kind >= MeasureKind::monitor_mean) {
      monitors.back().push_back(interval_text(estimate));
      continue;
    }
    // The end of one run is told with its trace.
    const bool is_told = summary.runs == 1 && kind <= MeasureKind::time_to_reach;
    if (is_told || std::isnan(estimate.interval.mean)) continue;
    if (kind == MeasureKind::time && !summary.is_timed) continue;
    figures.push_back({title_of(estimate.measure, summary), interval_text(estimate)});
  }
  if (!monitors.empty())
    monitors.insert(monitors.begin(), {"monitor", "mean", "count", "sum", "min", "max"});
  std::string text = table_text(figures) + table_text(monitors);
  for (const auto& [name, why] : summary.monitors_not_run)
    text += fmt::format("\nthe monitor '{}' is not run: {}", name, why);
  return text;
}

}  // namespace trawl::simulation
