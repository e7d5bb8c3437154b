#include "engine/models/chart/inputs/event_scripts.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

class EventScripts {
 public:
  explicit EventScripts(const IndexedChart& chart) : chart_(chart), entered_(chart.states.size()) {}

  std::vector<ScriptId> run(const Statechart::Transition& first) && {
    take(first);
    std::vector<std::uint32_t> waiting = chart_.eventless;
    const auto follows = [&](std::uint32_t id) {
      const Statechart::Transition& next = chart_.transitions[id];
      const bool wakes = may_rest_in(chart_, next.source) && coexist(next.source, first.source);
      if (!wakes && !entered_[next.source]) return false;
      take(next);
      return true;
    };
    while (std::erase_if(waiting, follows) != 0) {
    }
    sort_unique(scripts_);
    return std::move(scripts_);
  }

 private:
  bool coexist(std::uint32_t one, std::uint32_t other) const {
    const auto holds_other = [&](std::uint32_t state) {
      return state == other || chart_.is_below(other, state);
    };
    std::uint32_t fork = one;
    while (!holds_other(fork)) fork = chart_.states[fork].parent;
    return fork == one || fork == other || chart_.is_parallel(fork);
  }

  void take(const Statechart::Transition& transition) {
    add(transition.guard);
    add(transition.actions);
    if (transition.targets.empty()) return;
    const std::uint32_t domain = chart_.domain(transition, transition.targets);
    for (std::uint32_t state = domain + 1; state < chart_.nodes[domain].end; ++state) {
      if (coexist(state, transition.source)) add(chart_.states[state].on_exit);
    }
    enter_targets(transition.targets, domain);
  }

  void enter_targets(const std::vector<std::uint32_t>& targets, std::uint32_t domain) {
    for (const std::uint32_t target : targets) {
      enter_by_default(target);
      for (std::uint32_t way = target; way != domain; way = chart_.states[way].parent) {
        enter(way);
        if (!chart_.is_parallel(chart_.states[way].parent)) continue;
        for (const std::uint32_t region : chart_.nodes[chart_.states[way].parent].children) {
          if (region != way) enter_by_default(region);
        }
      }
    }
  }

  void enter_by_default(std::uint32_t id) {
    const Statechart::State& state = chart_.states[id];
    enter(id);
    if (state.is_history()) {
      for (std::uint32_t any = state.parent + 1; any < chart_.nodes[state.parent].end; ++any) {
        enter(any);
        add(chart_.states[any].on_initial);
      }
    } else if (chart_.is_parallel(id)) {
      for (const std::uint32_t region : chart_.nodes[id].children) enter_by_default(region);
    } else {
      add(state.on_initial);
      enter_targets(state.initial, id);
    }
  }

  void enter(std::uint32_t id) {
    if (entered_[id]) return;
    entered_[id] = true;
    const Statechart::State& state = chart_.states[id];
    add(state.on_entry);
    add(state.on_first_entry);
    for (const ScriptId script : state.done_data) add(script);
    for (const std::uint32_t invocation : state.invocations) {
      add(chart_.invocations[invocation].type_script);
      add(chart_.invocations[invocation].arguments);
    }
    // A chart that halts leaves its final state too.
    if (state.kind == Statechart::State::Kind::final && state.parent == Statechart::kRoot)
      add(state.on_exit);
  }

  void add(std::optional<ScriptId> script) {
    if (script) scripts_.push_back(*script);
  }
  void add(const std::vector<Statechart::Block>& blocks) {
    for (const Statechart::Block& block : blocks) add(block);
  }
  void add(const Statechart::Block& block) {
    for_each_action(block, [this](const Statechart::Action& action) {
      std::visit([this](const auto& one) { add_action(one); }, action);
    });
  }
  void add_action(const Statechart::Run& run) { add(run.script); }
  void add_action(const Statechart::Send& send) {
    add(send.name_script);
    add(send.payload);
    add(send.type.script);
    add(send.target.script);
    if (send.delay) add(send.delay->script);
  }
  void add_action(const Statechart::Log& log) { add(log.script); }
  void add_action(const Statechart::Cancel& cancel) { add(cancel.id.script); }
  void add_action(const Statechart::ForEach& loop) { add(loop.array); }
  void add_action(const Statechart::Choose& choose) {
    for (const Statechart::Branch& branch : choose.branches) add(branch.condition);
  }

  const IndexedChart& chart_;
  std::vector<bool> entered_;  // by state
  std::vector<ScriptId> scripts_;
};

}  // namespace

std::vector<ScriptId> scripts_under_event(const IndexedChart& chart, std::uint32_t transition) {
  return EventScripts(chart).run(chart.transitions[transition]);
}

std::vector<ScriptId> scripts_under_return(const IndexedChart& chart, std::uint32_t state,
                                           std::uint32_t invocation) {
  return EventScripts(chart).run(
      {.source = state, .actions = chart.invocations[invocation].finalize});
}

bool may_rest_in(const IndexedChart& chart, std::uint32_t state) {
  return std::ranges::none_of(chart.nodes[state].transitions, [&](std::uint32_t id) {
    return chart.transitions[id].events.empty() && !chart.transitions[id].guard;
  });
}

}  // namespace trawl
