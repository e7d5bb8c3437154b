#pragma once

#include <cstdint>
#include <vector>

#include "engine/models/ml/vm/value.hpp"

namespace trawl::ml {

struct Image;

// A variable of ML code has a number from 0. Variable v of the net has the number ~v.
using LocalId = std::int32_t;

// Checked code without names or types. The comments give a node's parts.
struct Core {
  enum class Kind {
    // Expressions and patterns.
    constant,
    local,   // its id is `number`
    record,  // fields, in the order of evaluation, each with its position. `number` is the tag
    list,    // items

    select,     // record; one position
    apply,      // function, argument
    function,   // rules
    cases,      // `number` subjects, rules
    rule,       // a pattern for each subject, body
    condition,  // test, then, else
    block,      // steps, result
    bind,       // pattern, expression. Only in a block
    recursive,  // pairs of a local and a function. Only in a block
    raise,      // exception
    handle,     // expression, rules

    // Patterns.
    all_of,   // patterns; the wildcard has none
    any_of,   // patterns; `positions` has the locals of each in turn, in one order
    same_as,  // an expression, which the subject must equal
    variant,  // like `record`, but the tag is tested
    contents  // pattern, for what the function in `constant` reads from a reference
  };

  Kind kind;
  std::vector<Core*> parts;
  std::int32_t number = 0;
  Value constant;
  std::vector<std::int32_t> positions;
  bool is_delay = false;  // if time is ignored, it is not evaluated and counts as 0
  bool whole = false;     // a record pattern that is known to name all fields

  const Core& operator[](std::size_t part) const { return *parts[part]; }
};

// A function of the given locals.
Value generate(const Core& body, const std::vector<LocalId>& parameters, Image& image);

}  // namespace trawl::ml
