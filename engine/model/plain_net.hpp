#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/net_rules.hpp"
#include "engine/support/error.hpp"

namespace trawl {

// A model as a place/transition net with the same graph: one marking for each state, and one
// enabled rule for each edge. The methods that list no states work on it, and so serve every kind
// of model that has one.
struct PlainNet {
  std::shared_ptr<const petri::Rules> rules;
  // By place: what each of its tokens adds to Model::contents().
  std::vector<std::vector<Holding>> shows;
  // For a position in Rules::all. Any thread may call it.
  std::function<Step(std::uint32_t rule)> step;
  // Hints at which places belong together, such as those of one process. Each list gives every
  // place the number of its group.
  std::vector<std::vector<std::uint32_t>> groupings = {};
};

// For a model that has none.
[[noreturn]] inline void refuse_symbolic_engine() {
  throw InputError(
      "the symbolic engine needs a net, a coloured net that unfolds or a chart whose steps are "
      "local, and no restriction");
}

}  // namespace trawl
