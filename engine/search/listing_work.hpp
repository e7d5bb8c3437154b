#pragma once

#include <algorithm>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

// About what it costs a breadth-first search to make and store one edge. Tokens with values are
// dear, since bindings are sought among them.
inline Work work_per_edge(const Model& model) {
  std::vector<Holding> held;
  model.contents(model.initial_state(), held);
  const Work values =
      std::ranges::count_if(held, [](const Holding& one) { return one.value != kPlainToken; });
  return (model.outline().has_places() ? 6 : 40) + 2 * std::min<Work>(model.state_words(), 100) +
         values;
}

}  // namespace trawl
