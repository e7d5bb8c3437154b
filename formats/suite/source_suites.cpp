// Suites as GoogleTest and pytest source. The user's texts appear only inside string literals.

#include <cctype>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "formats/suite/formats.hpp"

namespace trawl {
namespace {

constexpr std::string_view kGtestHead =
    R"(// Tests made by trawl. They need a file trawl_adapter.hpp that drives your system:
//
//   struct Adapter {
//     Adapter();  // puts the system in its initial state
//     // Gives the system an input. Returns its output, or nothing if it refuses the input.
//     std::optional<std::string> step(const std::string& input);
//   };

#include <cstddef>
#include <optional>
#include <string>

#include <gtest/gtest.h>

#include "trawl_adapter.hpp"

namespace {

struct Step {
  const char* input;   // null after the last step
  const char* output;  // null: any
  bool refused;
  int others = 0;  // so many of the next rows are further answers that the model allows
};

bool fits(const Step& step, const std::optional<std::string>& output) {
  if (step.refused || !output) return step.refused && !output;
  return step.output == nullptr || *output == step.output;
}

[[maybe_unused]] void run(const Step* steps) {
  Adapter adapter;
  if (steps->input == nullptr) GTEST_SKIP() << "the test has no step";
  for (std::size_t number = 1; steps->input != nullptr; ++number, steps += 1 + steps->others) {
    const Step& step = *steps;
    const std::optional<std::string> output = adapter.step(step.input);
    for (int other = 1; other <= step.others; ++other) {
      if (!fits(steps[other], output)) continue;
      GTEST_SKIP() << "step " << number << ": the system took another way that the model allows";
    }
    const bool refused = !output.has_value();
    ASSERT_EQ(refused, step.refused) << "step " << number << ": " << step.input;
    if (refused || step.output == nullptr) continue;
    ASSERT_EQ(*output, step.output) << "step " << number << ": " << step.input;
  }
}

}  // namespace
)";

constexpr std::string_view kPytestHead =
    R"("""Tests made by trawl. They need a module trawl_adapter that drives your system:

class Adapter:
    def __init__(self):
        ...  # put the system in its initial state

    def step(self, text):
        ...  # give the system an input; return its output, or None if it refuses the input
"""

import pytest

from trawl_adapter import Adapter

ANY, REFUSED = object(), None


# A step is an input, the answer that the test expects, and any others that the model allows.
def run(steps):
    adapter = Adapter()
    if not steps:
        pytest.skip("the test has no step")
    for number, (text, expected, *others) in enumerate(steps, 1):
        output = adapter.step(text)
        if output in others:
            pytest.skip(f"step {number}: the system took another way that the model allows")
        if expected is ANY:
            assert output is not REFUSED, f"step {number}: {text}"
        else:
            assert output == expected, f"step {number}: {text}"
)";

// For a model whose outputs leave bits open, these take the place of a plain text.
constexpr std::string_view kGtestCube = R"(// An output in which `-` stands for any value.
struct Cube {
  Cube(const char* text = nullptr) : bits(text) {}
  bool operator==(std::nullptr_t) const { return bits == nullptr; }
  const char* bits;
};

bool operator==(const std::string& output, Cube cube) {
  const std::string bits = cube.bits;
  bool same = output.size() == bits.size();
  for (std::size_t i = 0; same && i < bits.size(); ++i) same = bits[i] == '-' || bits[i] == output[i];
  return same;
}

[[maybe_unused]] void PrintTo(Cube cube, std::ostream* out) { *out << '"' << cube.bits << '"'; }

)";

constexpr std::string_view kPytestCube = R"(

# An output in which `-` stands for any value.
class Cube(str):
    def __eq__(self, output):
        if not isinstance(output, str) or len(output) != len(self):
            return False
        return all(bit in ("-", seen) for bit, seen in zip(self, output))
)";

// Through an interface, the Python adapter takes and gives the objects that `trawl run` exchanges.
constexpr std::string_view kPytestInterfaceHead =
    R"("""Tests made by trawl. They need a module trawl_adapter that drives your system:

class Adapter:
    def __init__(self):
        ...  # put the system in its initial state

