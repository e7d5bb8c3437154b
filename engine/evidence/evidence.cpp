#include "engine/evidence/evidence.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "engine/graph/paths.hpp"
#include "engine/logic/graph_check.hpp"
#include "engine/logic/guessed_answers.hpp"
#include "engine/logic/restriction/verdicts.hpp"
#include "engine/markov/measures.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/mutation/judge/transcript.hpp"
#include "engine/testing/conformance/nodes_met.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "engine/testing/partial/beginning.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/goals.hpp"

namespace trawl::evidence {
namespace {

constexpr const char* kNoGraph = "the state space was not explored to its end";

Route route_along(const Path& path, const Graph& graph) {
  // A move tells what changed since the one before, so the gap takes one move to bridge.
  constexpr std::size_t kEnd = Route::kMovesAtEachEnd;
  TraceBuilder builder(*graph.model());
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i >= kEnd && i + kEnd + 1 < path.size()) {
      builder.pass_over(graph.step_of(path[i]));
    } else {
      builder.add(graph.step_of(path[i]), graph.packed(graph.target(path[i])));
    }
  }
  return {std::move(builder).finish(), path.size()};
}

Structure structure_of(const Graph& graph, const Report& report, Job& job) {
  constexpr std::size_t kMostComponents = 40;
  Structure structure;
  const ShortestPaths paths(graph, job);
  for (StateId state = 0; state < graph.state_count(); ++state) {
    if (paths.depth(state) == structure.level_starts.size())
      structure.level_starts.push_back(state);
  }
  structure.level_starts.push_back(graph.state_count());
  const std::vector<StateId>& dead = report.dead_states;
  std::vector<StateId> goals{dead.empty() ? graph.state_count() - 1 : dead.front()};
  if (dead.size() > 1) goals.push_back(dead.back());
  for (const StateId goal : goals)
    structure.routes.push_back(route_along(paths.path_to(goal), graph));
  if (report.components > 1 && report.components <= kMostComponents &&
      report.components < graph.state_count()) {
    structure.components.emplace(graph, job);
  }
  return structure;
}

Reach reach_of(const Evidence& found, Job& job) {
  const Graph& graph = *found.graph;
  const auto measure = [&](std::string_view criterion) {
    return measure_coverage(found.model, *found.replayed, criterion, found.request.tests, job,
                            &graph);
  };
  Reach reach{measure("states"), measure("edges"), Runs(graph, found.replayed->runs, job)};
  reach.visited.resize(graph.state_count());
  reach.taken.resize(graph.edge_count());
  for (const EdgeId edge : reach.runs.edges()) reach.taken[edge] = true;
  for (const StateId state : reach.runs.states()) reach.visited[state] = true;
  return reach;
}

