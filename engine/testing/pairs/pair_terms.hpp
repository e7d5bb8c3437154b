#pragma once

#include <cstddef>
#include <string>

#include "engine/model/outline.hpp"
#include "engine/testing/coverage/bit_rows.hpp"

namespace trawl {

// What the elements of a criterion's pairs are in a model, and where a run meets them.
struct PairTerms {
  enum class Kind { states, transitions };

  // Variables have numbers too, but are never met.
  std::size_t count() const {
    return kind == Kind::states ? outline.parts.size() : outline.transitions.size();
  }
  Elements along(const Step& step) const {
    return kind == Kind::states ? step.entered : step.transitions;
  }
  // Whether a state meets this part of the outline by holding it.
  bool counts_held(std::uint32_t part) const {
    return kind == Kind::states && outline.parts[part].kind != Part::Kind::variable;
  }
  const std::string& name(Element element) const {
    return kind == Kind::states ? outline.parts[element].name : outline.transitions[element].name;
  }

  const Outline& outline;
  Kind kind;
};

}  // namespace trawl
