#include "engine/models/coloured/expanders.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace trawl::coloured {
namespace {

// Asks the stepper about each whole state. It serves timed nets and simulations.
class StateExpander : public Expander {
 public:
  StateExpander(const PooledModel& model, std::unique_ptr<Stepper> stepper, Edges edges)
      : model_(model), stepper_(std::move(stepper)), edges_(edges), current_(model.state_words()) {}

  void expand(const Batch& batch, Successors& out) override {
    drop_old_multisets();
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      go_to(batch.states + source * current_.size(), [](std::uint32_t) {});
      const Moves& moves = stepper_->moves();
      out.deadlocks += moves.list.empty() ? 1 : 0;
      for (const Moves::Move& move : moves.list) {
        Word* target = out.add(source, move.step);
        std::ranges::copy(current_, target);
        model_.apply(moves.writes_of(move), target);
      }
    }
  }

  TokenBounds token_bounds() const final {
    return {stepper_->token_bounds().in_place, most_tokens_};
  }
  bool reseed(std::uint64_t seed) final { return stepper_->reseed(seed); }

 protected:
  // A simulation seldom comes back, and a place that collects tokens would fill the memory.
  void drop_old_multisets() const {
    constexpr std::size_t kMostBytes = std::size_t{64} << 20;
    if (edges_ == Edges::sampled && stepper_->bytes_seen() > kMostBytes) model_.renew();
  }

  // The states of a batch are much alike, so only their differences are unpacked.
  template <class Changed>
  void go_to(const Word* state, Changed changed) {
    model_.packing().follow(current_, state, [&](std::uint32_t slot, Code code) {
      stepper_->set(slot, code);
      changed(slot);
    });
    most_tokens_ = std::max(most_tokens_, stepper_->token_bounds().per_marking);
  }

  const PooledModel& model_;
  std::unique_ptr<Stepper> stepper_;
  Edges edges_;
  std::vector<Word> current_;
  DoubleWord most_tokens_ = 0;
};

// Remembers each transition's edges by the codes of its own places, as the bits that they flip, and
// looks a transition up only when one of those places differs from the state before.
class TransitionExpander final : public StateExpander {
 public:
  TransitionExpander(const PooledModel& model, std::unique_ptr<Stepper> stepper, Edges edges)
      : StateExpander(model, std::move(stepper), edges),
        candidates_(stepper_->candidates()),
        neighbours_(model.core()->initial.size()),
        scratch_(current_.size()) {
    views_.resize(64 * candidates_.words());
    for_each_position([&](std::size_t position) { add(position); });
    stale_.assign(candidates_.words(), ~Word{0});
    enabled_.resize(candidates_.words());
    if (edges == Edges::enough && views_.size() <= kMaxCommuting) find_commuting();
  }

  void expand(const Batch& batch, Successors& out) override {
    drop_old_multisets();
    expand_batch(batch, out);
  }

  Cutting take_over(const TargetTest& test) override {
    const auto is_watched = [&](std::uint32_t place) {
      const Packing::Field& field = model_.packing().field(place);
      return (test.bits[field.word] & field.mask) != 0;
    };
    for_each_position([&](std::size_t position) {
      const auto& transition = model_.core()->net.transitions[candidates_.transition_at(position)];
      if (std::ranges::none_of(transition.writes, is_watched)) return;
      for (std::size_t at = position / 64; at < commuting_.size(); at += candidates_.words())
        commuting_[at] &= ~(Word{1} << position % 64);
    });
    return Cutting::makes_changes;
  }

 private:
  static constexpr std::size_t kWordsPerResult = 2;
  static constexpr std::size_t kMaxCommuting = 2048;

  // A transition's view of a state: `words` words from `first_word`, under masks.
  struct View {
    std::uint32_t first_word = 0, words = 0, first_mask = 0;
    // In the current state: `count` edges in memory_, each a label and `words` words to flip.
    std::uint32_t first_edge = 0, count = 0;
  };
  struct Neighbours {
    std::uint32_t word;
    Word positions;
  };

