#include "formats/online/record_file.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

namespace trawl::online {
namespace {

using RecordJson = nlohmann::ordered_json;

std::string text_of(const RecordJson& json) {
  return json.dump(-1, ' ', false, RecordJson::error_handler_t::replace);
}

RecordJson steps_of(const Suite& suite) {
  RecordJson steps = RecordJson::array();
  for (const SuiteStep& held : suite.test(0)) {
    const TestStep step = suite.texts_of(held);
    RecordJson& one = steps.emplace_back();
    one["input"] = step.input;
    if (!step.model.empty()) one["model"] = step.model;
    if (step.output) one["output"] = *step.output;
    if (step.refused) one["refused"] = true;
  }
  return steps;
}

}  // namespace

RecordFile::RecordFile(const std::filesystem::path& path, const page::Record& sources,
                       const std::string& adapter)
    : file_(path) {
  RecordJson head{{"format", "trawl record"},
                  {"version", kVersion},
                  {"trawl", sources.version},
                  {"started", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                  {"options", sources.command},
                  {"adapter", adapter},
                  {"files", RecordJson::array()}};
  for (const auto& [role, name, sha256] : sources.files)
    head["files"].push_back({{"role", role}, {"path", name}, {"sha256", sha256}});
  std::string text = text_of(head);
  text.pop_back();
  file_.write(text + ",\n\"tests\":[");
}

void RecordFile::add(const TestReport& report) {
  RecordJson test{{"name", report.name},
                  {"verdict", verdict_name(report.verdict)},
                  {"seconds", report.seconds},
                  {"requirements", report.covered},
                  {"steps", steps_of(report.ran)}};
  if (!report.own_message.empty()) test["message"] = report.own_message;
  if (is_failure(report.verdict))
    test.update({{"given", report.given}, {"shrunk", steps_of(report.shrunk)}});
  file_.write((std::exchange(has_tests_, true) ? ",\n" : "\n") + text_of(test));
  for (const std::string& id : report.covered) ++requirements_[id].passed;
  for (const auto* ids : {&report.failed, &report.violated}) {
    for (const std::string& id : *ids) requirements_[id].failed_in.push_back(report.name);
  }
  if (!report.version.empty() && std::ranges::count(versions_, report.version) == 0)
    versions_.push_back(report.version);
}

// A watched requirement was put to the test only if each of its premises has held.
void RecordFile::commit(const std::vector<Requirement>& requirements,
                        const std::vector<Watchlist::Entry>& watched, const RecordJson& summary) {
  RecordJson results = RecordJson::array();
  for (const Requirement& requirement : requirements) {
    const auto& [passed, failed_in] = requirements_[requirement.id];
    const auto entry = std::ranges::find(watched, requirement.id, &Watchlist::Entry::id);
    const bool was_watched =
        entry != watched.end() && entry->is_watched && has_tests_ &&
        std::ranges::none_of(entry->premises, [](auto& premise) { return premise.occurred == 0U; });
    const char* result = !failed_in.empty() ? "failed"
                         : was_watched      ? entry->left_out.empty() ? "passed" : "passed in part"
                         : passed > 0       ? "passed"
                                            : "not tested";
    results.push_back({{"name", requirement.id},
                       {"result", result},
                       {"covered_in", passed},
                       {"failed_in", failed_in}});
  }
  const RecordJson version =
      versions_.empty() ? RecordJson() : RecordJson(fmt::to_string(fmt::join(versions_, ", ")));
  file_.write(fmt::format("],\n\"system_version\":{},\n\"requirements\":{},\n\"summary\":{}}}\n",
                          text_of(version), text_of(results), text_of(summary)));
  file_.commit();
}

}  // namespace trawl::online
