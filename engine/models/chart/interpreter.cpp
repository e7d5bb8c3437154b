#include "engine/models/chart/interpreter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

using StateKind = Statechart::State::Kind;
constexpr std::uint32_t kRoot = Statechart::kRoot;

}  // namespace

Interpreter::Interpreter(const IndexedChart& chart)
    : chart_(chart),
      executor_(chart, now_, step_.output, step_.branches),
      asked_in_(chart.states.size()),
      next_child_(chart.states.size(), kRoot) {}

const Macrostep& Interpreter::start() {
  step_ = {};
  choices_.clear();
  choices_made_ = 0;
  now_ = {{kRoot}, std::vector<ValueId>(chart_.slot_cells.size())};
  executor_.begin("", kUnset);
  executor_.agenda().begin_step();
  to_invoke_.clear();
  for (const std::string& name : chart_.declared) {
    const TextId variable = chart_.linked.variables().find(name);
    if (variable != kNoText) now_.slots[variable] = executor_.values().intern("undefined");
  }
  for (const Statechart::Block& block : chart_.set_up) executor_.execute(block);
  enter_below(kRoot);
  defaulted_histories_.clear();
  settle();
  executor_.agenda().finish_step(step_.timing);
  return step_;
}

void Interpreter::offered(const Snapshot& from, std::vector<std::uint32_t>& inputs) const {
  inputs.clear();
  if (has_halted(from)) return;
  for (const std::uint32_t state : from.active) chart_.add_inputs_of(state, inputs);
  for (std::uint32_t timer = 0; timer < chart_.timers.size(); ++timer) {
    if (from.slots[chart_.timer_slot(timer)] != kUnset)
      inputs.push_back(chart_.timer_inputs[timer]);
  }
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
}

// Runs the step again for each combination of its choices, counting through them like an odometer.
void Interpreter::react(const Snapshot& from, const Statechart::Input& input,
                        const std::function<void(const Macrostep&)>& report) {
  choices_.clear();
  for (std::size_t outcomes = 0; outcomes < kMaxOutcomes; ++outcomes) {
    now_ = from;
    if (run_input(input)) report(step_);
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().options) {
      choices_.pop_back();
    }
    if (choices_.empty()) return;
  }
  throw LimitReached(
      Limit::size, fmt::format("the event '{}' has more than {} outcomes in one state", input.name,
                               kMaxOutcomes));
}

bool Interpreter::has_halted(const Snapshot& snapshot) const {
  return chart_.states[snapshot.active[1]].kind == StateKind::final;
}

bool Interpreter::run_input(const Statechart::Input& input) {
  step_.fired.clear();
  step_.entered.clear();
  step_.domains.clear();
  step_.branches.clear();
  step_.output.clear();
  step_.probability = 1;
  choices_made_ = 0;
  step_.computed_input.clear();
  executor_.agenda().begin_step();
  to_invoke_.clear();
  bool has_effect = true;
  if (input.timer) {
    if (!expire(*input.timer)) return false;
    if (executor_.has_event()) {
      take_event();
      settle();
    }
  } else {
    const auto* service = input.invocation ? &chart_.invocations[*input.invocation] : nullptr;
    if (service != nullptr && executor_.mark(service->mark) == kUnset) return false;
    executor_.begin(input.event_name(), executor_.values().intern(input.data), input.invocation);
    has_effect = service != nullptr &&
                 (!service->finalize.empty() || executor_.mark(service->mark) == kUnset);
    if (input.event) {
      select(input.event);
      microstep();
    }
    settle();
  }
  executor_.agenda().finish_step(step_.timing);
  return has_effect || !step_.fired.empty() || !step_.output.empty();
}

// Delivers one of the timer's pending sends, unless another timer's must come first.
bool Interpreter::expire(std::uint32_t timer) {
  const std::span<const std::uint32_t> due = executor_.agenda().due(timer);
  if (due.empty()) return false;
  const PendingSend send = executor_.agenda().expire(timer, due[choose(due.size())]);
  if (chart_.timers[timer].event == "*") step_.computed_input = send.event;
  executor_.begin("", kUnset);
  executor_.deliver(send);
  return true;
}

void Interpreter::settle() {
  for (std::size_t count = 0; !has_halted(now_); ++count) {
    if (count == kMaxMicrosteps) refuse_restless();
    selected_.clear();
    if (!chart_.eventless.empty()) select(std::nullopt);
    if (!selected_.empty()) {
      microstep();
      continue;
    }
    if (!to_invoke_.empty() && !executor_.has_internal_event()) start_services();
    if (!executor_.has_event()) return;
    take_event();
  }
  for (const auto& block : chart_.states[now_.active[1]].on_exit) executor_.execute(block);
  executor_.agenda().cancel_all();
}

