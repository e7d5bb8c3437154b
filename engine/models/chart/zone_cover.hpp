#pragma once

// Timers that run side by side can give one configuration very many zones: one for each order in
// which others have come and gone, or for each time that a short timer has fitted into a long one.
// Most of these lie inside a few large ones. Whatever a zone can reach, one that includes it can
// reach too, so a search that only asks what is reachable may take the large one in its place. This
// is the inclusion abstraction of Daws and Tripakis, "Model checking of real-time reachability
// properties using abstractions", 1998.
//
// Which zones such a search keeps would depend on its order. So one thread finds the largest zones
// beforehand, within a budget of work, and every search then gives the same counts.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/models/chart/agenda.hpp"
#include "engine/models/chart/indexed_chart.hpp"
#include "engine/support/job.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

class ZoneCover {
 public:
  // Nothing if no configuration has many zones, or if the chart is too large for the budget.
  static std::optional<ZoneCover> find(const IndexedChart& chart, const Snapshot& first, Job& job);

  // Gives a reachable snapshot one of the largest zones that include its own.
  void widen(Snapshot& snapshot) const;

 private:
  class Finder;
  struct Member {
    Zone zone;
    ValueId deadlines;  // the slot's value that has this zone
  };

  explicit ZoneCover(const IndexedChart& chart) : chart_(&chart) {}

  // Reads the snapshot's deadlines, and returns all that it holds besides their zone.
  std::string key_of(const Snapshot& snapshot, Deadlines& deadlines) const;

  const IndexedChart* chart_;
  Texts keys_;
  std::vector<std::vector<Member>> members_;  // by key
};

}  // namespace trawl
