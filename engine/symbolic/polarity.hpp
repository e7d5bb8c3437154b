#pragma once

#include <array>
#include <vector>

#include "engine/model/formula.hpp"

namespace trawl {

// By node and truth value: whether that value of the node can help to make the root true. The
// formula has no temporal operator.
inline std::vector<std::array<bool, 2>> helpful_truths(const Formula& formula) {
  std::vector<std::array<bool, 2>> helps(formula.nodes().size());
  helps.back()[1] = true;
  for (Formula::NodeId id = helps.size(); id-- > 0;) {
    for (const bool truth : {false, true}) {
      if (!helps[id][truth]) continue;
      for (const Formula::NodeId operand : formula[id].operands)
        helps[operand][truth != (formula[id].op == Formula::Op::negation)] = true;
    }
  }
  return helps;
}

}  // namespace trawl
