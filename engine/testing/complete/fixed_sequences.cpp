#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <tuple>
#include <unordered_set>
#include <utility>

#include <boost/container_hash/hash.hpp>

#include "engine/testing/complete/distinguishing.hpp"
#include "engine/testing/complete/test_log.hpp"

namespace trawl::complete {
namespace {

// The states that the machine may be in, written in a way that each search chooses. It is empty
// when no doubt is left.
using Doubt = std::vector<StateId>;

// The doubt about one state: where it has come to, and then its rivals in order.
struct OneState {
  const Mealy& machine;

  // False if the input merges states that must be told apart.
  bool step(const Doubt& from, Input input, Doubt& to, std::uint64_t& work) const {
    const Mealy::Move own = machine.move(from.front(), input);
    to.assign(1, own.next);
    for (const StateId rival : std::span(from).subspan(1)) {
      ++work;
      const Mealy::Move move = machine.move(rival, input);
      if (move.output != own.output) continue;
      if (move.next == own.next) return false;
      to.push_back(move.next);
    }
    std::sort(to.begin() + 1, to.end());
    to.erase(std::unique(to.begin() + 1, to.end()), to.end());
    if (to.size() == 1) to.clear();
    return true;
  }

  std::uint32_t steps_left(const Doubt& doubt) const {
    std::uint32_t farthest = 0;
    for (const StateId rival : std::span(doubt).subspan(1)) {
      farthest = std::max(farthest, machine.distance(doubt.front(), rival));
    }
    return farthest + std::bit_width(doubt.size()) / 2;
  }
};

// The doubt about all states: groups of two or more that have answered alike, each sorted and ended
// by kNoState.
struct AllStates {
  const Mealy& machine;

  bool step(const Doubt& from, Input input, Doubt& to, std::uint64_t& work) const {
    std::vector<std::tuple<std::uint32_t, Output, StateId>> moves;
    std::uint32_t group = 0;
    for (const StateId state : from) {
      if (state == kNoState) {
        ++group;
      } else {
        moves.emplace_back(group, machine.move(state, input).output,
                           machine.move(state, input).next);
      }
    }
    work += 4 * from.size();
    std::ranges::sort(moves);
    if (std::ranges::adjacent_find(moves) != moves.end()) return false;

    std::vector<Doubt> groups;
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const auto [old_group, output, next] = moves[i];
      if (i == 0 || moves[i - 1] < std::tuple(old_group, output, 0U)) groups.emplace_back();
      groups.back().push_back(next);
    }
    std::erase_if(groups, [](const Doubt& states) { return states.size() == 1; });
    std::ranges::sort(groups);
    groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
    to.clear();
    for (const Doubt& states : groups) {
      to.insert(to.end(), states.begin(), states.end());
      to.push_back(kNoState);
    }
    return true;
  }

  std::uint32_t steps_left(const Doubt& doubt) const {
    std::uint32_t farthest = 0;
    for (std::size_t i = 1; i < doubt.size(); ++i) {
      if (doubt[i - 1] == kNoState || doubt[i] == kNoState) continue;
      farthest = std::max(farthest, machine.distance(doubt[i - 1], doubt[i]));
    }
    return farthest + std::bit_width(doubt.size());
  }
};

// Best first, by length and a guess at the steps left. No doubt is visited twice.
template <class Rules>
Sought resolve(const Rules& rules, Doubt start, std::uint64_t allowance, const Job& job) {
  struct Visit {
    const Doubt* doubt;
    std::uint32_t parent;
    Input input;
    std::uint32_t length;
  };
  std::unordered_set<Doubt, boost::hash<Doubt>> seen{std::move(start)};
  std::vector<Visit> visits{{&*seen.begin(), kNone, 0, 0}};
  using Entry = std::pair<std::uint32_t, std::uint32_t>;  // outlook, visit
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, 0);
  Doubt next;
  for (std::uint64_t work = 0; !open.empty();) {
    job.check();
    const std::uint32_t at = open.top().second;
    open.pop();
    for (Input input = 0; input < rules.machine.inputs(); ++input) {
      if (work > allowance) return {};
      if (!rules.step(*visits[at].doubt, input, next, work)) continue;
      if (next.empty()) {
        Sequence sequence{input};
        for (std::uint32_t on = at; on != 0; on = visits[on].parent) {
          sequence.push_back(visits[on].input);
        }
        std::ranges::reverse(sequence);
        return {std::move(sequence)};
      }
      work += 32 + 4 * next.size();
      if (const auto [stored, is_new] = seen.insert(next); is_new) {
        visits.push_back({&*stored, at, input, visits[at].length + 1});
        open.emplace(visits.back().length + rules.steps_left(next), visits.size() - 1);
      }
    }
  }
  return {.none_exists = true};
}

}  // namespace

std::vector<Sought> unique_sequences(const Mealy& machine, const Family& harmonised, Job& job) {
  constexpr std::uint64_t kAllowanceInAll = 200'000'000, kMostForOne = 4'000'000;
  constexpr std::uint64_t kLeastPerRival = 8;  // what trying one or two inputs takes
  const std::uint64_t allowance = std::min(kAllowanceInAll / machine.states(), kMostForOne);
  std::vector<Sought> found(machine.states());
  job.for_each_block(machine.states(), 1, [&](std::size_t begin, std::size_t end, unsigned) {
    for (StateId state = begin; state < end; ++state) {
      const Identifier& known = harmonised[state];
      const std::uint64_t own = known.size() == 1 ? allowance / 8 : allowance;
      if (own > kLeastPerRival * machine.states()) {
        Doubt all(machine.states());
        std::iota(all.begin(), all.end(), 0);
        std::rotate(all.begin(), all.begin() + state, all.begin() + state + 1);
        found[state] = resolve(OneState{machine}, std::move(all), own, job);
      }
      std::optional<Sequence>& sequence = found[state].sequence;
      if (known.size() == 1 && (!sequence || known.front().size() <= sequence->size())) {
        sequence = known.front();
      }
    }
  });
  return found;
}

Sought preset_sequence(const Mealy& machine, Job& job) {
  constexpr std::uint64_t kAllowance = 20'000'000;
  Doubt all(machine.states());
  std::iota(all.begin(), all.end(), 0);
  all.push_back(kNoState);
  return resolve(AllStates{machine}, std::move(all), kAllowance, job);
}

}  // namespace trawl::complete