    def answer(self, request):
        ...  # take {"command": ..., "arguments": ...} or {"advance": ...}; return the answer
"""

import json

import pytest

from trawl_adapter import Adapter

ANY, REFUSED = object(), None


# The system may tell more than the interface observes.
def observed(given, expected):
    if isinstance(given, dict) and isinstance(expected, dict):
        return {key: observed(given.get(key), value) for key, value in expected.items()}
    if isinstance(given, list) and isinstance(expected, list) and len(given) == len(expected):
        return [observed(*pair) for pair in zip(given, expected)]
    if isinstance(expected, float) and given == pytest.approx(expected, rel=1e-9):
        return expected
    return given


def compared(answer, text):
    refused = bool(answer.get("error"))
    if refused or text is REFUSED or text is ANY:
        return refused, text is REFUSED
    expected = {"events": [], **json.loads(text or "{}")}
    events = [{"event": e} if isinstance(e, str) else e for e in answer.get("events") or []]
    return observed({**answer, "events": events}, expected), expected


# A step is an input, the answer that the test expects, and any others that the model allows.
def run(steps):
    adapter = Adapter()
    if not steps:
        pytest.skip("the test has no step")
    for number, (text, expected, *others) in enumerate(steps, 1):
        name, brace, rest = text.partition(" {")
        arguments = json.loads(brace + rest or "{}")
        if name == "wait" and list(arguments) == ["time"]:
            answer = adapter.answer({"advance": arguments["time"]})
        else:
            answer = adapter.answer({"command": name, "arguments": arguments})
        given, wanted = compared(answer, expected)
        if given != wanted and any(a == b for a, b in (compared(answer, o) for o in others)):
            pytest.skip(f"step {number}: the system took another way that the model allows")
        assert given == wanted, f"step {number}: {text}"
)";

std::string gtest_head(const SuiteOrigin& origin) {
  std::string head(kGtestHead);
  if (!origin.outputs_are_cubes) return head;
  head.insert(head.find("struct Step {"), kGtestCube);
  boost::replace_first(head, "const char* output;", "Cube output;       ");
  return head;
}

std::string pytest_head(const SuiteOrigin& origin) {
  if (origin.is_interfaced) return std::string(kPytestInterfaceHead);
  return std::string(kPytestHead) += origin.outputs_are_cubes ? kPytestCube : "";
}

// A test's name as the end of an identifier. Its number keeps it apart from the others.
std::string test_identifier(std::string_view name, std::size_t number) {
  std::string identifier = default_test_name(number);
  if (name == identifier) return identifier;
  identifier += '_';
  for (const char c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      identifier += c;
    } else if (identifier.back() != '_') {
      identifier += '_';
    }
  }
  return identifier;
}

// What the two languages share: a step is written with the other answers that the model allows.
class SourceWriter : public TextSuiteWriter {
 public:
  SourceWriter(const std::filesystem::path& path, const SuiteOrigin& origin, std::string_view head)
      : TextSuiteWriter(path), others_(origin.other_answers ? origin.other_answers() : nullptr) {
    put(head);
  }
  bool wants_states() const final { return false; }

 protected:
  using Answers = std::vector<OtherAnswers::Answer>;

  Answers other_answers(const TestStep& step) {
    if (!others_) return {};
    if (step_number_ == 1) others_->begin_test();
    return others_->take(step);
  }

 private:
  std::unique_ptr<OtherAnswers> others_;
};

class GtestWriter final : public SourceWriter {
 public:
  using SourceWriter::SourceWriter;

 private:
  void write_test_start() override {
    put("\nTEST(Trawl, ", test_identifier(test_name_, test_number_), ") {\n",
        "  static const Step steps[] = {\n");
  }
  void write_step(const TestStep& step) override {
    const Answers others = other_answers(step);
    put_row("      {", step, others.size());
    for (const OtherAnswers::Answer& other : others)
      put_row("        {", {.input = step.input, .output = other, .refused = !other}, 0);
  }
  void write_test_end() override { put("      {},\n  };\n  run(steps);\n}\n"); }

  void put_row(std::string_view start, const TestStep& step, std::size_t others) {
    put(start);
    put_literal(step.input);
    put(", ");
    if (step.output) {
      put_literal(*step.output);
    } else {
      put("nullptr");
    }
    put(step.refused ? ", true" : ", false", others > 0 ? fmt::format(", {}", others) : "", "},\n");
  }

  void put_literal(std::string_view text) {
    put('"');
    for (const unsigned char c : text) {
      if (c == 0) throw InputError("a C++ test cannot hold a text with a null character");
      if (c < ' ' || c > '~') {
        put(fmt::format("\\{:03o}", c));
      } else {
        put(c == '"' || c == '\\' || c == '?' ? "\\" : "", static_cast<char>(c));
      }
    }
    put('"');
  }
};

// A JSON string is also a Python literal of the same text.
class PytestWriter final : public SourceWriter {
 public:
  PytestWriter(const std::filesystem::path& path, const SuiteOrigin& origin)
      : SourceWriter(path, origin, pytest_head(origin)), has_cubes_(origin.outputs_are_cubes) {}

 private:
  void write_test_start() override {
    put("\n\ndef test_", test_identifier(test_name_, test_number_), "():\n    run([\n");
  }
  void write_step(const TestStep& step) override {
    const Answers others = other_answers(step);
    put("        (");
    append_json_string(out_, step.input);
    put(", ");
    if (step.output && !step.refused) {
      put_output(*step.output);
    } else {
      put(step.refused ? "REFUSED" : "ANY");
    }
    for (const OtherAnswers::Answer& other : others) {
      put(other ? ", " : ", REFUSED");
      if (other) put_output(*other);
    }
    put("),\n");
  }
  void write_test_end() override { put("    ])\n"); }

  void put_output(std::string_view output) {
    put(has_cubes_ ? "Cube(" : "");
    append_json_string(out_, output);
    put(has_cubes_ ? ")" : "");
  }

  bool has_cubes_;
};

}  // namespace

WriterPtr open_gtest_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return std::make_unique<GtestWriter>(path, origin, gtest_head(origin));
}

WriterPtr open_pytest_suite(const std::filesystem::path& path, const SuiteOrigin& origin) {
  return std::make_unique<PytestWriter>(path, origin);
}

}  // namespace trawl
