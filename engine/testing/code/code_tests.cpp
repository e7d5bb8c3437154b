#include "engine/testing/code/code_tests.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/sorted.hpp"
#include "engine/testing/code/code_search.hpp"
#include "engine/testing/code/goal_tours.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/conformance/test_reader.hpp"
#include "engine/testing/coverage/goals.hpp"

namespace trawl {
namespace {

// What a criterion on code works with.
struct CodeSubject {
  CodeSubject(const ModelPtr& model, CodeCriterion criterion, const Roles& roles, Job& job)
      : whole(judging_model(model)),
        responder(responder_for(whole, roles)),
        goals(criterion, *responder),
        search(*responder, goals, restriction_rule(*model), job) {
    if (criterion < CodeCriterion::refusals && !responder->controls().has_values())
      throw InputError(
          "the model has no code, or trawl cannot look into it; the criteria on code take a .cpn "
          "file, a statechart or a GraphWalker model");
    if (responder->operations().empty()) throw InputError("the model does not list its inputs");
  }

  CodeSearch::Allows restriction_rule(const Model& model) {
    const Restriction* restriction = restriction_of(model);
    if (restriction == nullptr) return nullptr;
    if (restriction->horizon)
      throw InputError(
          fmt::format("the criteria on code take no {}; they end on an infinite model too",
                      spelled(Setting::horizon)));
    const Formula::NodeId root = restriction->constraint ? restriction->constraint->root() : 0;
    if (restriction->constraint)
      constraint.emplace(responder->model(), *restriction->constraint, std::span(&root, 1));
    return [this, restriction, root](const Response& response, std::uint64_t depth) {
      if (depth >= restriction->record.max_depth.value_or(kUnlimited) ||
          std::ranges::find_first_of(response.step.transitions, restriction->disabled) !=
              response.step.transitions.end())
        return false;
      if (!constraint) return true;
      constraint->clear();
      constraint->add_state(responder->model_state(response.state), false);
      constraint->evaluate();
      return constraint->lanes(root) != 0;
    };
  }

  // A machine is no larger than its file, so it is searched to the end.
  void explore(bool goes_on) {
    constexpr std::uint64_t kWork = 400'000;
    search.run(responder->model().outline().is_flat() ? kUnlimited / 2 : kWork, goes_on);
  }

  std::string name_of(const std::vector<Word>& state) const {
    return (whole->outline().is_interfaced ? *whole : responder->model()).state_name(state);
  }

  // The guarded inputs that the search has never seen refused, unless it has seen all.
  std::vector<std::string> doubtful_refusals() const {
    std::vector<std::string> names;
    if (goals.criterion() != CodeCriterion::refusals || search.is_exhaustive()) return names;
    for (std::uint32_t id = 0; id < responder->operations().size(); ++id) {
      const Operation& operation = responder->operations()[id];
      const auto has_guard = [&](std::uint32_t trigger) {
        return responder->controls().triggers()[trigger].has_guard;
      };
      if (!goals.was_refused(id) && !operation.triggers.empty() &&
          std::ranges::all_of(operation.triggers, has_guard))
        names.push_back(operation.name + " is refused");
    }
    return names;
  }

