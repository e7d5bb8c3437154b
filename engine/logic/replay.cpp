#include "engine/logic/replay.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "engine/model/walker.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

Choices choices_of(const ModelPtr& model, const PlainNet& net, const RuleRun& run, Job& job) {
  Texts keys;
  const auto key_of = [&](const Step& step) {
    return keys.intern(fmt::format("{} {}", fmt::join(step.transitions, ","), step.input));
  };
  std::unordered_map<std::uint32_t, TextId> by_rule;
  std::vector<TextId> by_step;
  Walker walker(model);
  ModelPtr packed = model;  // whose steps are known
  Choices choices;
  for (const std::uint32_t rule : run) {
    job.check();
    const auto [wanted, is_new] = by_rule.try_emplace(rule);
    if (is_new) wanted->second = key_of(net.step(rule));
    const Successors& edges = walker.edges();
    if (std::exchange(packed, walker.model()) != walker.model()) by_step.clear();
    const std::span labels(edges.labels(), edges.size());
    const auto edge = std::ranges::find(labels, wanted->second, [&](Word step) {
      if (step >= by_step.size()) by_step.resize(step + 1, kNoText);
      if (by_step[step] == kNoText) by_step[step] = key_of(packed->step(step));
      return by_step[step];
    });
    TRAWL_ASSERT(edge != labels.end());
    walker.take(choices.emplace_back(edge - labels.begin()));
  }
  return choices;
}

// Each step of a trace has the text of a whole state.
bool is_too_long_to_show(const Model& model, std::size_t steps, std::string& method) {
  constexpr std::size_t kMostHoldings = 1 << 20, kLeastOfState = 8;
  std::vector<Holding> held;
  model.contents(model.initial_state(), held);
  if (steps <= kMostHoldings / std::max(held.size(), kLeastOfState)) return false;
  method += fmt::format("; its trace of {} steps is too long to show", steps);
  return true;
}

Trace trace_along(const ModelPtr& model, const Choices& run, Job& job,
                  const std::function<void(const Model&, StateView)>& at_end) {
  Walker walker(model);
  for (const std::uint32_t edge : run) {
    job.check();
    walker.edges();
    walker.take(edge);
  }
  walker.edges();
  if (at_end) at_end(*walker.model(), walker.state());
  // The walker's packing now has room for the whole run.
  walker.reset();
  TraceBuilder builder(*walker.model());
  for (const std::uint32_t edge : run) {
    job.check();
    builder.add(walker.model()->step(walker.edges().labels()[edge]), walker.edges().state(edge));
    walker.take(edge);
  }
  Trace trace = std::move(builder).finish();
  trace.shortest = run.empty();
  return trace;
}

}  // namespace trawl