void Interpreter::take_event() {
  const auto event = executor_.next_event();
  selected_.clear();
  if (event) select(event);
  if (selected_.empty() || chart_.events[*event] == "*") executor_.note_unhandled();
  microstep();
}

void Interpreter::start_services() {
  for (const std::uint32_t state : to_invoke_) {
    for (const std::uint32_t id : chart_.states[state].invocations) {
      executor_.invoke(chart_.invocations[id]);
    }
  }
  to_invoke_.clear();
}

// The guard of an eventless transition that fails is asked again after each error that it raises.
void Interpreter::refuse_restless() const {
  const std::string last = step_.fired.empty() ? "" : chart_.transitions[step_.fired.back()].name;
  const std::string error = executor_.last_error();
  throw InputError({chart_.file, 0, last.empty() ? "" : fmt::format("transition '{}'", last)},
                   fmt::format("the chart does not come to rest within {} internal steps{}{}",
                               kMaxMicrosteps, error.empty() ? "" : "; the last error: ", error));
}

std::size_t Interpreter::choose(std::size_t options) {
  if (options == 1) return 0;
  if (choices_made_ == choices_.size()) choices_.push_back({0, options});
  return choices_[choices_made_++].taken;
}

// Each active leaf offers the event to itself and then to its ancestors, until one takes it. Asking
// an ancestor again for another leaf matters only if a guard fails, and so raises a further error.
void Interpreter::select(std::optional<std::uint32_t> event) {
  selected_.clear();
  ++selection_;
  const std::uint64_t errors = executor_.error_count();
  for (const std::uint32_t leaf : now_.active) {
    if (!chart_.nodes[leaf].children.empty()) continue;
    for (std::uint32_t state = leaf;; state = chart_.states[state].parent) {
      const bool fresh = std::exchange(asked_in_[state], selection_) != selection_;
      if (!fresh && executor_.error_count() == errors) break;
      const auto transition = enabled_at(state, event);
      if (transition && fresh) add_unless_preempted(*transition);
      if (transition || state == kRoot) break;
    }
  }
}

std::optional<std::uint32_t> Interpreter::enabled_at(std::uint32_t state,
                                                     std::optional<std::uint32_t> event) {
  enabled_.clear();
  for (const std::uint32_t id : chart_.nodes[state].transitions) {
    const Statechart::Transition& transition = chart_.transitions[id];
    const bool matches =
        event ? std::ranges::binary_search(transition.events, *event) : transition.events.empty();
    if (!matches || (confined_to_ && !std::ranges::binary_search(*confined_to_, id))) continue;
    if (!executor_.holds(transition.guard)) continue;
    if (!chart_.nondeterministic) return id;
    enabled_.push_back(id);
  }
  if (enabled_.empty()) return std::nullopt;
  const std::uint32_t chosen = enabled_[choose(enabled_.size())];
  step_.probability *= chart_.transitions[chosen].probability;
  return chosen;
}

// Of two transitions that leave the same state, the one from further inside wins, else the earlier.
void Interpreter::add_unless_preempted(std::uint32_t id) {
  const Statechart::Transition& transition = chart_.transitions[id];
  if (transition.targets.empty()) return selected_.push_back({id, std::nullopt});
  resolved_.clear();
  resolve(transition.targets, false);
  const std::uint32_t domain = chart_.domain(transition, resolved_);
  const auto conflicts = [&](const Selected& other) {
    return other.domain && (*other.domain == domain || chart_.is_below(domain, *other.domain) ||
                            chart_.is_below(*other.domain, domain));
  };
  for (const Selected& other : selected_) {
    const std::uint32_t source = chart_.transitions[other.transition].source;
    if (conflicts(other) && !chart_.is_below(transition.source, source)) return;
  }
  std::erase_if(selected_, conflicts);
  selected_.push_back({id, domain});
}

// Appends the targets to resolved_, each history as the states that it stands for.
void Interpreter::resolve(std::span<const std::uint32_t> targets, bool entering) {
  for (const std::uint32_t target : targets) {
    if (!chart_.states[target].is_history()) {
      resolved_.push_back(target);
    } else if (const ValueId record = now_.slots[chart_.nodes[target].slot]; record != kUnset) {
      std::ranges::copy(recorded_states(chart_.values[record]), std::back_inserter(resolved_));
    } else {
      if (entering) defaulted_histories_.push_back(target);
      resolve(chart_.states[target].initial, entering);
    }
  }
}

