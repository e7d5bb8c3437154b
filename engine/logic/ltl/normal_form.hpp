#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "engine/logic/formula.hpp"

namespace trawl {

// A path formula with its negations pushed down to the atoms, which are its greatest parts that
// hold in a state. Equal parts are one term, and each term comes after its operands.
struct NormalForm {
  using TermId = std::uint32_t;

  struct Term {
    enum class Kind : std::uint8_t { atom, negated_atom, all, any, next, until, release };
    Kind kind = Kind::all;
    std::vector<TermId> operands = {};
    std::uint32_t atom = 0;  // a position in `atoms`

    auto operator<=>(const Term&) const = default;
  };

  NormalForm(const Formula& formula, Formula::NodeId path);

  std::vector<Term> terms;  // some serve only the opposite formula
  TermId root = 0;
  // Each is an operand of a temporal node, so that a Labelling knows it.
  std::vector<Formula::NodeId> atoms;
};

}  // namespace trawl
