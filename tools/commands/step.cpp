#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/support/suggestion.hpp"
#include "engine/testing/chosen_path.hpp"
#include "engine/testing/conformance/input_names.hpp"
#include "engine/testing/conformance/refusal_cause.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/trace_text.hpp"
#include "formats/logic/transition_patterns.hpp"
#include "formats/suite/result_traces.hpp"
#include "tools/stepping/listing.hpp"
#include "tools/stepping/prompt.hpp"
#include "tools/suite_options.hpp"
#include "tools/terminal.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

constexpr const char* kStepHelp =
    "NUMBER or NAME  take that step; put a name in quotes if it is also a number or a word below\n"
    "back [N]        take back one step, or N\n"
    "restart         go back to the initial state\n"
    "why NAME        say why that transition or input is not enabled\n"
    "list [TEXT]     list all enabled steps, or those that have the text\n"
    "state           show the whole state\n"
    "path            show the steps so far\n"
    "save FILE       write them as a test\n"
    "q               end";

// Carries out one line after another. A line that it cannot follow throws InputError.
class Stepping {
 public:
  Stepping(const ModelPtr& model, Marking marking, Session& session)
      : loaded_(model),
        marking_(std::move(marking)),
        session_(session),
        view_(session.trace_view(*model)),
        path_(model, session.job().seed()) {}

  void follow(const std::vector<std::uint32_t>& choices) {
    for (const std::uint32_t choice : choices) path_.take(path_.enabled().at(choice));
    if (!choices.empty() && !session_.options().json) show_path();
  }

  void show_position() {
    constexpr std::size_t kMostListed = 30;
    session_.print(position_json(), session_.options().json
                                        ? ""
                                        : stepping::position_text(path_, view_) +
                                              stepping::enabled_text(path_, view_, kMostListed));
  }

  void obey(std::string_view line) {
    std::string_view rest = line;
    const std::string word = lower_case(take_word(rest));
    if (const auto number = number_of<std::size_t>(line);
        number && *number - 1 < path_.enabled().size())
      return take(path_.enabled()[*number - 1]);
    if (std::ranges::count(inputs(), line) > 0) return take_named(line);
    if (word == "back") return go_back(rest.empty() ? 1 : number_of<std::size_t>(rest));
    if (word == "restart") return go_back(path_.length());
    if (word == "why") return explain(unquoted(rest));
    if (word == "save") return save(std::string(unquoted(rest)));
    if (word == "path") return show_path();
    if (word == "state") return say("state", path_.model()->state_name(path_.state()));
    if (word == "help" || word == "?") return say("help", kStepHelp);
    if (word != "list") return take_named(unquoted(line));
    session_.print(position_json(), stepping::enabled_text(path_, view_, SIZE_MAX, rest));
  }

  void save(const std::string& file) {
    if (file.empty()) throw InputError("say where, as in 'save test.jsonl'");
    if (path_.length() == 0) throw InputError("no step has been taken, so there is no test");
    const auto writer = open_suite(file, origin_of(loaded_, marking_, session_));
    path_.send("t1", marking_.roles, *writer);
    writer->commit();
    session_.tell(fmt::format("wrote the test to {}", file));
    if (!session_.options().load.for_tests &&
        (session_.options().load.interface || extension_of(session_.options().model) == ".cnet"))
      session_.tell("it has the model's own steps, which are no commands of an interface");
  }

 private:
  Json position_json() const {
    return session_.options().json ? stepping::position_json(path_) : Json();
  }
  void say(const char* key, const std::string& text) { session_.print({{key, text}}, text); }

  std::vector<std::string> inputs() const {
    std::vector<std::string> all;
    all.reserve(path_.enabled().size());
    for (const ChosenPath::Move& move : path_.enabled()) all.push_back(move.step.input);
    return all;
  }

  void take(const ChosenPath::Move& move) {
    path_.take(move);
    show_position();
  }

