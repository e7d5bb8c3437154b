#include "engine/models/chart/pumping.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/models/chart/agenda.hpp"
#include "engine/models/chart/interpreter.hpp"
#include "engine/models/script/analysis.hpp"

namespace trawl {
namespace {

class CyclePumper {
 public:
  explicit CyclePumper(const IndexedChart& chart) : chart_(chart), interpreter_(chart) {}

  // Searches breadth first, and tries the path to each new state from each of its ancestors.
  void search(const Snapshot& start, std::uint64_t effort) {
    const std::uint64_t last_step = steps_ + effort;
    std::vector<Visit> visits{{start, 0, 0}};
    std::set seen{std::pair(start.active, start.slots)};
    std::vector<std::uint32_t> inputs;
    for (std::size_t at = 0; at < visits.size() && steps_ < last_step && proven_.empty(); ++at) {
      interpreter_.offered(visits[at].snapshot, inputs);
      for (const std::uint32_t input : inputs) {
        const auto next = take(visits[at].snapshot, input);
        if (!next || !seen.emplace(next->active, next->slots).second) continue;
        visits.push_back({*next, at, input});
        try_cycles(visits);
      }
    }
  }

  // An input can have several outcomes, so the round that is judged must be the one that was run.
  std::vector<std::uint32_t> pumped_by(const Snapshot& from, const Snapshot& to,
                                       const std::vector<std::uint32_t>& cycle) {
    proven_.clear();
    const auto end = changed(from, to, cycle).empty() ? std::nullopt : try_round(from, cycle);
    const bool same = end && end->slots == to.slots && !proven_.empty();
    return same ? result().parts : std::vector<std::uint32_t>();
  }

  Growth result() const {
    Growth growth{.proven = !proven_.empty()};
    for (const std::uint32_t variable : growth.proven ? proven_ : suspects_) {
      growth.parts.push_back(chart_.cell_of_slot(variable) - 1);
    }
    return growth;
  }

 private:
  static constexpr std::size_t kLongestCycle = 200, kRounds = 4;

  struct Visit {
    Snapshot snapshot;
    std::size_t parent;
    std::uint32_t input;
  };
  struct Call {
    const Script* script;
    std::vector<ValueId> slots;
  };

  std::optional<Snapshot> take(const Snapshot& from, std::uint32_t input) {
    ++steps_;
    std::optional<Snapshot> next;
    interpreter_.react(from, input, [&](const Macrostep& step) { next = step.after; });
    return next;
  }

  // The variables that differ, if nothing else does. A cycle without an expiry needs no time, so
  // the sends that it adds to a timer change nothing for the next round, and count as a variable.
  std::set<std::uint32_t> changed(const Snapshot& before, const Snapshot& after,
                                  const std::vector<std::uint32_t>& cycle) const {
    if (before.active != after.active) return {};
    const bool instant = std::ranges::none_of(
        cycle, [&](std::uint32_t input) { return chart_.inputs[input].timer.has_value(); });
    const auto pending = [&](ValueId value) { return pending_sends(chart_.values[value]).size(); };
    std::set<std::uint32_t> variables;
    for (std::uint32_t slot = 0; slot < before.slots.size(); ++slot) {
      if (before.slots[slot] == after.slots[slot]) continue;
      if (instant && chart_.measures_time() && slot == chart_.deadlines_slot()) continue;
      if (!chart_.is_variable(slot) &&
          (!instant || slot >= chart_.deadlines_slot() ||
           pending(after.slots[slot]) <= pending(before.slots[slot]))) {
        return {};
      }
      variables.insert(slot);
    }
    return variables;
  }

  void try_cycles(const std::vector<Visit>& visits) {
    const Snapshot& end = visits.back().snapshot;
    std::vector<std::uint32_t> cycle;
    for (std::size_t at = visits.size() - 1; at != 0 && cycle.size() < kLongestCycle;) {
      cycle.insert(cycle.begin(), visits[at].input);
      at = visits[at].parent;
      if (proven_.empty() && !changed(visits[at].snapshot, end, cycle).empty()) pump(end, cycle);
    }
  }