void Interpreter::microstep() {
  if (selected_.empty()) return;
  for (const Selected& selected : selected_) {
    executor_.note_guard(chart_.transitions[selected.transition].guard);
  }
  watched_.clear();
  for (const auto& watch : chart_.watches) watched_.push_back(executor_.holds(watch.condition));

  // The domains are apart from each other, and in the document's order.
  for (std::size_t i = selected_.size(); i-- > 0;) {
    if (const auto domain = selected_[i].domain) leave_below(*domain);
  }
  for (const Selected& selected : selected_) {
    step_.fired.push_back(selected.transition);
    if (const auto via = chart_.transitions[selected.transition].via) step_.entered.push_back(*via);
    executor_.execute(chart_.transitions[selected.transition].actions);
  }
  for (const Selected& selected : selected_) {
    if (!selected.domain) continue;
    step_.domains.push_back(*selected.domain);
    aim_at(chart_.transitions[selected.transition].targets, *selected.domain);
    enter_children(*selected.domain);
    defaulted_histories_.clear();
  }

  for (std::size_t i = 0; i < chart_.watches.size(); ++i) {
    const Statechart::Watch& watch = chart_.watches[i];
    if (watched_[i] || !executor_.holds(watch.condition)) continue;
    executor_.note_guard(watch.condition);
    executor_.raise(watch.event);
  }
}

std::span<const std::uint32_t> Interpreter::active_below(std::uint32_t state) const {
  return {std::ranges::upper_bound(now_.active, state),
          std::ranges::lower_bound(now_.active, chart_.nodes[state].end)};
}

void Interpreter::record_histories(std::uint32_t state) {
  for (const std::uint32_t history : chart_.nodes[state].histories) {
    const bool deep = chart_.states[history].kind == StateKind::deep_history;
    recorded_.clear();
    for (const std::uint32_t below : active_below(state)) {
      if (deep ? chart_.nodes[below].children.empty() : chart_.states[below].parent == state) {
        recorded_.push_back(below);
      }
    }
    now_.slots[chart_.nodes[history].slot] = history_value(recorded_, executor_.values());
  }
}

void Interpreter::leave_below(std::uint32_t domain) {
  const auto leaving = active_below(domain);
  for (const std::uint32_t state : leaving) record_histories(state);
  const std::size_t first = leaving.data() - now_.active.data();
  for (std::size_t at = first + leaving.size(); at-- > first;) {
    const Statechart::State& state = chart_.states[now_.active[at]];
    for (const auto& block : state.on_exit) executor_.execute(block);
    for (const std::uint32_t id : state.invocations) executor_.cancel(chart_.invocations[id]);
    if (!state.invocations.empty()) std::erase(to_invoke_, now_.active[at]);
    now_.active.erase(now_.active.begin() + at);
  }
}

// Marks the way down from a state to each target.
void Interpreter::aim_at(std::span<const std::uint32_t> targets, std::uint32_t from) {
  resolved_.clear();
  resolve(targets, true);
  for (std::uint32_t state : resolved_) {
    for (; state != from; state = chart_.states[state].parent) {
      next_child_[chart_.states[state].parent] = state;
    }
  }
}

// For a state that has just been entered.
void Interpreter::enter_below(std::uint32_t state) {
  if (chart_.nodes[state].children.empty()) return;
  if (next_child_[state] == kRoot) {
    aim_at(chart_.states[state].initial, state);
    executor_.execute(chart_.states[state].on_initial);
  }
  for (const std::uint32_t history : defaulted_histories_) {
    if (chart_.states[history].parent == state)
      executor_.execute(chart_.states[history].on_initial);
  }
  enter_children(state);
}

void Interpreter::enter_children(std::uint32_t state) {
  const std::uint32_t next = std::exchange(next_child_[state], kRoot);
  if (!chart_.is_parallel(state)) return enter(next);
  for (const std::uint32_t child : chart_.nodes[state].children) enter(child);
}

void Interpreter::enter(std::uint32_t state) {
  step_.entered.push_back(state);
  now_.active.insert(std::ranges::upper_bound(now_.active, state), state);
  const Statechart::State& entered = chart_.states[state];
  if (!entered.invocations.empty()) insert_sorted(to_invoke_, state);
  if (!entered.on_first_entry.empty() &&
      std::exchange(executor_.mark(entered.entered_mark), kTrue) == kUnset) {
    for (const auto& block : entered.on_first_entry) executor_.execute(block);
  }
  for (const auto& block : entered.on_entry) executor_.execute(block);
  if (entered.kind == StateKind::final) announce_done(state);
  enter_below(state);
}

void Interpreter::announce_done(std::uint32_t final_state) {
  const std::uint32_t parent = chart_.states[final_state].parent;
  if (parent == kRoot) return;
  executor_.raise(chart_.done_event(parent), chart_.states[final_state].done_data);
  const std::uint32_t above = chart_.states[parent].parent;
  if (chart_.is_parallel(above) && is_done(above)) executor_.raise(chart_.done_event(above));
}

bool Interpreter::is_done(std::uint32_t state) const {
  if (chart_.is_parallel(state)) {
    return std::ranges::all_of(chart_.nodes[state].children,
                               [this](std::uint32_t child) { return is_done(child); });
  }
  const auto below = active_below(state);
  return !below.empty() && chart_.states[below.front()].kind == StateKind::final;
}

}  // namespace trawl
