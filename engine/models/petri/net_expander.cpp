// The inner loop for place/transition nets. It runs in passes over a batch, so that almost no
// branch depends on the data: find the enabled rules, list them, fire them.

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "engine/models/petri/enabled_finder.hpp"
#include "engine/models/petri/packed_net.hpp"
#include "engine/models/petri/rule_cuts.hpp"
#include "engine/support/scratch.hpp"

namespace trawl::petri {
namespace {

// Up to 64 rules to fire in one state.
struct RuleWord {
  Word rules;
  std::uint32_t source, first_rule;
};

// With Edges::enough a state's label says what it may skip. For at most 64 rules it is the set of
// those worth firing, which can then depend on what was enabled before. For more it is the rule.
class NetExpander final : public Expander {
 public:
  NetExpander(const PackedNet& net, Edges edges)
      : net_(net),
        tables_(net.enabling()),
        firing_(net.firing()),
        words_(net.state_words()),
        lean_(edges == Edges::enough && !firing_.skippable.empty()),
        skippable_(firing_.skippable.data()),
        finder_(tables_),
        nothing_(tables_.set_words()) {}

  void expand(const Batch& batch, Successors& out) override {
    if (batch.size == 0) return;
    const std::size_t first = out.size();
    const Word* markings = net_.packing().whole(batch.states, batch.size, markings_);
    if (!expand_fitting({markings, batch.arrivals, batch.size}, out)) {
      for (std::size_t i = first; i < out.size(); ++i) {
        net_.check_room(batch.states + out.sources()[i] * words_, rules_[i - first], expanded_);
      }
    }
    expanded_ += batch.size;
  }

  TokenBounds token_bounds() const override { return finder_.token_bounds(); }

  // Of two rules that both change the constrained bits, one order may be cut. With few rules, a
  // label already tells whether the other order's first step was allowed.
  Cutting take_over(const TargetTest& test) override {
    const std::span<const Word> changing = cuts_.emplace(net_, test).changing();
    if (!lean_ || tables_.set_words() == 1) return Cutting::cuts_itself;
    fewer_skippable_ = firing_.skippable;
    skippable_ = fewer_skippable_.data();
    for (std::size_t rule = 0; rule < firing_.steps.size(); ++rule) {
      if ((changing[rule / 64] >> rule % 64 & 1) == 0) continue;
      for (std::size_t k = 0; k < changing.size(); ++k)
        fewer_skippable_[rule * changing.size() + k] &= ~changing[k];
    }
    return Cutting::cuts_itself;
  }

 private:
  static constexpr std::size_t kListedAtOnce = 4;

  // What a state is of the whole marking.
  enum class Stored { only_word, first_word, all_words };

  // The batch is of whole markings.
  TRAWL_HOT bool expand_fitting(const Batch& batch, Successors& out) {
    const std::size_t first = out.size();
    const bool few_rules = tables_.set_words() == 1;
    Word* enabled = finder_.find(batch);
    const std::size_t only_cut = cuts_ ? cuts_->cut(batch, enabled, out) : 0;
    enabled_ = enabled;
    const std::size_t count = few_rules ? choose<true>(batch, out) : choose<false>(batch, out);
    out.deadlocks -= only_cut;
    list(count, out);
    label(out.size() - first, out.sources() + first, out.labels() + first);
    if (words_ > 1) return fire<Stored::all_words>(batch, first, out);
    return tables_.state_words > 1 ? fire<Stored::first_word>(batch, first, out)
                                   : fire<Stored::only_word>(batch, first, out);
  }

