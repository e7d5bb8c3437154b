#include "formats/online/log_file.hpp"

#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/interface/answers.hpp"
#include "formats/io/text.hpp"
#include "formats/online/protocol.hpp"
#include "formats/suite/output_names.hpp"
#include "formats/suite/stored_marks.hpp"

namespace trawl::online {
namespace {

// Each test is a session.
class TestsAsSessions final : public TestSink {
 public:
  explicit TestsAsSessions(LogChecker& checker) : checker_(checker) {}

  void begin_test(std::string_view name) override { name_ = name; }
  void add_step(const TestStep& step) override {
    checker_.add({name_, std::string(step.input),
                  step.output ? std::optional<std::string>(*step.output) : std::nullopt,
                  step.refused, std::string(step.model), step.wait});
  }
  void end_test() override { checker_.end_session(name_); }
  bool wants_states() const override { return false; }

 private:
  LogChecker& checker_;
  std::string name_;
};

const Datum* member_of(const Datum& line, const char* key) {
  const auto found = line.find(key);
  return found == line.end() || found->is_null() ? nullptr : &*found;
}

LogEntry entry_in(const Datum& line, std::string session, bool is_interfaced,
                  const Location& where) {
  LogEntry entry{.session = std::move(session), .line = where.line};
  const auto number = [&](const char* key) -> std::optional<double> {
    const Datum* value = member_of(line, key);
    if (value != nullptr && !value->is_number())
      throw InputError(where, fmt::format("\"{}\" must be a number", key));
    return value != nullptr ? std::optional(value->get<double>()) : std::nullopt;
  };
  if (!line.is_object()) throw InputError(where, "a step must be an object");
  if (is_interfaced) entry.time = number("time");
  if (const std::optional<double> wait = number("wait"))
    entry.wait = duration_of(fmt::format("{:f}", *wait));
  if (const Datum* model = member_of(line, "model")) entry.model = text_in(*model);
  entry.refused = line.value("refused", Datum()) == true || is_refusal(line);
  const Datum *command = member_of(line, "command"), *input = member_of(line, "input");
  if (command != nullptr || line.contains("event")) {
    if (!is_interfaced)
      throw InputError(where, "commands and events need an interface in the model's setup file");
    const Datum* arguments = member_of(line, "arguments");
    if (command != nullptr)
      entry.input =
          text_in(*command) +
          (arguments != nullptr && !arguments->empty() ? ' ' + datum_text(*arguments) : "");
    Datum answer = Datum::object({{kPartialAnswer, true}});
    add_to_answer(line, answer);
    entry.output = datum_text(answer);
    return entry;
  }
  if (input != nullptr) entry.input = text_in(*input);
  if (const Datum* output = member_of(line, "output")) entry.output = text_in(*output);
  for (auto member = line.begin(); !entry.output && member != line.end(); ++member) {
    if (member.key() != "output" && looks_like_output(member.key()))
      throw InputError(
          where,
          fmt::format(R"(the key "{}" is unknown; an output goes under "output")", member.key()));
  }
  if (input == nullptr && !entry.output && !entry.time && !line.contains("reset"))
    throw InputError(where, R"(the line has no "input", "command", "event" or "steps")");
  return entry;
}

}  // namespace

void read_log(const std::filesystem::path& path, const SuiteOrigin& origin,
              const CheckerFor& checker_for) {
  const std::set<std::string> kSuites{".txt", ".csv", ".xml", ".gw", ".json"};
  if (kSuites.contains(lower_case(path.extension().string()))) {
    const Suite suite = read_suite(path, origin);
    TestsAsSessions sessions(checker_for(suite));
    return suite.send_all(sessions);
  }
  std::size_t tests = 0;
  for_each_line(
      path == "-" ? "/dev/stdin" : path, [&](std::string_view text, const Location& where) {
        const Datum line = parsed_json(text);
        if (!line.is_object())
          throw InputError(
              where, "not a JSON object; each line of a log holds one step, or one whole test");
        Suite stored;
        if (const Datum* marks = member_of(line, "marks")) read_marks_object(*marks, where, stored);
        LogChecker& checker = checker_for(stored);
        if (const Datum* steps = member_of(line, "steps")) {
          const std::string name = text_in(line.value("name", Datum(fmt::format("t{}", ++tests))));
          for (const Datum& step : *steps)
            checker.add(entry_in(step, name, origin.is_interfaced, where));
          return checker.end_session(name);
        }
        const std::string session = text_in(line.value("session", Datum("log")));
        const LogEntry entry = entry_in(line, session, origin.is_interfaced, where);
        if (line.contains("reset")) checker.end_session(session);
        if (!line.contains("reset") || entry.time) checker.add(entry);
      });
}

}  // namespace trawl::online
