#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/testing/generate.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "formats/io/text.hpp"
#include "formats/markov/readers.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/suite_options.hpp"
#include "tools/traces.hpp"

namespace trawl {
namespace {

// A count too large for 64 bits stays a string.
Json count_json(const std::string& decimal) {
  const auto number = number_of<std::uint64_t>(decimal);
  return number ? Json(*number) : Json(decimal);
}

Json generated_json(const Generated& suite, const SuiteSize& size, bool count_only) {
  const Achieved& achieved = suite.achieved;
  Json json{{"tests", count_only ? Json(size.tests) : Json(suite.tests)},
            {"steps", count_json(size.steps)},
            {"required", achieved.counted ? count_json(size.tests) : Json(achieved.required)},
            {"covered", achieved.counted ? count_json(size.tests) : Json(achieved.covered)},
            {"infeasible", achieved.infeasible},
            {"infeasible_list", achieved.infeasible_names},
            {"open", achieved.open},
            {"open_list", achieved.open_names}};
  if (!achieved.counted) json["cost"] = suite.cost();
  if (achieved.least_cost) json["least_cost"] = *achieved.least_cost;
  if (!achieved.method.empty()) json["method"] = achieved.method;
  json["notes"] = achieved.notes;
  json["complete"] = size.exact && achieved.open == 0;
  if (achieved.open > 0) json["stopped"] = achieved.why_open;
  return json;
}

std::string generated_text(const Generated& suite, const SuiteSize& size) {
  const Achieved& achieved = suite.achieved;
  std::string text = fmt::format("{}{}, {}", size.exact ? "" : "at least ",
                                 counted(size.tests, "test"), counted(size.steps, "step"));
  if (!achieved.counted) {
    text += fmt::format(", cost {}", suite.cost());
    if (const std::uint64_t least = achieved.least_cost.value_or(0);
        least >= suite.cost() && least > 0) {
      text += " (the least possible)";
    } else if (least > 0) {
      text += fmt::format(" ({:.2f}% above the lower bound of {})",
                          100.0 * (suite.cost() - least) / least, least);
    }
    text += fmt::format("\ncovered {} of {}", achieved.covered, achieved.required);
  }
  // No test covers a violated or vacuous requirement either, but the text lists those apart.
  std::vector<std::string> names = achieved.infeasible_names;
  for (const Violation& violation : suite.violations) std::erase(names, violation.id);
  for (const Vacuity& vacuity : achieved.vacuous) std::erase(names, vacuity.id);
  const std::uint64_t infeasible =
      achieved.infeasible - suite.violations.size() - achieved.vacuous.size();
  text += listed(fmt::format("{} infeasible", infeasible), names, infeasible);
  text += listed(fmt::format("{} open", achieved.open), achieved.open_names, achieved.open);
  if (!achieved.method.empty()) text += "\nwithout the graph: " + achieved.method;
  for (const std::string& note : achieved.notes) text += "\n" + note;
  return text;
}

class Tests final : public Command {
 public:
  void declare(Options& options) override {
    options.choice("--criterion", criterion_, criterion_names(), "What the tests must cover");
    options.require("--criterion");
    options.output("-o,--output", path_,
                   "Write the suite: .jsonl, .txt, .csv, .xml, .gw, .json, .cpp or .py");
    options.flag("--count", count_only_, "Only count the tests, however many they are");
    options.add("--max-length", max_length_, "The most steps of one test");
    options.choice("--end", ending_,
                   {{"anywhere", Ending::anywhere},
                    {"initial", Ending::initial},
                    {"dead", Ending::dead},
                    {"initial-or-dead", Ending::initial_or_dead}},
                   "The states in which a test may end (default anywhere)");
    options.add("--max-steps", max_steps_, "Refuse a larger suite (default 100000000)");
    options.add("--extra-states", extra_states_,
                "How many more states than the model a faulty system may have");
    marks_.declare(options);
    shared_.declare(options, criterion_);
    options.declare_engine();
    options.declare_watch();
    options.add("--outcome", outcomes_, "For `scenarios`: the places that tell dead states apart",
                ',');
    options.add("--scenario", scenarios_,
                "For `apco`: 'ENTRY .. EXIT', two conditions; may be repeated");
    options.add("--simulate", runs_,
                "For `io-traces`: take this many random runs, and build no graph");
    options.add("--tests", uses_, "For `usage`: how many to draw (default 100)");
    options.input("--weights", weights_path_,
                  "For `usage` and --simulate: a file of weights by transition or event");
    only_for(CriterionSetting::extra_states, {"--extra-states"}, criterion_, options);
    only_for(CriterionSetting::outcomes, {"--outcome"}, criterion_, options);
    only_for(CriterionSetting::scenarios, {"--scenario"}, criterion_, options);
    only_for(CriterionSetting::simulation, {"--simulate"}, criterion_, options);
    only_for(CriterionSetting::usage, {"--tests"}, criterion_, options);
    options.only_if([this] { return criterion_ == "usage" || runs_ > 0; }, {"--weights"},
                    "needs --criterion usage, or --simulate");
    options.only_if([this] { return path_.empty(); }, {"--count"},
                    "writes no suite, so it takes no -o");
    options.valid_if([this] { return runs_ > 0; }, "--simulate", "must be at least 1");
    options.standing_only_if([this] { return takes_marks(criterion_); }, {"--inputs", "--outputs"});
  }

