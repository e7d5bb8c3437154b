#include "engine/testing/conformance/replay.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/testing/code/code_tests.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/editing/suite_update.hpp"
#include "engine/testing/generate.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "formats/logic/value_outline.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/log_report.hpp"
#include "tools/suite_options.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

using StateNames = std::vector<std::string>;

Json run_json(const std::string& name, const TestRun& run, const StateNames& path) {
  // A list in braces would copy every value, which tells on a million tests.
  Json::object_t fields;
  fields.reserve(5);
  fields.emplace("name", name);
  fields.emplace("verdict", verdict_name(run.verdict));
  fields.emplace("state", run.state);
  fields.emplace("steps_passed", run.steps_passed);
  if (run.verdict == Verdict::wrong_output) fields.emplace("output", run.output);
  if (run.wrong_at_start) fields.emplace("at_start", true);
  if (!run.why.empty()) fields.emplace("why", run.why);
  if (!run.possible.empty()) fields.emplace("possible", run.possible);
  if (!path.empty()) fields.emplace("path", path);
  return fields;
}

std::string refusal_text(const TestRun& run) {
  constexpr std::size_t kMostShown = 8, kWidest = 60;
  std::string text = run.why.empty() ? "" : fmt::format("  it is not possible: {}\n", run.why);
  text += run.possible.empty() ? "  no input is possible there" : "  possible there:";
  for (std::size_t at = 0; at < std::min(run.possible.size(), kMostShown); ++at)
    text += (at == 0 ? " " : "; ") + abridged(run.possible[at], kWidest);
  if (run.possible.size() > kMostShown)
    text += fmt::format("; and {} more", run.possible.size() - kMostShown);
  return text + '\n';
}

std::string run_text(const Suite& suite, std::size_t test, const TestRun& run,
                     const StateNames& path) {
  constexpr std::size_t kShortName = 60;
  std::string text = fmt::format("{}: {}", suite.name(test), verdict_name(run.verdict));
  text += run.failed() || run.state.size() <= kShortName ? " in " + run.state + "\n" : "\n";
  if (run.failed()) {
    const TestStep step = failed_step(suite, test, run);
    text += run.wrong_at_start ? "  at the start\n"
                               : fmt::format("  step {}: {}\n", run.steps_passed + 1, step.input);
    if (run.verdict == Verdict::wrong_output) {
      text += fmt::format("  the test expects '{}', and the model gives '{}'\n",
                          step.output.value_or(""), run.output);
    }
    if (run.verdict == Verdict::invalid_event) text += refusal_text(run);
    if (run.verdict == Verdict::wrong_time) {
      text += "  at this moment the step is not due, or a timer is due before it\n";
    }
  }
  if (!path.empty()) text += fmt::format("  path: {}\n", fmt::join(path, " -> "));
  return text;
}

class Replay final : public Command {
 public:
  void declare(Options& options) override {
    options.input("SUITE", path_, "A suite: .jsonl, .txt, .csv, .xml, .gw or .json");
    options.require("SUITE");
    std::vector<std::string> criteria = measurable_criteria();
    criteria.insert(criteria.end(), std::begin(kCodeCriteria), std::end(kCodeCriteria));
    options.choice("--criterion", criterion_, criteria, "Measure this coverage");
    options.flag("--log", is_log_,
                 "SUITE is what a system did, or - for standard input; any run may explain it");
    options.flag("--any-start", any_start_,
                 "For --log: a session may begin in any reachable state");
    options.output("-o,--output", output_path_,
                   "Write the suite brought up to date with the model");
    options.standing_only_if([] { return false; }, {"--output"});  // it is another command's
    options.only_if([this] { return output_path_.empty(); }, {"--criterion", "--paths", "--log"},
                    "is not for -o; replay the new suite for that");
    options.only_if([this] { return is_log_; }, {"--any-start"}, "needs --log");
    options.only_if([this] { return !is_log_; }, {"--criterion", "--paths"},
                    "is for a suite, and not for --log");
    options.flag("--paths", all_paths_, "Show every test and its path, however large the suite");
    marks_.declare(options);
    shared_.declare(options, criterion_);
  }

