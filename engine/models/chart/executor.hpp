#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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
  // Null ends that.
  void note_readings_in(CodeReadings* readings) { readings_ = readings; }

  // Starts a step: nothing is queued, and scripts see this input, if it has a name.
  void begin(std::string_view event, ValueId data, std::optional<std::uint32_t> invocation = {});
  void execute(const Statechart::Block& block) { completes(block); }
  // Notes no branches. A guard's branches count only if its transition is taken, and note_guard()
  // then notes them.
  bool holds(std::optional<ScriptId> condition) {
    if (condition && readings_ != nullptr) read_guard(*condition);
    return !condition || run_script(*condition).value == kTrue;
  }
  void note_guard(std::optional<ScriptId> guard) {
    if (!guard || !chart_.note_branches) return;
    CodeReadings* const readings = std::exchange(readings_, nullptr);  // holds() has read it
    evaluate(*guard);
    readings_ = readings;
  }
  // Queues an event of the platform's own. A script of the data that fails is left out.
  void raise(std::string_view event, std::span<const ScriptId> data = {});
  // Queues the event or gives it as an output, as its route says.
  void deliver(const PendingSend& send);

  bool has_internal_event() const { return !internal_.empty(); }
  bool has_event() const { return !internal_.empty() || !external_.empty(); }
  // Takes the next queued event, internal ones first, and shows it to scripts. Gives nothing if no
  // transition of the chart is for that event.
  std::optional<std::uint32_t> next_event();
  // Tells the user if the event that next_event() gave is an error.
  void note_unhandled();
  // How many errors have been raised so far, and what the last one of this step was.
  std::uint64_t error_count() const { return error_count_; }
  std::string last_error() const;

  void invoke(const Statechart::Invocation& invocation);
  void cancel(const Statechart::Invocation& invocation);
  ValueId& mark(std::uint32_t id) { return now_.slots[chart_.mark_slot(id)]; }

 private:
  static constexpr std::size_t kMaxRounds = 10'000'000;

  // The fields of `_event`. Those that are empty are undefined.
  struct Event {
    std::string_view name, type, send_id, origin, data, invoke_id;
  };
  struct Failure {
    const Location* where = nullptr;
    std::string_view cause;
  };
  struct Occurrence {
    std::optional<std::uint32_t> event;
    ValueId description;          // what scripts see as `_event`
    std::string_view name, data;  // of an external event, to forward it
    Failure failure;              // of an error
  };

  ScriptRunner::Result run_script(ScriptId id);
  void read_guard(ScriptId id);
  void fail(const Location& where, std::string_view cause, std::string_view event);
  // These give nothing, or false, after a script fails.
  std::optional<ValueId> evaluate(ScriptId id);
  std::optional<std::string_view> evaluate(const Statechart::Text& text);
  std::optional<Duration> duration(const Statechart::Delay& delay);
  std::optional<std::string_view> generate_id(const Statechart::IdLocation& location);
  std::optional<Statechart::Send::Route> route_of(const Statechart::Send& send);
  bool completes(const Statechart::Block& block);
  bool dispatch(const Statechart::Send& send);
  bool perform(const Statechart::Run& run);
  bool perform(const Statechart::Log& log);
  bool perform(const Statechart::Send& send);
  bool perform(const Statechart::Cancel& cancel);
  bool perform(const Statechart::Choose& choose);
  bool perform(const Statechart::ForEach& loop);

  bool is_in_use(std::string_view id) const;
  void output(std::string_view name, std::string_view data);
  void forward(std::string_view name, std::string_view data);
  void enqueue(const Event& event, Failure failure);
  void set_event(ValueId description);
  ValueId describe(const Event& event);
  std::string_view lasting(std::string_view text) { return values_[values_.intern(text)]; }

  const IndexedChart& chart_;
  Snapshot& now_;
  std::string& output_;
  std::vector<std::uint32_t>& branches_;
  Values::Worker values_;
  ScriptRunner runner_;
  Agenda agenda_;
  Observer observer_;
  CodeReadings* readings_ = nullptr;
  std::deque<Occurrence> internal_, external_;
  ValueId event_ = kUnset;
  std::string_view send_id_;  // of the send that is being evaluated, for its errors
  Failure taken_failure_, last_failure_;
  std::uint64_t error_count_ = 0;
  std::size_t rounds_ = 0;  // of this step's loops
};

}  // namespace trawl
