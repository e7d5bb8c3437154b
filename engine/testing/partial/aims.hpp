#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/model/model.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl {

// The goals of a criterion in the model's own terms, so that a search knows one when it meets it.
// They are numbered as the criterion numbers them.
struct Aims {
  struct Condition {
    Goal goal = 0;
    Formula formula;  // on one state
  };

  std::size_t size() const { return names.size(); }
  Goal add(std::string name, bool is_cut_off);
  // Appends the goals that the step meets.
  void along(const Step& step, std::vector<Goal>& out) const;

  std::vector<std::string> names;
  std::vector<bool> cut_off;  // by goal: the drawing rules it out
  // The goals that are met by firing a transition, by entering a part, and by a state that holds a
  // part. A list that no goal needs is empty.
  std::vector<std::vector<Goal>> by_transition, by_entered, by_held;
  std::vector<Condition> conditions;
  std::vector<Goal> by_whole_runs;  // these may also be met by a formula that no one state shows
};

Aims transition_aims(const Model& model, const TestOptions& options);
Aims requirement_aims(const Model& model, const TestOptions& options);
Aims node_aims(const Model& model, const TestOptions& options);

}  // namespace trawl
