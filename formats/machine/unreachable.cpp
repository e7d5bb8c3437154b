#include "formats/machine/unreachable.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "engine/models/chart/structure.hpp"

namespace trawl {
namespace {

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

constexpr std::size_t kShown = 10;

// `names` are the first of `count`.
std::string listed(const std::vector<std::string>& names, std::size_t count, const char* noun) {
  return fmt::format("{} ({}{})", counted(count, noun),
                     fmt::join(names.begin(), names.begin() + std::min(count, kShown), ", "),
                     count > kShown ? ", ..." : "");
}

template <class Arcs>
void warn_of_unreached(const std::vector<bool>& reached, const std::vector<std::string>& states,
                       const Arcs& arcs, const Warn& warn) {
  std::vector<std::string> lost;
  for (std::size_t state = 0; state < reached.size() && lost.size() < kShown; ++state) {
    if (!reached[state]) lost.push_back(states[state]);
  }
  if (lost.empty()) return;
  const auto leaving =
      std::ranges::count_if(arcs, [&](const auto& arc) { return !reached[arc.source]; });
  warn(fmt::format("unreachable: {} and {}",
                   listed(lost, std::ranges::count(reached, false), "state"),
                   counted(leaving, "transition")));
}

}  // namespace

void warn_of_unreachable(const Machine& machine, const Warn& warn) {
  warn_of_unreached(reachable_states(machine), machine.states, machine.arcs, warn);
}

void warn_of_unreachable(const Statechart& chart, const Warn& warn) {
  warn_of_unreached(reachable_states(chart), chart.state_names.list(), chart.transitions, warn);
}

void warn_of_unvisited(const Model& model, const Warn& warn) {
  const auto [states, transitions] = unvisited_in(model);
  if (states.empty() && transitions.empty()) return;
  const std::string never = model.outline().guesses.empty() ? "unreachable, since never "
                                                            : "with the guessed inputs, never ";
  if (!states.empty()) warn(never + "entered: " + listed(states, states.size(), "state"));
  if (!transitions.empty())
    warn(never + "taken: " + listed(transitions, transitions.size(), "transition"));
}

}  // namespace trawl
