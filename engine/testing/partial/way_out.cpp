#include "engine/testing/partial/way_out.hpp"

#include <algorithm>
#include <cstddef>

#include "engine/testing/test_graph.hpp"

namespace trawl {

WayOut::WayOut(const ModelPtr& model, const TestOptions& options, Job& job)
    : ending_(options.ending), job_(job), graph_(model, options.roles, {}), random_(job.seed()) {}

bool WayOut::lead(Choices& run) {
  if (graph_.is_large()) graph_.forget({});
  bool can_stop = false;
  try {
    StateId state = kInitialState;
    for (const std::uint32_t choice : run)
      state = graph_.target(state, graph_.arrows(state)[choice]);
    graph_.arrows(state);
    can_stop = ending_ == Ending::anywhere;
    return is_end(state) || search(state, run) || walk(state, run) || can_stop;
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::size) throw;
    return can_stop;
  }
}

bool WayOut::is_end(StateId state) {
  job_.check();
  const Arrows arrows = graph_.arrows(state);
  if (ending_ == Ending::anywhere) return std::ranges::all_of(arrows, &Arrow::is_input);
  return (may_return(ending_) && state == kInitialState) ||
         (ending_ != Ending::initial && arrows.empty() && graph_.cuts(state).empty());
}

bool WayOut::search(StateId from, Choices& run) {
  constexpr std::size_t kMostStates = 1000;
  for (nearest_.start(from); nearest_.advance() && nearest_.visits().size() < kMostStates;) {
    const StateId state = nearest_.current().state;
    for (std::uint32_t choice = 0; choice < graph_.arrows(state).size(); ++choice) {
      const Arrow& arrow = graph_.arrows(state)[choice];
      if (!may_take(arrow)) continue;
      const StateId target = graph_.target(state, arrow);
      if (!nearest_.reach(choice, target) || !is_end(target)) continue;
      nearest_.append_path(nearest_.visits().back(), run);
      return true;
    }
  }
  return false;
}

// A walk takes the same kinds of step as the search. Its lengths double, so a short way is
// likelier.
bool WayOut::walk(StateId from, Choices& run) {
  constexpr std::size_t kShortest = 32, kLongest = 1024;
  Choices allowed;
  for (std::size_t length = kShortest; length <= kLongest; length *= 2) {
    Choices longer = run;
    for (StateId state = from; longer.size() < run.size() + length;) {
      const Arrows arrows = graph_.arrows(state);
      allowed.clear();
      for (std::uint32_t choice = 0; choice < arrows.size(); ++choice) {
        if (may_take(arrows[choice])) allowed.push_back(choice);
      }
      if (allowed.empty()) break;
      state =
          graph_.target(state, arrows[longer.emplace_back(allowed[random_.below(allowed.size())])]);
      if (!is_end(state)) continue;
      run = longer;
      return true;
    }
  }
  return false;
}

}  // namespace trawl
