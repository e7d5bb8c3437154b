#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "engine/model/formula.hpp"

namespace trawl {

// A path formula with its negations pushed down to the atoms, which are its greatest parts that
// hold in a state. Equal parts are one term, and each term comes after its operands.
//
// An operator with a deadline is unrolled once, and what it puts off is measured by a stopwatch.
// One serves all positions that ask it: `a U<=d b` is hardest for the oldest of them, and its
// negation for the newest (Alur, Feder and Henzinger, "The benefits of relaxing punctuality",
// 1996).
struct NormalForm {
  using TermId = std::uint32_t;
  static constexpr std::uint32_t kMostStopwatches = 32;

  struct Term {
    enum class Kind : std::uint8_t { atom, negated_atom, all, any, next, until, release, burden };
    Kind kind = Kind::all;
    std::vector<TermId> operands = {};
    std::uint32_t atom = 0;  // a position in `atoms`, a late_bit(), or a burden's stopwatch

    auto operator<=>(const Term&) const = default;
  };

  // A burden always holds, but makes a deadline harder: it sets back a stopwatch that must pass its
  // limit, and lets any other run on.
  struct Stopwatch {
    double limit;
    bool must_pass;  // if not, a run ends when it does
    TermId put_off;  // the stopwatch runs while this is asked
  };
  // The atom which says that the stopwatch has passed its limit.
  static std::uint32_t late_bit(std::uint32_t stopwatch) { return 63 - stopwatch; }

  // Throws InputError if there are too many deadlines.
  NormalForm(const Formula& formula, Formula::NodeId path);

  std::vector<Term> terms;  // some serve only the opposite formula
  TermId root = 0;
  // Each is an operand of a temporal node, so that a Labelling knows it.
  std::vector<Formula::NodeId> atoms;
  std::vector<Stopwatch> stopwatches;
};

}  // namespace trawl
