#include "engine/models/coloured/run/monitors.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/core.h>

#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/fault.hpp"

namespace trawl::coloured {

Monitors::Monitors(CompiledNet& net, LiveMarking& marking, ml::Evaluator& evaluator,
                   const RunOptions& options, std::optional<std::string>& breakpoint)
    : net_(net),
      marking_(marking),
      evaluator_(evaluator),
      stops_(options.breakpoints),
      breakpoint_(breakpoint),
      compiled_(compile_monitors(net)),
      findings_(std::ranges::count(net.source.monitors, false, &Net::Monitor::is_disabled)),
      by_number_(net.source.monitors.size()),
      by_transition_(net.transitions.size()) {
  live_.reserve(findings_.size());
  for (std::size_t number = 0; number < by_number_.size(); ++number) {
    const Net::Monitor& source = net.source.monitors[number];
    if (source.is_disabled) continue;
    Live& monitor =
        live_.emplace_back(Live{&source, &compiled_.code[number], &findings_[live_.size()]});
    by_number_[number] = &monitor;
    any_steers_ |= source.steers;
    const auto& functions = monitor.code->functions;
    const bool has_effects =
        source.steers || (functions && (functions->effects & ml::kAssigns) != 0);
    const bool only_stops =
        source.kind == Kind::breakpoint || source.kind >= Kind::place_breakpoint;
    monitor.is_idle = !has_effects && only_stops && !stops_;
    monitor.only_writes = (source.kind == Kind::file_writer || source.kind == Kind::user_defined) &&
                          !source.steers && !source.tells_monitors && functions &&
                          (functions->effects & ml::kStops) == 0;
    if (!monitor.is_idle) monitor.fault = fault_of(monitor);
    if (source.steers && !monitor.fault.empty()) throw InputError(monitor.fault);
    if (!monitor.is_idle && monitor.fault.empty()) subscribe(monitor);
  }
}

std::string Monitors::fault_of(const Live& monitor) const {
  const Net::Monitor& source = *monitor.source;
  if (!monitor.code->fault.empty()) return monitor.code->fault;
  if (source.kind == Kind::collector && source.is_timed && net_.time == TimeMode::ignore)
    return "it weighs its observations by time, and the run has none";
  if (monitor.code->functions) return {};
  if (source.kind == Kind::occurrences || source.kind == Kind::transition_breakpoint)
    return source.transitions.empty() ? "it watches no transition" : "";
  if (source.places.size() != 1) return "it must watch just one place";
  const ml::ColourSet* colours = net_.places[source.places[0].place].colours;
  while (colours->kind == ml::ColourSet::Kind::subset) colours = colours->parts[0].colours;
  if (source.kind == Kind::list_length && colours->kind != ml::ColourSet::Kind::list)
    return "its place holds no list";
  return {};
}

void Monitors::subscribe(Live& monitor) {
  const Net::Monitor& source = *monitor.source;
  if (source.kind == Kind::transition_breakpoint) return on_enabling_.push_back(&monitor);
  const bool is_of_place = !monitor.code->functions && source.kind != Kind::occurrences;
  if (is_of_place ? source.kind == Kind::place_breakpoint || net_.time == TimeMode::ignore
                  : source.transitions.empty()) {
    return on_every_step_.push_back(&monitor);
  }
  const auto& transitions = net_.source.transitions;
  for (std::uint32_t id = 0; id < transitions.size(); ++id) {
    // A monitor's own code is called for all instances, and tells them apart itself.
    const auto is_it = [&](std::uint32_t watched) {
      return watched == id ||
             (monitor.code->functions && without_instance(transitions[watched].name) ==
                                             without_instance(transitions[id].name));
    };
    if (is_of_place
            ? std::ranges::count(transitions[id].arcs, source.places[0].place, &Net::Arc::place) > 0
            : std::ranges::any_of(source.transitions, is_it)) {
      by_transition_[id].push_back(&monitor);
    }
  }
}

template <class Work>
void Monitors::attempt(Live& monitor, const Work& work) {
  if (monitor.is_idle || !monitor.findings->why_not_run.empty()) return;
  try {
    work();
  } catch (const InputError& error) {
    if (monitor.source->steers) throw;
    monitor.findings->why_not_run = error.what();
  }
}

void Monitors::expect_reads_of_references() {
  for (Live& monitor : live_) monitor.only_writes = false;
}

void Monitors::reset() {
  steps_ = 0;
  now_ = 0;
  for (Live& monitor : live_) {
    *monitor.findings = {Statistic(weighs_by_time(*monitor.source, net_)), monitor.fault};
    monitor.whole_run.reset();
    monitor.functions = {};
  }
}

void Monitors::begin() {
  for (Live& monitor : live_) {
    attempt(monitor, [&] {
      if (const auto& code = monitor.code->functions)
        monitor.functions = evaluator_.evaluate(*code, {});
      observe(monitor, MonitorCode::kInit);
    });
  }
}

void Monitors::after_step(std::uint32_t transition, ml::Binding binding, double now) {
  ++steps_;
  now_ = now;
  element_ = {};
  for (const auto* some : {&by_transition_[transition], &on_every_step_}) {
    for (Live* monitor : *some) {
      if (!monitor->only_writes) attempt(*monitor, [&] { react(*monitor, transition, binding); });
    }
  }
}

void Monitors::react(Live& monitor, std::uint32_t transition, ml::Binding binding) {
  const Net::Monitor& source = *monitor.source;
  if (source.kind == Kind::place_breakpoint) {
    if ((marking_.total(source.places[0].place) == 0) != source.is_inverted) stop(source.name);
    return;
  }
  if (!monitor.functions) return observe(monitor, MonitorCode::kObserver);
  if (!element_) element_ = element_of(transition, binding);
  if (!call(monitor, MonitorCode::kPredicate, element_).truth()) return;
  source.kind == Kind::breakpoint ? stop(source.name)
                                  : observe(monitor, MonitorCode::kObserver, element_);
}

ml::Value Monitors::element_of(std::uint32_t transition, ml::Binding binding) {
  const auto& [tag, variables] = compiled_.elements[transition];
  if (tag == 0) return ml::Value::of(0);
  arguments_.clear();
  for (const ml::VariableId id : variables) arguments_.push_back(binding[id]);
  ml::Heap& heap = evaluator_.heap();
  const ml::Value record = variables.empty() ? ml::kUnit : heap.record(arguments_);
  return heap.variant(
      tag, heap.tuple({ml::Value::of(net_.source.transitions[transition].instance), record}));
}

ml::Value Monitors::call(Live& monitor, Function function, ml::Value element) {
  const MonitorCode& code = *monitor.code;
  arguments_.clear();
  if (element && !monitor.source->transitions.empty()) arguments_.push_back(element);
  for (std::size_t at = 0; const std::uint32_t place : code.places) {
    const bool with_stamps = net_.places[place].colours->timed;
    arguments_.push_back(code.reads[function][at++]
                             ? marking_.list_of(place, with_stamps, evaluator_.heap())
                             : ml::kNil);
  }
  if (arguments_.empty()) arguments_.push_back(ml::kUnit);
  return evaluator_.apply(code.functions.value(), monitor.functions[function], arguments_);
}

void Monitors::observe(Live& monitor, Function function, ml::Value element) {
  const Net::Monitor& source = *monitor.source;
  if (monitor.functions) {
    const ml::Value result = call(monitor, function, element);
    if (source.kind != Kind::collector) return;
    if (function == MonitorCode::kObserver) return record(monitor, ml::number_of(result));
    if (!result.is_integer()) record(monitor, result[0].real());
    return;
  }
  if (source.kind == Kind::occurrences && function == MonitorCode::kObserver) record(monitor, 1);
  if (source.kind != Kind::marking_size && source.kind != Kind::list_length) return;
  if (function == MonitorCode::kStop && net_.time == TimeMode::ignore) return;
  const std::uint32_t place = source.places[0].place;
  if (source.kind == Kind::marking_size)
    return record(monitor, static_cast<double>(marking_.total(place)));
  const ml::Value list = marking_.only_token(place);
  if (!list) {
    throw InputError(fmt::format("its place holds {} lists, and not one", marking_.total(place)));
  }
  record(monitor, static_cast<double>(ml::length_of(list)));
}

void Monitors::record(Live& monitor, double value) {
  if (!std::isfinite(value)) throw InputError(fmt::format("it observes {}", value));
  monitor.findings->statistic.observe(value, now_);
  if (monitor.whole_run) monitor.whole_run->observe(value, now_);
}

void Monitors::check_enabling(const std::function<bool(std::uint32_t transition)>& is_enabled) {
  for (const Live* monitor : on_enabling_) {
    const Net::Monitor& source = *monitor->source;
    if (is_enabled(source.transitions[0]) != source.is_inverted) stop(source.name);
  }
}

void Monitors::end_warm_up(double now) {
  for (Live& monitor : live_) {
    Statistic& found = monitor.findings->statistic;
    monitor.whole_run = std::exchange(found, found.begun_at(now));
  }
}

void Monitors::finish(double now) {
  now_ = now;
  if (steps_ == 0) return;
  for (Live& monitor : live_) attempt(monitor, [&] { observe(monitor, MonitorCode::kStop); });
}

void Monitors::keep_values(ml::Collector& collector) {
  for (Live& monitor : live_) collector.keep(monitor.functions);
}

void Monitors::stop(const std::string& reason) {
  if (stops_ && !breakpoint_) breakpoint_ = reason;
}

double Monitors::statistic(std::size_t monitor, std::size_t figure) const {
  if (monitor >= by_number_.size() || figure >= kStatisticFigureCount)
    throw ml::Fault("there is no such statistic");
  const Live* live = by_number_[monitor];
  if (live == nullptr) return 0;
  if (!live->findings->why_not_run.empty())
    throw ml::Fault("it uses the monitor '" + live->source->name + "', which is not run");
  return figure_of(live->whole_run ? *live->whole_run : live->findings->statistic, figure, now_);
}

}  // namespace trawl::coloured
