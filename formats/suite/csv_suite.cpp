// One step a row, under the header test,step,input,output,state,refused.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "formats/io/escape.hpp"
#include "formats/io/text.hpp"
#include "formats/suite/formats.hpp"

namespace trawl {
namespace {

constexpr std::string_view kAnyOutput = "*";  // an empty cell expects no output
constexpr std::string_view kAsterisk = "'*";

class CsvWriter final : public TextSuiteWriter {
 public:
  explicit CsvWriter(const std::filesystem::path& path) : TextSuiteWriter(path) {
    put("test,step,input,output,state,refused\n");
  }

 private:
  void write_step(const TestStep& step) override {
    put_cell(test_name_);
    put(std::to_string(step_number_), ',');
    put_cell(step.input);
    if (step.output) {
      put_cell(*step.output);
    } else {
      put(kAnyOutput, ',');
    }
    put_cell(step.state.value_or(""));
    put(step.refused ? "true\n" : "\n");
  }
  void write_test_end() override {
    if (step_number_ > 0) return;
    put_cell(test_name_);
    put("0,,,,\n");
  }

  void put_cell(std::string_view text) {
    put(text == kAnyOutput ? std::string(kAsterisk) : csv_cell(text), ',');
  }
};

// The rows of a table, as RFC 4180 has them.
class CsvRows {
 public:
  CsvRows(std::string name, std::string_view text, char separator)
      : name_(std::move(name)), text_(text), separator_(separator) {}

  bool next(std::vector<std::string>& cells) {
    cells.clear();
    row_start_ = at_;
    if (at_ >= text_.size()) return false;
    do {
      cells.push_back(take_cell());
    } while (at_++ < text_.size() && text_[at_ - 1] == separator_);
    return true;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError({name_, line_at(text_, row_start_)}, cause);
  }

 private:
  std::string take_cell() {
    std::string cell;
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    for (bool first = true; at_ < text_.size() && text_[at_] == '"'; first = false) {
      const std::size_t close = text_.find('"', at_ + 1);
      if (close == std::string::npos) fail("a quote is not closed");
      if (!first) cell += '"';
      cell += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
    }
    const std::size_t start = at_;
    while (at_ < text_.size() && text_[at_] != separator_ && text_[at_] != '\n') ++at_;
    return cell += trimmed(text_.substr(start, at_ - start));
  }

  std::string name_;
  std::string_view text_;
  char separator_;
  std::size_t at_ = 0, row_start_ = 0;
};

// Reads the rows that follow the header.
class CsvSuiteReader {
 public:
  enum Column { test, step, input, output, state, refused };
  static constexpr std::array kNames{"test", "step", "input", "output", "state", "refused"};

  CsvSuiteReader(CsvRows& rows, std::vector<std::string> header)
      : rows_(rows), width_(header.size()) {
    for (std::string& name : header) name = lower_case(trimmed(name));
    for (std::size_t column = 0; column < kNames.size(); ++column) {
      positions_[column] = std::ranges::find(header, kNames[column]) - header.begin();
    }
  }

  bool has(Column column) const { return positions_[column] < width_; }

  void read(TestSink& sink) {
    std::optional<std::string> name;
    std::size_t steps = 0;
    while (rows_.next(cells_)) {
      if (std::ranges::all_of(cells_, &std::string::empty)) continue;
      while (cells_.size() > width_ && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() > width_) rows_.fail("the row has more cells than the header");
      const bool numbered = has(step);
      const std::size_t number = numbered ? step_number() : 0;
      if (!name || (!cell(test).empty() && text(test) != *name) || (numbered && number <= 1)) {
        if (name) sink.end_test();
        name = text(test);
        sink.begin_test(*name);
        steps = 0;
      }
      if (numbered && number == 0 && cell(input).empty()) continue;
      if (numbered && number != ++steps) {
        rows_.fail(fmt::format("expected step {} of test '{}'", steps, *name));
      }
      sink.add_step(step_of_row());
    }
    if (name) sink.end_test();
  }

 private:
  std::string_view cell(Column column) const {
    return positions_[column] < cells_.size() ? cells_[positions_[column]] : std::string_view();
  }
  std::string_view text(Column column) const {
    return cell(column) == kAsterisk ? kAnyOutput : without_apostrophe(cell(column));
  }

  std::size_t step_number() const {
    const double number = number_of<double>(cell(step)).value_or(-1);  // some programs write 1.0
    const bool whole = number >= 0 && number < 0x1p53 && std::trunc(number) == number;
    if (!whole) rows_.fail(fmt::format("'{}' is no step number", cell(step)));
    return static_cast<std::size_t>(number);
  }

  TestStep step_of_row() const {
    TestStep row{.input = text(input)};
    const std::string flag = lower_case(trimmed(cell(refused)));
    row.refused = flag == "true" || flag == "yes" || flag == "1";
    if (!row.refused && !flag.empty() && flag != "false" && flag != "no" && flag != "0") {
      rows_.fail(fmt::format("'refused' must be true or false, not '{}'", cell(refused)));
    }
    if (has(output) && !row.refused && cell(output) != kAnyOutput) row.output = text(output);
    if (!cell(state).empty()) row.state = text(state);
    return row;
  }

  CsvRows& rows_;
  std::size_t width_;
  std::array<std::size_t, kNames.size()> positions_{};
  std::vector<std::string> cells_;
};

}  // namespace

WriterPtr open_csv_suite(const std::filesystem::path& path, const SuiteOrigin& /*origin*/) {
  return std::make_unique<CsvWriter>(path);
}

void read_csv_suite(const std::filesystem::path& path, TestSink& sink,
                    const SuiteOrigin& /*origin*/) {
  constexpr int kMostTitleRows = 20;
  const std::string text = read_text(path);
  for (const char separator : {',', ';', '\t'}) {
    CsvRows rows(path.string(), text, separator);
    std::vector<std::string> header;
    for (int row = 0; row <= kMostTitleRows && rows.next(header); ++row) {
      CsvSuiteReader reader(rows, header);
      if (reader.has(reader.test) && reader.has(reader.input)) return reader.read(sink);
    }
  }
  throw InputError(
      {path.string()},
      fmt::format("found no header with the columns 'test' and 'input' in the first {} rows",
                  kMostTitleRows + 1));
}

}  // namespace trawl
