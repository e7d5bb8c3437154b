#include "engine/logic/pump_trace.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/ordered_search.hpp"
#include "engine/model/pump_search.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// Makes the run begin in the initial state.
void prepend_way(const OrderedSearch& search, StateId start, PumpingRun& run) {
  const Model& model = *search.model();
  const auto expander = model.expander(Edges::every, 1);
  Successors edges(model.state_words());
  std::vector<PumpingRun::Move> way;
  std::vector<Word> source, target;
  for (StateId state = start; state != kInitialState; state = search.parent(state)) {
    search.states()->read(search.parent(state), 1, source);
    search.states()->read(state, 1, target);
    edges.clear();
    expander->expand({.states = source.data(), .size = 1}, edges);
    std::size_t edge = 0;
    while (edge < edges.size() && !std::ranges::equal(edges.state(edge), target)) ++edge;
    TRAWL_ASSERT(edge < edges.size());
    way.push_back({static_cast<StepId>(edges.labels()[edge]), target});
  }
  run.moves.insert(run.moves.begin(), way.rbegin(), way.rend());
  run.loop_start += way.size();
}

Pump pump_of(const Model& model, const PumpingRun& run) {
  const std::vector<Word> initial = model.initial_state();
  TraceBuilder builder(model);
  Peaks all(model.outline()), before = all, after = all;
  all.add(model, initial);
  for (const auto& [step, target] : run.moves) {
    builder.add(model.step(step), target);
    all.add(model, target);
  }
  before.add(model, run.loop_start == 0 ? initial : run.moves[run.loop_start - 1].target);
  after.add(model, run.moves.back().target);
  Pump pump{std::move(builder).finish(), {}};
  pump.trace.loop_start = run.loop_start;
  pump.trace.shortest = false;
  for (const std::uint32_t part : run.parts) {
    const Rise::Kind kind = after.rise_since(before, part);
    pump.rises.push_back({part, kind, all.of(part, kind)});
  }
  return pump;
}

std::optional<Pump> trace_in_packing(const ModelPtr& model, Job& job) {
  constexpr std::uint64_t kLeastEffort = 1 << 14, kMostEffort = 1 << 18, kMostRecent = 256;
  OrderedSearch search(model, job, OrderedSearch::Parents::keep);
  std::vector<Word> recent;
  for (std::uint64_t due = 1; !search.finished();) {
    if (search.found() >= due) {
      due = std::max<std::uint64_t>(kMostRecent, 4 * std::uint64_t{search.found()});
      const StateId count = std::min<StateId>(search.found() - search.expanded(), kMostRecent);
      const StateId first = search.found() - count;
      search.states()->read(first, count, recent);
      if (auto run = seek_pump(*model, {.states = recent.data(), .size = count},
                               std::clamp(due, kLeastEffort, kMostEffort))) {
        prepend_way(search, first + run->start, *run);
        return pump_of(*model, *run);
      }
    }
    search.plan_round();
    search.run_round([](const OrderedSearch::Block&) {});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Pump> trace_pump(const ModelPtr& model, Job& job) try {
  const WorkingFor working(job);
  if (!model->pump_test()) return std::nullopt;
  return until_it_fits(model,
                       [&](const ModelPtr& packed) { return trace_in_packing(packed, job); });
} catch (const LimitReached&) {
  return std::nullopt;
} catch (const InputError&) {  // a fault of the model, further on than the stopped search came
  return std::nullopt;
}

std::optional<Pump> pump_behind(const LimitReached& limit, const ModelPtr& model, const Job& job) {
  if (!limit.search || !limit.search->infinite) return std::nullopt;
  const bool in_haste = limit.limit() == Limit::time || limit.limit() == Limit::interrupt;
  Job afterwards(
      {.threads = job.threads(), .max_states = 1 << 22, .time_limit = in_haste ? 1.0 : 10.0});
  return trace_pump(model, afterwards);
}

}  // namespace trawl