  void ask_of_model(LoadOptions& load) const override {
    load.inspect_code = inspects_code(criterion_);
  }

  Exit run(Session& session) override {
    const ModelPtr model = session.load_model();
    const Marking marking = marks_.resolve(model->outline(), session);
    TestOptions options = resolve(*model, session);
    options.roles = marking.roles;
    const auto writer =
        path_.empty() ? nullptr : open_suite(path_, origin_of(model, marking, session));
    Job& job = session.job();
    const bool checks = criterion_ == "requirements";
    if (!checks) shared_.tell_if_unchecked(model->outline(), session);
    const Generated suite = runs_ > 0
                                ? simulate_tests(model, runs_, options, writer.get(), job)
                                : generate_tests(model, criterion_, options, writer.get(), job);
    if (writer) writer->commit();

    const SuiteSize size = suite.achieved.counted.value_or(
        SuiteSize{std::to_string(suite.tests), std::to_string(suite.steps)});
    Json json = generated_json(suite, size, count_only_);
    std::string text = generated_text(suite, size);
    add_restrictions(model->outline(), nullptr, "the suite and its counts are", json, text);
    if (checks) {
      add_vacuous(suite.achieved.vacuous, json, text);
      add_violations(suite.violations, session.trace_view(*model), json, text);
    }
    const auto lack = runs_ > 0 ? std::nullopt : lack_of_goals(model->outline(), criterion_);
    if (lack) json.update({{"complete", false}, {"stopped", lack->what()}});
    session.print(json, text);
    if (!writer && !count_only_ && !session.options().json) {
      session.tell("no file was written; -o FILE writes the suite");
    }
    if (lack) return session.stopped(*lack);
    if (suite.achieved.open > 0) return session.stopped({Limit::size, suite.achieved.why_open});
    if (size.exact) return suite.violations.empty() ? Exit::done : Exit::failed;
    return session.stopped({Limit::size, "the cycles have too many paths to count them all"});
  }

 private:
  TestOptions resolve(const Model& model, const Session& session) const {
    if (max_length_ == 0) throw InputError("--max-length must be at least 1");

    Vocabulary vocabulary(model.outline());
    TestOptions options = shared_.resolve(criterion_, vocabulary, session);
    options.max_length = max_length_;
    options.max_steps = max_steps_;
    options.ending = ending_;
    options.count_only = count_only_;
    options.extra_states = extra_states_;
    options.uses = uses_;
    options.weights = read_named_numbers(weights_path_);
    for (const std::string& place : outcomes_)
      options.outcome_parts.push_back(vocabulary.parts().find(trimmed(place)));
    for (const std::string& scenario : scenarios_) {
      const std::vector<std::string_view> ends = pieces_of(scenario, "..");
      if (ends.size() != 2)
        throw InputError(fmt::format("--scenario '{}' is not 'ENTRY .. EXIT'", scenario));
      const auto& [entry, exit] = options.scenarios.emplace_back(
          Scenario{parse_formula(ends[0], vocabulary), parse_formula(ends[1], vocabulary)});
      if (entry.asks_for_bound() || exit.asks_for_bound())
        throw InputError("--scenario: a bound is neither true nor false");
    }
    return options;
  }

  std::string criterion_, path_, weights_path_;
  Ending ending_ = Ending::anywhere;
  bool count_only_ = false;
  std::uint64_t max_length_ = kUnlimited, max_steps_ = TestOptions().max_steps;
  std::uint64_t extra_states_ = 0, runs_ = 0, uses_ = TestOptions().uses;
  std::vector<std::string> outcomes_, scenarios_;
  MarkOptions marks_;
  SuiteOptions shared_;
};

const bool kTestsAdded =
    add_command<Tests>("tests", "Generate a short test suite that meets a criterion",
                       "trawl tests data/turnstile.dot --criterion edges -o suite.jsonl");

}  // namespace
}  // namespace trawl
