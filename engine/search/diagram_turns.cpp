#include "engine/search/diagram_turns.hpp"

#include <algorithm>
#include <new>

#include "engine/model/guesses.hpp"
#include "engine/search/edge_work.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/symbolic/counting/net_counter.hpp"

namespace trawl {
namespace {

Census census_of(const counting::NetFigures& figures, const Model& model) {
  Census census;
  census.states = figures.states.str();
  census.edges = figures.edges.str();
  census.deadlocks = figures.deadlocks.str();
  census.most_in_place = figures.most_in_place.str();
  census.most_per_marking = figures.most_per_marking.str();
  census.symbolic = true;
  if (model.has_guesses()) census.stopped = lack_of_inputs(model.outline());
  return census;
}

}  // namespace

DiagramTurns::DiagramTurns(const Model& model, Job& job, double slowness)
    : model_(model), job_(job), slowness_(slowness) {}

DiagramTurns::~DiagramTurns() = default;

void DiagramTurns::keep_up_with(const Exploration& so_far, std::uint64_t expanded) {
  constexpr double kSmallestShare = 1.0 / 128, kShareIfLarge = 4, kLongSearch = 2e10;
  // The level that waits is counted in, since the search cannot be broken off within it.
  const double states = so_far.states, growth = states / expanded;
  if (edge_work_ == 0) edge_work_ = EdgeWork(model_).when_listed();
  const double search_work = slowness_ * (30 * states + growth * edge_work_ * so_far.edges);
  states_expected_ = std::max(states_expected_, growth * growth * states);
  while (!over_) {
    const double size = std::max(std::max(states_expected_, states_seen_) / Census::kMostListed,
                                 std::min(search_work / kLongSearch, 1.0));
    const double share =
        size > 1 ? kShareIfLarge : std::clamp(4 * size * size, kSmallestShare, 1.0);
    if (share * search_work < granted_ + next_turn()) break;
    take_turn();
  }
}

// Saturation would not end on an infinite net, so the model is asked for a proof of that.
void DiagramTurns::finish_alone() {
  constexpr Work kWorkPerState = 16;
  GrowthWatch watch(model_);
  const std::vector<Word> start = model_.initial_state();
  for (take_turn(); !over_; take_turn())
    watch.observe(granted_ / kWorkPerState, {.states = start.data(), .size = 1});
}

Work DiagramTurns::next_turn() const {
  constexpr Work kFirstTurn = 4'000'000;
  return std::max(kFirstTurn, granted_ / 2);
}

// If the job is stopped, the search will say so.
void DiagramTurns::take_turn() {
  if (over_) return;
  const Work turn = next_turn();
  granted_ += turn;
  over_ = true;
  try {
    if (!counter_) {
      const std::shared_ptr<const PlainNet> net = model_.plain_net(job_);
      if (!net) return;
      counter_ = std::make_unique<counting::NetCounter>(net);
    }
    over_ = counter_->advance(turn, job_);
    states_seen_ = counter_->markings_seen();
    given_up_ = counter_->given_up();
    if (const auto& figures = counter_->figures()) {
      census_ = census_of(*figures, model_);
      states_seen_ = figures->states.convert_to<double>();
    }
  } catch (const LimitReached& limit) {
    given_up_ = limit;
  } catch (const std::bad_alloc&) {
    given_up_ = no_more_memory();
  }
  if (over_) counter_.reset();
}

bool is_out_of_room(const LimitReached& limit, const Job& job) try {
  job.check();
  const bool infinite = limit.search && limit.search->infinite;
  return !infinite && (limit.limit() == Limit::memory || limit.limit() == Limit::size);
} catch (const LimitReached&) {
  return false;
}

}  // namespace trawl
