#pragma once

// Plans how a transition's variables get their values, as CPN Tools does. A variable is bound by
// matching an input term against the tokens on its place, by an equation of the guard, or else by
// trying each value of a small colour set. The pattern that binds most is matched first, which
// leaves the fewest loops to nest, and tests between the matches drop a binding early.

#include <cstdint>
#include <vector>

#include "engine/models/ml/program.hpp"

namespace trawl::coloured {

// One summand of an arc's inscription.
struct ArcTerm {
  std::uint32_t place = 0;
  ml::Term term;
};

// The order in which a transition's variables get their values and its conditions are tested.
struct BindingPlan {
  struct Action {
    enum class Kind : std::uint8_t {
      test,         // conjunct `index` of the guard
      take,         // evaluates input term `index`
      take_picked,  // input term `index` is the token of pick `detail`
      confirm,  // input term `index` must equal the token of pick `detail`, which it only matched
      solve,    // binds by equation `detail` of conjunct `index`
      range,    // tries each value of variable `index`
    };
    Kind kind;
    std::uint32_t index = 0, detail = 0;
  };

  // The input terms that are matched, in turn, against each colour on their place.
  std::vector<std::uint32_t> picks;
  std::vector<ml::Pattern> patterns;  // of the picks
  // What to do after 0, 1, ... picks. Only the last stage solves and ranges.
  std::vector<std::vector<Action>> stages;
  ml::Variables computed;  // bound by solving or ranging
  // Nothing binds these, and they have too many values to try. They get theirs before any pick.
  ml::Variables open;
};

// Throws InputError for an open variable, unless those are allowed.
BindingPlan plan_bindings(const std::vector<ArcTerm>& inputs, const ml::Guard& guard,
                          const std::vector<ml::VariableId>& variables, const ml::Program& program,
                          const Location& where, bool allows_open);

}  // namespace trawl::coloured
