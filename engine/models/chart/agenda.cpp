#include "engine/models/chart/agenda.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/models/chart/clock.hpp"
#include "engine/models/script/tokens.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/sorted.hpp"
#include "engine/support/texts.hpp"

namespace trawl {
namespace {

// No value of a script starts with one of these bytes.
constexpr char kSendsMark = '\1', kDeadlinesMark = '\2';
// In place of the timer of a send that the present step has ended.
constexpr std::uint32_t kEndedSend = ~std::uint32_t{0};

void read_sends(std::string_view value, std::vector<PendingSend>& sends) {
  sends.clear();
  if (value.empty()) return;
  require_sound(value[0] == kSendsMark, "a timer holds no sends");
  for (ByteReader in(value.substr(1)); !in.at_end();) {
    // A braced list is evaluated from left to right.
    sends.push_back(
        {static_cast<Statechart::Send::Route>(in.number()), in.text(), in.text(), in.text()});
  }
}

}  // namespace

void Deadlines::read(std::string_view value) {
  if (value.empty()) {
    *this = {};
    return;
  }
  require_sound(value[0] == kDeadlinesMark, "the timers have no deadlines");
  ByteReader in(value.substr(1));
  timers.resize(in.number_below(kMostTimers + 1));
  for (std::uint32_t& timer : timers) timer = in.number();
  zone.read(in, timers.size());
  in.finish();
}

std::string Deadlines::bytes() const {
  if (timers.empty()) return {};
  ByteWriter out{{kDeadlinesMark}};
  out.number(timers.size());
  for (const std::uint32_t timer : timers) out.number(timer);
  zone.write(out);
  return out.bytes;
}

void Agenda::begin_step() { loaded_ = false; }

void Agenda::finish_step(Timing& timing) {
  if (!loaded_) {
    if (!timing.empty()) timing = {};
    return;
  }
  timing = timing_;
  if (timing.empty()) return;
  if (chart_.clock_mark) {
    ValueId& slot = now_.slots[chart_.mark_slot(*chart_.clock_mark)];
    ChartClock clock(values_[slot]);
    clock.take(deadlines_.zone, timing);
    slot = values_.intern(clock.bytes());
  }
  deadlines_.zone.take(timing);
  deadlines_.zone.let_time_pass();
  std::erase(deadlines_.timers, kEndedSend);
  now_.slots[chart_.deadlines_slot()] = values_.intern(deadlines_.bytes());
}

std::span<const std::uint32_t> Agenda::due(std::uint32_t timer) {
  load(timer);
  load_deadlines();
  due_.clear();
  for (std::uint32_t copy = 0; copy < sends_.size(); ++copy) {
    if (chart_.measures_time() ? deadlines_.zone.may_be_next(position_of(timer, copy))
                               : copy == 0 || sends_[copy] != sends_[copy - 1]) {
      due_.push_back(copy);
    }
  }
  return due_;
}

PendingSend Agenda::expire(std::uint32_t timer, std::uint32_t copy) {
  load(timer);
  load_deadlines();
  const PendingSend send = sends_[copy];
  if (chart_.measures_time()) timing_.expires = position_of(timer, copy);
  remove(timer, copy);
  store(timer);
  return send;
}

void Agenda::add(std::uint32_t timer, const PendingSend& send, Duration delay) {
  load(timer);
  load_deadlines();
  if (std::max(sends_.size(), deadlines_.timers.size() - timing_.ends.size()) >= kMostTimers) {
    throw LimitReached(
        Limit::size, fmt::format("more than {} delayed events are pending, the last of them '{}': "
                                 "each <send> stays pending until it is delivered or cancelled",
                                 kMostTimers, send.event));
  }
  if (chart_.measures_time()) {
    sends_.push_back(send);
    deadlines_.timers.push_back(timer);
    timing_.starts.push_back(delay);
  } else {
    sends_.insert(std::ranges::upper_bound(sends_, send), send);
  }
  store(timer);
}

void Agenda::cancel(std::string_view id) {
  if (!id.empty()) cancel_if([id](const PendingSend& send) { return send.id == id; });
}

void Agenda::cancel_all() {
  cancel_if([](const PendingSend& /*send*/) { return true; });
}

template <class Test>
void Agenda::cancel_if(const Test& test) {
  for (std::uint32_t timer = 0; timer < chart_.timers.size(); ++timer) {
    load(timer);
    if (std::ranges::none_of(sends_, test)) continue;
    load_deadlines();
    for (std::uint32_t copy = sends_.size(); copy-- > 0;) {
      if (test(sends_[copy])) remove(timer, copy);
    }
    store(timer);
  }
}

void Agenda::load(std::uint32_t timer) {
  read_sends(values_[now_.slots[chart_.timer_slot(timer)]], sends_);
}

void Agenda::store(std::uint32_t timer) {
  ByteWriter out{{kSendsMark}};
  for (const PendingSend& send : sends_) {
    out.number(static_cast<std::uint64_t>(send.route));
    out.text(send.event).text(send.id).text(send.data);
  }
  now_.slots[chart_.timer_slot(timer)] = sends_.empty() ? kUnset : values_.intern(out.bytes);
}

void Agenda::load_deadlines() {
  if (!chart_.measures_time() || std::exchange(loaded_, true)) return;
  deadlines_.read(values_[now_.slots[chart_.deadlines_slot()]]);
  timing_.expires.reset();
  timing_.ends.clear();
  timing_.starts.clear();
}

std::uint32_t Agenda::position_of(std::uint32_t timer, std::uint32_t copy) const {
  std::uint32_t position = 0;
  while (deadlines_.timers[position] != timer || copy-- != 0) ++position;
  return position;
}

void Agenda::remove(std::uint32_t timer, std::uint32_t copy) {
  sends_.erase(sends_.begin() + copy);
  if (!chart_.measures_time()) return;
  const std::uint32_t position = position_of(timer, copy), old = deadlines_.zone.timers();
  if (position < old) {
    deadlines_.timers[position] = kEndedSend;
    insert_sorted(timing_.ends, position);
  } else {
    deadlines_.timers.erase(deadlines_.timers.begin() + position);
    timing_.starts.erase(timing_.starts.begin() + (position - old));
  }
}

std::vector<PendingSend> pending_sends(std::string_view value) {
  std::vector<PendingSend> sends;
  read_sends(value, sends);
  return sends;
}

bool has_sound_agenda(const IndexedChart& chart, const Snapshot& snapshot) try {
  Deadlines deadlines;
  if (chart.measures_time()) deadlines.read(chart.values[snapshot.slots[chart.deadlines_slot()]]);
  std::size_t pending = 0;
  for (std::uint32_t timer = 0; timer < chart.timers.size(); ++timer) {
    const auto sends = pending_sends(chart.values[snapshot.slots[chart.timer_slot(timer)]]);
    pending += sends.size();
    if (chart.measures_time() && std::ranges::count(deadlines.timers, timer) != std::ssize(sends)) {
      return false;
    }
  }
  if (const auto mark = chart.clock_mark;
      mark &&
      ChartClock(chart.values[snapshot.slots[chart.mark_slot(*mark)]]).timers() != pending) {
    return false;
  }
  return !chart.measures_time() ||
         (pending == deadlines.timers.size() && deadlines.zone.is_sound());
} catch (const DamagedBytes&) {
  return false;
}

std::string agenda_text(const IndexedChart& chart, std::string_view value) {
  if (ChartClock::is_value(value)) return milliseconds_text(ChartClock(value).earliest());
  if (value.starts_with(kDeadlinesMark)) {
    Deadlines deadlines;
    deadlines.read(value);
    Texts names;
    for (const std::uint32_t timer : deadlines.timers) names.add_unique(chart.timers[timer].event);
    return script_string(deadlines.zone.text(names.list()));
  }
  if (!value.starts_with(kSendsMark)) return {};
  std::vector<std::string> texts;
  for (const PendingSend& send : pending_sends(value)) {
    // What the timer's name leaves open is spelled out, so that different states look different.
    const auto timer = std::ranges::find(chart.timers, send.event, &Statechart::Timer::event);
    std::string text(send.data.empty() ? "true" : send.data);
    if (timer == chart.timers.end() || timer->varies) {
      text = fmt::format("{{name:{},sendid:{},route:{},data:{}}}", script_string(send.event),
                         script_string(send.id), static_cast<int>(send.route),
                         send.data.empty() ? "undefined" : send.data);
    }
    texts.push_back(std::move(text));
  }
  return texts.size() == 1 ? texts[0] : fmt::format("{}x[{}]", texts.size(), fmt::join(texts, ","));
}

}  // namespace trawl
