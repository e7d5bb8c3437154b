#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/chart/indexed_chart.hpp"
#include "engine/models/chart/inputs/event_uses.hpp"
#include "engine/models/script/sandbox.hpp"

namespace trawl {

// How the steps of one input look at its data, or at its name.
struct Looking {
  std::vector<std::uint32_t> parts;  // the states in which they may; none if they never do
  std::vector<std::string> values;   // that the chart's comparisons suggest
};

// Tells what a chart's steps read of `_event`. Its functions throw InputError for a faulty chart.
class EventReading {
 public:
  // The chart's inputs may still change.
  explicit EventReading(const Statechart& chart);

  Looking at_data(const Statechart::Input& input);
  Looking at_name(std::uint32_t event);
  // Whether an eventless transition reads this field of an event that no transition takes.
  bool looks_at_untaken_events(std::string_view field) const;
  // The states in which the event may start a step, as parts.
  std::vector<std::uint32_t> takers_of(std::uint32_t event) const;
  // See ChartCode::possible_texts().
  std::vector<std::string> names_sent_by(const Statechart::Send& send);

 private:
  void link();
  std::vector<EventUse> uses_of(std::optional<std::uint32_t> event,
                                const std::vector<std::uint32_t>& services, std::string_view field,
                                Looking& looking) const;
  std::string value_at_start(const std::string& expression);

  const Statechart& source_;
  // These are made only for a chart that needs them.
  std::optional<IndexedChart> chart_;
  std::optional<ChartCode> code_;
  std::map<ScriptId, std::vector<EventUse>> uses_;  // of the scripts that have any
  std::optional<Snapshot> start_;
  std::optional<Sandbox> sandbox_;
  Texts expressions_;
};

}  // namespace trawl
