#include "engine/logic/proof/confirmation.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/logic/goal.hpp"
#include "engine/model/named_input.hpp"
#include "engine/search/growth_watch.hpp"

namespace trawl {
namespace {

struct Arrival {
  std::vector<Word> state;
  std::size_t source = 0;  // among the arrivals of the step before
  StepId step = 0;
};
using Arrivals = std::vector<Arrival>;

std::string_view without_binding(const Model& model, std::string_view input) {
  return model.outline().inputs_name_transitions() ? name_in(input) : input;
}

Arrivals follow(const Model& model, Expander& expander, const Arrivals& sources,
                const std::string& input) {
  constexpr std::size_t kSideBySide = 16;
  Arrivals same, alike;
  Successors edges(model.state_words());
  for (std::size_t source = 0; source < sources.size(); ++source) {
    edges.clear();
    expander.expand({.states = sources[source].state.data(), .size = 1}, edges);
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const auto step = static_cast<StepId>(edges.labels()[edge]);
      const std::string own = model.step(step).input;
      if (without_binding(model, own) != without_binding(model, input)) continue;
      Arrivals& matches = own == input ? same : alike;
      std::vector<Word> state(edges.state(edge).begin(), edges.state(edge).end());
      if (matches.size() < kSideBySide && std::ranges::count(matches, state, &Arrival::state) == 0)
        matches.push_back({std::move(state), source, step});
    }
  }
  alike.resize(std::min(alike.size(), kSideBySide - same.size()));
  same.insert(same.end(), alike.begin(), alike.end());
  return same;
}

Trace trace_to(const Model& model, const std::vector<Arrivals>& arrivals, std::size_t last) {
  std::vector<const Arrival*> path;
  for (std::size_t step = arrivals.size(); --step > 0; last = path.back()->source)
    path.push_back(&arrivals[step][last]);
  std::ranges::reverse(path);
  TraceBuilder builder(model);
  for (const Arrival* arrival : path) builder.add(model.step(arrival->step), arrival->state);
  Trace trace = std::move(builder).finish();
  trace.shortest = false;
  return trace;
}

}  // namespace

std::optional<Trace> confirmed(const ModelPtr& model, const Trace& abstract,
                               const Formula& condition, Job& job) {
  return until_it_fits(model, [&](const ModelPtr& packed) -> std::optional<Trace> {
    const std::unique_ptr<Expander> expander = packed->expander(Edges::every, job.seed());
    std::vector<Arrivals> arrivals{{{packed->initial_state()}}};
    for (const Trace::Move& move : abstract.moves) {
      job.check();
      arrivals.push_back(follow(*packed, *expander, arrivals.back(), move.input));
      if (arrivals.back().empty()) return std::nullopt;
    }
    GoalFinder finder(*packed, {condition, condition.root(), {1, abstract.moves.size()}},
                      job.seed());
    for (std::size_t last = 0; last < arrivals.back().size(); ++last) {
      bool met = false;
      finder.find({.states = arrivals.back()[last].state.data(), .size = 1},
                  [&](std::size_t /*position*/) { met = true; });
      if (met) return trace_to(*packed, arrivals, last);
    }
    return std::nullopt;
  });
}

}  // namespace trawl
