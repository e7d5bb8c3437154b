#include "engine/mutation/judge/timing_checker.hpp"

#include <set>
#include <utility>

namespace trawl::mutation {

TimingChecker::TimedGraph::TimedGraph(const ModelPtr& model)
    : graph(model, {}, {[this](const Step& step, LabelId /*label*/) {
              steps.push_back(step.input + '\0' + step.timing);
            }}) {}

double TimingChecker::TimedGraph::waiting_time(StateId state) {
  if (waiting_for != graph.model()) waits = graph.model()->waiting_time();
  waiting_for = graph.model();
  return waits ? waits(graph.packed(state)) : 0;
}

// A mutant has its original's inputs in their order, so the arrows of two states pair off.
bool TimingChecker::agrees(const ModelPtr& mutant, std::uint64_t max_pairs) {
  if (mutant->outline().start.timing != original_.graph.model()->outline().start.timing) {
    return false;
  }
  TimedGraph changed(mutant);
  std::vector pairs{std::pair(original_.graph.initial(), changed.graph.initial())};
  std::set met(pairs.begin(), pairs.end());
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    job_.check();
    const auto [one, other] = pairs[at];
    const Arrows ours = original_.graph.arrows(one), theirs = changed.graph.arrows(other);
    if (at == max_pairs || ours.size() != theirs.size() ||
        original_.waiting_time(one) != changed.waiting_time(other))
      return false;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      if (original_.steps[original_.graph.label(ours[i])] !=
          changed.steps[changed.graph.label(theirs[i])]) {
        return false;
      }
      const std::pair next(original_.graph.target(one, ours[i]),
                           changed.graph.target(other, theirs[i]));
      if (met.insert(next).second) pairs.push_back(next);
    }
  }
  return true;
}

}  // namespace trawl::mutation
