#include "engine/testing/cut_crossing.hpp"

#include <cstdint>
#include <utility>

#include "engine/graph/path_search.hpp"

namespace trawl {
namespace {

constexpr std::uint64_t kStatesBeyondCut = 10'000;

}  // namespace

CutCrossing::CutCrossing(ModelPtr whole, const Roles& roles, Job& job)
    : whole_(std::move(whole), roles), automaton_(whole_.graph(), job, kStatesBeyondCut) {}

bool CutCrossing::is_silent(StateId state) try {
  return automaton_.is_silent(state);
} catch (const LimitReached& limit) {
  if (limit.limit() != Limit::size) throw;
  automaton_.forget();
  return true;  // no output is near, so the test has none to wait for
}

std::optional<CutCrossing::Run> CutCrossing::settled(const Graph& graph, Walk walk) {
  if (whole_.graph().is_large()) {
    whole_.graph().forget({});
    automaton_.forget();
  }
  Run run;
  StateId state = kInitialState;
  const auto take = [&](std::uint32_t choice) {
    run.steps.push_back(&whole_.step_of(state, choice));
    run.targets.push_back(state = whole_.target_of(state, choice));
  };
  for (const EdgeId edge : walk) {
    const std::optional<std::uint32_t> twin = whole_.twin_of(
        state, graph.step_of(edge), [&] { return graph.state_name(graph.target(edge)); });
    if (!twin) return std::nullopt;
    take(*twin);
  }
  PathSearch<std::uint32_t> search;
  for (search.start(state); search.advance() && search.visits().size() < kStatesBeyondCut;) {
    const StateId from = search.current().state;
    if (is_silent(from)) {
      for (const std::uint32_t choice : search.path_to(search.current())) take(choice);
      break;
    }
    for (std::uint32_t choice = 0; choice < whole_.graph().arrows(from).size(); ++choice) {
      if (!whole_.graph().arrows(from)[choice].is_input())
        search.reach(choice, whole_.target_of(from, choice));
    }
  }
  return run;
}

}  // namespace trawl
