#include "formats/comparison/writers.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/support/error.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/destination.hpp"
#include "formats/io/escape.hpp"
#include "formats/io/files.hpp"

namespace trawl::comparison {
namespace {

using Json = nlohmann::ordered_json;

std::string table_row(const ModelRuns& runs, const Variant& variant) {
  const Summary summary = variant.summary();
  std::array<std::string, 6> cells;
  if (summary.measured()) {
    const char* bound = summary.status == Status::stopped ? ">" : "";
    cells[0] = fmt::format("{}{:.3f}", bound, summary.seconds);
    cells[4] = fmt::format("{}{:.3f}", bound, summary.cpu_seconds);
    cells[5] = fmt::format("{}{:.1f}", bound, in_megabytes(summary.peak_memory));
  }
  if (const auto relative = runs.relative_time(variant)) {
    cells[1] = fmt::format("{:.3f}", summary.least_seconds);
    cells[2] = fmt::format("{:.3f}", summary.most_seconds);
    cells[3] = fmt::format("{:.2f}", *relative);
  }
  const std::optional<Score>& score = variant.score;
  return fmt::format("{:>4} {:>8}  {}{}", variant.runs.size(), fmt::join(cells, " "),
                     result_text(summary),
                     score ? fmt::format(", kills {} of {}, score {:.1f}%", score->killed,
                                         score->mutants, 100 * score->share)
                           : "");
}

Json measures_json(const Run& run) {
  return {
      {"seconds", run.seconds}, {"cpu_seconds", run.cpu_seconds}, {"peak_memory", run.peak_memory}};
}

Json variant_json(const ModelRuns& runs, const Variant& variant) {
  const Summary summary = variant.summary();
  Json json{{"model", runs.model}};
  for (const auto& [name, value] : variant.settings)
    json[name] = name == "threads" ? Json(std::stoul(value)) : Json(value);
  json["status"] = name_of(summary.status);
  if (summary.status != Status::complete) json["cause"] = summary.cause;
  if (summary.measured()) json.update(measures_json(summary));
  if (const auto relative = runs.relative_time(variant)) {
    json.update({{"least_seconds", summary.least_seconds},
                 {"most_seconds", summary.most_seconds},
                 {"relative_time", *relative}});
  }
  for (const auto& [name, value] : summary.counts) json[name] = value;
  if (const auto& score = variant.score)
    json.update({{"mutants", score->mutants}, {"killed", score->killed}, {"score", score->share}});
  json["counts_agree"] = runs.disagreements().empty();
  json["runs"] = Json::array();
  for (const Run& run : variant.runs) json["runs"].push_back(measures_json(run));
  return json;
}

std::string cell_of(const Json& value) {
  if (value.is_string()) return csv_cell(value.get<std::string>());
  if (value.is_number_float()) return fmt::format("{:.6f}", value.get<double>());
  if (value.is_array()) return std::to_string(value.size());
  return value.is_null() ? "" : value.dump();
}

std::string json_text_of(const Comparison& comparison) {
  return json_of(comparison).dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string result_text(const Summary& summary) {
  if (summary.status != Status::complete)
    return fmt::format("{}: {}", name_of(summary.status), summary.cause);
  std::vector<std::string> parts;
  for (const std::string_view noun : {"states", "edges", "tests", "steps"}) {
    const auto count = summary.counts.find(std::string(noun));
    if (count == summary.counts.end()) continue;
    parts.push_back(fmt::format("{} {}", fmt::group_digits(count->second),
                                noun.substr(0, noun.size() - (count->second == 1 ? 1 : 0))));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string table_of(const Comparison& comparison) {
  constexpr std::array kTitles{"median s", "least s", "most s", "relative", "CPU s", "peak MB"};
  std::string text = comparison.heading() + '\n';
  for (const ModelRuns& runs : comparison.models) {
    std::size_t width = 0;
    for (const Variant& variant : runs.variants)
      width = std::max(width, runs.label(variant).size());
    text +=
        fmt::format("\n{}\n  {:{}}  runs {:>8}\n", runs.model, "", width, fmt::join(kTitles, " "));
    for (const Variant& variant : runs.variants)
      text += fmt::format("  {:{}}  {}\n", runs.label(variant), width, table_row(runs, variant));
    for (const std::string& sentence : runs.disagreements())
      text += fmt::format("  WRONG: {}\n", sentence);
  }
  return text;
}

Json json_of(const Comparison& comparison) {
  Json results = Json::array(), disagreements = Json::array();
  for (const ModelRuns& runs : comparison.models) {
    for (const Variant& variant : runs.variants) results.push_back(variant_json(runs, variant));
    for (const std::string& sentence : runs.disagreements())
      disagreements.push_back(runs.model + ": " + sentence);
  }
  nlohmann::ordered_json json{
      {"program", comparison.program},         {"machine", comparison.machine},
      {"repeats", comparison.repeats},         {"results", results},
      {"counts_agree", disagreements.empty()}, {"disagreements", disagreements},
      {"complete", comparison.complete()}};
  if (!comparison.within.empty()) json["within"] = comparison.within;
  return json;
}

std::string csv_of(const Comparison& comparison) {
  std::vector<const char*> columns{"model"};
  for (const char* name : kSettings) columns.push_back(name);
  for (const char* name : {"status", "runs", "seconds", "least_seconds", "most_seconds",
                           "relative_time", "cpu_seconds", "peak_memory"})
    columns.push_back(name);
  for (const char* name : kCounts) columns.push_back(name);
  for (const char* name : {"counts_agree", "cause"}) columns.push_back(name);
  if (comparison.is_scored) columns.insert(columns.end(), {"mutants", "killed", "score"});

  std::string text = fmt::format("{}\n", fmt::join(columns, ","));
  for (const ModelRuns& runs : comparison.models) {
    for (const Variant& variant : runs.variants) {
      Json row = variant_json(runs, variant);
      for (const char* column : columns) text += cell_of(row[column]) + ',';
      text.back() = '\n';
    }
  }
  return text;
}

Writer writer_for(const std::filesystem::path& path) {
  struct Format {
    std::string_view extension;
    Writer write;
  };
  static constexpr std::array kFormats{Format{".csv", csv_of}, Format{".json", json_text_of},
                                       Format{".svg", plot_of}};
  const std::string extension = output_extension(path, ".csv");
  const auto* format = std::ranges::find(kFormats, extension, &Format::extension);
  if (format != kFormats.end()) return format->write;
  throw InputError({path.string()}, "a comparison is written as .csv, .json or .svg" +
                                        suggestion(extension, kFormats, &Format::extension));
}

}  // namespace trawl::comparison
