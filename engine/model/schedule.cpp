#include "engine/model/schedule.hpp"

#include <algorithm>
#include <cstddef>

#include "engine/model/zone.hpp"

namespace trawl {
namespace {

// By step. All their bounds are closed, since "earlier" is by at least `gap`.
std::optional<std::vector<Zone>> zones_before(const Timing& start, std::span<const Timing> steps,
                                              Duration gap) {
  std::size_t running = start.starts.size();
  for (const Timing& step : steps) running += step.starts.size() - step.ends.size();
  Zone zone = Zone::of_all_points(running);
  std::vector<Zone> zones(steps.size());
  for (std::size_t step = steps.size(); step-- > 0;) {
    if (!zone.take_back(steps[step], gap)) return std::nullopt;
    zones[step] = zone;
    zone.let_time_go_back();
  }
  if (!zone.take_back(start)) return std::nullopt;
  return zones;
}

// Down to whole milliseconds, with one digit that is not zero.
Duration rounded_down(Duration duration) {
  Duration unit = kMillisecond;
  while (duration / unit >= 10) unit *= 10;
  return duration / unit * unit;
}

std::vector<Duration> waits_within(std::span<const Zone> zones, const Timing& start,
                                   std::span<const Timing> steps) {
  std::vector<Duration> waits, to_go = start.starts;
  std::size_t next_expiry = 0;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    Duration least = 0, most = to_go.empty() ? 0 : kLongestDuration;
    for (std::size_t timer = 0; timer < to_go.size(); ++timer) {
      const Bound longest = zones[step](timer + 1, 0);
      if (longest != Bound::none()) least = std::max(least, to_go[timer] - longest.limit());
      most = std::min(most, to_go[timer] + zones[step](0, timer + 1).limit());
    }
    next_expiry = std::max(next_expiry, step);
    while (next_expiry < steps.size() && !steps[next_expiry].expires) ++next_expiry;
    const auto shares = static_cast<Duration>(next_expiry - step + 1);
    waits.push_back(least + rounded_down((most - least) / shares));

    for (Duration& left : to_go) left -= waits.back();
    const auto& [expires, ends, starts] = steps[step];
    for (std::size_t i = ends.size(); i-- > 0;) to_go.erase(to_go.begin() + ends[i]);
    to_go.insert(to_go.end(), starts.begin(), starts.end());
  }
  return waits;
}

}  // namespace

std::optional<std::vector<Duration>> schedule(const Timing& start, std::span<const Timing> steps) {
  for (Duration gap = kMillisecond; gap > 0; gap /= 1000) {
    if (const auto zones = zones_before(start, steps, gap)) {
      return waits_within(*zones, start, steps);
    }
  }
  return std::nullopt;
}

}  // namespace trawl
