#pragma once

// Tests a condition on the target of every edge, which must take only a nanosecond or two. The
// model tells which bits of a state decide the parts that the condition reads. Those bits are the
// key to a small table of verdicts, so a state is decoded only when they have a new value.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/logic/conditions.hpp"

namespace trawl {

// For one thread. The model and the formula must outlive it.
class Constraint {
 public:
  // Throws InputError for a fault in the condition's code.
  static void compile(const Model& model, const Formula& condition);
  // The parts that decide the condition, if they are known.
  static std::optional<std::vector<std::uint32_t>> parts_read(const Model& model,
                                                              const Formula& condition);

  // The edges and the seed serve a condition that asks what is enabled.
  Constraint(const Model& model, const Formula& condition, Edges edges, std::uint64_t seed);

  TargetTest as_test() {
    return {bits_.whole.empty() ? bits_.stored : bits_.whole,
            [this](const Word* state) { return evaluate(state); }};
  }
  // False too if only an expansion would tell.
  bool holds_at_start() { return !expander_ && evaluate(initial_.data()); }
  // Appends the positions, from `first` on, of the edges whose targets break the condition.
  void find_breaches(const Successors& edges, std::size_t first, std::vector<std::size_t>& out);

 private:
  enum Verdict : Word { kUnknown, kHolds, kBroken };
  struct KeyWord {
    std::size_t word;
    Word mask;
  };

  template <std::size_t kKeyWords>
  void scan(const Successors& edges, std::size_t first, std::vector<std::size_t>& out);
  bool evaluate(const Word* state);

  const Model& model_;
  Formula::NodeId root_;
  Conditions conditions_;
  std::vector<Word> initial_;
  PartBits bits_;
  std::vector<KeyWord> key_;
  std::vector<Word> table_;             // each entry is a Verdict and a key
  std::unique_ptr<Expander> expander_;  // only if the condition reads edges
  Successors edges_;
};

}  // namespace trawl
