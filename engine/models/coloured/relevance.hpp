#pragma once

// Finds the values that can bear on a question, as a program slice does (Weiser, "Program slicing",
// 1981). A value is read if a guard, a delay, a count or a pattern looks at it, or if it flows into
// a value that is read. The fields of a tuple or a record are followed one by one. So a counter or
// a log that is only passed on and added to is not read, and neither is a clock that is only noted.

#include <vector>

#include "engine/model/abstraction.hpp"
#include "engine/models/coloured/compiled_net.hpp"

namespace trawl::coloured {

struct Relevance {
  std::vector<bool> places;  // whose tokens count at all
  std::vector<std::vector<bool>>
      fields;                    // by place, as fields_of() lists them: those that are read
  std::vector<bool> references;  // the stored ones that are read
  bool clock = false;
};

// Those of a tuple or a record by their positions, and otherwise the set itself.
std::vector<const ml::ColourSet*> fields_of(const ml::ColourSet& colours);

// `matters` is by transition. The interest's conditions must be among its parts already.
Relevance relevance_to(const Interest& interest, const CompiledNet& net,
                       const std::vector<bool>& matters);

}  // namespace trawl::coloured
