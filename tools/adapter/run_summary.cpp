#include "tools/adapter/run_summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/interface/interface.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/model/timing.hpp"
#include "engine/testing/counts.hpp"
#include "formats/online/failure_text.hpp"
#include "tools/adapter/watched.hpp"
#include "tools/suite_options.hpp"

namespace trawl {
namespace {

std::uint64_t shrunk_steps(const online::TestReport& report) {
  return report.has_start ? report.shrunk.steps() : report.steps;
}

}  // namespace

void RunSummary::add(const online::TestReport& report) {
  constexpr std::size_t kMostKept = 100;
  late_ += report.was_late ? 1 : 0;
  if (!is_failure(report.verdict)) return;
  Cause& cause = causes_[report.cause];
  if (cause.tests == 0 || shrunk_steps(report) < shrunk_steps(cause.shortest))
    (cause.shortest = report).ran = {};
  cause.first = ++cause.tests == 1 ? report.number : std::min(cause.first, report.number);
  (failures_[report.number] = report).ran = {};
  if (failures_.size() > kMostKept) failures_.erase(std::prev(failures_.end()));
}

std::string RunSummary::summary() const {
  const bool judged = !only_generated_ || totals.failed > 0;
  return fmt::format("{}, {}, {}, {}% covered", counted(totals.tests, "test"),
                     counted(totals.steps, "step"),
                     judged ? fmt::format("{} failed", totals.failed.load()) : "only generated",
                     std::floor(behaviours.coverage() * 1000) / 10);
}

std::vector<const RunSummary::Cause*> RunSummary::causes_in_order() const {
  std::vector<const Cause*> all;
  all.reserve(causes_.size());
  for (const auto& [key, cause] : causes_) all.push_back(&cause);
  std::ranges::sort(all, {}, &Cause::first);
  return all;
}

void RunSummary::write_causes(TestSink& sink) const {
  for (const Cause* cause : causes_in_order()) {
    if (cause->shortest.has_start) cause->shortest.shrunk.send_all(sink);
  }
}

void RunSummary::add_failures(Json& json, std::string& text) const {
  constexpr std::size_t kMostShown = 10, kMostStepsShown = 20;
  json["failures"] = Json::array();
  json["causes"] = causes_.size();
  for (const auto& [number, failure] : failures_) {
    Json& one =
        json["failures"].emplace_back(Json{{"name", failure.name},
                                           {"verdict", verdict_name(failure.verdict)},
                                           {"message", failure.message},
                                           {"steps", failure.steps},
                                           {"shrunk_steps", shrunk_steps(failure)},
                                           {"cause", causes_.at(failure.cause).shortest.name}});
    if (!failure.violated.empty()) one["violated"] = failure.violated;
  }
  for (std::size_t shown = 0; const Cause* cause : causes_in_order()) {
    if (++shown > kMostShown) break;
    const online::TestReport& report = cause->shortest;
    text += fmt::format("{}: {} after {}{}\n", report.name, verdict_name(report.verdict),
                        counted(report.steps, "step"),
                        shrunk_steps(report) < report.steps
                            ? fmt::format(", shrunk to {}", shrunk_steps(report))
                            : "");
    text += online::failure_text(report, kMostStepsShown);
    if (cause->tests > 1)
      text += fmt::format("  and likewise {}\n", counted(cause->tests - 1, "other test"));
  }
  if (causes_.size() > kMostShown)
    text += fmt::format("and {}; -o writes a test for each\n",
                        counted(causes_.size() - kMostShown, "further cause"));
}

Json RunSummary::print(Session& session, const ModelPtr& judge, const Outline& outline,
                       const Suite* suite, bool complete) const {
  constexpr std::size_t kMostMissed = 1000;
  const std::uint64_t seed = session.job().seed();
  Json json{{"tests", totals.tests.load()},      {"steps", totals.steps.load()},
            {"failed", totals.failed.load()},    {"inconclusive", totals.inconclusive.load()},
            {"coverage", behaviours.coverage()}, {"seed", seed}};
  std::string text;
  add_failures(json, text);
  json["only_generated"] = only_generated_;
  text += fmt::format("{} (seed {})", summary(), seed);
  if (only_generated_) text += "\nno system was tested; --adapter COMMAND drives one";
  if (totals.inconclusive > 0) text += fmt::format("\n{} inconclusive", totals.inconclusive.load());
  if (late_ > 0) text += fmt::format(", {} of them too slow for the clock's tolerance", late_);
  const auto interface = interface_of(*judge);
  const ModelPtr plain = without_interface(judge);
  const bool is_timed = has_timers(plain->outline()) || plain->waiting_time();
  if (is_timed && !only_generated_ && !(interface && interface->clock)) {
    json["delays_tested"] = false;
    text += "\nthe model's delays were not tested; that needs a clock in its interface";
  }
  for (auto& [kind, required, missed] : behaviours.groups()) {
    if (required == 0) continue;
    const std::size_t covered = required - missed.size();
    missed.resize(std::min(missed.size(), kMostMissed));
    json["behaviours"][kind] = {{"required", required}, {"covered", covered}, {"missed", missed}};
    text += fmt::format("\n{}: covered {} of {}", kind, covered, required);
    text += listed("not covered", missed, required - covered);
  }
  if (watchlist) add_watched(watchlist->entries(), json, text);
  add_restrictions(outline, suite, "answers are judged on the whole model, and inputs are chosen",
                   json, text);
  json["complete"] = complete;
  session.print(json, text);
  return json;
}

}  // namespace trawl
