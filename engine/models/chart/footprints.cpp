#include "engine/models/chart/footprints.hpp"

#include <algorithm>
#include <utility>

#include "engine/models/chart/addresses.hpp"

namespace trawl {
namespace {

// A set of small numbers that is emptied in the time that it took to fill.
class Marks {
 public:
  explicit Marks(std::size_t bound) : marked_(bound) {}

  bool add(std::uint32_t number) {
    if (marked_[number]) return false;
    marked_[number] = true;
    list_.push_back(number);
    return true;
  }
  const std::vector<std::uint32_t>& list() const { return list_; }
  std::vector<std::uint32_t> take_sorted() {
    for (const std::uint32_t number : list_) marked_[number] = false;
    std::ranges::sort(list_);
    return std::exchange(list_, {});
  }

 private:
  std::vector<bool> marked_;
  std::vector<std::uint32_t> list_;
};

// Follows an input to all that it can set off.
class FootprintFinder {
 public:
  explicit FootprintFinder(const IndexedChart& chart)
      : chart_(chart),
        reads_(chart.cell_count()),
        writes_(chart.cell_count()),
        transitions_(chart.transitions.size()),
        events_(chart.events.size()),
        waiting_transitions_(chart.cell_count()),
        waiting_watches_(chart.cell_count()) {
    for (const std::uint32_t id : chart.eventless) {
      const Statechart::Transition& transition = chart.transitions[id];
      reads_.add(transition.source);
      read_script(transition.guard);
      for (const std::uint32_t cell : reads_.take_sorted())
        waiting_transitions_[cell].push_back(id);
      if (transition.guard && chart.linked[*transition.guard].reads_event) always_.push_back(id);
    }
    for (const Statechart::Watch& watch : chart.watches) {
      read_script(watch.condition);
      for (const std::uint32_t cell : reads_.take_sorted())
        waiting_watches_[cell].push_back(&watch);
    }
    transitions_.take_sorted();
    events_.take_sorted();
  }

  Footprint find(const Statechart::Input& input) {
    if (input.timer) change_timer(*input.timer);
    if (input.timer && input.name == "*") add_all_events();
    add_event(input.event);
    for (std::uint32_t id = 0; const Statechart::Invocation& service : chart_.invocations) {
      if (service.forwards) read_slot(chart_.mark_slot(service.mark));
      if (input.invocation != id++) continue;
      change_slot(chart_.mark_slot(service.mark));
      add_block(service.finalize);
    }
    for (const std::uint32_t id : always_) transitions_.add(id);
    for (std::size_t written = 0, followed = 0;;) {
      if (written < writes_.list().size()) {
        wake(writes_.list()[written++]);
      } else if (followed < transitions_.list().size()) {
        follow(chart_.transitions[transitions_.list()[followed++]]);
      } else {
        break;
      }
    }
    events_.take_sorted();
    return {reads_.take_sorted(), writes_.take_sorted(), transitions_.take_sorted()};
  }

 private:
  void add_event(std::optional<std::uint32_t> event) {
    if (!event || !events_.add(*event)) return;
    for (const std::uint32_t id : chart_.takers[*event]) transitions_.add(id);
  }

  void add_all_events() {
    for (std::uint32_t event = 0; event < chart_.events.size(); ++event) add_event(event);
  }

  void wake(std::uint32_t cell) {
    for (const std::uint32_t id : waiting_transitions_[cell]) transitions_.add(id);
    for (const Statechart::Watch* watch : waiting_watches_[cell]) {
      read_script(watch->condition);
      add_event(chart_.event_for(watch->event));
    }
  }

  void follow(const Statechart::Transition& transition) {
    reads_.add(transition.source);
    read_script(transition.guard);
    add_block(transition.actions);
    // A guard that fails raises an error for each active leaf that asks it.
    if (transition.guard && takes_errors() && has_regions(transition.source)) {
      read_subtree(transition.source);
    }
    if (transition.targets.empty()) return;
    const std::uint32_t domain = chart_.domain(transition, transition.targets);
    const auto whole = [&](std::uint32_t state) {
      return state == domain ||
             (chart_.states[state].is_history() && chart_.states[state].parent == domain);
    };
    if (chart_.is_parallel(domain) || whole(transition.source) ||
        std::ranges::any_of(transition.targets, whole)) {
      return change_states(domain + 1, chart_.nodes[domain].end);
    }
    change_branch(domain, transition.source);
    for (const std::uint32_t target : transition.targets) change_branch(domain, target);
  }

  bool takes_errors() const {
    return !chart_.error_event.empty() && chart_.event_for(chart_.error_event);
  }

  bool has_regions(std::uint32_t top) const {
    for (std::uint32_t state = top; state < chart_.nodes[top].end; ++state) {
      if (chart_.is_parallel(state)) return true;
    }
    return false;
  }

  // The child of the domain that holds the state, with its descendants.
  void change_branch(std::uint32_t domain, std::uint32_t state) {
    while (chart_.states[state].parent != domain) state = chart_.states[state].parent;
    change_states(state, chart_.nodes[state].end);
  }

