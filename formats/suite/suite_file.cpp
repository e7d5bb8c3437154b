#include "formats/suite/suite_file.hpp"

#include <array>
#include <vector>

#include <fmt/format.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/models/chart/statechart.hpp"
#include "engine/support/error.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/destination.hpp"
#include "formats/suite/formats.hpp"

namespace trawl {
namespace {

struct SuiteFormat {
  std::string_view extension;
  WriterPtr (*open)(const std::filesystem::path&, const SuiteOrigin&);
  void (*read)(const std::filesystem::path&, TestSink&, const SuiteOrigin&);
  bool needs_walker_project = false;
};

constexpr std::array kSuiteFormats{
    SuiteFormat{".jsonl", open_jsonl_suite, read_jsonl_suite},
    SuiteFormat{".txt", open_txt_suite, read_txt_suite},
    SuiteFormat{".csv", open_csv_suite, read_csv_suite},
    SuiteFormat{".xml", open_xml_suite, read_xml_suite},
    SuiteFormat{".gw", open_graphwalker_suite, read_graphwalker_suite},
    SuiteFormat{".json", open_altwalker_suite, read_graphwalker_suite, true},
    SuiteFormat{".cpp", open_gtest_suite, nullptr},
    SuiteFormat{".py", open_pytest_suite, nullptr},
};

const SuiteFormat& suite_format(const std::filesystem::path& path, const SuiteOrigin& origin,
                                bool reading) {
  const std::string extension = reading ? extension_of(path) : output_extension(path, ".jsonl");
  std::vector<std::string_view> known;
  for (const SuiteFormat& format : kSuiteFormats) {
    if (reading && format.read == nullptr) continue;
    if (format.needs_walker_project && !origin.walker_project) continue;
    if (format.extension == extension) return format;
    known.push_back(format.extension);
  }
  throw InputError({path.string()},
                   fmt::format("a suite can be {} {}{}", reading ? "read from" : "written to",
                               fmt::join(known, ", "), suggestion(extension, known)));
}

}  // namespace

SuiteOrigin origin_of(const Model& model) {
  if (const ModelPtr whole = whole_of(model)) return origin_of(*whole);
  SuiteOrigin origin{.has_models = !model.outline().models.empty()};
  origin.is_interfaced = model.outline().is_interfaced;
  origin.outputs_are_cubes = model.outline().outputs_are_cubes;
  if (const Statechart* chart = chart_of(model)) origin.walker_project = chart->walker_project;
  if (!origin.walker_project) origin.start_vertex = model.state_name(model.initial_state());
  return origin;
}

std::unique_ptr<SuiteWriter> open_suite(const std::filesystem::path& path,
                                        const SuiteOrigin& origin) {
  return suite_format(path, origin, false).open(path, origin);
}

void read_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin) {
  suite_format(path, origin, true).read(path, sink, origin);
}

Suite read_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  Suite suite;
  read_suite(path, suite, origin);
  return suite;
}

void require_steps(const Suite& suite, const std::filesystem::path& path) {
  if (suite.steps() > 0 || suite.checks_start()) return;
  throw InputError({path.string()}, fmt::format("the suite holds no {}, so it tests nothing",
                                                suite.size() == 0 ? "test" : "step"));
}

void TextSuiteWriter::begin_test(std::string_view name) {
  in_test_ = true;
  test_name_ = name;
  ++test_number_;
  step_number_ = 0;
  start_output_.reset();
}

void TextSuiteWriter::add_step(const TestStep& step) {
  if (step_number_ == 0) write_test_start();
  ++step_number_;
  write_step(step);
  flush_if_full();
}

void TextSuiteWriter::end_test() {
  in_test_ = false;
  if (step_number_ == 0) write_test_start();
  write_test_end();
  flush_if_full();
}

void TextSuiteWriter::commit() {
  if (in_test_) end_test();  // a campaign saves what it has after an error
  write_suite_end();
  file_.write(out_);
  file_.commit();
}

void TextSuiteWriter::flush_if_full() {
  constexpr std::size_t kFull = 256 << 10;
  if (out_.size() < kFull) return;
  file_.write(out_);
  out_.clear();
}

}  // namespace trawl