  template <class Visit>
  void for_each_position(Visit visit) const {
    for (std::size_t position = 0; position < views_.size(); ++position) {
      if ((candidates_.members(position / 64) >> position % 64 & 1) != 0) visit(position);
    }
  }

  void add(std::size_t position) {
    const std::uint32_t transition = candidates_.transition_at(position);
    const std::uint32_t word = position / 64;
    const Word bit = Word{1} << position % 64;
    std::ranges::fill(scratch_, 0);
    const CompiledNet& net = model_.core()->net;
    const CompiledTransition& compiled = net.transitions[transition];
    std::vector<std::uint32_t> reads = compiled.reads;
    for (const std::uint32_t reference : compiled.touched) reads.push_back(net.part_of(reference));
    for (const auto* places : {&std::as_const(reads), &compiled.writes}) {
      for (const std::uint32_t place : *places) {
        scratch_[model_.packing().field(place).word] |= model_.packing().field(place).mask;
        auto& sets = neighbours_[place];
        if (sets.empty() || sets.back().word != word) sets.push_back({word, 0});
        sets.back().positions |= bit;
      }
    }
    std::span<const Word> masks = scratch_;
    while (!masks.empty() && masks.back() == 0) masks = masks.first(masks.size() - 1);
    while (!masks.empty() && masks.front() == 0) masks = masks.subspan(1);
    views_[position] = {static_cast<std::uint32_t>(masks.data() - scratch_.data()),
                        static_cast<std::uint32_t>(masks.size()),
                        static_cast<std::uint32_t>(masks_.size())};
    masks_.insert(masks_.end(), masks.begin(), masks.end());
  }

  // After a step, an earlier transition that is independent of it leads only to states that the
  // other order reaches too (edge-lean search: Bosnacki, Elkind, Genest and Peled).
  void find_commuting() {
    const std::size_t words = candidates_.words();
    const Outline& outline = model_.outline();
    std::vector<Word> readers(outline.parts.size() * words), writers = readers;
    commuting_.assign(views_.size() * words, 0);
    std::vector<Word> earlier(words);
    for_each_position([&](std::size_t position) {
      const std::size_t word = position / 64;
      const Word bit = Word{1} << position % 64;
      Word* commuting = &commuting_[position * words];
      std::ranges::copy(earlier, commuting);
      const auto exclude = [&](const std::vector<Word>& users, std::uint32_t place) {
        for (std::size_t i = 0; i < words; ++i) commuting[i] &= ~users[place * words + i];
      };
      const Transition& transition = outline.transitions[candidates_.transition_at(position)];
      for (const std::uint32_t place : transition.reads) {
        exclude(writers, place);
        readers[place * words + word] |= bit;
      }
      for (const std::uint32_t place : transition.writes) {
        exclude(readers, place);
        exclude(writers, place);
        writers[place * words + word] |= bit;
      }
      earlier[word] |= bit;
    });
  }

  TRAWL_HOT void expand_batch(const Batch& batch, Successors& out) {
    const bool skips = !commuting_.empty() && batch.arrivals != nullptr;
    for (std::uint32_t source = 0; source < batch.size; ++source) {
      if (retention_.should_forget(memory_.size() / kWordsPerResult)) forget();
      go_to(batch.states + source * current_.size(), [&](std::uint32_t slot) {
        for (const auto& [word, positions] : neighbours_[slot]) stale_[word] |= positions;
      });
      const Word arrival = skips ? batch.arrivals[source] : kNoArrival;
      const Word* commuting =
          arrival == kNoArrival ? nullptr : &commuting_[arrival * stale_.size()];
      Word any = 0;
      for (std::size_t word = 0; word < stale_.size(); ++word) {
        if (any != 0 && candidates_.starts_priority(word)) break;
        const Word enabled = refresh(word, candidates_[word]);
        any |= enabled;
        add_edges(source, &views_[64 * word], enabled, commuting != nullptr ? commuting[word] : 0,
                  out);
      }
      out.deadlocks += any == 0 ? 1 : 0;
    }
  }

  void forget() {
    memory_.clear();
    index_.clear();
    std::ranges::fill(stale_, ~Word{0});
  }

