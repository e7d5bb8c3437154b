#include "engine/symbolic/diagrams/reachable_set.hpp"

#include <utility>

namespace trawl::diagrams {

bool ReachableSet::advance(Work budget, Job& job) {
  if (diagram_ || given_up_) return diagram_ != nullptr;
  const WorkingFor working(job);
  try {
    if (runners_.empty()) {
      for (LevelOrder& order : candidate_orders(*rules_, groupings_)) {
        runners_.push_back(std::make_unique<Saturation>(*rules_, std::move(order)));
      }
    }
    for (const auto& runner : runners_) {
      if (!runner->advance(budget / runners_.size(), job)) continue;
      diagram_ = runner->take_diagram();
      runners_.clear();
      return true;
    }
  } catch (const LimitReached& limit) {
    job.check();
    runners_.clear();
    given_up_ = limit;
  }
  return false;
}

}  // namespace trawl::diagrams
