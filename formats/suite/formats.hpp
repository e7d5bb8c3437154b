#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/support/error.hpp"
#include "formats/io/files.hpp"
#include "formats/suite/suite_file.hpp"

namespace trawl {

// What the writers share: they append to a buffer, and this class numbers the tests and steps.
class TextSuiteWriter : public SuiteWriter {
 public:
  explicit TextSuiteWriter(const std::filesystem::path& path) : file_(path) {}

  void begin_test(std::string_view name) final;
  void add_step(const TestStep& step) final;
  void add_start_output(std::string_view output) final { start_output_ = output; }
  void end_test() final;
  void commit() final;

 protected:
  virtual void write_test_start() {}
  virtual void write_step(const TestStep& step) = 0;
  virtual void write_test_end() {}
  virtual void write_suite_end() {}

  template <class... Pieces>
  void put(const Pieces&... pieces) {
    ((out_ += pieces), ...);
  }

  std::string out_;
  std::string test_name_;
  std::optional<std::string> start_output_;
  std::size_t test_number_ = 0, step_number_ = 0;  // from 1; a test starts at step 0

 private:
  void flush_if_full();

  OutputFile file_;
  bool in_test_ = false;
};

void append_json_string(std::string& out, std::string_view text);

// The name of a test whose file gives none. Tests count from 1.
inline std::string default_test_name(std::size_t number) { return "t" + std::to_string(number); }

using WriterPtr = std::unique_ptr<SuiteWriter>;

// Gives each step of a test that has no waits its wait, if the origin has a model with timers.
WriterPtr with_waits(WriterPtr writer, const SuiteOrigin& origin);
// Reads a wait, in milliseconds unless it has a unit. Throws InputError.
Duration wait_of(std::string_view text, const Location& where);

WriterPtr open_jsonl_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_txt_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_csv_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_xml_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_graphwalker_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_altwalker_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_gtest_suite(const std::filesystem::path& path, const SuiteOrigin& origin);
WriterPtr open_pytest_suite(const std::filesystem::path& path, const SuiteOrigin& origin);

void read_jsonl_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin);
void read_txt_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin);
void read_csv_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin);
void read_xml_suite(const std::filesystem::path& path, TestSink& sink, const SuiteOrigin& origin);
void read_graphwalker_suite(const std::filesystem::path& path, TestSink& sink,
                            const SuiteOrigin& origin);

}  // namespace trawl