  // Whether a state that is left was active matters only if leaving it has an effect.
  void change_states(std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t id = begin; id < end; ++id) {
      if (!writes_.add(id)) continue;
      const Statechart::State& state = chart_.states[id];
      if (!state.on_exit.empty()) reads_.add(id);
      if (state.is_history()) read_subtree(state.parent);
      if (state.kind == Statechart::State::Kind::final) finish(state);
      for (const std::uint32_t service : state.invocations) add(chart_.invocations[service]);
      if (!state.on_first_entry.empty()) change_slot(chart_.mark_slot(state.entered_mark));
      add_block(state.on_initial);
      for (const auto& block : state.on_first_entry) add_block(block);
      for (const auto& block : state.on_entry) add_block(block);
      for (const auto& block : state.on_exit) add_block(block);
    }
  }

  void finish(const Statechart::State& final_state) {
    if (final_state.parent == Statechart::kRoot) {
      for (std::uint32_t id = 0; id < chart_.timers.size(); ++id) change_timer(id);
      return;
    }
    for (const ScriptId script : final_state.done_data) read_script(script);
    add_event(chart_.event_for(chart_.done_event(final_state.parent)));
    const std::uint32_t above = chart_.states[final_state.parent].parent;
    if (const auto done = chart_.event_for(chart_.done_event(above));
        done && chart_.is_parallel(above)) {
      read_subtree(above);
      add_event(done);
    }
  }

  void read_subtree(std::uint32_t top) {
    for (std::uint32_t state = top + 1; state < chart_.nodes[top].end; ++state) reads_.add(state);
  }

  void read_slot(std::uint32_t slot) { reads_.add(chart_.cell_of_slot(slot)); }

  void change_slot(std::uint32_t slot) {
    read_slot(slot);
    writes_.add(chart_.cell_of_slot(slot));
  }

  void change_timer(std::uint32_t timer) {
    change_slot(chart_.timer_slot(timer));
    if (chart_.measures_time()) change_slot(chart_.deadlines_slot());
    if (chart_.clock_mark) change_slot(chart_.mark_slot(*chart_.clock_mark));
  }

  void read_script(std::optional<ScriptId> id) {
    if (!id) return;
    for (const auto& variable : chart_.linked[*id].variables)
      reads_.add(chart_.cell_of_slot(variable.id));
    for (const std::uint32_t state : chart_.linked[*id].states) reads_.add(state);
    if (!chart_.error_event.empty()) add_event(chart_.event_for(chart_.error_event));
  }

  void add_block(const Statechart::Block& block) {
    for_each_action(block, [this](const Statechart::Action& action) {
      std::visit([this](const auto& one) { add(one); }, action);
    });
  }

  void add(const Statechart::Run& run) {
    read_script(run.script);
    for (const auto& variable : chart_.linked[run.script].variables) change_slot(variable.id);
  }
  void add(const Statechart::Log& log) { read_script(log.script); }
  void add(const Statechart::ForEach& loop) {
    add(Statechart::Run{loop.clear});
    add(Statechart::Run{loop.pick});
    read_script(loop.array);
  }
  // A new id must differ from all that any slot holds.
  void add(const std::optional<Statechart::IdLocation>& location) {
    if (!location) return;
    add(Statechart::Run{location->store});
    for (std::uint32_t slot = 0; slot < chart_.mark_slot(chart_.marks.size()); ++slot)
      read_slot(slot);
  }
  void add(const Statechart::Invocation& service) {
    change_slot(chart_.mark_slot(service.mark));
    add(service.id_location);
    read_script(service.type_script);
    read_script(service.arguments);
  }
  void add(const Statechart::Send& send) {
    add(send.id_location);
    if (send.route == Statechart::Send::Route::addressed) {
      read_script(send.type.script);
      read_script(send.target.script);
      add_event(chart_.event_for(kExecutionError));
      add_event(chart_.event_for(kCommunicationError));
      for (const auto& service : chart_.invocations) read_slot(chart_.mark_slot(service.mark));
    }
    read_script(send.name_script);
    read_script(send.payload);
    if (send.delay) {
      read_script(send.delay->script);
      change_timer(send.delay->timer);
      if (!send.delay->script) return;
    }
    if (send.route == Statechart::Send::Route::outside) return;
    if (!send.name_script) return add_event(chart_.event_for(send.name));
    add_all_events();
  }
  void add(const Statechart::Cancel& cancel) {
    read_script(cancel.id.script);
    for (std::uint32_t id = 0; id < chart_.timers.size(); ++id) {
      const Statechart::Timer& timer = chart_.timers[id];
      if (timer.varies || (cancel.id.script ? !timer.id.empty() : timer.id == cancel.id.given)) {
        change_timer(id);
      }
    }
  }
  void add(const Statechart::Choose& choose) {
    for (const Statechart::Branch& branch : choose.branches) read_script(branch.condition);
  }

  const IndexedChart& chart_;
  Marks reads_, writes_, transitions_, events_;
  std::vector<std::vector<std::uint32_t>> waiting_transitions_;  // by cell
  std::vector<std::vector<const Statechart::Watch*>> waiting_watches_;
  std::vector<std::uint32_t> always_;  // eventless transitions whose guard reads the event
};

}  // namespace

std::vector<Footprint> footprints_of(const IndexedChart& chart) {
  FootprintFinder finder(chart);
  std::vector<Footprint> footprints;
  footprints.reserve(chart.inputs.size());
  for (const Statechart::Input& input : chart.inputs) footprints.push_back(finder.find(input));
  return footprints;
}

}  // namespace trawl
