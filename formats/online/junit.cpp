#include "formats/online/junit.hpp"

#include <set>

#include <fmt/core.h>

#include "formats/io/escape.hpp"
#include "formats/online/failure_text.hpp"

namespace trawl::online {

namespace {

std::string junit_property(std::string_view name, std::string_view value) {
  return fmt::format(R"(<property name="{}" value="{}"/>)", name, xml_escaped(value));
}

}  // namespace

void JUnitFile::add(const TestReport& report) {
  constexpr std::size_t kMostSteps = 1000, kMostStepBytes = 16 << 20;
  cases_[report.number] = {report.name, report.message,
                           is_failure(report.verdict) ? failure_text(report, kMostSteps) : "",
                           report.verdict, report.seconds};
  Case& added = cases_[report.number];
  added.properties = junit_property("steps", std::to_string(report.steps));
  std::set<std::string> requirements(report.covered.begin(), report.covered.end());
  for (const auto* ids : {&report.failed, &report.violated})
    requirements.insert(ids->begin(), ids->end());
  for (const std::string& id : requirements) added.properties += junit_property("requirement", id);
  const bool has_room = step_bytes_ < kMostStepBytes;
  added.steps = has_room ? xml_escaped(steps_text(report.ran, kMostSteps, 0, true))
                         : "left out, since the file has 16 MB of steps already";
  step_bytes_ += added.steps.size();
}

void JUnitFile::commit(const Behaviours& behaviours) {
  std::string properties = junit_property("seed", std::to_string(seed_)) +
                           junit_property("coverage", fmt::format("{}", behaviours.coverage()));
  for (const auto& [kind, required, missed] : behaviours.groups()) {
    if (required > 0)
      properties +=
          junit_property(kind, fmt::format("{} of {}", required - missed.size(), required));
  }
  const std::string suite = xml_escaped(suite_name_);
  std::string cases;
  std::uint64_t failures = 0, skipped = 0;
  double seconds = 0;
  for (const auto& [number, test] : cases_) {
    seconds += test.seconds;
    cases += fmt::format(R"(    <testcase name="{}" classname="{}" time="{:.3f}">)",
                         xml_escaped(test.name), suite, test.seconds);
    cases += "<properties>" + test.properties + "</properties>";
    if (is_failure(test.verdict)) {
      ++failures;
      cases +=
          fmt::format(R"(<failure message="{}" type="{}">{}</failure>)", xml_escaped(test.message),
                      verdict_name(test.verdict), xml_escaped(test.details));
    } else if (test.verdict != Verdict::success || only_generated_) {
      ++skipped;
      cases += fmt::format(
          R"(<skipped message="{}"/>)",
          only_generated_ ? "only generated: no system was tested" : xml_escaped(test.message));
    }
    cases += "<system-out>" + test.steps + "</system-out></testcase>\n";
  }
  file_.write(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}">
    <properties>{}</properties>
{}  </testsuite>
</testsuites>
)",
                          suite, cases_.size(), failures, skipped, seconds, properties, cases));
  file_.commit();
}

}  // namespace trawl::online