  // An entry of memory_ is the position, the view's words, the number of edges and the edges.
  Word refresh(std::size_t word, Word candidates) {
    Word enabled = enabled_[word] & ~stale_[word];
    for (Word stale = stale_[word] & candidates; stale != 0; stale &= stale - 1) {
      const std::size_t position = word * 64 + std::countr_zero(stale);
      View& view = views_[position];
      const Word* state = &current_[view.first_word];
      const Word* masks = masks_.data() + view.first_mask;
      Word hash = position;
      for (std::size_t i = 0; i < view.words; ++i) {
        hash = std::rotl(hash * 0xD6E8FEB86659FD93, 31) ^ (state[i] & masks[i]);
      }
      std::uint32_t entry = index_.find(hash);
      bool same = entry != WordMap::kAbsent && memory_[entry] == position;
      for (std::size_t i = 0; same && i < view.words; ++i) {
        same = memory_[entry + 1 + i] == (state[i] & masks[i]);
      }
      if (!same) entry = learn(position, hash);
      view.first_edge = entry + view.words + 2;
      view.count = memory_[view.first_edge - 1];
      enabled |= view.count != 0 ? stale & -stale : 0;
    }
    enabled_[word] = enabled;
    stale_[word] &= ~candidates;
    return enabled & candidates;
  }

  [[gnu::noinline]] std::uint32_t learn(std::size_t position, Word hash) {
    retention_.note_new_result(hash);
    const View& view = views_[position];
    const Moves& moves = stepper_->moves_of(candidates_.transition_at(position));
    const std::size_t entry = memory_.size();
    const Word* state = &current_[view.first_word];
    Word* target = &scratch_[view.first_word];
    memory_.push_back(position);
    for (std::size_t i = 0; i < view.words; ++i) {
      memory_.push_back(state[i] & masks_[view.first_mask + i]);
    }
    memory_.push_back(moves.list.size());
    for (const Moves::Move& move : moves.list) {
      std::copy_n(state, view.words, target);
      model_.apply(moves.writes_of(move), scratch_.data());
      memory_.push_back(edges_ == Edges::enough ? position : move.step);
      for (std::size_t i = 0; i < view.words; ++i) memory_.push_back(state[i] ^ target[i]);
    }
    index_.set(hash, entry);
    return entry;
  }

  void add_edges(std::uint32_t source, const View* views, Word enabled, Word skipped,
                 Successors& out) {
    for (Word rest = enabled & skipped; rest != 0; rest &= rest - 1) {
      out.skipped += views[std::countr_zero(rest)].count;
    }
    for (Word rest = enabled & ~skipped; rest != 0; rest &= rest - 1) {
      const View view = views[std::countr_zero(rest)];
      const Word* edge = memory_.data() + view.first_edge;
      for (std::size_t n = 0; n < view.count; ++n, edge += 1 + view.words) {
        Word* target = out.add(source, edge[0]);
        for (std::size_t i = 0; i < current_.size(); ++i) {
          const std::size_t in_view = i - view.first_word;
          target[i] = current_[i] ^ (in_view < view.words ? edge[1 + in_view] : 0);
        }
      }
    }
  }

  const Candidates& candidates_;
  std::vector<View> views_;
  std::vector<Word> masks_;
  std::vector<std::vector<Neighbours>> neighbours_;  // of each slot
  std::vector<Word> stale_, enabled_;
  std::vector<Word> commuting_;  // a bit set for each position
  std::vector<Word> memory_;
  WordMap index_;  // of memory_, by hash
  Retention retention_;
  std::vector<Word> scratch_;
};

}  // namespace

std::unique_ptr<Expander> make_expander(const PooledModel& model, Edges edges, std::uint64_t seed) {
  auto stepper = std::make_unique<Stepper>(*model.core(), edges, seed);
  if (!stepper->is_local())
    return std::make_unique<StateExpander>(model, std::move(stepper), edges);
  return std::make_unique<TransitionExpander>(model, std::move(stepper), edges);
}

}  // namespace trawl::coloured
