#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "engine/models/script/script.hpp"
#include "engine/models/script/values.hpp"

namespace trawl {

// A state of a chart, unpacked.
struct Snapshot {
  std::vector<std::uint32_t> active;  // sorted, with the root
  std::vector<ValueId> slots;         // the variables, timers, deadlines, marks and histories

  bool operator==(const Snapshot&) const = default;
};

// A chart with its scripts linked and the tables that running it needs.
struct IndexedChart : Statechart {
  struct Node {
    std::uint32_t end = 0;  // its descendants are the states after it and before this
    std::vector<std::uint32_t> children, histories, transitions;
    std::uint32_t slot = 0;  // of a history
  };

  explicit IndexedChart(Statechart chart);
  IndexedChart(const IndexedChart&) = delete;
  IndexedChart& operator=(const IndexedChart&) = delete;

  bool is_below(std::uint32_t state, std::uint32_t ancestor) const {
    return state > ancestor && state < nodes[ancestor].end;
  }
  bool is_parallel(std::uint32_t state) const {
    return states[state].kind == State::Kind::parallel;
  }
  // Appends the inputs that may make a step in the state itself, apart from those of timers.
  void add_inputs_of(std::uint32_t state, std::vector<std::uint32_t>& list) const;
  // The state whose descendants a transition leaves and enters, when it leads to `targets`.
  std::uint32_t domain(const Transition& transition, std::span<const std::uint32_t> targets) const;

  std::uint32_t timer_slot(std::uint32_t timer) const { return linked.variables().size() + timer; }
  // Only if the chart measures time.
  std::uint32_t deadlines_slot() const { return timer_slot(timers.size()); }
  std::uint32_t mark_slot(std::uint32_t mark) const {
    return deadlines_slot() + (measures_time() ? 1 : 0) + mark;
  }
  bool is_variable(std::uint32_t slot) const { return slot < linked.variables().size(); }

  // States and slots share one numbering, in which a history has its number as a state. A cell is
  // one more than its part in the outline, since the root is no part.
  std::uint32_t cell_count() const { return states.size() + mark_slot(marks.size()); }
  std::uint32_t cell_of_slot(std::uint32_t slot) const { return slot_cells[slot]; }
  std::optional<std::uint32_t> slot_of_cell(std::uint32_t cell) const;

  ScriptSet linked;
  std::vector<Node> nodes;                                 // by state
  std::vector<std::vector<std::uint32_t>> takers;          // by event: its transitions
  std::vector<std::vector<std::uint32_t>> event_inputs;    // by event: those of no timer or service
  std::vector<std::vector<std::uint32_t>> service_inputs;  // by invocation
  std::vector<std::uint32_t> timer_inputs;
  std::vector<std::uint32_t> eventless;
  std::vector<std::uint32_t> slot_cells;
  mutable Values values;
};

// A history's value is a list of states. Its text starts with a zero, as no other value's does.
ValueId history_value(std::span<const std::uint32_t> states, Values::Worker& values);
// Empty for any other value.
std::span<const std::uint32_t> recorded_states(std::string_view value);

}  // namespace trawl
