#pragma once

// Makes a constraint part of the rules' enabling, so that no successor need be tested. A rule
// changes each field by itself, so the constrained bits of a state decide whether its step is cut.
// That is learnt when the rule is first enabled with those bits, and kept in a small table.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/models/petri/packed_net.hpp"

namespace trawl::petri {

// For one thread.
class RuleCuts {
 public:
  RuleCuts(const PackedNet& net, TargetTest test);

  // The set of the rules that can change the constrained bits. No other is ever cut.
  std::span<const Word> changing() const { return changing_; }
  // Takes the cut rules out of each marking's set of enabled ones, and adds them to `out`. Returns
  // how many sets that has emptied.
  std::size_t cut(const Batch& markings, Word* enabled, Successors& out);

 private:
  struct KeyWord {
    std::size_t word;
    Word mask;
  };
  // For one word of a set of rules.
  struct Verdicts {
    Word untried, suspect;  // a suspect rule is untried or cut
  };

  template <bool kSmall>
  std::size_t cut_each(const Batch& markings, Word* enabled, Successors& out);
  void try_rules(const Word* marking, std::size_t set_word, Word rules, Verdicts& verdicts);

  const PackedNet& net_;
  TargetTest test_;
  std::vector<Word> changing_;
  std::vector<KeyWord> key_;
  std::vector<std::size_t> set_words_;  // those of changing_ that are not empty
  std::vector<Word> keys_;              // by entry, then as key_
  std::vector<Verdicts> verdicts_;      // by entry, then as set_words_
  std::vector<Word> target_;
  std::uint64_t expanded_ = 0;
};

}  // namespace trawl::petri
