#include "engine/testing/conformance/replay.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/enough_draws.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/testing/conformance/refusal_cause.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/conformance/test_reader.hpp"
#include "engine/testing/conformance/tracker.hpp"
#include "engine/testing/conformance/waits.hpp"

namespace trawl {
namespace {

// One worker's means of replaying tests.
class Replayer {
 public:
  Replayer(const ModelPtr& model, const Suite& suite, const Roles& roles, Explanations explanations,
           const Job& job)
      : suite_(suite),
        timed_(suite.has_waits() && has_timers(model->outline())),
        explanations_(explanations),
        job_(job),
        model_(model, roles, graph_options(roles), job),
        picker_(graph_, suite),
        reader_(model_.automaton, suite, &trail_,
                explanations == Explanations::all ? kFurtherStates : 0) {}

  void replay(std::size_t test, TestRun& run) {
    const std::optional<std::string_view> start_output = suite_.start_output(test);
    const Step& start = graph_.model()->outline().start;
    if (start_output && *start_output != start.output) {
      run = {.verdict = Verdict::wrong_output,
             .state = graph_.state_name(graph_.initial()),
             .output = start.output,
             .wrong_at_start = true};
      return;
    }
    if (!std::exchange(has_started_, true)) fired = start.transitions;
    last_state_ = graph_.marked() ? replay_marked(suite_.test(test), run) : replay_plain(test, run);
    run.state = graph_.state_name(last_state_);
    if (start_output && run.verdict == Verdict::unknown) run.verdict = Verdict::success;
  }

  // For a test whose run ends at an input that is not possible.
  void explain(std::size_t test, TestRun& run) {
    TestRun again;
    replay(test, again);
    std::set<std::string> inputs;
    for (const Arrow& arrow : graph_.arrows(last_state_)) {
      if (arrow.is_input()) inputs.insert(graph_.texts()[arrow.input]);
    }
    run.possible.assign(inputs.begin(), inputs.end());
    const StateView state = graph_.packed(last_state_);
    run.why =
        refusal_cause(graph_.model(), state, failed_step(suite_, test, run).input, run.possible);
  }

  std::vector<std::uint32_t> fired;

 private:
  // How far the search for further ways to a step's named state goes.
  static constexpr std::size_t kFurtherStates = 100'000;

  ModelGraph::Options graph_options(const Roles& roles) {
    ModelGraph::Options options{[this](const Step& step, LabelId) {
      unfired_.push_back(step.transitions);
      if (timed_) timings_.push_back(Timing::from_bytes(step.timing));
    }};
    // Without marks a step looks at one state, and making that anew beats a miss in the cache.
    constexpr std::size_t kBytesInCache = 256 << 10;
    options.asks = explanations_ == Explanations::none;
    if (!roles.marked()) options.bytes = kBytesInCache;
    return options;
  }

  // Both return the state in which the test stops.
  StateId replay_plain(std::size_t test, TestRun& run) {
    StateId state = graph_.initial();
    run.verdict = Verdict::unknown;
    std::optional<Stopwatch> watch;
    std::function<bool(const Arrow*)> on_time;
    if (timed_) {
      watch.emplace(Timing::from_bytes(graph_.model()->outline().start.timing));
      on_time = [&](const Arrow* arrow) { return watch->allows(timings_[graph_.label(*arrow)]); };
    }
    for (const SuiteStep& step : suite_.test(test)) {
      job_.check();
      if (graph_.is_large()) graph_.forget({&state, 1});
      run.verdict = watch && !watch->wait(suite_.wait(test, run.steps_passed))
                        ? Verdict::wrong_time
                        : picker_.pick(state, step, on_time);
      const auto picked = picker_.picked();
      if (run.verdict == Verdict::wrong_output) run.output = graph_.output_text(picked[0]->output);
      if (run.failed()) break;
      ++run.steps_passed;
      if (step.refused) continue;
      for (const Arrow* arrow : picked) note_fired(graph_.label(*arrow));
      if (watch) watch->take(timings_[graph_.label(*picked[0])]);
      if (!graph_.asks()) run.choices.push_back(picked[0] - graph_.arrows(state).data());
      state = picked[0]->target;
    }
    return state;
  }

