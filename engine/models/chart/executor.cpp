#include "engine/models/chart/executor.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/models/script/tokens.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {

Executor::Executor(const IndexedChart& chart, Snapshot& now, std::string& output,
                   std::vector<std::uint32_t>& branches)
    : chart_(chart),
      now_(now),
      output_(output),
      branches_(branches),
      values_(chart.values),
      runner_(chart.linked, values_),
      agenda_(chart, now, values_) {}

void Executor::begin(std::string_view event, ValueId data) {
  internal_.clear();
  external_.clear();
  event_ = describe(false, event, data);
}

void Executor::raise(std::string_view event, std::optional<ScriptId> payload) {
  enqueue(true, event, payload ? evaluate(*payload).value_or(kUnset) : kUnset);
}

std::optional<std::uint32_t> Executor::next_event() {
  auto& queue = internal_.empty() ? external_ : internal_;
  if (queue.empty()) return std::nullopt;
  const Occurrence next = queue.front();
  queue.pop_front();
  event_ = next.description;
  return next.event;
}

ScriptRunner::Result Executor::run_script(ScriptId id) {
  const Script& script = chart_.linked[id];
  if (observer_) observer_(script, now_);
  const ScriptRunner::Result result = runner_.run(script, {now_.slots, now_.active, event_});
  if (result.error != kUnset) fail(script, values_[result.error]);
  return result;
}

void Executor::fail(const Script& script, std::string_view error) {
  if (chart_.error_event.empty()) throw InputError(script.where, std::string(error));
  enqueue(true, chart_.error_event, kUnset);
}

std::optional<ValueId> Executor::evaluate(ScriptId id) {
  const ScriptRunner::Result result = run_script(id);
  for (const std::uint32_t branch : result.branches) insert_sorted(branches_, branch);
  if (const auto then = chart_.linked[id].then_branch) {
    insert_sorted(branches_, *then + (result.value == kTrue ? 0 : 1));
  }
  return result.error == kUnset ? std::optional(result.value) : std::nullopt;
}

bool Executor::completes(const Statechart::Block& block) {
  return std::ranges::all_of(block, [this](const Statechart::Action& action) {
    return std::visit([this](const auto& one) { return perform(one); }, action);
  });
}

bool Executor::perform(const Statechart::Run& run) { return evaluate(run.script).has_value(); }

bool Executor::perform(const Statechart::Send& send) {
  const auto computed = send.name_script ? evaluate(*send.name_script) : kUnset;
  const auto data = computed && send.payload ? evaluate(*send.payload) : kUnset;
  const auto delay = computed && data && send.delay ? duration(*send.delay) : 0;
  if (!computed || !data || !delay) return false;
  const std::string_view name = send.name_script ? values_[*computed] : send.name;
  if (*delay == 0) {
    deliver(send.route, name, *data);
  } else {
    agenda_.add(send.delay->timer, {send.route, name, send.id, values_[*data]}, *delay);
  }
  return true;
}

std::optional<Duration> Executor::duration(const Statechart::Delay& delay) {
  if (!delay.script) return delay.duration;
  const auto text = evaluate(*delay.script);
  const auto computed = text ? duration_of(values_[*text]) : std::nullopt;
  if (text && !computed) {
    fail(chart_.linked[*delay.script], fmt::format("'{}' is no delay", values_[*text]));
  }
  return computed;
}

void Executor::deliver(Statechart::Send::Route route, std::string_view name, ValueId data) {
  using Route = Statechart::Send::Route;
  if (route != Route::outside) enqueue(route == Route::internal, name, data);
  if (route == Route::outside || (route == Route::self && !chart_.awaits(name))) {
    output_.append(output_.empty() ? "" : ", ").append(name);
    if (data != kUnset) output_.append(" ").append(values_[data]);
  }
}

bool Executor::perform(const Statechart::Cancel& cancel) {
  agenda_.cancel(cancel.id);
  return true;
}

bool Executor::perform(const Statechart::Choose& choose) {
  for (const Statechart::Branch& branch : choose.branches) {
    if (!branch.condition || evaluate(*branch.condition) == kTrue) return completes(branch.block);
  }
  return true;
}

void Executor::enqueue(bool internal, std::string_view name, ValueId data) {
  if (const auto event = chart_.event_for(name)) {
    (internal ? internal_ : external_).push_back({*event, describe(internal, name, data)});
  }
}

ValueId Executor::describe(bool internal, std::string_view name, ValueId data) {
  if (!chart_.linked.read_event() || name.empty()) return kUnset;
  return values_.intern(fmt::format("{{name:{},type:\"{}\",data:{}}}", script_string(name),
                                    internal ? "internal" : "external",
                                    data == kUnset ? "undefined" : values_[data]));
}

}  // namespace trawl
