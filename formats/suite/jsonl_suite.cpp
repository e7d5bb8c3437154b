// trawl's own format: one JSON object a line, each a test.

#include <utility>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/io/text.hpp"
#include "formats/suite/formats.hpp"
#include "formats/suite/output_names.hpp"
#include "formats/suite/stored_marks.hpp"

namespace trawl {
namespace {

class JsonlWriter final : public TextSuiteWriter {
 public:
  JsonlWriter(const std::filesystem::path& path, const SuiteOrigin& origin)
      : TextSuiteWriter(path),
        marks_(stored_marks(origin.marks)),
        restrictions_(origin.restrictions) {}

 private:
  void write_test_start() override {
    put_member(R"({"name": )", test_name_);
    if (start_output_) put_member(R"(, "start_output": )", *start_output_);
    put(R"(, "steps": [)");
  }
  void write_step(const TestStep& step) override {
    if (step_number_ > 1) put(", ");
    put_member(R"({"input": )", step.input);
    if (!step.model.empty()) put_member(R"(, "model": )", step.model);
    if (step.wait) put(R"(, "wait": )", milliseconds_text(*step.wait));
    if (step.output) put_member(R"(, "output": )", *step.output);
    if (step.state) put_member(R"(, "state": )", *step.state);
    if (step.refused) put(R"(, "refused": true)");
    put('}');
  }
  void write_test_end() override {
    put(']');
    if (!marks_.empty()) put(R"(, "marks": )", marks_);
    if (!restrictions_.empty()) put_member(R"(, "within": )", restrictions_);
    put("}\n");
  }

  void put_member(std::string_view key, std::string_view text) {
    put(key);
    append_json_string(out_, text);
  }

  std::string marks_, restrictions_;
};

// One line of a .jsonl suite. It takes the parser's events, since building a document for each
// line takes several times as long. Keys that it does not know are for other programs,
// unless they seem to hold the only outputs of their step or test.
class JsonlTest final : public nlohmann::json_sax<nlohmann::json> {
 public:
  void read(std::string_view line, const Location& where) {
    where_ = &where;
    depth_ = count_ = 0;
    has_steps_ = false;
    field_ = Field::other;
    name_.reset();
    start_output_.reset();
    marks_.reset();
    restrictions_.clear();
    in_restrictions_ = false;
    patterns_ = nullptr;
    test_outputs_ = {};
    nlohmann::json::sax_parse(line, this);
    if (!has_steps_) fail("the test has no list of \"steps\"");
    test_outputs_.finish(kKnownOutput);
  }

  void send(TestSink& sink, std::size_t number) const {
    if (marks_) sink.note_marks(*marks_);
    if (!restrictions_.empty()) sink.note_restrictions(restrictions_);
    sink.begin_test(name_ ? *name_ : default_test_name(number));
    if (start_output_) sink.add_start_output(*start_output_);
    for (const Step& step : std::span(steps_).first(count_)) {
      sink.add_step({step.input.text, step.output.view(), step.state.view(), step.refused,
                     step.wait, step.model.view().value_or("")});
    }
    sink.end_test();
  }

