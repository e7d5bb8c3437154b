// One step a row, under the header test,step,input,output,state,refused. A suite with marks has the
// further column `marks`, which is filled in the first row of each test. Step 0 has no input. It
// holds the output of the start, or else stands for a test without steps.
// A suite for a model with timers has the column `wait`, and one for several models `model`.

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <vector>

#include <fmt/core.h>

#include "formats/io/escape.hpp"
#include "formats/io/text.hpp"
#include "formats/suite/formats.hpp"
#include "formats/suite/output_names.hpp"
#include "formats/suite/stored_marks.hpp"

namespace trawl {
namespace {

constexpr std::string_view kAnyOutput = "*";  // an empty cell expects no output
constexpr std::string_view kAsterisk = "'*";

class CsvWriter final : public TextSuiteWriter {
 public:
  CsvWriter(const std::filesystem::path& path, const SuiteOrigin& origin)
      : TextSuiteWriter(path),
        marks_(origin.marks ? csv_cell(stored_marks(origin.marks)) : ""),
        timed_(origin.timed_model != nullptr),
        with_models_(origin.has_models) {
    put("test,step,input,output,state,refused", timed_ ? ",wait" : "", with_models_ ? ",model" : "",
        marks_.empty() ? "\n" : ",marks\n");
  }

 private:
  void write_test_start() override {
    if (start_output_) put_step_zero();
  }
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
    if (step.refused) put("true");
    end_row(step);
  }
  void write_test_end() override {
    if (step_number_ == 0 && !start_output_) put_step_zero();
  }

  void put_step_zero() {
    put_cell(test_name_);
    put("0,,");
    put_cell(start_output_.value_or(""));
    put(',');
    end_row({});
  }

  void end_row(const TestStep& step) {
    if (timed_) put(',', step.wait ? milliseconds_text(*step.wait) : "");
    if (with_models_) put(',', csv_cell(step.model));
    if (!marks_.empty()) put(',');
    if (step_number_ <= 1) put(marks_);
    put('\n');
  }
  void put_cell(std::string_view text) {
    put(text == kAnyOutput ? std::string(kAsterisk) : csv_cell(text), ',');
  }

  std::string marks_;
  bool timed_, with_models_;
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

  Location location() const { return {name_, line_at(text_, row_start_)}; }
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(location(), cause); }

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
  enum Column { test, step, input, output, state, refused, wait, model, marks };
  static constexpr std::array kNames{"test",    "step", "input", "output", "state",
                                     "refused", "wait", "model", "marks"};

  CsvSuiteReader(CsvRows& rows, std::vector<std::string> header)
      : rows_(rows), header_(std::move(header)) {
    for (std::size_t column = 0; column < kNames.size(); ++column) {
      const auto heads = [&](auto& name) {
        return same_but_for_case(trimmed(name), kNames[column]);
      };
      positions_[column] = std::ranges::find_if(header_, heads) - header_.begin();
    }
  }

  bool has(Column column) const { return positions_[column] < header_.size(); }

  // The rows of several tests may be mixed, so no test is known to be whole before the end.
  void read(TestSink& sink) {
    check_headings();
    while (rows_.next(cells_)) {
      if (std::ranges::all_of(cells_, &std::string::empty)) continue;
      while (cells_.size() > header_.size() && cells_.back().empty()) cells_.pop_back();
      if (cells_.size() > header_.size()) rows_.fail("the row has more cells than the header");
      add_row();
      if (!cell(marks).empty() && cell(marks) != last_marks_) {
        last_marks_ = cell(marks);
        read_stored_marks(last_marks_, rows_.location(), sink);
      }
    }
    outputs_.finish("the heading 'output'");
    const auto held = [&](TextId id) {
      return id == kNoText ? std::nullopt : std::optional<std::string_view>(texts_[id]);
    };
    for (const Test& whole : tests_) {
      begin_model_test(sink, whole.name, whole.start_output);
      for (std::size_t at = 0; at < whole.steps.size(); ++at) {
        const SuiteStep& row = whole.steps[at];
        sink.add_step({texts_[row.input], held(row.output), held(row.state), row.refused,
                       at < whole.waits.size() ? whole.waits[at] : std::nullopt,
                       held(row.model).value_or("")});
      }
      sink.end_test();
    }
  }

 private:
  struct Test {
    std::string name;
    std::vector<SuiteStep> steps = {};
    std::string start_output = {};
    std::vector<std::optional<Duration>> waits = {};  // up to the last step that has one
  };

  void check_headings() {
    for (std::size_t at = 0; at < header_.size(); ++at) {
      if (std::ranges::count(positions_, at) > 0) continue;
      if (std::ranges::count(kNames, lower_case(trimmed(header_[at]))) > 0)
        rows_.fail(fmt::format("two columns have the heading '{}'", header_[at]));
      outputs_.note_unknown(header_[at], rows_.location());
    }
  }

  // A row without a name goes on with the test of the row before. Step 1 starts a new test, since
  // two tests may have one name, unless it follows the test's start.
  void add_row() {
    const bool numbered = has(step);
    const std::size_t number = numbered ? step_number() : 0;
    const bool starts = numbered && number <= 1;
    if (tests_.empty() || starts || (!cell(test).empty() && text(test) != tests_[current_].name)) {
      const auto [latest, is_new] = latest_by_name_.try_emplace(std::string(text(test)));
      const auto has_only_start = [&](const Test& one) {
        return one.steps.empty() && !one.start_output.empty();
      };
      if (is_new || (starts && (number == 0 || !has_only_start(tests_[latest->second])))) {
        latest->second = tests_.size();
        tests_.push_back({latest->first});
      }
      current_ = latest->second;
    }
    auto& [name, steps, start_output, waits] = tests_[current_];
    if (numbered && number == 0 && cell(input).empty()) {
      if (cell(output) != kAnyOutput) start_output = text(output);
      return;
    }
    if (numbered && number != steps.size() + 1) {
      rows_.fail(fmt::format("expected step {} of test '{}'", steps.size() + 1, name));
    }
    steps.push_back(step_of_row());
    if (steps.back().output != kNoText) outputs_.note_output();
    if (cell(wait).empty()) return;
    waits.resize(steps.size());
    // Counting the lines takes long, so that waits for a fault.
    waits.back() = duration_of(cell(wait));
    if (!waits.back()) wait_of(cell(wait), rows_.location());
  }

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

  SuiteStep step_of_row() {
    SuiteStep row{.input = texts_.intern(text(input))};
    const std::string flag = lower_case(trimmed(cell(refused)));
    row.refused = flag == "true" || flag == "yes" || flag == "1";
    if (!row.refused && !flag.empty() && flag != "false" && flag != "no" && flag != "0") {
      rows_.fail(fmt::format("'refused' must be true or false, not '{}'", cell(refused)));
    }
    if (has(output) && !row.refused && cell(output) != kAnyOutput)
      row.output = texts_.intern(text(output));
    if (!cell(state).empty()) row.state = texts_.intern(text(state));
    if (!cell(model).empty()) row.model = texts_.intern(text(model));
    return row;
  }

  CsvRows& rows_;
  std::vector<std::string> header_;
  std::array<std::size_t, kNames.size()> positions_{};
  std::vector<std::string> cells_;
  std::string last_marks_;
  Texts texts_;
  std::vector<Test> tests_;
  std::unordered_map<std::string, std::size_t> latest_by_name_;
  std::size_t current_ = 0;
  OutputWatch outputs_;
};

}  // namespace

WriterPtr open_csv_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return with_waits(std::make_unique<CsvWriter>(path, origin), origin);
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
