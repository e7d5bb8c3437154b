#pragma once

#include <algorithm>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl {

// About what it costs a search to make and store one edge of a model.
class EdgeWork {
 public:
  explicit EdgeWork(const Model& model)
      : words_(model.state_words()), is_net_(model.outline().has_places()) {
    std::vector<Holding> held;
    model.contents(model.initial_state(), held);
    values_ =
        std::ranges::count_if(held, [](const Holding& one) { return one.value != kPlainToken; });
  }

  // Breadth first, in batches.
  Work when_listed() const {
    return (is_net_ ? 6 : 40) + 2 * std::min<Work>(words_, 100) + values_;
  }
  // All edges of a state that has so many, and is far from the last, so that nothing is cached.
  Work to_expand(double degree) const { return (degree + 4) * (40 + 2 * words_ + 4 * values_); }

 private:
  Work words_;
  bool is_net_;
  Work values_;  // tokens with values are dear, since bindings are sought among them
};

}  // namespace trawl
