#include "engine/search/census.hpp"

#include <fmt/format.h>

#include "engine/search/diagram_turns.hpp"

namespace trawl {
namespace {

Census count_in_turns(const ModelPtr& model, Job& job) {
  DiagramTurns turns(*model, job);
  const auto is_large = [&] { return turns.states_seen() > Census::kMostListed; };
  bool wanted = true;
  SearchOptions options;
  options.go_on = [&](const Exploration& so_far, std::uint64_t expanded) {
    turns.keep_up_with(so_far, expanded);
    return wanted = !turns.census() || !is_large();
  };
  Exploration listed = explore(model, job, options);
  if (wanted && (!listed.stopped || listed.stopped->limit() == Limit::guess)) return Census(listed);

  if (wanted && listed.stopped && is_out_of_room(*listed.stopped, job)) {
    const bool was_cramped = turns.holds_memory();
    try {
      turns.finish_alone();
    } catch (const LimitReached& limit) {
      listed.stopped = limit;
    }
    if (was_cramped && !turns.census() && !is_large() && is_out_of_room(*listed.stopped, job))
      listed = explore(model, job);
  }
  Census census = turns.census().value_or(Census(listed));
  if (census.symbolic && !is_large()) census.depth_missed = listed.stopped;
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

Census count_on_diagrams(const Model& model, Job& job) {
  const WorkingFor working(job);
  Census none;
  none.symbolic = true;
  try {
    if (!model.plain_net(job)) refuse_symbolic_engine();
    DiagramTurns turns(model, job);
    turns.finish_alone();
    none.stopped = turns.given_up();
    return turns.census().value_or(none);
  } catch (const LimitReached& limit) {
    none.stopped = limit;
    return none;
  }
}

Census take_census(const ModelPtr& model, Job& job) {
  const WorkingFor working(job);
  if (job.engine() == Engine::explicit_states) return Census(explore(model, job));
  return job.engine() == Engine::symbolic ? count_on_diagrams(*model, job)
                                          : count_in_turns(model, job);
}

}  // namespace trawl
