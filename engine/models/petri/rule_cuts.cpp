#include "engine/models/petri/rule_cuts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace trawl::petri {
namespace {

constexpr unsigned kEntryBits = 11;

}  // namespace

RuleCuts::RuleCuts(const PackedNet& net, TargetTest test)
    : net_(net), test_(std::move(test)), changing_(net.enabling().set_words()) {
  const std::span<const Word> bits = test_.bits;
  const auto changes = [&](const PackedNet::Update& update) {
    return update.word < bits.size() &&
           ((~update.keep | update.loss | update.gain) & bits[update.word]) != 0;
  };
  for (std::size_t rule = 0; rule < net.firing().steps.size(); ++rule) {
    if (std::ranges::any_of(net.firing().updates_of(rule), changes))
      changing_[rule / 64] |= Word{1} << rule % 64;
  }
  for (std::size_t word = 0; word < bits.size(); ++word) {
    if (bits[word] != 0) key_.push_back({word, bits[word]});
  }
  for (std::size_t word = 0; word < changing_.size(); ++word) {
    if (changing_[word] != 0) set_words_.push_back(word);
  }
  keys_.resize(key_.size() << kEntryBits);
  verdicts_.reserve(set_words_.size() << kEntryBits);
  for (std::size_t entry = 0; entry >> kEntryBits == 0; ++entry) {
    for (const std::size_t word : set_words_)
      verdicts_.push_back({changing_[word], changing_[word]});
  }
}

std::size_t RuleCuts::cut(const Batch& markings, Word* enabled, Successors& out) {
  expanded_ += markings.size;
  return key_.size() == 1 && set_words_.size() == 1 ? cut_each<true>(markings, enabled, out)
                                                    : cut_each<false>(markings, enabled, out);
}

template <bool kSmall>
std::size_t RuleCuts::cut_each(const Batch& markings, Word* enabled, Successors& out) {
  const std::span<const KeyWord> key(key_.data(), kSmall ? 1 : key_.size());
  const std::span<const std::size_t> set_words(set_words_.data(), kSmall ? 1 : set_words_.size());
  const std::size_t marking_words = net_.enabling().state_words, set_size = changing_.size();
  const Word* marking = markings.states;
  std::size_t emptied = 0;
  for (std::uint32_t source = 0; source < markings.size;
       ++source, marking += marking_words, enabled += set_size) {
    Word hash = 0;
    for (const auto [word, mask] : key)
      hash = (hash ^ hash >> 32 ^ (marking[word] & mask)) * 0x9E3779B97F4A7C15;
    const std::size_t entry = hash >> (64 - kEntryBits);
    Word* const known = keys_.data() + entry * key.size();
    Verdicts* const verdicts = verdicts_.data() + entry * set_words.size();
    Word differs = 0, suspects = 0;
    for (std::size_t i = 0; i < key.size(); ++i)
      differs |= known[i] ^ (marking[key[i].word] & key[i].mask);
    for (std::size_t i = 0; i < set_words.size(); ++i)
      suspects |= enabled[set_words[i]] & verdicts[i].suspect;
    if ((differs | suspects) == 0) continue;

    for (std::size_t i = 0; i < key.size(); ++i) known[i] = marking[key[i].word] & key[i].mask;
    Word any_cut = 0;
    for (std::size_t i = 0; i < set_words.size(); ++i) {
      const std::size_t word = set_words[i];
      if (differs != 0) verdicts[i] = {changing_[word], changing_[word]};
      if (const Word fresh = enabled[word] & verdicts[i].untried; fresh != 0)
        try_rules(marking, word, fresh, verdicts[i]);
      Word rules = enabled[word] & verdicts[i].suspect & ~verdicts[i].untried;
      enabled[word] &= ~rules;
      for (any_cut |= rules; rules != 0; rules &= rules - 1)
        out.cuts.push_back({source, net_.firing().steps[64 * word + std::countr_zero(rules)]});
    }
    if (any_cut != 0 && std::all_of(enabled, enabled + set_size, [](Word w) { return w == 0; }))
      ++emptied;
  }
  return emptied;
}

void RuleCuts::try_rules(const Word* marking, std::size_t set_word, Word rules,
                         Verdicts& verdicts) {
  for (; rules != 0; rules &= rules - 1) {
    const auto rule = static_cast<std::uint32_t>(64 * set_word + std::countr_zero(rules));
    target_.assign(marking, marking + net_.enabling().state_words);
    Word carries = 0;
    for (const PackedNet::Update& update : net_.firing().updates_of(rule))
      target_[update.word] = update.applied_to(marking[update.word], carries);
    if (carries != 0) net_.check_room(marking, rule, expanded_);
    const Word bit = rules & -rules;
    if (test_.allows(target_.data())) verdicts.suspect &= ~bit;
    verdicts.untried &= ~bit;
  }
}

}  // namespace trawl::petri
