// MBT/CPN's layout, which lists a test's inputs and its outputs apart. Each carries the number of
// its step, so that their order is kept.

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "formats/io/escape.hpp"
#include "formats/io/xml.hpp"
#include "formats/suite/formats.hpp"
#include "formats/suite/output_names.hpp"
#include "formats/suite/stored_marks.hpp"

namespace trawl {
namespace {

// A suite must read back the same, so nothing in it may be replaced.
std::string in_xml(std::string_view text) {
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  if (std::ranges::none_of(text, is_control)) return xml_escaped(text);
  throw InputError(fmt::format("XML cannot hold the control character in '{}'", text));
}

class XmlSuiteWriter final : public TextSuiteWriter {
 public:
  XmlSuiteWriter(const std::filesystem::path& path, const SuiteOrigin& origin)
      : TextSuiteWriter(path),
        marks_(in_xml(stored_marks(origin.marks))),
        restrictions_(in_xml(origin.restrictions)) {
    put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Test TestName=\"",
        in_xml(path.stem().string()), "\">\n");
  }

 private:
  void write_test_start() override {
    put("  <TestCase CaseID=\"", in_xml(test_name_), '"');
    if (!marks_.empty()) put(" Marks=\"", marks_, '"');
    if (!restrictions_.empty()) put(" Within=\"", restrictions_, '"');
    if (start_output_) put(" StartOutput=\"", in_xml(*start_output_), '"');
    put(">\n    <TestValues>\n");
    oracles_.clear();
  }
  void write_step(const TestStep& step) override {
    const std::string number = std::to_string(step_number_);
    put("      <Input Step=\"", number, '"');
    if (step.state) put(" State=\"", in_xml(*step.state), '"');
    if (!step.model.empty()) put(" Model=\"", in_xml(step.model), '"');
    if (step.wait) put(" Wait=\"", milliseconds_text(*step.wait), '"');
    if (step.refused) put(" Refused=\"true\"");
    put('>', in_xml(step.input), "</Input>\n");
    if (!step.output) return;
    oracles_ += "      <Output Step=\"" + number + "\">" + in_xml(*step.output) + "</Output>\n";
  }
  void write_test_end() override {
    put("    </TestValues>\n    <TestOracles>\n", oracles_, "    </TestOracles>\n  </TestCase>\n");
  }
  void write_suite_end() override { put("</Test>\n"); }

  std::string marks_, restrictions_, oracles_;
};

// The child elements, which must all have that tag.
std::vector<pugi::xml_node> children_tagged(const XmlFile& file, pugi::xml_node parent,
                                            std::string_view tag) {
  std::vector<pugi::xml_node> children = elements_of(parent);
  for (const pugi::xml_node child : children) {
    if (!is_element(child, tag)) file.fail(child, fmt::format("expected <{}>", tag));
  }
  return children;
}

std::vector<TestStep> steps_of_case(const XmlFile& file, pugi::xml_node test) {
  OutputWatch outputs;
  std::vector<TestStep> steps;
  const pugi::xml_node values = child_named(test, "TestValues");
  if (!values) file.fail(test, "it has no <TestValues>");
  const pugi::xml_node oracles = child_named(test, "TestOracles");
  for (const pugi::xml_node other : elements_of(test)) {
    if (other == values || other == oracles) continue;
    if (is_element(other, "TestValues") || is_element(other, "TestOracles"))
      file.fail(other, "a test has only one");
    outputs.note_unknown(local_name(other), file.locate(other));
  }
  for (const pugi::xml_node input : children_tagged(file, values, "Input")) {
    TestStep& step = steps.emplace_back();
    if (input.attribute("Step").as_ullong(steps.size()) != steps.size()) {
      file.fail(input, fmt::format("expected step {}", steps.size()));
    }
    step.input = input.text().get();
    step.model = input.attribute("Model").value();
    step.refused = input.attribute("Refused").as_bool();
    if (const pugi::xml_attribute state = input.attribute("State")) step.state = state.value();
    if (const pugi::xml_attribute wait = input.attribute("Wait")) {
      step.wait = wait_of(wait.value(), file.locate(input));
    }
  }
  for (const pugi::xml_node output : children_tagged(file, oracles, "Output")) {
    const std::size_t number = output.attribute("Step").as_ullong();
    if (number == 0 || number > steps.size()) file.fail(output, "its Step is that of no input");
    if (steps[number - 1].output) file.fail(output, "its step already has an output");
    steps[number - 1].output = output.text().get();
    outputs.note_output();
  }
  outputs.finish("<TestOracles>");
  return steps;
}

}  // namespace

WriterPtr open_xml_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return with_waits(std::make_unique<XmlSuiteWriter>(path, origin), origin);
}

void read_xml_suite(const std::filesystem::path& path, TestSink& sink,
                    const SuiteOrigin& /*origin*/) {
  const XmlFile file(path, pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!is_element(file.root(), "Test")) file.fail(file.root(), "a suite's root is <Test>");
  std::size_t tests = 0;
  std::string_view last_marks;
  for (const pugi::xml_node test : children_tagged(file, file.root(), "TestCase")) {
    if (const std::string_view marks = test.attribute("Marks").value();
        !marks.empty() && marks != last_marks) {
      read_stored_marks(marks, file.locate(test), sink);
      last_marks = marks;
    }
    if (const pugi::xml_attribute within = test.attribute("Within"))
      sink.note_restrictions(within.value());
    sink.begin_test(test.attribute("CaseID").as_string(default_test_name(++tests).c_str()));
    if (const pugi::xml_attribute output = test.attribute("StartOutput"))
      sink.add_start_output(output.value());
    for (const TestStep& step : steps_of_case(file, test)) sink.add_step(step);
    sink.end_test();
  }
}

}  // namespace trawl
