#include "engine/models/chart/chart_net.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "engine/models/chart/fields.hpp"
#include "engine/models/chart/local_steps.hpp"
#include "engine/support/job.hpp"

namespace trawl {
namespace {

// The footprints of services and watches are exact only in states that runs reach, and a step's
// chance depends on all other steps.
bool may_be_local(const Statechart& chart) {
  return chart.timers.empty() && chart.invocations.empty() && chart.watches.empty() &&
         chart.guesses.empty() &&
         std::ranges::none_of(chart.inputs, [](const auto& input) { return input.chance > 0; });
}

Statechart without_warnings(Statechart chart) {
  chart.warn = Statechart("").warn;
  return chart;
}

// The combinations that no run reaches must leave no trace in the model, so they run on a copy.
struct ChartCopy {
  explicit ChartCopy(const Statechart& source) : chart(without_warnings(source)), steps(chart) {}

  IndexedChart chart;
  ChartSteps steps;
};

class ChartNetBuilder {
 public:
  ChartNetBuilder(const IndexedChart& original, const IndexedChart& copy, const LocalSteps& local)
      : chart_(copy), fields_(copy), local_(local), original_values_(original.values) {}

  PlainNet build() {
    PlainNet net{.groupings = {{}}};
    petri::Marking initial;
    for (const LocalSteps::Component& component : local_.components) {
      for (const LocalSteps::LocalState& state : component.states) {
        net.shows.push_back(shown_by(component, state));
        net.groupings[0].push_back(first_places_.size());
      }
      first_places_.push_back(initial.size());
      initial.push_back(1);
      initial.resize(net.shows.size());
    }
    std::vector<petri::Rule> rules;
    rules.reserve(local_.moves.size());
    for (const LocalSteps::Move& move : local_.moves) {
      WorkingFor::check();
      rules.push_back({static_cast<std::uint32_t>(rules.size()), 0, effects_of(move)});
    }
    net.rules = std::make_shared<const petri::Rules>(std::move(initial), std::move(rules));
    return net;
  }

 private:
  std::vector<Holding> shown_by(const LocalSteps::Component& component,
                                const LocalSteps::LocalState& state) {
    std::vector<Holding> shown;
    std::vector<std::uint32_t> active;
    for (std::size_t at = 0; at < state.size(); ++at) {
      if (fields_.is_slot(component.fields[at])) {
        shown.push_back({component.fields[at] - 1,
                         original_values_.intern(chart_.values[state[at]]),
                         state[at] == kUnset ? 0U : 1U});
      } else if (state[at] != ChartFields::kInactive) {
        fields_.add_with_regions(state[at], active);
      }
    }
    for (const std::uint32_t id : active) shown.push_back({id - 1, kPlainToken, 1});
    return shown;
  }

  // An active state tells the value of its holder. To test that too would tie distant places.
  std::set<std::uint32_t> implied_fields(const LocalSteps::Move& move) const {
    std::set<std::uint32_t> implied;
    for (const auto& [id, from, to] : move.changes) {
      const LocalSteps::Component& component = local_.components[id];
      for (std::size_t at = 0; from && at < component.fields.size(); ++at) {
        const auto holder = fields_.holder_of(component.fields[at]);
        if (holder && component.states[*from][at] != ChartFields::kInactive)
          implied.insert(holder->field);
      }
    }
    return implied;
  }

  std::vector<petri::Effect> effects_of(const LocalSteps::Move& move) {
    constexpr std::size_t kMostResets = 5'000'000;
    const std::set<std::uint32_t> implied = implied_fields(move);
    std::vector<petri::Effect> effects;
    for (const auto& [id, from, to] : move.changes) {
      const LocalSteps::Component& component = local_.components[id];
      const std::uint32_t first = first_places_[id];
      if (!from) {
        for (std::uint32_t state = 0; state < component.states.size(); ++state)
          effects.push_back(
              {.place = first + state, .resets = true, .gain = state == to ? 1U : 0U});
        resets_ += component.states.size();
      } else if (*from != to) {
        effects.push_back({.place = first + *from, .least = 1, .loss = 1});
        effects.push_back({.place = first + to, .gain = 1});
      } else if (component.fields.size() > 1 || !implied.contains(component.fields.front())) {
        effects.push_back({.place = first + to, .least = 1});
      }
    }
    if (resets_ > kMostResets) throw LimitReached(Limit::size, "the net has too many arcs");
    std::ranges::sort(effects, {}, &petri::Effect::place);
    return effects;
  }

  const IndexedChart& chart_;
  ChartFields fields_;
  const LocalSteps& local_;
  Values::Worker original_values_;
  std::vector<std::uint32_t> first_places_;  // by component
  std::size_t resets_ = 0;
};

}  // namespace

std::optional<PlainNet> plain_net_of(const IndexedChart& chart) try {
  if (!may_be_local(chart)) return std::nullopt;
  const auto copy = std::make_shared<ChartCopy>(chart);
  Interpreter interpreter(copy->chart);
  const Macrostep& start = interpreter.start();
  copy->steps.note_start(start);
  const std::optional<LocalSteps> local =
      find_local_steps(copy->chart, footprints_of(copy->chart), start.after, copy->steps);
  if (!local) return std::nullopt;
  PlainNet net = ChartNetBuilder(chart, copy->chart, *local).build();
  std::vector<StepId> ids;
  for (const petri::Rule& rule : net.rules->all) ids.push_back(local->moves[rule.transition].step);
  net.step = [copy, ids = std::move(ids)](std::uint32_t rule) { return copy->steps[ids[rule]]; };
  return net;
} catch (const LimitReached& limit) {
  if (limit.limit() != Limit::size) throw;
  return std::nullopt;
}

}  // namespace trawl
