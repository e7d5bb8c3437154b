#include "engine/model/timing.hpp"

#include <algorithm>
#include <functional>

#include "engine/support/bytes.hpp"

namespace trawl {

std::string Timing::bytes() const {
  if (empty()) return {};
  ByteWriter out;
  out.number(expires ? *expires + 1 : 0).number(ends.size());
  for (const std::uint32_t timer : ends) out.number(timer);
  for (const Duration delay : starts) out.number(delay);
  return out.bytes;
}

Timing Timing::from_bytes(std::string_view bytes) {
  Timing timing;
  if (bytes.empty()) return timing;
  ByteReader in(bytes);
  if (const std::uint32_t expires = in.number(); expires != 0) timing.expires = expires - 1;
  timing.ends.resize(in.count());
  for (std::uint32_t& timer : timing.ends) timer = in.number();
  require_sound(
      std::ranges::adjacent_find(timing.ends, std::greater_equal()) == timing.ends.end() &&
          (!timing.expires || std::ranges::binary_search(timing.ends, *timing.expires)),
      "a step's timers are out of order");
  while (!in.at_end()) timing.starts.push_back(in.number_below(kLongestDuration + 1));
  return timing;
}

bool has_timers(const Outline& outline) {
  return outline.inputs_are_free_text() &&
         std::ranges::find(outline.parts, kDeadlinesPart, &Part::name) != outline.parts.end();
}

std::optional<std::uint32_t> clock_of(const Outline& outline) {
  const std::string_view name = outline.has_places() ? "time" : kClockPart;
  const auto clock = std::ranges::find_if(outline.parts, [&](const Part& part) {
    return part.kind == Part::Kind::variable && part.name == name;
  });
  if (clock == outline.parts.end()) return std::nullopt;
  return clock - outline.parts.begin();
}

}  // namespace trawl
