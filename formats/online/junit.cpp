#include "formats/online/junit.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "formats/online/failure_text.hpp"

namespace trawl::online {
namespace {

// An adapter can print any bytes, but XML takes only UTF-8 without control characters.
std::string fit_for_xml(const std::string& bytes) {
  using nlohmann::json;
  std::string text = json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return text;
}

std::string in_seconds(double seconds) { return fmt::format("{:.3f}", seconds); }

}  // namespace

void JUnitFile::add(const TestReport& report) {
  constexpr std::size_t kMostSteps = 1000;
  cases_[report.number] = {report.name, report.message,
                           is_failure(report.verdict) ? failure_text(report, kMostSteps) : "",
                           report.verdict, report.seconds};
}

void JUnitFile::commit() {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const auto set = [](pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = fit_for_xml(value).c_str();
  };
  const pugi::xml_node seed = suite.append_child("properties").append_child("property");
  set(seed, "name", "seed");
  set(seed, "value", std::to_string(seed_));

  std::uint64_t failures = 0, skipped = 0;
  double seconds = 0;
  for (const auto& [number, test] : cases_) {
    pugi::xml_node node = suite.append_child("testcase");
    set(node, "name", test.name);
    set(node, "classname", suite_name_);
    set(node, "time", in_seconds(test.seconds));
    seconds += test.seconds;
    if (test.verdict == Verdict::success) continue;
    ++(is_failure(test.verdict) ? failures : skipped);
    pugi::xml_node cause = node.append_child(is_failure(test.verdict) ? "failure" : "skipped");
    set(cause, "message", test.message);
    if (!is_failure(test.verdict)) continue;
    set(cause, "type", std::string(name_of(test.verdict)));
    cause.text() = fit_for_xml(test.details).c_str();
  }
  set(suite, "name", suite_name_);
  set(suite, "tests", std::to_string(cases_.size()));
  set(suite, "failures", std::to_string(failures));
  set(suite, "errors", "0");
  set(suite, "skipped", std::to_string(skipped));
  set(suite, "time", in_seconds(seconds));

  std::ostringstream text;
  document.save(text, "  ");
  file_.write(text.view());
  file_.commit();
}

}  // namespace trawl::online
