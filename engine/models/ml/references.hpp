#pragma once

// Finds the declared references and arrays that a net's steps may assign, so that a state can hold
// their contents. Compiled code has the declared values that it names as constants. So a walk over
// the code that an inscription can reach finds every cell that it can touch. The calls `!r`,
// `r := x` and `inc r` tell what happens to a cell; one that is passed on may be read and assigned.
// The contents get a colour set made from their ML type, and are kept and shown as tokens are.

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/models/ml/inscription.hpp"

namespace trawl::ml {

class Environment;

// A reference or an array whose contents are part of the state. An array's are a tuple.
struct Reference {
  std::string name;
  const ColourSet* colours = nullptr;
  Value initial;
};

// What an expression may do to the stored references, by their numbers. The lists are sorted.
struct ReferenceUse {
  std::vector<std::uint32_t> touched, assigned;
  // Those that can bear on its result, or on any assignment.
  std::vector<std::uint32_t> read;
  // The first only goes into the new value of the second, as in `sum := !sum + !last`.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> feeds;
};

struct StoredReferences {
  std::vector<Reference> list;
  // Steps may also assign cells that no state can hold, such as those with a function in them.
  bool assigns_others = false;
};

// Call it once, when the steps are compiled, since their code can settle a reference's type.
StoredReferences store_references(std::span<const Expression* const> steps,
                                  Environment& environment);
ReferenceUse reference_use(const Expression& expression, Environment& environment);

}  // namespace trawl::ml
