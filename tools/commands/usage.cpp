#include "engine/markov/usage.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/graph/build.hpp"
#include "engine/logic/last_step_graph.hpp"
#include "engine/markov/measures.hpp"
#include "engine/ranking/routes.hpp"
#include "formats/markov/readers.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/command.hpp"
#include "tools/estimates.hpp"
#include "tools/mark_options.hpp"

namespace trawl {
namespace {

class UsageStatistics final : public Command {
 public:
  void declare(Options& options) override {
    options.input("SUITE", passed_path_, "Tests that the system has passed");
    options.input("--failed", failed_path_,
                  "Tests that the system has failed, each at its last step");
    options.add(
        "--sink", sink_,
        "The condition that ends a use (default: a dead end, or else the return to the start)");
    options.input("--weights", weights_path_, "A file of weights, by input or transition");
    marks_.declare(options);
    options.only_if([this] { return !passed_path_.empty() || !failed_path_.empty(); },
                    {"--inputs", "--outputs"}, "needs a SUITE or --failed");
  }

  Exit run(Session& session) override {
    const ModelPtr model = session.load_model();
    const markov::NamedNumbers weights = read_named_numbers(weights_path_);
    Job& job = session.job();
    Vocabulary vocabulary(model->outline());
    const Formula sink = sink_.empty() ? Formula() : parse_conditions({sink_}, vocabulary)[0];
    const Graph plain = build_graph(model, job);
    StepEvents events;
    add_untold_events(*model, sink, events);
    std::optional<LastStepGraph> last_step;
    const Graph& graph = events.empty() ? plain : last_step.emplace(plain, events, job).graph();
    const markov::UsageModel usage(graph, weights, sinks(graph, sink, weights, job));
    const markov::UsageModel::Statistics statistics = usage.statistics(job);
    markov::Quality quality = statistics.quality;

    Estimates result;
    result.fact("states", std::uint64_t{plain.state_count()});
    result.fact("weights", usage.basis());
    result.add("expected_length", statistics.length);
    if (!statistics.length) {
      session.tell("a use may never end; --sink names the states in which it does");
    }
    if (!passed_path_.empty() || !failed_path_.empty()) {
      const markov::Experience tested = experience(*model, graph, session);
      const auto unused = [](std::uint64_t count) { return count == 0; };
      if (std::ranges::all_of(tested.passed, unused) &&
          std::ranges::all_of(tested.failed, unused)) {
        throw InputError("the test results hold no step, so they show no reliability");
      }
      const markov::Passage survival = usage.reliability(tested, job);
      quality.include(survival.x.quality);
      result.add("discriminant", usage.discriminant(statistics, tested));
      result.add("reliability", survival.probability);
    }
    if (statistics.length) {
      Estimates::Figures occupancy(plain.state_count(), markov::Figure());
      for (StateId state = 0; state < graph.state_count(); ++state)
        *occupancy[last_step ? last_step->original(state) : state] += statistics.occupancy[state];
      result.add("occupancy", std::move(occupancy),
                 [&](StateId state) { return plain.state_name(state); });
    }
    return result.print(quality, session);
  }

 private:
  markov::StateFlags sinks(const Graph& graph, const Formula& condition,
                           const markov::NamedNumbers& weights, Job& job) const {
    if (sink_.empty()) return {};
    return markov::states_where(
        markov::chain_of(graph, {weights, markov::ChainOptions::Time::discrete}, job), condition,
        job);
  }

  markov::Experience experience(const Model& model, const Graph& graph, Session& session) const {
    const auto read = [&](const std::string& path) {
      return path.empty() ? Suite() : read_suite(path, origin_of(model));
    };
    Suite passed = read(passed_path_), failed = read(failed_path_);
    const Roles roles =
        marks_.resolve(graph.outline(), session, {{passed_path_, &passed}, {failed_path_, &failed}})
            .roles;
    for (Suite* suite : {&passed, &failed}) take_suite(graph.model(), *suite, roles, session.job());
    markov::Experience tested(graph);
    record(passed, roles, graph, tested.passed, tested.passed, session.job());
    record(failed, roles, graph, tested.passed, tested.failed, session.job());
    return tested;
  }

  // Counts each test's last edge in `last`, and its others in `earlier`.
  static void record(const Suite& suite, const Roles& roles, const Graph& graph,
                     std::vector<std::uint64_t>& earlier, std::vector<std::uint64_t>& last,
                     Job& job) {
    if (suite.size() == 0) return;
    const ranking::Routes routes(graph,
                                 ranking::passing_runs(graph.model(), suite, roles, job).runs, job);
    for (std::size_t test = 0; test < routes.size(); ++test) {
      for (const EdgeId& edge : routes[test])
        ++(&edge == &routes[test].back() ? last : earlier)[edge];
    }
  }

  std::string passed_path_, failed_path_, sink_, weights_path_;
  MarkOptions marks_;
};

const bool kUsageAdded = add_command<UsageStatistics>(
    "usage", "Give the expected length of a use, and the reliability that test results show",
    "trawl tests data/turnstile.dot --criterion usage -o passed.jsonl\n"
    "trawl usage data/turnstile.dot passed.jsonl");

}  // namespace
}  // namespace trawl
