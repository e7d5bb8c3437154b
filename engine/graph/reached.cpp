#include "engine/graph/reached.hpp"

#include <algorithm>
#include <utility>

namespace trawl {
namespace {

std::vector<bool> listed_by_steps(const Outline& outline, const std::vector<Step>& steps,
                                  std::vector<std::uint32_t> Step::*list, std::size_t count) {
  std::vector<bool> listed(count);
  for (const std::uint32_t id : outline.start.*list) listed[id] = true;
  for (const Step& step : steps) {
    for (const std::uint32_t id : step.*list) listed[id] = true;
  }
  return listed;
}

}  // namespace

std::vector<std::uint32_t> unfired_transitions(const Outline& outline,
                                               const std::vector<Step>& steps) {
  const std::vector<bool> fired =
      listed_by_steps(outline, steps, &Step::transitions, outline.transitions.size());
  std::vector<std::uint32_t> unfired;
  for (std::uint32_t transition = 0; transition < fired.size(); ++transition) {
    if (!fired[transition]) unfired.push_back(transition);
  }
  return unfired;
}

std::vector<bool> entered_parts(const Outline& outline, const std::vector<Step>& steps) {
  return listed_by_steps(outline, steps, &Step::entered, outline.parts.size());
}

std::vector<std::uint32_t> never_held(const Graph& graph, std::vector<std::uint32_t> parts,
                                      Job& job) {
  std::vector<bool> missing(graph.outline().parts.size());
  for (const std::uint32_t part : parts) missing[part] = true;
  std::size_t left = std::count(missing.begin(), missing.end(), true);
  std::vector<Holding> held;
  for (StateId state = 0; state < graph.state_count() && left > 0; ++state) {
    job.check();
    held.clear();
    graph.contents(state, held);
    for (const Holding& holding : held) {
      left -= missing[holding.part] ? 1 : 0;
      missing[holding.part] = false;
    }
  }
  std::erase_if(parts, [&](std::uint32_t part) { return !missing[part]; });
  return parts;
}

std::vector<std::uint32_t> unreached_states(const Graph& graph, Job& job) {
  const Outline& outline = graph.outline();
  const std::vector<bool> entered = entered_parts(graph);
  std::vector<std::uint32_t> states;
  for (std::uint32_t part = 0; part < entered.size(); ++part) {
    if (outline.parts[part].kind == Part::Kind::state && !entered[part]) states.push_back(part);
  }
  return outline.notes_entered ? states : never_held(graph, std::move(states), job);
}

}  // namespace trawl
