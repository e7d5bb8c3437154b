#include "formats/comparison/comparison.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace trawl::comparison {
namespace {

std::vector<double> sorted_figures(const std::vector<Run>& runs, double Run::*figure) {
  std::vector<double> figures;
  figures.reserve(runs.size());
  for (const Run& run : runs) figures.push_back(run.*figure);
  std::ranges::sort(figures);
  return figures;
}

double median_of(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

bool same_kind(const Variant& a, const Variant& b) {
  return a.criterion().empty() == b.criterion().empty();
}

std::string setting_text(std::string_view name, const std::string& value) {
  if (name == "threads") return value + (value == "1" ? " thread" : " threads");
  if (name == "store") return value + " store";
  if (name == "commuting") return value + " commuting";
  return value;
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array kNames{"complete", "stopped", "failed", "not run"};
  return kNames[static_cast<std::size_t>(status)];
}

Summary Variant::summary() const {
  if (runs.empty()) return {{.status = Status::not_run, .cause = "interrupted"}};
  Summary summary{runs.back(), runs.back().seconds, runs.back().seconds};
  if (summary.status != Status::complete) return summary;
  const std::vector<double> seconds = sorted_figures(runs, &Run::seconds);
  summary.seconds = median_of(seconds);
  summary.least_seconds = seconds.front();
  summary.most_seconds = seconds.back();
  summary.cpu_seconds = median_of(sorted_figures(runs, &Run::cpu_seconds));
  summary.peak_memory = std::ranges::max_element(runs, {}, &Run::peak_memory)->peak_memory;
  return summary;
}

std::string Variant::criterion() const {
  const auto found = settings.find("criterion");
  return found != settings.end() ? found->second : "";
}

std::string ModelRuns::label(const Variant& variant) const {
  std::vector<std::string> words;
  for (const std::string name : kSettings) {
    const auto own = variant.settings.find(name);
    if (own == variant.settings.end() || (!variant.command.empty() && !words.empty())) continue;
    const bool varies = std::ranges::any_of(variants, [&](const Variant& other) {
      return same_kind(variant, other) && other.command.empty() &&
             other.settings.at(name) != own->second;
    });
    if (varies || words.empty()) words.push_back(setting_text(name, own->second));
  }
  return fmt::to_string(fmt::join(words, ", "));
}

std::optional<double> ModelRuns::relative_time(const Variant& variant) const {
  const Summary own = variant.summary();
  if (own.status != Status::complete) return std::nullopt;
  double fastest = own.seconds;
  for (const Variant& other : variants) {
    const Summary summary = other.summary();
    if (same_kind(variant, other) && summary.status == Status::complete)
      fastest = std::min(fastest, summary.seconds);
  }
  return own.seconds / fastest;
}

std::vector<std::string> ModelRuns::disagreements() const {
  // By criterion and count, the first variant that gave each value.
  std::map<std::pair<std::string, std::string>, std::map<std::uint64_t, const Variant*>> given;
  for (const Variant& variant : variants) {
    for (const Run& run : variant.runs) {
      if (run.status != Status::complete || !variant.command.empty()) continue;
      for (const auto& [count, value] : run.counts)
        given[{variant.criterion(), count}].emplace(value, &variant);
    }
  }
  std::vector<std::string> sentences;
  for (const auto& [key, values] : given) {
    if (values.size() == 1) continue;
    std::vector<std::string> parts;
    for (const auto& [value, variant] : values)
      parts.push_back(fmt::format("{} ({})", value, label(*variant)));
    sentences.push_back(
        fmt::format("the runs disagree on {}: {}", key.second, fmt::join(parts, " against ")));
  }
  return sentences;
}

bool Comparison::any(Status status) const {
  return std::ranges::any_of(models, [&](const ModelRuns& runs) {
    return std::ranges::any_of(
        runs.variants, [&](const Variant& variant) { return variant.summary().status == status; });
  });
}

bool Comparison::any_own_fault() const {
  return std::ranges::any_of(models, [](const ModelRuns& runs) {
    return std::ranges::any_of(runs.variants,
                               [](const Variant& variant) { return variant.summary().own_fault; });
  });
}

bool Comparison::counts_agree() const {
  return std::ranges::all_of(models,
                             [](const ModelRuns& runs) { return runs.disagreements().empty(); });
}

bool Comparison::disturbed() const {
  // A short run's time is mostly that of starting it.
  const auto waited = [](const Variant& variant) {
    const Summary summary = variant.summary();
    return variant.command.empty() && summary.seconds > 0.1 &&
           summary.cpu_seconds < 0.8 * summary.seconds;
  };
  return std::ranges::any_of(
      models, [&](const ModelRuns& runs) { return std::ranges::any_of(runs.variants, waited); });
}

std::string Comparison::heading() const {
  return program + " on " + machine + (within.empty() ? "" : ", within " + within);
}

bool Comparison::complete() const {
  return std::ranges::all_of(models, [&](const ModelRuns& runs) {
    return std::ranges::all_of(runs.variants, [&](const Variant& variant) {
      return variant.runs.size() == repeats && variant.runs.back().status == Status::complete;
    });
  });
}

}  // namespace trawl::comparison
