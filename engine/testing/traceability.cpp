#include "engine/testing/traceability.hpp"

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "engine/model/walker.hpp"
#include "engine/testing/requirements.hpp"

namespace trawl {
namespace {

// One worker's findings. It meets its tests in rising order.
class RequirementTracer {
 public:
  RequirementTracer(const ModelPtr& model, std::size_t requirements, std::size_t listed)
      : traced(requirements),
        latest_(requirements, ~std::size_t{0}),
        listed_(listed),
        walker_(model) {}

  void credit(std::size_t requirement, std::size_t test) {
    if (std::exchange(latest_[requirement], test) == test) return;
    if (++traced[requirement].tests <= listed_) traced[requirement].first_tests.push_back(test);
  }

  // Calls `visit` with each step of the run. With `twins`, also with the steps beside it that no
  // test can tell from it, as replay() counts them.
  template <class Visit>
  void for_each_step(const TestRun& run, bool twins, const Visit& visit) {
    walker_.reset();
    for (const std::uint32_t choice : run.choices) {
      const Successors& edges = walker_.edges();
      if (walker_.model() != steps_of_) steps_.clear();
      steps_of_ = walker_.model();
      const Step& taken = step(edges.labels()[choice]);
      visit(taken);
      for (std::size_t edge = choice + 1; twins && edge < edges.size(); ++edge) {
        if (!std::ranges::equal(edges.state(edge), edges.state(choice))) continue;
        const Step& other = step(edges.labels()[edge]);
        if (other.input == taken.input && other.output == taken.output) visit(other);
      }
      walker_.take(choice);
    }
  }

  std::vector<TracedRequirement> traced;

 private:
  const Step& step(StepId id) {
    const auto [known, added] = steps_.try_emplace(id);
    if (added) known->second = steps_of_->step(id);
    return known->second;
  }

  std::vector<std::size_t> latest_;  // by requirement: the last test that covered it
  std::size_t listed_;
  Walker walker_;
  ModelPtr steps_of_;
  std::unordered_map<StepId, Step> steps_;
};

bool shown_on(Walk path, const Evidence& evidence, const Graph& graph) {
  const auto arrives = [&](EdgeId edge) { return evidence.met_in(graph.target(edge)); };
  return evidence.met_in(kInitialState) || std::ranges::any_of(path, arrives) ||
         evidence.witnessed_by(path);
}

}  // namespace

Path path_in(const Graph& graph, const TestRun& run) {
  Path path;
  path.reserve(run.choices.size());
  StateId state = kInitialState;
  for (const std::uint32_t choice : run.choices) {
    state = graph.target(path.emplace_back(graph.edges(state).first + choice));
  }
  return path;
}

std::vector<TracedRequirement> trace_requirements(const ModelPtr& model, const Graph* graph,
                                                  const Replayed& replayed,
                                                  const TestOptions& options, std::size_t listed,
                                                  Job& job) {
  const std::vector<Requirement> requirements = all_requirements(model->outline(), options);
  std::vector<TracedRequirement> all;
  std::vector<std::vector<std::size_t>> by_transition(model->outline().transitions.size());
  std::vector<std::size_t> with_formulas;
  bool any_transition = false;
  for (const Requirement& requirement : requirements) {
    for (const std::uint32_t own : requirement.transitions)
      by_transition[own].push_back(all.size());
    if (!requirement.formulas.empty()) with_formulas.push_back(all.size());
    any_transition |= !requirement.transitions.empty();
    all.push_back({requirement.id});
  }
  std::vector<Evidence> evidence;
  if (!with_formulas.empty()) evidence = gather_evidence(*graph, requirements, job);

  const auto trace = [&](RequirementTracer& tracer, std::size_t test) {
    job.check();
    if (any_transition) {
      tracer.for_each_step(replayed.runs[test], !options.roles.marked(), [&](const Step& step) {
        for (const std::uint32_t fired : step.transitions) {
          for (const std::size_t id : by_transition[fired]) tracer.credit(id, test);
        }
      });
    }
    if (with_formulas.empty()) return;
    const Path path = path_in(*graph, replayed.runs[test]);
    for (const std::size_t id : with_formulas) {
      if (shown_on(path, evidence[id], *graph)) tracer.credit(id, test);
    }
  };
  constexpr std::size_t kTestsAtOnce = 16;
  std::vector<std::unique_ptr<RequirementTracer>> tracers(job.threads());
  job.for_each_block(replayed.runs.size(), kTestsAtOnce,
                     [&](std::size_t begin, std::size_t end, unsigned worker) {
                       auto& own = tracers[worker];
                       if (!own)
                         own = std::make_unique<RequirementTracer>(model, all.size(), listed);
                       for (std::size_t test = begin; test < end; ++test) trace(*own, test);
                     });

  for (const auto& tracer : tracers) {
    for (std::size_t id = 0; tracer && id < all.size(); ++id) {
      const TracedRequirement& found = tracer->traced[id];
      std::vector<std::size_t>& first = all[id].first_tests;
      all[id].tests += found.tests;
      first.insert(first.end(), found.first_tests.begin(), found.first_tests.end());
      std::ranges::sort(first);
      first.resize(std::min(first.size(), listed));
    }
  }
  return all;
}

}  // namespace trawl
