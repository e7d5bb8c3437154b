#include "engine/models/coloured/walks.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <random>
#include <set>
#include <utility>

#include "engine/models/coloured/stepper.hpp"
#include "engine/support/call_meter.hpp"

namespace trawl::coloured {
namespace {

// Walks from the starts in turn, and calls arrived(codes, steps of this walk, effort so far).
template <class Arrived>
void walk(Core& core, std::span<const std::vector<Code>> starts, std::uint64_t effort,
          Arrived arrived) try {
  Stepper stepper(core, Edges::enough, 0);
  stepper.be_impatient();
  std::mt19937 random;  // its default seed gives the same walks in every run
  std::uint64_t looked_at = 0, steps = 0;
  const CallMeter meter;
  const auto spent = [&] {
    return looked_at + 8 * stepper.evaluations() + stepper.bytes_seen() / 64 + meter.calls() / 256;
  };
  for (std::size_t start = 0; !starts.empty() && spent() < effort;) {
    if (steps == 0) stepper.go_to(starts[start++ % starts.size()]);
    arrived(stepper.codes(), steps, spent());
    const Moves& moves = stepper.moves();
    looked_at += 1 + moves.list.size() + core.net.transitions.size() / 8;
    // A walk that is caught in a corner of the state space must not use all of the effort.
    if (moves.list.empty() || (++steps > 256 * start && steps % 256 == 0)) {
      steps = 0;
      continue;
    }
    for (const auto& [slot, code] : moves.writes_of(moves.list[random() % moves.list.size()])) {
      stepper.set(slot, code);
    }
  }
} catch (const InputError&) {  // a search reports these when it gets there
} catch (const LimitReached&) {
}

// More tokens never disable a step, so steps that lead to a larger marking can repeat for ever.
bool is_monotone(const CompiledNet& net) {
  return net.time == TimeMode::ignore && net.priority_classes.size() <= 1 &&
         std::ranges::all_of(net.transitions, [](const CompiledTransition& transition) {
           return transition.inhibitors.empty() && transition.resets.empty();
         });
}

bool covers(const Core& core, std::span<const Code> later, std::span<const Code> earlier) {
  std::vector<Held> later_room, earlier_room;
  for (std::uint32_t place = 0; place < core.net.end_of_references(); ++place) {
    if (later[place] == earlier[place]) continue;
    const Multiset larger = core.pool.at(place, later[place], later_room);
    for (const auto& [token, count] : core.pool.at(place, earlier[place], earlier_room)) {
      if (!holds(larger, {place, token, count}, core.tokens)) return false;
    }
  }
  return true;
}

std::vector<std::size_t> code_counts(const Core& core) {
  std::vector<std::size_t> counts(core.initial.size());
  for (std::uint32_t slot = 0; slot < counts.size(); ++slot) counts[slot] = core.codes_in(slot);
  return counts;
}

}  // namespace

std::vector<bool> survey(Core& core, std::uint64_t effort) {
  std::vector<std::size_t> halfway = code_counts(core);
  bool past_halfway = false;
  walk(core, {&core.initial, 1}, effort, [&](auto, auto, std::uint64_t spent) {
    if (spent > effort / 2 && !std::exchange(past_halfway, true)) halfway = code_counts(core);
  });
  std::vector<bool> growing;
  growing.reserve(halfway.size());
  for (std::uint32_t slot = 0; slot < halfway.size(); ++slot) {
    growing.push_back(core.codes_in(slot) > halfway[slot]);
  }
  return growing;
}

Growth judge_growth(Core& core, std::span<const std::vector<Code>> starts, std::uint64_t effort) {
  const bool monotone = is_monotone(core.net);
  const std::vector<std::size_t> before = code_counts(core);
  const std::size_t parts = core.outline.parts.size();
  std::set<std::uint32_t> proven, suspected;
  std::vector<std::set<Code>> seen(parts);
  std::vector<Code> mark;  // a state of this walk, moved on at each power of two (Brent)
  walk(core, starts, effort, [&](std::span<const Code> codes, auto steps, std::uint64_t spent) {
    const bool covering = steps > 0 && monotone && covers(core, codes, mark);
    for (std::uint32_t part = 0; part < parts; ++part) {
      if (covering && codes[part] != mark[part]) proven.insert(part);
      const bool new_here = seen[part].insert(codes[part]).second;
      if (codes[part] >= before[part] || (new_here && spent > effort / 2)) suspected.insert(part);
    }
    if (steps == 0 || std::has_single_bit(steps)) mark.assign(codes.begin(), codes.end());
  });
  const auto& named = proven.empty() ? suspected : proven;
  Growth growth{{named.begin(), named.end()}, !proven.empty()};
  // A message has room for few names, so those with the most multisets come first.
  std::ranges::stable_sort(growth.parts, std::greater(),
                           [&](auto part) { return seen[part].size(); });
  return growth;
}

}  // namespace trawl::coloured