  // Fills chosen_ and returns its length. Makes room for the successors.
  template <bool kFewRules>
  std::size_t choose(const Batch& batch, Successors& out) {
    const std::size_t set_words = tables_.set_words();
    const std::size_t used_words = kFewRules ? 1 : (firing_.steps.size() + 63) / 64;
    const Word* arrivals = lean_ ? batch.arrivals : nullptr;
    const Word* enabled = enabled_;
    RuleWord* chosen = room_for(chosen_, batch.size * used_words + 1);
    std::uint64_t edges = 0;
    std::uint64_t fired = 0;
    std::uint64_t deadlocks = 0;
    for (std::uint32_t source = 0; source < batch.size; ++source, enabled += set_words) {
      const Word arrival = arrivals != nullptr ? arrivals[source] : kNoArrival;
      const Word* skippable = nothing_.data();
      if (!kFewRules && arrival != kNoArrival) skippable = &skippable_[arrival * set_words];
      const std::uint64_t edges_before = edges;
      for (std::uint32_t k = 0; k < used_words; ++k) {
        const Word rules = enabled[k] & (kFewRules ? arrival : ~skippable[k]);
        edges += std::popcount(enabled[k]);
        fired += std::popcount(rules);
        *chosen = {rules, source, 64 * k};
        chosen += rules != 0 ? 1 : 0;
      }
      deadlocks += edges == edges_before ? 1 : 0;
    }
    out.skipped += edges - fired;
    out.deadlocks += deadlocks;
    out.make_room(fired + kListedAtOnce);
    room_for(rules_, fired + kListedAtOnce);
    return chosen - chosen_.data();
  }

  // Writes more entries than a word has rules, which the next word overwrites.
  void list(std::size_t count, Successors& out) {
    std::uint32_t* sources = out.sources() + out.size();
    std::uint32_t* rules = rules_.data();
    std::size_t size = 0;
    for (const RuleWord word : std::span(chosen_.data(), count)) {
      Word left = word.rules;
      std::size_t at = size;
      size += std::popcount(left);
      do {
#pragma GCC unroll 4
        for (std::size_t k = 0; k < kListedAtOnce; ++k, ++at, left &= left - 1) {
          sources[at] = word.source;
          rules[at] = word.first_rule + std::countr_zero(left);
        }
      } while (left != 0);
    }
    out.resize(out.size() + size);
  }

  void label(std::size_t count, const std::uint32_t* sources, Word* labels) const {
    const std::uint32_t* rules = rules_.data();
    if (!lean_) {
      for (std::size_t i = 0; i < count; ++i) labels[i] = firing_.steps[rules[i]];
    } else if (tables_.set_words() > 1) {
      std::copy_n(rules, count, labels);
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        labels[i] = ~(skippable_[rules[i]] & enabled_[sources[i]]);
      }
    }
  }

  // False if some field overflowed.
  template <Stored kStored>
  bool fire(const Batch& batch, std::size_t first, Successors& out) const {
    const std::size_t words = kStored == Stored::all_words ? words_ : 1;
    const std::size_t whole_words = kStored == Stored::only_word ? 1 : tables_.state_words;
    const std::size_t count = out.size() - first;
    const std::uint32_t* sources = out.sources() + first;
    const std::uint32_t* rules = rules_.data();
    const std::uint32_t* starts = firing_.update_starts.data();
    const PackedNet::Update* updates = firing_.updates.data();
    const Word* states = batch.states;
    Word* target = out.states() + first * words;
    Word carries = 0;
    for (std::size_t i = 0; i < count; ++i, target += words) {
      const Word* source = states + sources[i] * whole_words;
      if constexpr (kStored == Stored::only_word) {
        *target = updates[rules[i]].applied_to(*source, carries);
        continue;
      }
      const std::span own(updates + starts[rules[i]], updates + starts[rules[i] + 1]);
      if (own.size() != whole_words) std::memcpy(target, source, words * sizeof(Word));
      for (const auto& update : own) {
        const Word word = update.applied_to(source[update.word], carries);
        if (kStored == Stored::all_words || update.word == 0) target[update.word] = word;
      }
    }
    return carries == 0;
  }

  const PackedNet& net_;
  const Enabling& tables_;
  const PackedNet::Firing& firing_;
  std::size_t words_;
  bool lean_;
  const Word* skippable_;  // the net's table, or else fewer_skippable_
  std::vector<Word> fewer_skippable_;
  std::optional<RuleCuts> cuts_;
  EnabledFinder finder_;
  const Word* enabled_ = nullptr;  // a set for each state of the batch
  std::vector<Word> markings_, nothing_;
  std::vector<RuleWord> chosen_;
  std::vector<std::uint32_t> rules_;  // of the batch's successors
  std::uint64_t expanded_ = 0;
};

}  // namespace

std::unique_ptr<Expander> PackedNet::expander(Edges edges, std::uint64_t /*seed*/) const {
  auto plain = std::make_unique<NetExpander>(*this, edges);
  if (!varying_ || edges == Edges::enough) return plain;
  return varying_->relabel(std::move(plain), packing_);
}

}  // namespace trawl::petri
