#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/models/chart/agenda.hpp"
#include "engine/models/chart/indexed_chart.hpp"
#include "engine/models/script/runner.hpp"

namespace trawl {

// Carries out a chart's actions and conditions on a snapshot, and queues the events that they send.
class Executor {
 public:
  // Sees each script, with the slots, before it runs.
  using Observer = std::function<void(const Script&, const Snapshot&)>;

  Executor(const IndexedChart& chart, Snapshot& now, std::string& output,
           std::vector<std::uint32_t>& branches);

  Values::Worker& values() { return values_; }
  Agenda& agenda() { return agenda_; }
  void observe(Observer observer) { observer_ = std::move(observer); }

  // Starts a step: nothing is queued, and scripts see this event.
  void begin(std::string_view event, ValueId data);
  void execute(const Statechart::Block& block) { completes(block); }
  // Notes no branches. A guard's branches count only if its transition is taken, and note_guard()
  // then notes them.
  bool holds(std::optional<ScriptId> condition) {
    return !condition || run_script(*condition).value == kTrue;
  }
  void note_guard(std::optional<ScriptId> guard) {
    if (guard && chart_.note_branches) evaluate(*guard);
  }
  void raise(std::string_view event, std::optional<ScriptId> payload = std::nullopt);
  // Queues the event or gives it as an output, as its route says.
  void deliver(Statechart::Send::Route route, std::string_view name, ValueId data);
  // Takes the next queued event, internal ones first, and shows it to scripts.
  std::optional<std::uint32_t> next_event();

 private:
  struct Occurrence {
    std::uint32_t event;
    ValueId description;  // what scripts see as `_event`
  };

  ScriptRunner::Result run_script(ScriptId id);
  void fail(const Script& script, std::string_view error);
  // These give nothing, or false, after a script fails.
  std::optional<ValueId> evaluate(ScriptId id);
  std::optional<Duration> duration(const Statechart::Delay& delay);
  bool completes(const Statechart::Block& block);
  bool perform(const Statechart::Run& run);
  bool perform(const Statechart::Send& send);
  bool perform(const Statechart::Cancel& cancel);
  bool perform(const Statechart::Choose& choose);

  void enqueue(bool internal, std::string_view name, ValueId data);
  ValueId describe(bool internal, std::string_view name, ValueId data);

  const IndexedChart& chart_;
  Snapshot& now_;
  std::string& output_;
  std::vector<std::uint32_t>& branches_;
  Values::Worker values_;
  ScriptRunner runner_;
  Agenda agenda_;
  Observer observer_;
  std::deque<Occurrence> internal_, external_;
  ValueId event_ = kUnset;
};

}  // namespace trawl