  ModelPtr whole;
  std::unique_ptr<Responder> responder;
  CodeGoals goals;
  std::optional<Conditions> constraint;
  CodeSearch search;
};

void write_tour(const CodeSubject& subject, const Tour& tour, TestStream& tests) {
  const CodeSearch& search = subject.search;
  const bool has_opening = !search.text(tour[0]->output).empty();
  tests.add(tour.size() - (has_opening ? 0 : 1), [&](TestSink& sink) {
    for (const CodeSearch::Edge* edge : std::span(tour).subspan(has_opening ? 0 : 1)) {
      TestStep step{.input = search.text(edge->input), .refused = edge->output == kNoText};
      std::string state;
      if (!step.refused) step.output = search.text(edge->output);
      if (!step.refused && tests.wants_states())
        step.state = state = subject.name_of(search.state(edge->target));
      if (edge->model && !subject.whole->outline().models.empty())
        step.model = subject.whole->outline().models[*edge->model];
      sink.add_step(step);
    }
  });
}

// The runs that explain a test so far: by state, the goals on the way there.
using Runs = std::map<std::vector<Word>, std::vector<std::uint32_t>>;

void extend_runs(const Runs::value_type& run, const Outcomes& outcomes, const TestStep& step,
                 const CodeSubject& subject, Runs& next) {
  const auto add = [&](const std::vector<Word>& state, const std::vector<std::uint32_t>& goals) {
    std::vector<std::uint32_t>& all = next[state];
    all.insert(all.end(), run.second.begin(), run.second.end());
    all.insert(all.end(), goals.begin(), goals.end());
    sort_unique(all);
  };
  if (step.refused && outcomes.is_refused()) add(run.first, outcomes.refusal_goals);
  const Outline& outline = subject.whole->outline();
  for (const auto& [response, goals] : outcomes.ways) {
    const bool is_other_model =
        !step.model.empty() && response.step.model && outline.model_of(response.step) != step.model;
    if (!step.refused && !is_other_model && (!step.output || *step.output == response.step.output))
      add(response.state, goals);
  }
}

// Returns the goals that the test meets.
std::vector<std::uint32_t> goals_of_test(CodeSubject& subject, const Suite& suite, std::size_t test,
                                         bool is_marked, Job& job) {
  std::span<const SuiteStep> steps = suite.test(test);
  const bool has_opening = is_marked && !steps.empty() && is_opening(suite.texts_of(steps[0]));
  Runs runs;
  extend_runs({}, subject.goals.start(), has_opening ? suite.texts_of(steps[0]) : TestStep(),
              subject, runs);
  for (const SuiteStep& held : steps.subspan(has_opening ? 1 : 0)) {
    job.check();
    const TestStep step = suite.texts_of(held);
    const Datum given =
        subject.responder->heeds_answers() && step.output ? answer_in(*step.output) : Datum();
    Runs next;
    for (const Runs::value_type& run : runs)
      extend_runs(
          run, subject.goals.outcomes(run.first, step.input, given.is_object() ? &given : nullptr),
          step, subject, next);
    if (next.empty()) break;
    runs = std::move(next);
  }
  std::vector<std::uint32_t> met;
  for (const auto& [state, goals] : runs) met.insert(met.end(), goals.begin(), goals.end());
  return met;
}

}  // namespace

Achieved code_tests(const ModelPtr& model, CodeCriterion criterion, const TestOptions& options,
                    TestStream& tests, Job& job) {
  CodeSubject subject(model, criterion, options.roles, job);
  subject.explore(options.ending != Ending::anywhere);
  const CodeGoals& goals = subject.goals;
  std::vector<bool> covered(goals.size());
  for (const Tour& tour : goal_tours(subject.search, options, covered, job))
    write_tour(subject, tour, tests);

  Achieved achieved;
  const bool is_proved =
      subject.search.is_exhaustive() && withheld_events(subject.whole->outline()).empty();
  for (std::uint32_t goal = 0; goal < covered.size(); ++goal) {
    if (!goals.is_goal(goal)) continue;
    if (covered[goal]) {
      ++achieved.covered;
    } else {
      (is_proved ? add_infeasible : add_open)(achieved, [&] { return goals.name(goal); });
    }
  }
  for (const std::string& name : subject.doubtful_refusals())
    add_open(achieved, [&] { return name; });
  achieved.required = achieved.covered + achieved.infeasible + achieved.open;
  const std::size_t states = subject.search.states() - 1;
  if (achieved.open > 0) {
    achieved.why_open = fmt::format(
        "a search of {} states found no test for what is open, and cannot rule one out", states);
  }
  if (criterion == CodeCriterion::refusals && !is_proved) {
    achieved.notes.push_back(fmt::format(
        "These are the refusals that a search of {} states has met; the model may have more.",
        states));
  }
  return achieved;
}

Measured measure_code(const ModelPtr& model, const Suite& suite, CodeCriterion criterion,
                      const TestOptions& options, Job& job) {
  CodeSubject subject(model, criterion, options.roles, job);
  if (criterion == CodeCriterion::refusals) subject.explore(false);
  constexpr std::size_t kMostMissed = 1000;
  std::set<std::uint32_t> met;
  for (std::size_t test = 0; test < suite.size(); ++test) {
    for (const std::uint32_t goal :
         goals_of_test(subject, suite, test, options.roles.marked(), job))
      met.insert(goal);
  }
  Measured measured{.covered = met.size(), .missed = subject.doubtful_refusals()};
  for (std::uint32_t goal = 0; goal < subject.goals.size(); ++goal) {
    if (subject.goals.is_goal(goal) && !met.contains(goal))
      measured.missed.push_back(subject.goals.name(goal));
  }
  measured.required = measured.covered + measured.missed.size();
  measured.missed.resize(std::min(measured.missed.size(), kMostMissed));
  return measured;
}

std::vector<std::vector<std::string>> telling_tests(const ModelPtr& model, std::uint64_t seed) {
  constexpr std::uint64_t kWork = 20'000, kLongest = 100;
  Job job({.threads = 1, .seed = seed}, Job::SharingMemory{});
  std::vector<std::vector<std::string>> tests;
  CodeSubject subject(model, CodeCriterion::sample, {}, job);
  try {
    subject.search.run(kWork, false);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // Whoever takes that step will meet the fault, or draw what cannot be listed.
  }
  std::vector<bool> covered(subject.goals.size());
  for (const Tour& tour : goal_tours(subject.search, {.max_length = kLongest}, covered, job)) {
    std::vector<std::string>& inputs = tests.emplace_back();
    for (const CodeSearch::Edge* edge : tour) inputs.push_back(subject.search.text(edge->input));
    std::erase(inputs, "");
  }
  return tests;
}

ModelPtr with_telling_samples(const ModelPtr& model, std::uint64_t seed) {
  if (!model->has_guesses() || !model->outline().has_places() || !model->input_expander())
    return model;
  std::vector<std::string> inputs;
  for (const std::vector<std::string>& test : telling_tests(model, seed))
    inputs.insert(inputs.end(), test.begin(), test.end());
  const ModelPtr wider = model->with_inputs(inputs);
  return wider ? wider : model;
}

}  // namespace trawl
