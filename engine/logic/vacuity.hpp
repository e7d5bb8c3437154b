// An implication holds for nothing if its premise is never true, and that is mostly a fault of the
// model or the formula (Beatty and Bryant's "antecedent failure", 1994). So each premise of a
// formula that holds becomes a further question: whether it is false everywhere.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {

struct Premise {
  std::string text;
  // In Premises::written. In an LTL formula either may hold on a path.
  Formula::NodeId cause, effect;
};

struct Premises {
  Formula written;  // before any rewriting, as by with_dead_repeats() or ltl_question()
  std::vector<Premise> list;
  std::shared_ptr<const FairnessConstraints> fairness = {};
};

// That the premise is false in all reachable states, or on all paths from those.
Formula never(const Premises& premises, const Premise& premise);

// Sets Answer::unmet_premises. A limit that stops `ask` leaves them open, and the verdicts stand.
void find_unmet_premises(const std::vector<Question>& questions, Answers& answers,
                         const std::function<Answers(const std::vector<Question>&)>& ask);

}  // namespace trawl
