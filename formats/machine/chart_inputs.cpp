#include "formats/machine/chart_inputs.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "engine/models/chart/further_inputs.hpp"
#include "engine/models/chart/inputs/event_reading.hpp"
#include "engine/models/chart/inputs/expressions.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/scxml_invoke.hpp"

namespace trawl {
namespace {

bool is_of_platform(std::string_view name) {
  return std::ranges::any_of(
      std::array<std::string_view, 5>{"error.execution", "error.communication", "error.platform",
                                      "done.state", "done.invoke"},
      [&](std::string_view own) {
        return name.starts_with(own) && (name.size() == own.size() || name[own.size()] == '.');
      });
}

// Names, of which one that ends in '*' stands for all that start like it.
bool is_listed(const std::string& name, const std::set<std::string>& names) {
  if (name == "*") return false;
  for (std::size_t length = 1; length <= name.size(); ++length) {
    if (names.contains(name.substr(0, length) + '*')) return true;
  }
  return names.contains(name);
}

// Without the "@ID" of a service that returns the event.
std::string sent_event(std::string_view name) {
  return std::string(name.substr(0, name.find('@')));
}

template <class Item, class Test>
void move_if(std::vector<Item>& from, std::vector<Item>& to, const Test& test) {
  std::ranges::copy_if(from, std::back_inserter(to), test);
  std::erase_if(from, test);
}

class InputChooser {
 public:
  InputChooser(Statechart& chart, const LoadOptions& options)
      : chart_(chart), options_(options), reading_(chart) {
    if (reading_.looks_at_untaken_events("name")) chart_.events.intern("*");
  }

  void take_list(std::string_view list) {
    for (const std::string_view name : pieces_of(list, ",")) {
      if (!chart_.event_for(name) || name.find(' ') != std::string_view::npos)
        throw InputError({chart_.file}, fmt::format("no transition takes the input '{}'", name));
      add_event(std::string(name));
    }
  }

  // The inputs are the events that transitions name, unless the chart or its platform makes them.
  // Those that the chart raises are among them until withhold() takes them out.
  void guess_list() {
    for_each_action(chart_, [this](const Statechart::Action& action) { note_own_event(action); });
    for (std::uint32_t event = 0; event < chart_.events.size(); ++event) {
      const std::string& name = chart_.events[event];
      if (is_of_platform(name) || is_listed(name, timed_)) continue;
      add_event(name);
      if (is_listed(name, raised_)) withheld_.insert(name);
      // A descriptor takes every name that starts with it, and a script can tell those apart.
      Looking looking = reading_.at_name(event);
      if (looking.parts.empty()) continue;
      chart_.guesses.push_back({Guess::Kind::name, name, std::move(looking.parts)});
      for (const std::string& full : looking.values) {
        const bool is_own =
            is_of_platform(full) || is_listed(full, timed_) || is_listed(full, raised_);
        if (chart_.event_for(full) == event && !is_own) add_event(full);
      }
    }
    // With no other input to bring the data, any event does.
    if (added_.empty() && reading_.looks_at_untaken_events("data")) {
      chart_.events.intern("*");
      add_event("*");
    }
  }

  void give_data() {
    std::set<std::string> given;
    for (const Statechart::Input& input : std::exchange(chart_.inputs, {})) {
      // What a service returns has the data of its event, unless it is given its own.
      auto list = options_.data.find(input.name);
      if (list == options_.data.end()) list = options_.data.find(sent_event(input.name));
      std::vector<std::string> values{"undefined"};
      if (input.timer) {
        // Its data is what the chart sent.
      } else if (list != options_.data.end() && !withheld_.contains(sent_event(input.name))) {
        given.insert(list->first);
        values = given_values(list->first, list->second);
      } else if (Looking looking = reading_.at_data(input); !looking.parts.empty()) {
        chart_.guesses.push_back({Guess::Kind::data, input.name, std::move(looking.parts)});
        values = std::move(looking.values);
      }
      for (std::string& value : values) chart_.inputs.push_back(with_data(input, std::move(value)));
    }
    for (const auto& [event, values] : options_.data) {
      if (!given.contains(event)) refuse_data(event);
    }
  }

