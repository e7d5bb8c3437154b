#include "engine/symbolic/counting/net_counter.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace trawl::counting {
namespace {

// A place of the reduced net is in the group of one of its original places.
diagrams::Groupings reduced_groupings(const PlainNet& net, const Reduction& reduction) {
  diagrams::Groupings groupings(net.groupings.size());
  for (std::uint32_t node : reduction.roots) {
    while (!reduction.equations[node].parts.empty()) node = reduction.equations[node].parts[0];
    for (std::size_t i = 0; i < groupings.size(); ++i)
      groupings[i].push_back(net.groupings[i][node]);
  }
  return groupings;
}

}  // namespace

NetCounter::NetCounter(std::shared_ptr<const PlainNet> net)
    : net_(std::move(net)), reduction_(reduce(*net_->rules)) {
  reachable_.emplace(reduction_.rules, reduced_groupings(*net_, reduction_));
}

bool NetCounter::advance(Work budget, Job& job) {
  // To know of more would change no plan.
  constexpr double kPlenty = 1e12;
  if (!reachable_) return true;
  try {
    if (reachable_->advance(budget, job)) {
      figures_ = figures_of(*net_, reduction_, reachable_->diagram(), job);
    } else if (reachable_->given_up()) {
      given_up_ = reachable_->given_up();
    } else {
      if (markings_seen_ < kPlenty)
        markings_seen_ = std::max(markings_seen_, reachable_->markings_seen(job));
      return false;
    }
  } catch (const LimitReached& limit) {
    job.check();
    given_up_ = limit;
  } catch (const std::bad_alloc&) {
    given_up_ = no_more_memory();
  }
  reachable_.reset();
  return true;
}

}  // namespace trawl::counting