  void take_named(std::string_view name) {
    const std::vector<std::string> possible = inputs();
    std::vector<std::size_t> meant = steps_meant_by(name, possible);
    if (meant.size() == 1) return take(path_.enabled()[meant[0]]);
    if (!meant.empty()) {
      for (std::size_t& number : meant) ++number;
      throw InputError(fmt::format("'{}' can mean the steps {:.200}; give the number", name,
                                   fmt::to_string(fmt::join(meant, ", "))));
    }
    if (const auto others = path_.unlisted(name); !others.empty()) {
      if (others.size() > 1)
        session_.tell(fmt::format("it has {} outcomes; this is the first", others.size()));
      return take(others[0]);
    }
    if (number_of<std::size_t>(name)) throw InputError(fmt::format("there is no step {}", name));
    throw InputError(cause_for(name) + "; 'help' lists what else you can type");
  }

  void go_back(std::optional<std::size_t> steps) {
    if (!steps) throw InputError("'back' takes a number of steps");
    path_.go_back(*steps);
    show_position();
  }

  std::string cause_for(std::string_view input) const {
    const std::string cause = refusal_cause(path_.model(), path_.state(), input, inputs());
    return fmt::format("'{}' is not enabled{}{}", input, cause.empty() ? "" : ": ", cause);
  }

  // A name stands for the transitions that it matches, and else for those that mention it, as a
  // machine's transitions do their inputs.
  std::vector<std::uint32_t> transitions_called(const std::string& name) const try {
    return transitions_matching(view_.outline(), name);
  } catch (const InputError&) {
    std::vector<std::uint32_t> found;
    const std::vector<Transition>& all = view_.outline().transitions;
    for (std::uint32_t id = 0; id < all.size() && !view_.outline().has_places(); ++id) {
      const auto has = [&](const char* end) {
        return all[id].name.find(" -" + name + end) != std::string::npos;
      };
      if (has("->") || has("/")) found.push_back(id);
    }
    return found;
  }

  std::string cause_for(std::uint32_t transition) const {
    const std::vector<ChosenPath::Move>& moves = path_.enabled();
    const auto firing = std::ranges::find_if(moves, [&](const ChosenPath::Move& move) {
      return std::ranges::count(move.step.transitions, transition) > 0;
    });
    const std::string_view name =
        view_.transition_name(view_.outline().transitions[transition].name);
    if (firing != moves.end())
      return fmt::format("'{}' fires in step {}", name, firing - moves.begin() + 1);
    const std::string cause = path_.model()->why_disabled(path_.state(), transition);
    return fmt::format("'{}' is not enabled: {}", name,
                       !cause.empty() ? cause
                       : path_.cut() > 0
                           ? "the restriction leaves it out, or another step comes first"
                           : "another step comes first");
  }

  void explain(std::string_view name) {
    constexpr std::size_t kMostCauses = 20;
    if (name.empty()) throw InputError("say which, as in 'why Send'");
    const std::vector<std::uint32_t> named = transitions_called(std::string(name));
    if (named.empty()) {
      const bool is_enabled =
          !steps_meant_by(name, inputs()).empty() || !path_.unlisted(name).empty();
      return say("why", is_enabled ? fmt::format("'{}' is enabled", name) : cause_for(name));
    }
    std::string text;
    for (std::size_t at = 0; at < std::min(named.size(), kMostCauses); ++at)
      text += (at == 0 ? "" : "\n") + cause_for(named[at]);
    if (named.size() > kMostCauses)
      text += fmt::format("\nand {} more", named.size() - kMostCauses);
    say("why", text);
  }

  void show_path() {
    const Trace trace = path_.trace();
    Json json;
    add_trace(trace, view_, json);
    json.erase("shortest");
    session_.print(json, trace_text(trace, view_));
  }

  ModelPtr loaded_;
  Marking marking_;
  Session& session_;
  TraceView view_;
  ChosenPath path_;
};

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
    Stepping stepping(model, marking, session);
    stepping.follow(choices);
    stepping.show_position();
    const bool has_erred = !converse(stepping, session);
    if (!path_.empty()) stepping.save(path_);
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
  static bool converse(Stepping& stepping, Session& session) {
    stepping::Prompt prompt(session.job());
    bool is_sound = true;
    while (const std::optional<std::string> typed = prompt.next_line()) {
      const std::string_view line = trimmed(*typed);
      if (line == "q") break;
      try {
        if (!line.empty()) stepping.obey(line);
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