  void withhold() {
    for (const std::string& event : withheld_) {
      Statechart::Withheld& kept = chart_.withheld[event];
      move_if(chart_.inputs, kept.inputs, [&](const Statechart::Input& input) {
        return !input.timer && sent_event(input.event_name()) == event;
      });
      move_if(chart_.guesses, kept.guesses,
              [&](const Guess& guess) { return sent_event(guess.event) == event; });
      std::erase(chart_.outside_events, event);
      chart_.guesses.push_back(
          {Guess::Kind::withheld, event, reading_.takers_of(*chart_.event_for(event))});
    }
  }

 private:
  void note_own_event(const Statechart::Action& action) {
    using Route = Statechart::Send::Route;
    const auto* send = std::get_if<Statechart::Send>(&action);
    if (send == nullptr) return;
    const bool is_sure = send->route == Route::self || send->route == Route::internal;
    if (!is_sure && !send->type.script && !send->target.script) return;
    const std::vector<std::string> names = reading_.names_sent_by(*send);
    for (const std::string& name : names)
      (send->delay && is_sure && !name.ends_with('*') ? timed_ : raised_).insert(name);
  }

  void add_event(const std::string& name) {
    if (!added_.insert(name).second) return;
    const auto is_returned = [&](const Statechart::Input& input) {
      return input.invocation && input.name == name;
    };
    if (!chart_.invocations.empty() && std::ranges::any_of(chart_.inputs, is_returned)) return;
    chart_.inputs.push_back({name, chart_.event_for(name)});
    chart_.outside_events.push_back(name);
  }

  [[noreturn]] void refuse_data(const std::string& event) const {
    const std::string way_on = withheld_.contains(event)
                                   ? fmt::format("; the chart raises it, so name it in {} _inputs=",
                                                 spelled(Setting::overrides))
                                   : suggestion(event, chart_.outside_events);
    throw InputError({chart_.file}, fmt::format("{}: '{}' is no input of the chart{}",
                                                spelled(Setting::data), event, way_on));
  }

  static std::vector<std::string> given_values(const std::string& event, const std::string& list) {
    const Location where{.element = fmt::format("{} for '{}'", spelled(Setting::data), event)};
    const std::string array = constant_value(list, where);
    if (!array.starts_with('[') || array == "[]")
      throw InputError(where, "give a JavaScript array of one value or more, such as [3, 9]");
    Texts values;
    for (const std::string& value : items_of(ScriptTokens(array), 0)) values.intern(value);
    return values.list();
  }

  Statechart& chart_;
  const LoadOptions& options_;
  EventReading reading_;
  std::set<std::string> raised_, timed_;  // the chart's own events, without a delay and with one
  std::set<std::string> added_, withheld_;
};

void warn_of_samples(const Statechart& chart, const LoadOptions& options) {
  std::vector<std::string_view> events;
  for (const Guess& guess : chart.guesses) {
    if (guess.kind == Guess::Kind::data) events.push_back(guess.event);
  }
  if (events.empty() || (options.interface && options.for_tests)) return;  // tests draw it
  options.warn(fmt::format(
      "{}: the data of '{}' is guessed from the chart's comparisons; {} gives the values",
      chart.file, fmt::join(events, "', '"), spelled(Setting::data)));
}

}  // namespace

void add_inputs(Statechart& chart, std::map<std::string, std::string>& overrides,
                const LoadOptions& options) {
  InputChooser chooser(chart, options);
  add_service_inputs(chart);
  if (const auto given = overrides.extract("_inputs")) {
    chooser.take_list(given.mapped());
  } else {
    chooser.guess_list();
  }
  finish_service_inputs(chart);
  chooser.give_data();
  chooser.withhold();
  warn_of_samples(chart, options);
}

}  // namespace trawl