  void ask_of_model(LoadOptions& load) const override {
    load.inspect_code = inspects_code(criterion_);
  }

  Exit run(Session& session) override {
    ModelPtr model = session.load_model();
    if (is_log_) return check_log(model, path_, marks_, any_start_, session);
    Vocabulary vocabulary(model->outline());
    TestOptions options = shared_.resolve(criterion_, vocabulary, session);
    shared_.tell_if_unchecked(model->outline(), session);
    Suite suite = read_suite(path_, origin_of(*model));
    if (!output_path_.empty()) return update(model, suite, session);
    options.roles = marks_.resolve(model->outline(), session, {{path_, &suite}}).roles;
    suite = with_full_names(model, std::move(suite), options.roles, session.job());
    // A large suite has too many values to try them all in each state, and a path needs that.
    const bool asks = (criterion_.empty() || inspects_code(criterion_)) && !all_paths_ &&
                      !model->is_restricted() &&
                      (model->outline().is_interfaced || model->outline().has_places()) &&
                      model->input_expander();
    if (!asks) model = with_samples(model, suite.inputs().list());
    // Even an empty test covers the transitions of the start.
    if (suite.size() == 0 || criterion_.empty() || model->outline().start.transitions.empty())
      require_steps(suite, path_);
    Replayed replayed =
        replay(judging_model(model), suite, options.roles, session.job(),
               asks                                              ? Explanations::none
               : criterion_.empty() || inspects_code(criterion_) ? Explanations::one
                                                                 : Explanations::all);
    constexpr std::size_t kMostExplained = 1000;
    explain_refusals(judging_model(model), suite, options.roles, kMostExplained, replayed.runs,
                     session.job());

    Json json{{"results", Json::array()}};
    json.get_ref<Json::object_t&>().reserve(kMostKeys);  // growing would copy the results
    std::string text;
    describe_runs(asks ? nullptr : replayed.model, suite, replayed.runs, session, json["results"],
                  text);
    const auto count = [&](auto test) { return std::ranges::count_if(replayed.runs, test); };
    const auto failed = count(&TestRun::failed);
    const auto passed = count([](const TestRun& run) { return run.verdict == Verdict::success; });
    const auto fails_at_once = [](const TestRun& run) {
      return run.verdict == Verdict::invalid_event && run.steps_passed == 0;
    };
    if (failed > 0 && suite.marks().empty() && std::ranges::all_of(replayed.runs, fails_at_once)) {
      session.tell(
          "no test gets past its first input; is the suite for this model, and does it "
          "need --inputs and --outputs? If the model has changed, -o brings it up to date");
    }
    json.update({{"tests", suite.size()},
                 {"steps", suite.steps()},
                 {"passed", passed},
                 {"failed", failed}});
    text += fmt::format("{}, {}: {} passed, {} failed", counted(suite.size(), "test"),
                        counted(suite.steps(), "step"), passed, failed);
    add_restrictions(model->outline(), &suite,
                     "tests are judged on the whole model, and coverage is counted", json, text);
    if (model->is_restricted()) {
      replayed = inside(model, std::move(replayed), session.job());
      const auto leaving = count(&TestRun::crosses_cut);
      json["leaving"] = leaving;
      if (leaving > 0) text += fmt::format("\ntests that leave it: {}", leaving);
    }
    if (!criterion_.empty()) {
      try {
        const std::optional<CodeCriterion> on_code = code_criterion(criterion_);
        const Measured measured =
            on_code ? measure_code(model, suite, *on_code, options, session.job())
                    : measure_coverage(model, replayed, criterion_, options, session.job());
        json.update({{"required", measured.required}, {"covered", measured.covered}});
        if (!measured.missed.empty()) json["missed"] = measured.missed;
        text +=
            fmt::format("\n{}: covered {} of {}", criterion_, measured.covered, measured.required);
        text += listed("not covered", measured.missed, measured.required - measured.covered);
        if (criterion_ == "requirements") add_vacuous(measured.vacuous, json, text);
        if (const auto lack = lack_of_goals(model->outline(), criterion_))
          throw LimitReached(*lack);
        if (!measured.doubt.empty()) throw LimitReached(Limit::size, measured.doubt);
      } catch (const LimitReached& limit) {
        json["complete"] = false;
        session.print(json, text);
        return session.stopped(limit);
      }
    }
    json["complete"] = true;
    session.print(json, text);
    return failed > 0 ? Exit::failed : Exit::done;
  }