  // Takes one run that explains the steps that passed, if possible to a stable state.
  StateId replay_marked(std::span<const SuiteStep> test, TestRun& run) {
    const Reading& reading = reader_.as_generated(test);
    run.verdict = reading.verdict;
    run.steps_passed = reading.steps_passed;
    run.output = reading.other_outputs;
    const auto stable = std::ranges::find_if(
        reading.belief, [&](BelievedState one) { return model_.automaton.is_stable(one.state); });
    const BelievedState end = stable != reading.belief.end() ? *stable : reading.belief.front();
    for (const Branch& branch : trail_.path_to(end.point)) {
      if (!graph_.asks()) run.choices.push_back(branch.choice);
      note_fired(branch.label);
    }
    if (explanations_ == Explanations::all) {
      std::vector<Point> ends(reading.belief.size());
      std::ranges::transform(reading.belief, ends.begin(), &BelievedState::point);
      run.branches = trail_.branches_to(ends);
      for (const Branch& branch : run.branches) note_fired(branch.label);
    }
    return end.state;
  }

  void note_fired(LabelId label) {
    fired.insert(fired.end(), unfired_[label].begin(), unfired_[label].end());
    unfired_[label].clear();
  }

  const Suite& suite_;
  bool timed_;
  Explanations explanations_;
  const Job& job_;
  StateId last_state_ = kNoState;
  bool has_started_ = false;                         // some test has got past the start
  std::vector<std::vector<std::uint32_t>> unfired_;  // by label: its transitions, until it is taken
  std::vector<Timing> timings_;                      // by label
  ObservedModel model_;
  ModelGraph& graph_ = model_.graph;
  ArrowPicker picker_;
  Trail trail_;
  MarkedTestReader reader_;
};

std::size_t grain_for(std::size_t tests, const Job& job) {
  return std::clamp<std::size_t>(tests / (16 * job.threads()), 1, 256);
}

Replayed replay_on(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job,
                   Explanations explanations) {
  Replayed replayed{.runs = std::vector<TestRun>(suite.size()), .model = model};
  std::vector<std::unique_ptr<Replayer>> replayers(job.threads());
  const auto run_block = [&](std::size_t begin, std::size_t end, unsigned worker) {
    std::unique_ptr<Replayer>& own = replayers[worker];
    if (!own) own = std::make_unique<Replayer>(model, suite, roles, explanations, job);
    job.show_progress("tests", begin);
    for (std::size_t test = begin; test < end; ++test) own->replay(test, replayed.runs[test]);
  };
  job.for_each_block(suite.size(), grain_for(suite.size(), job), run_block);
  for (const auto& own : replayers) {
    if (own) replayed.fired.insert(replayed.fired.end(), own->fired.begin(), own->fired.end());
  }
  return replayed;
}

}  // namespace

Replayed replay(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job,
                Explanations explanations) {
  const WorkingFor working(job);
  if (model->is_restricted())
    return inside(model, replay(judging_model(model), suite, roles, job, explanations), job);
  try {
    return replay_on(model, suite, roles, job, explanations);
  } catch (const NotExplorable& refusal) {
    Replayed drawn = replay_on(with_seeded_draws(model, enough_draws(model, job)), suite, roles,
                               job, explanations);
    const auto failed = std::ranges::find_if(drawn.runs, &TestRun::failed);
    if (failed == drawn.runs.end()) return drawn;
    throw NotExplorable(
        fmt::format("{}; and the test '{}' is no run of it with the draws of the seed {}",
                    refusal.what(), suite.name(failed - drawn.runs.begin()), job.seed()));
  }
}

void explain_refusals(const ModelPtr& model, const Suite& suite, const Roles& roles,
                      std::size_t most, std::vector<TestRun>& runs, Job& job) try {
  std::optional<Replayer> replayer;
  for (std::size_t test = 0; test < runs.size() && most > 0; ++test) {
    if (runs[test].verdict != Verdict::invalid_event) continue;
    if (!replayer) replayer.emplace(model, suite, roles, Explanations::none, job);
    replayer->explain(test, runs[test]);
    --most;
  }
} catch (const NotExplorable&) {  // the tests' own steps needed no draw that cannot be listed
}

std::vector<std::vector<std::string>> paths_of(const ModelPtr& model,
                                               const std::vector<TestRun>& runs,
                                               const std::vector<bool>& wanted, Job& job) {
  std::vector<std::vector<std::string>> paths(runs.size());
  std::vector<std::unique_ptr<Walker>> walkers(job.threads());
  const auto name_block = [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (!walkers[worker]) walkers[worker] = std::make_unique<Walker>(model);
    Walker& walker = *walkers[worker];
    for (std::size_t test = begin; test < end; ++test) {
      if (!wanted[test]) continue;
      walker.reset();
      paths[test].push_back(walker.model()->state_name(walker.state()));
      for (const std::uint32_t choice : runs[test].choices) {
        job.check();
        walker.take(choice);
        paths[test].push_back(walker.model()->state_name(walker.state()));
      }
    }
  };
  job.for_each_block(runs.size(), grain_for(runs.size(), job), name_block);
  return paths;
}

}  // namespace trawl
