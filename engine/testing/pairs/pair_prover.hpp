#pragma once

// Decides whether a run can meet one element and then or at once another, by making that a
// condition on one marking. The net gains a token that waits, and a copy of each rule that brings
// a first element about. The copy moves that token to a place of the element's own, once. A pair
// can happen just if that place can be marked while the second element is held or about to be met.
// So the state equation, which knows no order, still learns that the first element has happened.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/symbolic/net_question.hpp"
#include "engine/testing/pairs/pair_terms.hpp"

namespace trawl {

struct ElementPair {
  Element first, second;
};

struct PairVerdict {
  bool impossible = false;
  std::string method = {};              // of that proof
  std::optional<RuleRun> witness = {};  // a run that covers the pair
};

class PairProver {
 public:
  PairProver(std::shared_ptr<const PlainNet> net, const PairTerms& terms, Job& job);

  // An element and itself make a pair if any run meets it. It takes its work from the budget.
  std::vector<PairVerdict> decide(std::span<const ElementPair> pairs, Work& budget) const;

 private:
  // How the net meets an element. The lists are sorted.
  struct Ways {
    bool at_start = false;
    std::vector<std::uint32_t> along;   // the rules whose steps meet it
    std::vector<std::uint32_t> places;  // that hold it
    std::vector<std::uint32_t> causes;  // `along`, and the rules that mark those places
  };
  struct Observed {
    PlainNet net;
    std::vector<std::uint32_t> after;      // by element: its place, if it has one
    std::vector<std::uint32_t> originals;  // by rule: its position in the net itself
  };

  bool needs_observer(ElementPair pair) const {
    return pair.first != pair.second && !ways_[pair.first].at_start;
  }
  Observed observed_for(std::span<const ElementPair> pairs) const;
  std::vector<std::uint32_t> rules_for_both(ElementPair pair) const;
  Formula condition_for(ElementPair pair, const Observed& observed) const;

  std::shared_ptr<const PlainNet> net_;
  std::vector<Ways> ways_;  // by element
  Job& job_;
};

}  // namespace trawl
