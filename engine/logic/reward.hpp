#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/logic/action_index.hpp"
#include "engine/model/formula.hpp"
#include "engine/support/error.hpp"

namespace trawl {

// What a run earns, such as a dose or a cost. It is a sum of products, each of which is earned
// either for a unit of time in a state, or once for each step of some kind.
struct Reward {
  struct Term {
    double constant = 1;
    // Nodes of the formula: a `bound` stands for its sum, and a condition for 1 or 0. For a step
    // they are judged in the state that it leaves.
    std::vector<Formula::NodeId> factors = {};
    ActionIndex steps = {};  // those that earn it; empty if time does

    bool is_earned_by(const Step& step) const { return !steps.taken_by(step).empty(); }
  };

  std::string name;
  Formula formula = {};
  std::vector<Term> terms = {};
};

// Throws InputError. `earlier` begin with the rewards of the model's files.
template <class Rewards, class NameOf>
void require_new_name(const Reward& reward, const Rewards& earlier, const NameOf& name_of) {
  if (std::ranges::count(earlier, reward.name, name_of) > 0)
    throw InputError("two rewards have the name '" + reward.name + "'");
}

// A factor of 0 switches a term off, also where another factor is no number.
inline double times_factor(double product, double factor) {
  return product == 0 || factor == 0 ? 0 : product * factor;
}

}  // namespace trawl