LongRunShares shares_of(const Evidence& found, Job& job) {
  constexpr std::size_t kMostStates = 15;
  const markov::Chain chain = markov::chain_of(*found.graph, found.request.chain, job);
  const StateId states = chain.graph.state_count();
  const markov::Estimate x = long_run(chain, {}, {markov::default_tolerance(states)}, job).x;
  if (!x.quality.converged) throw LimitReached(Limit::size, "the solution has not converged");
  LongRunShares shares{chain.continuous, chain.basis, x.quality, total_error(chain, x)};
  std::vector<std::pair<StateId, double>> all;
  for (StateId state = 0; state < states; ++state) {
    const double share = x.value[state] * chain.time[state];
    if (share > 0) all.emplace_back(state, share);
    if (chain.graph.edges(state).empty()) shares.at_dead_ends += share;
  }
  shares.states = all.size();
  shares.likeliest.resize(std::min(all.size(), kMostStates));
  std::ranges::partial_sort_copy(all, shares.likeliest, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  if (found.reach) shares.visited = probability_of(found.reach->visited, chain, x).value;
  shares.throughputs = throughputs(chain, x, job);
  shares.means = means(chain, x, job);
  return shares;
}

bool is_flat(const Evidence& found) { return found.model->outline().is_flat(); }

// A mutant costs up to one pass over the graph and the suite, and far less in a flat machine.
std::uint64_t quick_sample(const Evidence& found) {
  constexpr std::uint64_t kWork = 50'000'000, kFewest = 100, kMost = 2000, kOfMachine = 1'000'000;
  if (is_flat(found)) return kOfMachine;
  return std::clamp(kWork / (1 + found.figures.edges + found.request.suite->steps()), kFewest,
                    kMost);
}

MutantScores::Survivor survivor_of(mutation::Changes changes, mutation::Fate fate,
                                   mutation::Subject& subject, const mutation::Traces& traces,
                                   mutation::Judge& judge) {
  constexpr std::size_t kLastInputs = 3;
  MutantScores::Survivor survivor{fate, account_of(subject, changes)};
  if (fate != mutation::Fate::alive) return survivor;
  judge.decide(changes, traces);
  const Suite killer = test_of(subject, judge.checker.witness());
  survivor.killer_steps = killer.steps();
  for (const SuiteStep& step :
       killer.test(0).last(std::min<std::size_t>(killer.steps(), kLastInputs))) {
    survivor.killer.push_back(killer.inputs()[step.input] + (step.refused ? " (refused)" : ""));
  }
  return survivor;
}

MutantScores scores_of(const Evidence& found, Job& job) {
  using mutation::Fate;
  constexpr std::size_t kListedOfEachFate = 100;
  const Request& request = found.request;
  const auto subject = mutation::make_subject(found.model, job, request.tests.roles);
  const mutation::Population population(
      *subject, {.sample = request.sample != 0 ? request.sample : quick_sample(found)}, job);
  const mutation::Traces traces(*subject, *request.suite, job);
  const mutation::Tally tally =
      mutation::Campaign{*subject, population, job}.run(traces, {.listed = kListedOfEachFate});

  MutantScores scores{.total = tally.total, .sampled = population.sampled()};
  for (const std::uint32_t op : population.operators()) {
    if (tally.by_operator[op].mutants() == 0) continue;
    scores.by_operator.emplace_back(subject->operators()[op].name, tally.by_operator[op]);
  }
  mutation::Judge judge(*subject, job);
  std::vector<mutation::Change> changes;
  for (const Fate fate : {Fate::alive, Fate::undecided, Fate::equivalent}) {
    for (const std::uint64_t rank : tally.survivors.at(static_cast<std::size_t>(fate))) {
      population.changes_at(rank, changes);
      scores.survivors.push_back(survivor_of(changes, fate, *subject, traces, judge));
    }
  }
  return scores;
}

// Works from the cheap to the dear, so that a time limit takes the least away.
class Investigation {
 public:
  Investigation(const ModelPtr& model, const Request& request, Job& job)
      : found_{request, model}, request_(request), job_(job) {}

  Evidence run() && {
    if (request_.suite) run_tests();
    explore();
    if (std::ranges::any_of(request_.tests.requirements, can_be_violated)) {
      attempt(found_.violations, lack_of_graph(), [&] {
        found_.vacuous = find_vacuous(*found_.graph, request_.tests, job_);
        return find_violations(*found_.graph, request_.tests, job_);
      });
    }
    if (request_.suite) measure();
    if (request_.suite || !request_.chain.weights.empty() || request_.chain.restart || has_odds()) {
      solve();
    }
    if (request_.suite) mutate();
    return std::move(found_);
  }

 private:
  void note(const LimitReached& limit) {
    if (limit.limit() == Limit::interrupt && !found_.partial) throw LimitReached(limit);
    if (!found_.stopped) found_.stopped = limit;
  }

  // Does the work unless there is a reason not to.
  template <class Result, class Work>
  void attempt(Attempt<Result>& result, const std::string& why_not, const Work& work) try {
    result.why_not = why_not;
    if (result.why_not.empty()) result.emplace(work());
  } catch (const LimitReached& limit) {
    note(limit);
    result.why_not = limit.what();
  }

  std::string lack_of_graph() const { return found_.graph ? "" : kNoGraph; }

  void run_tests() {
    attempt(found_.replayed, "", [&] {
      return replay(found_.model, *request_.suite, request_.tests.roles, job_, Explanations::all);
    });
    if (!found_.replayed) return;
    found_.failed_tests = std::ranges::count_if(found_.replayed->runs, &TestRun::failed);
    found_.fired.resize(found_.model->outline().transitions.size());
    for (const std::uint32_t transition : found_.replayed->fired) found_.fired[transition] = true;
    found_.cut_off = found_.model->cut_off();
    attempt(found_.nodes, "", [&] { return nodes_met(*found_.replayed, job_); });
  }

  void explore() try {
    std::optional<FoundStates> part;
    const RestrictedQuestions asked(found_.model, request_.questions);
    // A question is worth a longer search than a picture is.
    GraphCheck checked(found_.model, asked.all(), job_, &part,
                       request_.questions.empty() ? stop_if_growing(job_) : FarEnough());
    if (part) describe_part(*std::exchange(part, {}), *checked.figures().stopped);
    describe_graph(checked);
    if (!request_.questions.empty()) {
      found_.answers = std::move(checked).finish();
      withdraw_guessed_answers(found_.model, asked.all(), found_.answers, job_);
      found_.answers = asked.conclude(std::move(found_.answers), job_);
      check_premises(found_.model, request_.questions, found_.answers, job_);
      if (found_.answers.stopped) note(*found_.answers.stopped);
    }
  } catch (const NotExplorable& refusal) {
    // The suite's part of the evidence needs no graph.
    if (!request_.suite || !request_.questions.empty()) throw;
    note(found_.figures.stopped.emplace(Limit::size, refusal.what()));
    found_.report.why_not = found_.structure.why_not = kNoGraph;
  }

  void describe_part(const FoundStates& part, const LimitReached& limit) {
    found_.partial = make_partial_report(part, limit.limit(), job_);
    found_.pump = pump_behind(limit, found_.model, job_);
  }

  void describe_graph(const GraphCheck& built) {
    found_.figures = built.figures();
    found_.graph = built.graph();
    if (found_.graph)
      found_.figures.stopped = doubt_about_report(*found_.graph, request_.tests, job_);
    if (found_.figures.stopped) note(*found_.figures.stopped);
    attempt(found_.report, lack_of_graph(), [&] { return make_report(*found_.graph, job_); });
    if (found_.graph && !found_.report)
      describe_part(found_.graph->found_states(), *found_.stopped);
    if (found_.partial) found_.figures.deadlocks = found_.partial->dead_states;
    attempt(found_.structure, found_.report.why_not,
            [&] { return structure_of(*found_.graph, *found_.report, job_); });
  }

  void measure() {
    attempt(found_.reach, found_.replayed ? lack_of_graph() : found_.replayed.why_not,
            [&] { return reach_of(found_, job_); });
    const std::vector<Requirement> all = all_requirements(found_.model->outline(), request_.tests);
    if (all.empty()) return;
    const auto has_formula = [](const Requirement& one) { return !one.formulas.empty(); };
    const bool needs_graph = std::ranges::any_of(all, has_formula);
    attempt(found_.requirements, needs_graph ? found_.reach.why_not : found_.replayed.why_not, [&] {
      return found_.reach
                 ? trace_requirements(*found_.graph, found_.reach->runs, request_.tests, job_)
                 : trace_requirements(found_.model, *request_.suite, request_.tests, job_);
    });
  }

  bool has_odds() const {
    const auto has_own = [](const Step& step) { return step.rate || step.weight; };
    return found_.graph && std::ranges::any_of(found_.graph->steps(), has_own);
  }

  void solve() try {
    constexpr std::uint64_t kMostStates = 1'000'000;
    std::string why_not = lack_of_graph();
    if (found_.graph && found_.figures.states > kMostStates) {
      why_not = fmt::format("the chain has more than {} states; trawl markov solves it",
                            fmt::group_digits(kMostStates));
    }
    attempt(found_.long_run, why_not, [&] { return shares_of(found_, job_); });
  } catch (const InputError& no_chain) {
    if (!request_.chain.weights.empty()) throw;
    found_.long_run.why_not = no_chain.what();
  }

  std::string reason_not_to_mutate() const {
    if (!found_.replayed) return found_.replayed.why_not;
    return found_.failed_tests != 0 ? "a test that fails on the model would kill any mutant" : "";
  }

  MutantsSkipped reason_to_skip_mutants() const {
    constexpr std::uint64_t kMostEdgesOrSteps = 1'000'000;
    if (!request_.mutants) return MutantsSkipped::not_wanted;
    if (request_.sample != 0 || !reason_not_to_mutate().empty()) return MutantsSkipped::no;
    if (!found_.graph || found_.figures.edges > kMostEdgesOrSteps)
      return MutantsSkipped::large_state_space;
    if (!is_flat(found_) && request_.suite->steps() > kMostEdgesOrSteps)
      return MutantsSkipped::large_suite;
    return MutantsSkipped::no;
  }

  void mutate() try {
    found_.mutants_skipped = reason_to_skip_mutants();
    if (found_.mutants_skipped != MutantsSkipped::no) return;
    attempt(found_.mutants, reason_not_to_mutate(), [&] { return scores_of(found_, job_); });
  } catch (const InputError& no_campaign) {
    found_.mutants.why_not = no_campaign.what();
  }

  Evidence found_;
  const Request& request_;
  Job& job_;
};

}  // namespace

std::span<const Violation> Evidence::known_violations() const {
  return violations ? std::span(*violations) : std::span<const Violation>();
}

bool Evidence::something_fails() const {
  const auto fails = [](const Answer& answer) { return answer.holds == false; };
  return failed_tests != 0 || !known_violations().empty() ||
         std::ranges::any_of(answers.list, fails);
}

Evidence gather(const ModelPtr& model, const Request& request, Job& job) {
  return Investigation(model, request, job).run();
}

}  // namespace trawl::evidence
