#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/support/suggestion.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "formats/io/text.hpp"
#include "formats/suite/result_traces.hpp"
#include "tools/stepping/dialogue.hpp"
#include "tools/stepping/prompt.hpp"
#include "tools/suite_options.hpp"

namespace trawl {
namespace {

class StepCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.input("--from", from_path_,
                  "Start at the end of a test in this suite, or of a trace in a --json result");
    options.add("--test", test_,
                "For --from: the name of the test or question (default the first)");
    options.output("-o,--output", path_, "At the end, write the path as a test");
    options.only_if([this] { return !from_path_.empty(); }, {"--test"}, "needs --from");
    options.declare_watch();
    marks_.declare(options);
    // A counterexample has the steps of the model itself, and not those of its interface.
    options.load_for_tests_if([this] {
      result_ = read_result_traces(from_path_);
      return !result_ || result_->are_tests;
    });
  }

  Exit run(Session& session) override {
    ModelPtr model = session.load_model();
    Suite suite = result_              ? result_->traces
                  : from_path_.empty() ? Suite()
                                       : read_suite(from_path_, origin_of(*model));
    const Marking marking = marks_.resolve(model->outline(), session, {{from_path_, &suite}});
    std::vector<std::uint32_t> choices;
    if (!from_path_.empty())
      choices = choices_of(model, suite, result_ && !result_->are_tests ? Roles() : marking.roles,
                           session);
    stepping::Dialogue dialogue(model, marking, session);
    dialogue.follow(choices);
    dialogue.show_position();
    const bool has_erred = !converse(dialogue, session);
    if (!path_.empty()) dialogue.save(path_);
    return has_erred ? Exit::bad_input : Exit::done;
  }

 private:
  // Leaves in `model` the one whose edges the choices count.
  std::vector<std::uint32_t> choices_of(ModelPtr& model, const Suite& suite, const Roles& roles,
                                        Session& session) const {
    std::vector<std::string> names;
    names.reserve(suite.size());
    for (std::size_t test = 0; test < suite.size(); ++test) names.push_back(suite.name(test));
    const auto named = test_.empty() ? names.begin() : std::ranges::find(names, test_);
    if (named == names.end()) {
      throw InputError({from_path_}, fmt::format("it has no test or trace{}{}",
                                                 test_.empty() ? "" : " '" + test_ + "'",
                                                 suggestion(test_, names)));
    }
    Suite one = suite.without_tests();
    suite.send(named - names.begin(), one);
    model = take_suite(model, one, roles, session.job());
    const Replayed replayed = replay(model, one, roles, session.job());
    const TestRun& run = replayed.runs[0];
    if (run.failed() || run.crosses_cut) {
      session.tell(fmt::format("the model follows '{}' only for {} of its {} steps", *named,
                               run.steps_passed, one.steps()));
    }
    model = replayed.model;
    return run.choices;
  }

  // Returns false if a line from a pipe could not be followed. A person just types another.
  static bool converse(stepping::Dialogue& dialogue, Session& session) {
    stepping::Prompt prompt(session.job());
    bool is_sound = true;
    while (const std::optional<std::string> typed = prompt.next_line()) {
      const std::string_view line = trimmed(*typed);
      if (line == "q") break;
      try {
        if (!line.empty()) dialogue.obey(line);
      } catch (const InputError& error) {
        if (session.options().json) session.print({{"error", error.what()}}, "");
        session.tell(error.what());
        is_sound = prompt.is_terminal();
      }
    }
    return is_sound;
  }

  std::string from_path_, test_, path_;
  std::optional<ResultTraces> result_;
  MarkOptions marks_;
};

const bool kStepAdded =
    add_command<StepCommand>("step", "Show the enabled steps, and take those that you choose",
                             "printf 'coin\\nwhy push\\n' >choices.txt\n"
                             "trawl step data/turnstile.dot -o test.jsonl <choices.txt");

}  // namespace
}  // namespace trawl
