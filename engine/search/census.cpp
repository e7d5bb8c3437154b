#include "engine/search/census.hpp"

#include <algorithm>
#include <new>

#include <fmt/format.h>

#include "engine/model/guesses.hpp"
#include "engine/search/growth_watch.hpp"
#include "engine/symbolic/counting/net_counter.hpp"

namespace trawl {
namespace {

constexpr Work kFirstTurn = 4'000'000;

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

// Throws LimitReached. Saturation would not end on an infinite net, so the model is asked for a
// proof of that between the turns.
Census count_symbolically(const Model& model, Job& job) {
  constexpr Work kWorkPerState = 16;
  const std::shared_ptr<const PlainNet> net = model.plain_net(job);
  if (!net) {
    throw InputError(
        "the symbolic engine cannot count this model, since it does not unfold to a "
        "place/transition net");
  }
  counting::NetCounter counter(net);
  GrowthWatch watch(model);
  const std::vector<Word> start = model.initial_state();
  for (Work done = kFirstTurn; !counter.advance(done, job); done *= 2) {
    watch.observe(done / kWorkPerState, {.states = start.data(), .size = 1});
  }
  if (counter.given_up()) throw LimitReached(*counter.given_up());
  return census_of(*counter.figures(), model);
}

// Gives the diagrams their turns beside a search.
class DiagramTurns {
 public:
  DiagramTurns(const Model& model, Job& job) : model_(model), job_(job) {}

  // Says whether the search is still of use.
  bool after_level(const Exploration& so_far, std::uint64_t expanded) {
    constexpr double kSmallestShare = 1.0 / 32;
    constexpr double kShareIfLarge = 4;
    // The level that waits is counted in, since the search cannot be broken off within it.
    const double growth = static_cast<double>(so_far.states) / static_cast<double>(expanded);
    const double edge_work = 6 + std::min<double>(2 * model_.state_words(), 200);
    const double search_work = (30 * static_cast<double>(so_far.states)) +
                               (growth * edge_work * static_cast<double>(so_far.edges));
    states_expected_ = std::max(states_expected_, growth * static_cast<double>(so_far.states));
    while (!over_) {
      const double size = std::max(states_expected_, markings_seen()) / Census::kMostListed;
      const double share = size > 1 ? kShareIfLarge : std::clamp(2 * size, kSmallestShare, 1.0);
      if (share * search_work < static_cast<double>(granted_ + next_turn())) break;
      take_turn();
    }
    return figures() == nullptr || figures()->states <= Census::kMostListed;
  }

  void finish_alone() {
    while (!over_) take_turn();
  }

  const counting::NetFigures* figures() const {
    return counter_ && counter_->figures() ? &*counter_->figures() : nullptr;
  }
  double markings_seen() const { return counter_ ? counter_->markings_seen() : 0; }
  bool holds_memory() const { return counter_ && !over_; }

 private:
  Work next_turn() const { return std::max(kFirstTurn, granted_ / 2); }

  // If the job is stopped, the search will say so.
  void take_turn() {
    const Work turn = next_turn();
    granted_ += turn;
    over_ = true;
    try {
      if (!counter_) {
        const std::shared_ptr<const PlainNet> net = model_.plain_net(job_);
        if (!net) return;
        counter_.emplace(net);
      }
      over_ = counter_->advance(turn, job_);
    } catch (const LimitReached&) {
      counter_.reset();
    } catch (const std::bad_alloc&) {
      counter_.reset();
    }
  }

  const Model& model_;
  Job& job_;
  std::optional<counting::NetCounter> counter_;
  double states_expected_ = 0;
  Work granted_ = 0;
  bool over_ = false;
};

bool is_out_of_room(const LimitReached& limit) {
  const bool infinite = limit.search && limit.search->infinite;
  return !infinite && (limit.limit() == Limit::memory || limit.limit() == Limit::size);
}

bool is_stopped(const Job& job) try {
  job.check();
  return false;
} catch (const LimitReached&) {
  return true;
}

Census count_in_turns(const ModelPtr& model, Job& job) {
  DiagramTurns turns(*model, job);
  bool wanted = true;
  SearchOptions options;
  options.go_on = [&](const Exploration& so_far, std::uint64_t expanded) {
    return wanted = turns.after_level(so_far, expanded);
  };
  Exploration listed = explore(model, job, options);
  if (wanted && (!listed.stopped || listed.stopped->limit() == Limit::guess)) return Census(listed);

  if (wanted && is_out_of_room(*listed.stopped) && !is_stopped(job)) {
    const bool was_cramped = turns.holds_memory();
    turns.finish_alone();
    const bool may_fit = turns.figures() == nullptr && turns.markings_seen() <= Census::kMostListed;
    if (was_cramped && may_fit && !is_stopped(job)) listed = explore(model, job);
  }
  if (turns.figures() == nullptr) return Census(listed);
  Census census = census_of(*turns.figures(), *model);
  if (turns.figures()->states <= Census::kMostListed) census.depth_missed = listed.stopped;
  return census;
}

}  // namespace

Census::Census(const Exploration& listed)
    : states(fmt::to_string(listed.states)),
      edges(fmt::to_string(listed.edges)),
      deadlocks(fmt::to_string(listed.deadlocks)),
      most_in_place(fmt::to_string(listed.tokens.in_place)),
      most_per_marking(fmt::to_string(listed.tokens.per_marking)),
      cut(listed.cut),
      depth(listed.depth),
      stopped(listed.stopped) {}

Census take_census(const ModelPtr& model, Job& job) {
  const WorkingFor working(job);
  if (job.engine() == Engine::explicit_states) return Census(explore(model, job));
  if (job.engine() == Engine::automatic) return count_in_turns(model, job);
  try {
    return count_symbolically(*model, job);
  } catch (const LimitReached& limit) {
    Census none;
    none.symbolic = true;
    none.stopped = limit;
    return none;
  }
}

}  // namespace trawl
