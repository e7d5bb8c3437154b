#include "engine/interface/observer.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

namespace trawl {
namespace {

// A tuple's items count from 1, as in ML.
const Datum& along(const Datum& whole, std::span<const std::string> path,
                   const Interface::Field& field, const Location& where) {
  if (path.empty() || whole.is_null()) return whole;
  const std::size_t item = std::strtoul(path[0].c_str(), nullptr, 10);
  if (whole.is_array() && item >= 1 && item <= whole.size())
    return along(whole[item - 1], path.subspan(1), field, where);
  if (const auto member = whole.find(path[0]); member != whole.end())
    return along(*member, path.subspan(1), field, where);
  throw InputError(where, fmt::format("{}.{}: the value {:.200} has no field '{}'", field.source,
                                      fmt::join(field.path, "."), datum_text(whole), path[0]));
}

// A signal without a list of fields has all of a chart's data, and none of a net's variables.
void add_signal(const Wiring::Signal& signal, const Datum& values, bool has_all,
                const Location& where, Datum& answer) {
  Datum data = !signal.fields && has_all ? values : Datum();
  for (const Interface::Field& field :
       signal.fields ? std::span(*signal.fields) : std::span<const Interface::Field>()) {
    const auto source = values.find(field.source);
    if (source == values.end()) continue;
    (field.name.empty() ? data : data[field.name]) = along(*source, field.path, field, where);
  }
  if (signal.event.empty()) {
    answer["output"] = std::move(data);
    return;
  }
  Datum& event = answer["events"].emplace_back();
  event["event"] = signal.event;
  if (!data.is_null()) event["data"] = std::move(data);
}

}  // namespace

void Observer::add_step(const Firing& firing, Datum& answer) {
  if (!model_.outline().outputs_are_tokens()) return add_output(firing.step.output, answer);
  for (const Wiring::Signal& signal : wiring_.wires[firing.trigger].signals)
    add_signal(signal, firing.values, false, interface_.where, answer);
}

void Observer::add_output(const std::string& output, Datum& answer) {
  if (output.empty()) return;
  const Datum events = controls_.events_in(output);
  if (events.is_null()) answer["output"] = output;
  for (const Datum& event : events) {
    bool is_named = false;
    for (const Wiring::Signal& signal : wiring_.sent) {
      if (event["event"] != signal.source) continue;
      is_named = true;
      add_signal(signal, event.value("data", Datum()), true, interface_.where, answer);
    }
    if (!is_named && !interface_.events) answer["events"].push_back(event);
  }
}

Datum Observer::value_of(const Wiring::Observation& observation) {
  const auto& [asked, parts] = observation;
  const Interface::Field& field = asked.field;
  if (!asked.one_of.empty()) {
    for (std::size_t at = 0; at < parts.size(); ++at) {
      if (std::ranges::count(held_, parts[at], &Holding::part) > 0) return asked.one_of[at];
    }
    return nullptr;
  }
  const std::vector<Part>& all = model_.outline().parts;
  const bool lists = !field.path.empty() && field.path[0] == "[]";
  Datum values = Datum::array();
  for (const auto& [part, value, count] : held_) {
    if (part != parts[0]) continue;
    if (value == kPlainToken)
      return all[part].kind == Part::Kind::state ? Datum(true) : Datum(count);
    if (std::exchange(last_token_, value) != value) last_value_ = controls_.datum(value);
    values.insert(
        values.end(), count,
        along(last_value_, std::span(field.path).subspan(lists ? 1 : 0), field, asked.where));
  }
  if (lists || values.size() > 1) return values;
  if (!values.empty()) return std::move(values[0]);
  if (parts[0] == all.size() || all[parts[0]].kind == Part::Kind::state) return false;
  return controls_.has_values() ? Datum() : Datum(0);
}

void Observer::add_state(StateView state, Datum& answer) {
  if (wiring_.observed.empty()) return;
  held_.clear();
  model_.contents(state, held_);
  Datum& fields = answer["state"];
  for (const Wiring::Observation& one : wiring_.observed)
    fields[one.asked.field.name] = value_of(one);
}

}  // namespace trawl
