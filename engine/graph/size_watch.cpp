#include "engine/graph/size_watch.hpp"

#include <algorithm>

#include "engine/graph/ordered_search.hpp"
#include "engine/support/memory.hpp"

namespace trawl {
namespace {

constexpr double kSlownessOfGraph = 4, kLeastBytesOfState = 24;

}  // namespace

SizeWatch::SizeWatch(const Model& model, Job& job, double most_states)
    : job_(job),
      turns_(model, job, kSlownessOfGraph),
      is_wanted_(job.engine() != Engine::explicit_states),
      reserve_(memory_headroom() / 4),
      most_states_(std::min(most_states, memory_headroom() / kLeastBytesOfState)) {}

bool SizeWatch::is_too_large(const OrderedSearch& search) {
  if (!is_wanted_ || search.found() < next_look_ || search.unbounded()) return false;
  next_look_ = search.found() + search.found() / 8;
  turns_.keep_up_with(search.figures(), search.expanded());
  return turns_.states_seen() > most_states_;
}

bool SizeWatch::must_give_up(const OrderedSearch& search) {
  constexpr StateId kFewStates = 10'000;
  return is_too_large(search) ||
         (is_wanted_ && search.found() > kFewStates && memory_headroom() < reserve_);
}

std::optional<Census> SizeWatch::census_after(const LimitReached& limit) try {
  if (is_wanted_ && is_out_of_room(limit, job_)) turns_.finish_alone();
  return turns_.census();
} catch (const LimitReached&) {
  return std::nullopt;
}

}  // namespace trawl
