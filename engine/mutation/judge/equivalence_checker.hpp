#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/mutation/campaign/tally.hpp"
#include "engine/mutation/subject.hpp"

namespace trawl::mutation {

// Searches the product of the original and a mutant, breadth first, for a step that the mutant
// fails. It answers `alive` if there is one.
class EquivalenceChecker {
 public:
  struct Bounds {
    std::uint64_t pairs;
    std::uint32_t steps = ~0U;
  };

  EquivalenceChecker(const Reference& reference, Mutant& mutant, Job& job)
      : reference_(reference), mutant_(mutant), job_(job) {}

  // From the initial states. It starts at the point of change, if the mutant knows that.
  Fate separate(std::uint64_t max_pairs);
  Fate separate_from(StateId original, StateId state, Bounds bounds);

  // After `alive`: a shortest sequence of the original's steps, of which the mutant fails the last.
  // It is empty if the mutant starts otherwise.
  std::vector<Arrow> witness() const;

 private:
  struct Pair {
    StateId original, state;
    std::uint32_t parent;
    const Arrow* arrival;
  };

  void start(StateId original, StateId state);
  void add(const Pair& pair);
  std::size_t slot_for(const Pair& pair) const;
  Fate search(std::size_t first, Bounds bounds);
  bool differs(std::uint32_t pair, Arrows all_ways, Arrows all_answers);
  TextId extra_input(Arrows all_ways, Arrows all_answers) const;

  const Reference& reference_;
  Mutant& mutant_;
  Job& job_;

  std::vector<Pair> pairs_, successors_;
  // Open addressing over the other positions in pairs_, from 1. It grows anew with each search.
  std::vector<std::uint32_t> slots_;
  // Most pairs are of one state with itself. By state: the last search that met that pair.
  std::vector<std::uint32_t> in_step_;
  std::uint32_t searches_ = 0;
  std::size_t hashed_ = 0;
  bool from_site_ = false;
  std::uint32_t failing_pair_ = 0;
  Arrow failing_step_;
};

}  // namespace trawl::mutation