  bool null() override {
    if (field_ == Field::step) wrong_type();
    return true;
  }
  bool boolean(bool value) override {
    if (field_ != Field::refused) return scalar(value ? "true" : "false");
    steps_[count_ - 1].refused = value;
    return true;
  }
  bool number_integer(std::int64_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) override { return scalar(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) override { return scalar(text); }
  bool string(std::string& text) override {
    if (in_restrictions_ && depth_ == kInTest) restrictions_ = text;
    return scalar(text);
  }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool key(std::string& key) override {
    const std::string_view name = key;
    if (depth_ == kInTest) {
      field_ = name == "name"           ? Field::name
               : name == "steps"        ? Field::steps
               : name == "start_output" ? Field::start_output
                                        : Field::other;
      in_marks_ = name == "marks";
      in_restrictions_ = name == "within";
      patterns_ = nullptr;
    } else if (in_marks_ && depth_ == kInMarks) {
      patterns_ = nullptr;
      if (name != "inputs" && name != "outputs") return true;
      if (!marks_) marks_.emplace();
      patterns_ = name == "inputs" ? &marks_->inputs : &marks_->outputs;
      return true;
    } else if (in_steps_ && depth_ == kInStep) {
      field_ = name == "input"     ? Field::input
               : name == "output"  ? Field::output
               : name == "state"   ? Field::state
               : name == "wait"    ? Field::wait
               : name == "model"   ? Field::model
               : name == "refused" ? Field::refused
                                   : Field::other;
    } else {
      return true;
    }
    if (field_ == Field::other && !in_marks_)
      (depth_ == kInTest ? test_outputs_ : step_outputs_).note_unknown(name, *where_);
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    if (depth_ == 0) {
      field_ = Field::other;
    } else if (field_ == Field::step) {
      if (count_ == steps_.size()) steps_.emplace_back();
      Step& step = steps_[count_++];
      step.input.given = step.output.given = step.state.given = step.model.given = step.refused =
          false;
      step.wait.reset();
      step_outputs_ = {};
      field_ = Field::other;
    } else if (field_ != Field::other) {
      wrong_type();
    }
    ++depth_;
    return true;
  }
  bool end_object() override {
    if (depth_-- == kInStep && in_steps_) {
      if (!steps_[count_ - 1].input.given) fail(fmt::format("step {} has no \"input\"", count_));
      step_outputs_.finish(kKnownOutput);
      field_ = Field::step;
    }
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (depth_ == kInTest && field_ == Field::steps) {
      in_steps_ = has_steps_ = true;
      field_ = Field::step;
    } else if (depth_ == 0 || field_ != Field::other) {
      wrong_type();
    }
    ++depth_;
    return true;
  }
  bool end_array() override {
    if (--depth_ != kInTest) return true;
    in_steps_ = false;
    field_ = Field::other;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    fail(fmt::format("not valid JSON at column {}; each line holds one whole test", position));
  }

 private:
  static constexpr std::size_t kInTest = 1, kInMarks = 2, kInStep = 3;
  static constexpr std::string_view kKnownOutput = R"(the key "output" in each step)";

  enum class Field {
    other,
    name,
    start_output,
    steps,
    step,
    input,
    output,
    state,
    model,
    wait,
    refused
  };

  struct Text {
    std::string text;
    bool given = false;

    std::optional<std::string_view> view() const {
      return given ? std::optional<std::string_view>(text) : std::nullopt;
    }
  };
  struct Step {
    Text input, output, state, model;
    bool refused = false;
    std::optional<Duration> wait;
  };

  bool scalar(std::string_view text) {
    if (depth_ == 0) wrong_type();
    const auto set = [&](Text Step::*member) {
      (steps_[count_ - 1].*member).text = text;
      (steps_[count_ - 1].*member).given = true;
    };
    switch (field_) {
      case Field::other:
        if (patterns_ != nullptr) patterns_->emplace_back(text);
        break;
      case Field::name:
        name_ = text;
        break;
      case Field::start_output:
        start_output_ = text;
        break;
      case Field::input:
        set(&Step::input);
        break;
      case Field::output:
        set(&Step::output);
        step_outputs_.note_output();
        test_outputs_.note_output();
        break;
      case Field::state:
        set(&Step::state);
        break;
      case Field::model:
        set(&Step::model);
        break;
      case Field::wait:
        steps_[count_ - 1].wait = wait_of(text, *where_);
        break;
      default:
        wrong_type();
    }
    return true;
  }

  [[noreturn]] void wrong_type() const {
    if (depth_ == 0) fail("a test must be an object with \"steps\"");
    if (field_ == Field::wait) fail("\"wait\" must be a number of milliseconds");
    if (field_ == Field::refused) fail("\"refused\" must be true or false");
    if (field_ == Field::steps || field_ == Field::step) {
      fail(R"("steps" must be a list of objects such as {"input": "a"})");
    }
    fail("a name, input, output, state or model must be a string");
  }
  [[noreturn]] void fail(const std::string& cause) const { throw InputError(*where_, cause); }

  const Location* where_ = nullptr;
  std::size_t depth_ = 0;
  Field field_ = Field::other;  // what the next value is
  bool in_steps_ = false, has_steps_ = false, in_marks_ = false, in_restrictions_ = false;
  std::string restrictions_;
  std::optional<Marks> marks_;
  std::vector<std::string>* patterns_ = nullptr;  // of the marks, while these are the next values
  std::optional<std::string> name_, start_output_;
  std::vector<Step> steps_;  // kept from line to line for their memory
  std::size_t count_ = 0;
  OutputWatch test_outputs_, step_outputs_;
};

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  unsigned char special = 0;
  for (const char c : text)
    special |= (static_cast<signed char>(c) < ' ') | (c == '"') | (c == '\\');
  if (special != 0) {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  } else {
    ((out += '"') += text) += '"';
  }
}

WriterPtr open_jsonl_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return with_waits(std::make_unique<JsonlWriter>(path, origin), origin);
}

void read_jsonl_suite(const std::filesystem::path& path, TestSink& sink,
                      const SuiteOrigin& /*origin*/) {
  JsonlTest test;
  std::size_t tests = 0;
  for_each_line(path, [&](std::string_view line, const Location& where) {
    test.read(line, where);
    test.send(sink, ++tests);
  });
}

}  // namespace trawl
