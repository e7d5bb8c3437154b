#include "engine/testing/traceability.hpp"

#include <algorithm>

#include "engine/testing/requirements.hpp"
#include "engine/testing/requirements/goals.hpp"

namespace trawl {
namespace {

class RequirementTracer {
 public:
  using Covered = std::vector<std::size_t>;  // requirements, with repeats

  RequirementTracer(const Outline& outline, const TestOptions& options)
      : requirements(all_requirements(outline, options)),
        by_transition_(outline.transitions.size()) {
    for (std::size_t id = 0; id < requirements.size(); ++id) {
      for (const std::uint32_t own : requirements[id].transitions)
        by_transition_[own].push_back(id);
    }
  }

  void add_fired(std::span<const std::uint32_t> transitions, Covered& covered) const {
    for (const std::uint32_t fired : transitions) {
      covered.insert(covered.end(), by_transition_[fired].begin(), by_transition_[fired].end());
    }
  }

  // `cover(test, covered)` appends what one test covers.
  template <class Cover>
  std::vector<TracedRequirement> trace(std::size_t tests, Job& job, const Cover& cover) const {
    constexpr std::size_t kTestsAtOnce = 16;
    std::vector<TracedRequirement> all(requirements.size());
    std::vector by_worker(job.threads(), all);
    job.for_each_block(
        tests, kTestsAtOnce, [&](std::size_t begin, std::size_t end, unsigned worker) {
          Covered covered;
          for (std::size_t test = begin; test < end; ++test, covered.clear()) {
            cover(test, covered);
            std::ranges::sort(covered);
            covered.erase(std::unique(covered.begin(), covered.end()), covered.end());
            // A worker meets its tests in rising order.
            for (const std::size_t id : covered) {
              TracedRequirement& own = by_worker[worker][id];
              if (++own.tests <= TracedRequirement::kMostListed) own.first_tests.push_back(test);
            }
          }
        });
    for (std::size_t id = 0; id < all.size(); ++id) {
      std::vector<std::size_t>& first = all[id].first_tests;
      all[id].id = requirements[id].id;
      for (const std::vector<TracedRequirement>& found : by_worker) {
        all[id].tests += found[id].tests;
        first.insert(first.end(), found[id].first_tests.begin(), found[id].first_tests.end());
      }
      std::ranges::sort(first);
      first.resize(std::min(first.size(), TracedRequirement::kMostListed));
    }
    return all;
  }

  const std::vector<Requirement> requirements;

 private:
  std::vector<Covered> by_transition_;
};

}  // namespace

std::vector<TracedRequirement> trace_requirements(const Graph& graph, const Runs& runs,
                                                  const TestOptions& options, Job& job) {
  const RequirementTracer tracer(graph.outline(), options);
  const RequirementGoals goals(graph, options, job);
  const std::vector<Requirement>& all = goals.options().requirements;
  const std::vector<CoverageCondition> conditions = coverage_conditions(graph, all, job);
  // A test that shows one of a claim's several goals counts only if the suite shows them all.
  std::vector<bool> shown(all.size());
  for (std::size_t goal = goals.size(); goal < all.size(); ++goal)
    shown[goal] = conditions[goal].met_by(runs);
  const std::vector<bool> has_whole_claim = goals.covered(shown);
  std::vector<std::size_t> with_formulas;
  for (std::size_t goal = 0; goal < all.size(); ++goal) {
    if (goal < goals.size() ? !all[goal].formulas.empty()
                            : has_whole_claim[goals.requirement_of(goal)])
      with_formulas.push_back(goal);
  }
  return tracer.trace(runs.starts().size(), job, [&](std::size_t test, auto& covered) {
    const Runs own = runs.of_test(test);
    tracer.add_fired(graph.outline().start.transitions, covered);
    for (const EdgeId edge : own.edges())
      tracer.add_fired(graph.step_of(edge).transitions, covered);
    for (const std::size_t goal : with_formulas) {
      if (conditions[goal].met_by(own)) covered.push_back(goals.requirement_of(goal));
    }
  });
}

std::vector<TracedRequirement> trace_requirements(const ModelPtr& model, const Suite& suite,
                                                  const TestOptions& options, Job& job) {
  const RequirementTracer tracer(model->outline(), options);
  return tracer.trace(suite.size(), job, [&](std::size_t test, auto& covered) {
    Suite alone;
    suite.send(test, alone);
    tracer.add_fired(replay(model, alone, options.roles, job, Explanations::all).fired, covered);
  });
}

}  // namespace trawl
