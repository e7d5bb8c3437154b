#pragma once

// The sends that a chart has delayed, and when they are due. Each of the chart's timers has a slot
// with its pending sends. If delays are measured, one more slot holds the order in which all of
// them were sent, and the zone of the times that they may still have to go. An input may come at
// any moment, so that zone includes all that waiting leads to, and a step that starts or ends no
// timer leaves it as it is.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/timing.hpp"
#include "engine/model/zone.hpp"
#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// The texts last as long as the chart's values.
struct PendingSend {
  Statechart::Send::Route route = Statechart::Send::Route::self;
  std::string_view event, id, data;

  auto operator<=>(const PendingSend&) const = default;
};

// The content of the slot that measures time.
struct Deadlines {
  std::vector<std::uint32_t> timers;  // of each pending send, in the order of sending
  Zone zone;

  // An unset slot has no bytes, and nothing is pending. Throws DamagedBytes.
  void read(std::string_view value);
  std::string bytes() const;
};

// Changes the pending sends of a snapshot during one step, for one thread.
class Agenda {
 public:
  Agenda(const IndexedChart& chart, Snapshot& now, Values::Worker& values)
      : chart_(chart), now_(now), values_(values) {}

  void begin_step();
  // Moves the zone on, and tells what the step did to it.
  void finish_step(Timing& timing);

  // Which of a timer's pending sends may be the next to expire. Of equal outcomes only the first.
  std::span<const std::uint32_t> due(std::uint32_t timer);
  PendingSend expire(std::uint32_t timer, std::uint32_t copy);
  // Throws LimitReached.
  void add(std::uint32_t timer, const PendingSend& send, Duration delay);
  void cancel(std::string_view id);
  void cancel_all();

 private:
  void load(std::uint32_t timer);
  void store(std::uint32_t timer);
  void load_deadlines();
  std::uint32_t position_of(std::uint32_t timer, std::uint32_t copy) const;
  void remove(std::uint32_t timer, std::uint32_t copy);
  template <class Test>
  void cancel_if(const Test& test);

  const IndexedChart& chart_;
  Snapshot& now_;
  Values::Worker& values_;
  std::vector<PendingSend> sends_;  // of the timer that was loaded last
  std::vector<std::uint32_t> due_;
  bool loaded_ = false;  // `deadlines_` is of this step
  Deadlines deadlines_;  // a send that the step has ended stays, until the step is finished
  Timing timing_;
};

// Whether a value of a timer's slot, or of the slot that measures time, is one at all, and whether
// these slots agree.
bool has_sound_agenda(const IndexedChart& chart, const Snapshot& snapshot);
// How such a value is shown. Empty for any other value.
std::string agenda_text(const IndexedChart& chart, std::string_view value);
std::vector<PendingSend> pending_sends(std::string_view value);

}  // namespace trawl