  // Goes round once, and notes what that proves. Returns where it ends, if just variables changed.
  std::optional<Snapshot> try_round(const Snapshot& start,
                                    const std::vector<std::uint32_t>& cycle) {
    std::vector<Call> calls;
    interpreter_.observe([&](const Script& script, const Snapshot& now) {
      calls.push_back({&script, now.slots});
    });
    std::optional<Snapshot> end = go_round(start, cycle);
    interpreter_.observe(nullptr);
    const auto variables = end ? changed(start, *end, cycle) : std::set<std::uint32_t>();
    if (!end || variables.empty()) return std::nullopt;
    const auto endless = [&](std::uint32_t variable) {
      if (!chart_.is_variable(variable)) return true;
      const double gain = gain_of(start.slots[variable], end->slots[variable]);
      return gain != 0 && std::ranges::all_of(calls, [&](const Call& call) {
               return is_blind(call, variable, gain);
             });
    };
    if (std::ranges::all_of(variables, endless)) proven_ = variables;
    return end;
  }

  // A variable is a suspect if each of a few rounds gives it another value.
  void pump(const Snapshot& start, const std::vector<std::uint32_t>& cycle) {
    std::vector<Snapshot> rounds{start};
    while (rounds.size() <= kRounds) {
      const auto end = try_round(rounds.back(), cycle);
      if (!end || !proven_.empty()) return;
      rounds.push_back(*end);
    }
    for (const std::uint32_t variable : changed(start, rounds.back(), cycle)) {
      std::set<ValueId> values;
      for (const Snapshot& round : rounds) values.insert(round.slots[variable]);
      if (values.size() == rounds.size()) suspects_.insert(variable);
    }
  }

  std::optional<Snapshot> go_round(const Snapshot& start, const std::vector<std::uint32_t>& cycle) {
    std::optional<Snapshot> now = start;
    std::vector<std::uint32_t> inputs;
    for (const std::uint32_t input : cycle) {
      if (!now) break;
      interpreter_.offered(*now, inputs);
      now = std::ranges::binary_search(inputs, input) ? take(*now, input) : std::nullopt;
    }
    return now;
  }

  // Whether the call would act alike if the variable were any further in the direction of `gain`.
  bool is_blind(const Call& call, std::uint32_t variable, double gain) const {
    const auto& used = call.script->variables;
    const auto use = std::ranges::find(used, variable, &Script::Variable::id);
    if (use == used.end()) return true;
    if (call.script->use == ScriptUse::payload) {
      // Data that no script reads can still steer the chart, by failing.
      return !chart_.linked.read_event() && is_straight(ScriptTokens(call.script->code));
    }
    const double distance = number(call.slots[variable]) * (gain > 0 ? 1 : -1);
    return use->threshold && (*use->threshold < 0 || distance > *use->threshold);
  }

  // By how much a number has changed, rounding errors aside, or a string or list has lengthened.
  double gain_of(ValueId before, ValueId after) const {
    constexpr double kLeastGain = 1e-3;
    const double gain = number(after) - number(before);
    if (!std::isnan(gain)) return std::abs(gain) < kLeastGain ? 0 : gain;
    const std::string_view old = chart_.values[before], now = chart_.values[after];
    const bool sequence = old.starts_with('"') || old.starts_with('[');
    return sequence && now.size() > old.size() && now[0] == old[0] ? 1 : 0;
  }

  // Not a number for any other value.
  double number(ValueId value) const {
    const std::string text(chart_.values[value]);
    char* end = nullptr;
    const double parsed = std::strtod(text.c_str(), &end);
    return end == text.c_str() || !std::isfinite(parsed) ? NAN : parsed;
  }

  const IndexedChart& chart_;
  Interpreter interpreter_;
  std::uint64_t steps_ = 0;
  std::set<std::uint32_t> proven_, suspects_;
};

}  // namespace

PumpTest make_pump_test(const IndexedChart& chart, const ChartPacking& packing,
                        const ChartSteps& steps) {
  return [&packing, &steps, pumper = std::make_shared<CyclePumper>(chart)](const Cycle& cycle) {
    Snapshot from, to;
    packing.unpack(cycle.from.data(), from);
    packing.unpack(cycle.to.data(), to);
    std::vector<std::uint32_t> inputs;
    inputs.reserve(cycle.steps.size());
    for (const StepId step : cycle.steps) inputs.push_back(steps.input_of(step));
    return pumper->pumped_by(from, to, inputs);
  };
}

Growth find_growth(const IndexedChart& chart, std::span<const Snapshot> starts,
                   std::uint64_t effort) {
  if (chart.linked.variables().size() == 0 && chart.timers.empty()) return {};
  CyclePumper pumper(chart);
  for (const Snapshot& start : starts) pumper.search(start, effort / starts.size());
  return pumper.result();
}

}  // namespace trawl