 private:
  static constexpr std::size_t kMostKeys = 16;

  Exit update(const ModelPtr& loaded, const Suite& suite, Session& session) const {
    require_steps(suite, path_);
    const Marking marking = marks_.resolve(loaded->outline(), session, {{path_, &suite}});
    const ModelPtr model =
        loaded->input_expander() ? loaded : with_samples(loaded, suite.inputs().list());
    SuiteOrigin origin = origin_of(model, marking, session);
    origin.restrictions = restrictions_of(suite, {});
    const auto writer = open_suite(output_path_, origin);
    const UpdatedSuite updated =
        update_suite(judging_model(model), suite, marking.roles, session.job());
    updated.suite.send_all(*writer);
    writer->commit();

    constexpr std::array kFates{"kept", "changed", "dropped"};
    Json json{{"kept", Json::array()}, {"changed", Json::array()}, {"dropped", Json::array()}};
    std::array<std::vector<std::string>, kFates.size()> lines;
    for (std::size_t test = 0; test < suite.size(); ++test) {
      const auto& [fate, how] = updated.tests[test];
      const std::string& name = suite.name(test);
      json[kFates[static_cast<int>(fate)]].push_back(
          how.empty() ? Json{{"name", name}} : Json{{"name", name}, {"how", how}});
      lines[static_cast<int>(fate)].push_back(how.empty() ? name
                                                          : fmt::format("{}: {}", name, how));
    }
    std::string text =
        fmt::format("{}: {} kept, {} changed, {} dropped", counted(suite.size(), "test"),
                    lines[0].size(), lines[1].size(), lines[2].size());
    for (std::size_t fate = 0; fate < kFates.size(); ++fate)
      text += listed(kFates[fate], lines[fate], lines[fate].size());
    json.update(
        {{"tests", updated.suite.size()}, {"steps", updated.suite.steps()}, {"complete", true}});
    session.print(json, text);
    return Exit::done;
  }

  // Paths can be far larger than the suite, so a large one gets them only where a test fails.
  // Without a model none does.
  void describe_runs(const ModelPtr& model, const Suite& suite, const std::vector<TestRun>& runs,
                     Session& session, Json& results, std::string& text) const {
    constexpr std::size_t kMostJsonSteps = 1'000'000, kMostLines = 50;
    const bool as_json = session.options().json;
    std::vector<bool> with_path;
    with_path.reserve(runs.size());
    std::size_t failures = 0;
    for (const TestRun& run : runs) {
      with_path.push_back(all_paths_ || (as_json && suite.steps() <= kMostJsonSteps) ||
                          (run.failed() && ++failures <= kMostLines));
    }
    const std::vector<StateNames> paths = model ? paths_of(model, runs, with_path, session.job())
                                                : std::vector<StateNames>(runs.size());
    for (std::size_t test = 0; test < runs.size(); ++test) {
      session.job().check();
      if (as_json) {
        results.push_back(run_json(suite.name(test), runs[test], paths[test]));
      } else if (with_path[test] || runs.size() <= kMostLines) {
        text += run_text(suite, test, runs[test], paths[test]);
      }
    }
  }

  std::string path_, criterion_, output_path_;
  bool all_paths_ = false, is_log_ = false, any_start_ = false;
  MarkOptions marks_;
  SuiteOptions shared_;
};

const bool kReplayAdded =
    add_command<Replay>("replay", "Run a suite on a model, and measure its coverage",
                        "trawl tests data/turnstile.dot --criterion edges -o suite.jsonl\n"
                        "trawl replay data/turnstile.dot suite.jsonl --criterion switch");

}  // namespace
}  // namespace trawl
