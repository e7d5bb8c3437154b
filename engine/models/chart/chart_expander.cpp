#include "engine/models/chart/chart_expander.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "engine/models/machine/list_cache.hpp"

namespace trawl {
namespace {

// Turns what the interpreter does into moves: each a step, the bits to keep and the bits to set.
class MoveMaker {
 public:
  MoveMaker(PackedChart packed, bool numbers_steps)
      : packed_(std::move(packed)),
        numbers_steps_(numbers_steps),
        interpreter_(packed_.chart),
        steps_(packed_.steps) {}

  void append_moves(StateView state, std::uint32_t group, std::vector<Word>& moves) {
    if (!std::ranges::equal(state, state_)) {
      state_.assign(state.begin(), state.end());
      packed_.packing.unpack(state.data(), snapshot_);
      interpreter_.offered(snapshot_, offered_);
    }
    if (packed_.groups.weighted) return append_weighted(moves);
    for (const std::uint32_t input : offered_) {
      if (packed_.groups.group_of[input] != group) continue;
      const auto append = [&](const Macrostep& step) { append_move(input, step, -1, moves); };
      interpreter_.react(snapshot_, input, std::cref(append));
    }
  }

 private:
  void append_weighted(std::vector<Word>& moves) {
    struct Lot {
      double left = 1, sharers = 0;
      double total() const { return sharers > 0 && left > 0 ? 1 : 1 - left; }
    };
    std::vector<std::pair<std::uint32_t, Macrostep>> found;
    std::map<std::uint32_t, Lot> lots;
    for (const std::uint32_t input : offered_) {
      const Statechart::Input& own = packed_.chart.inputs[input];
      interpreter_.react(snapshot_, input, [&](const Macrostep& step) {
        found.emplace_back(input, step);
        lots[own.lot].left -= own.chance;
        if (own.chance == 0) ++lots[own.lot].sharers;
      });
    }
    for (const auto& [input, step] : found) {
      const Statechart::Input& own = packed_.chart.inputs[input];
      const Lot& lot = lots[own.lot];
      double chance = own.chance > 0 ? own.chance : std::max(lot.left, 0.0) / lot.sharers;
      if (lots.size() > 1) chance /= lot.total() * static_cast<double>(lots.size());
      append_move(input, step, chance, moves);
    }
  }

  // The move must also serve states that differ outside the group's mask: it overwrites all that
  // was entered afresh, and keeps what the step left alone.
  void append_move(std::uint32_t input, const Macrostep& step, double weight,
                   std::vector<Word>& moves) {
    if (packed_.cover != nullptr) packed_.cover->widen(widened_ = step.after);
    const Snapshot& after = packed_.cover != nullptr ? widened_ : step.after;
    if (!packed_.packing.fits(after)) throw Outgrown{packed_.roomier_for(after)};
    const std::size_t words = state_.size();
    packed_.steps.note(step);
    moves.push_back(numbers_steps_ ? steps_.intern(input, step, weight) : 0);
    moves.resize(moves.size() + 2 * words);
    Word *set = moves.data() + moves.size() - words, *keep = set - words;
    packed_.packing.pack(after, set);
    for (const std::uint32_t domain : step.domains) packed_.packing.mark_below(domain, keep);
    for (std::size_t i = 0; i < words; ++i) {
      const Word overwritten = keep[i] | (set[i] ^ state_[i]);
      keep[i] = ~overwritten;
      set[i] &= overwritten;
    }
  }

  PackedChart packed_;
  bool numbers_steps_;
  Interpreter interpreter_;
  ChartSteps::Worker steps_;
  std::vector<Word> state_;
  Snapshot snapshot_, widened_;
  std::vector<std::uint32_t> offered_;
};

// With Edges::enough a label is a group. After a step of one group, the steps of earlier groups
// that commute with it are only counted: taking them first leads to the same states.
template <std::size_t kWords>
class ChartExpander : public Expander {
 public:
  ChartExpander(const PackedChart& packed, Edges edges)
      : packing_(packed.packing),
        groups_(packed.groups),
        lean_(edges == Edges::enough),
        maker_(packed, !lean_) {
    forget();
  }

  void expand(const Batch& batch, Successors& out) override {
    constexpr std::size_t kMostWords = 4 << 20;
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      if (used_ > kMostWords) forget();
      const Word arrival = lean_ && batch.arrivals != nullptr ? batch.arrivals[source] : kNoArrival;
      const std::size_t before = out.size();
      const std::size_t edges =
          expand_one(batch.states + source * words(), source,
                     arrival == kNoArrival ? 0 : groups_.commuting[arrival], out);
      out.skipped += edges - (out.size() - before);
      if (edges == 0) ++out.deadlocks;
    }
  }

 private:
  std::size_t words() const { return kWords != 0 ? kWords : packing_.words(); }

  void forget() {
    caches_.clear();
    used_ = 0;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      caches_.emplace_back(std::span(groups_.reads).subspan(group * words(), words()), used_);
    }
  }

  // Returns the number of edges, with the skipped ones.
  std::size_t expand_one(const Word* state, std::uint32_t source, Word skip, Successors& out) {
    const std::size_t length = words(), move_words = 1 + 2 * length;
    std::size_t listed = 0;
    for (const std::uint32_t group : groups_.by_top_state[packing_.top_state(state)]) {
      const std::span<const Word> moves =
          caches_[group].find(state, [this, state, group](std::vector<Word>& list) {
            maker_.append_moves({state, words()}, group, list);
          });
      listed += moves.size();
      if (group < 64 && (skip >> group & 1) != 0) continue;
      for (const Word *move = moves.data(), *end = move + moves.size(); move != end;
           move += move_words) {
        Word* target = out.add(source, lean_ ? group : move[0]);
        for (std::size_t i = 0; i < length; ++i) {
          target[i] = (state[i] & move[1 + i]) | move[1 + length + i];
        }
      }
    }
    return listed / move_words;
  }

  const ChartPacking& packing_;
  const InputGroups& groups_;
  bool lean_;
  MoveMaker maker_;
  std::vector<ListCache<kWords>> caches_;  // of moves, by group
  std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Expander> make_chart_expander(const PackedChart& packed, Edges edges) {
  if (packed.packing.words() == 1) return std::make_unique<ChartExpander<1>>(packed, edges);
  return std::make_unique<ChartExpander<0>>(packed, edges);
}

}  // namespace trawl
