#include "engine/models/chart/statechart.hpp"

#include <algorithm>
#include <utility>

namespace trawl {

std::optional<std::uint32_t> Statechart::event_for(std::string_view name) const {
  for (;; name = name.substr(0, name.rfind('.'))) {
    if (const TextId event = events.find(name); event != kNoText) return event;
    if (name.find('.') == name.npos) break;
  }
  const TextId any = events.find("*");
  return any != kNoText ? std::optional(any) : std::nullopt;
}

bool Statechart::awaits(std::string_view name) const {
  const auto event = event_for(name);
  return event && events[*event] != "*";
}

ScriptId Statechart::add_script(ScriptSource source) {
  scripts.push_back(std::move(source));
  return scripts.size() - 1;
}

std::uint32_t Statechart::timer_for(const Send& send) {
  const std::string event = send.name_script ? "*" : send.name;
  const std::uint32_t id = std::ranges::find(timers, event, &Timer::event) - timers.begin();
  if (id == timers.size()) {
    timers.push_back({event, send.id, send.route, send.name_script.has_value()});
    inputs.push_back({event, event_for(event), id});
  }
  if (timers[id].id != send.id || timers[id].route != send.route) timers[id].varies = true;
  if (send.id_location || send.route == Send::Route::addressed) timers[id].varies = true;
  return id;
}

}  // namespace trawl
