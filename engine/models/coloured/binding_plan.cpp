#include "engine/models/coloured/binding_plan.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

constexpr std::uint64_t kSmallColourSet = 100;

// CPN Tools compiles the equation as `val pattern = source`, in which the name of a value declares
// a new variable. The equation then holds for more bindings than its text says.
void refuse_value_name(const ml::Conjunct::Equation& equation) {
  if (equation.value_name.empty()) return;
  throw InputError(
      *equation.source.where,
      fmt::format("CPN Tools lets '{0}' match any value in this equation's pattern; put a "
                  "variable in its place, and compare that with {0} in another item",
                  equation.value_name));
}

class Planner {
 public:
  Planner(const std::vector<ArcTerm>& inputs, const ml::Guard& guard, const ml::Program& program,
          const ml::Variables& open)
      : inputs_(inputs),
        guard_(guard),
        program_(program),
        taken_(inputs.size()),
        tested_(guard.conjuncts.size()),
        bound_(open.begin(), open.end()),
        plan_{.open = open} {}

  BindingPlan plan(const std::vector<ml::VariableId>& variables) {
    do {
      plan_.stages.emplace_back();
      add_checks();
    } while (pick());
    while (solve() || range(variables)) add_checks();
    return plan_;
  }

  // After plan(): one that it has not bound. One that no equation could bind comes first.
  std::optional<ml::VariableId> left_over(const std::vector<ml::VariableId>& variables) const {
    std::optional<ml::VariableId> found;
    for (const ml::VariableId id : variables) {
      if (bound_.contains(id)) continue;
      if (equations_for(id).empty()) return id;
      if (!found) found = id;
    }
    return found;
  }

 private:
  using Step = BindingPlan::Action::Kind;

  std::size_t unbound(const ml::Variables& variables) const {
    return std::ranges::count_if(variables, [&](auto id) { return !bound_.contains(id); });
  }

  void add(Step kind, std::uint32_t index, std::uint32_t detail = 0) {
    plan_.stages.back().push_back({kind, index, detail});
  }

  void add_checks() {
    for (std::uint32_t i = 0; i < tested_.size(); ++i) {
      if (tested_[i] || unbound(guard_.conjuncts[i].test.variables) > 0) continue;
      tested_[i] = true;
      // With a pattern on one side only, CPN Tools matches it even if all its variables are bound.
      const auto& equations = guard_.conjuncts[i].equations;
      if (equations.size() == 1) refuse_value_name(equations[0]);
      add(Step::test, i);
    }
    for (std::uint32_t i = 0; i < taken_.size(); ++i) {
      const ml::Term& term = inputs_[i].term;
      if (taken_[i] || unbound(term.variables) > 0) continue;
      const auto pick = std::ranges::find(plan_.picks, i);
      const bool picked = pick != plan_.picks.end();
      if (!picked && term.pattern && term.pattern->is_layered()) continue;
      taken_[i] = true;
      if (picked && term.pattern && !term.pattern->exact)
        add(Step::confirm, i, pick - plan_.picks.begin());
      add(picked && term.delays.empty() ? Step::take_picked : Step::take, i,
          pick - plan_.picks.begin());
    }
  }

  // The equations by which CPN Tools can bind the variable.
  std::vector<const ml::Conjunct::Equation*> equations_for(ml::VariableId id) const {
    std::vector<const ml::Conjunct::Equation*> found;
    for (const ml::Conjunct& conjunct : guard_.conjuncts) {
      for (const auto& each : conjunct.equations) {
        if (each.binds_any_value && std::ranges::binary_search(each.pattern.variables, id) &&
            !std::ranges::binary_search(each.source.variables, id)) {
          found.push_back(&each);
        }
      }
    }
    return found;
  }

  // CPN Tools prefers an equation to a match, so a variable that an equation can bind beforehand
  // need not be in its colour set.
  ml::Pattern for_matching(ml::Pattern pattern) const {
    for (const ml::VariableId id : pattern.variables) {
      if (program_.variable(id).is_own) continue;
      for (const ml::Conjunct::Equation* equation : equations_for(id)) {
        const ml::Variables& needed = equation->source.variables;
        if (std::ranges::find_first_of(needed, pattern.variables) == needed.end()) {
          pattern.root.lift_restriction(id);
        }
      }
    }
    return pattern;
  }

  // The pattern that binds most leaves the fewest loops to nest. A layered one is matched even if
  // it binds nothing new.
  bool pick() {
    const ml::Pattern* best = nullptr;
    std::size_t most = 0;
    std::uint32_t chosen = 0;
    for (std::uint32_t i = 0; i < inputs_.size(); ++i) {
      const auto& pattern = inputs_[i].term.pattern;
      if (!pattern || std::ranges::count(plan_.picks, i) > 0) continue;
      const std::size_t gain = unbound(pattern->variables) + (pattern->is_layered() ? 1 : 0);
      if (gain <= most) continue;
      best = &*pattern;
      most = gain;
      chosen = i;
    }
    if (best == nullptr) return false;
    plan_.picks.push_back(chosen);
    plan_.patterns.push_back(for_matching(*best));
    bound_.insert(best->variables.begin(), best->variables.end());
    return true;
  }

  void compute(ml::VariableId id) {
    if (bound_.insert(id).second) plan_.computed.push_back(id);
  }

  bool solve() {
    for (std::uint32_t i = 0; i < guard_.conjuncts.size(); ++i) {
      const auto& equations = guard_.conjuncts[i].equations;
      for (std::uint32_t side = 0; side < equations.size(); ++side) {
        const ml::Pattern& pattern = equations[side].pattern;
        if (unbound(equations[side].source.variables) > 0 || unbound(pattern.variables) == 0)
          continue;
        refuse_value_name(equations[side]);
        add(Step::solve, i, side);
        tested_[i] = pattern.exact;
        for (const ml::VariableId id : pattern.variables) compute(id);
        return true;
      }
    }
    return false;
  }

  // A variable that an equation can bind comes last, since its value may lie outside its colour
  // set.
  bool range(const std::vector<ml::VariableId>& variables) {
    std::optional<std::pair<bool, std::uint64_t>> least;
    ml::VariableId chosen = 0;
    for (const ml::VariableId id : variables) {
      const ml::ColourSet& colours = *program_.variable(id).colours;
      if (bound_.contains(id) || !colours.size) continue;
      if (*colours.size > kSmallColourSet && !colours.declares_all) continue;
      const std::pair rank(colours.restricted && !equations_for(id).empty(), *colours.size);
      if (least && rank >= *least) continue;
      least = rank;
      chosen = id;
    }
    if (!least) return false;
    add(Step::range, chosen);
    compute(chosen);
    return true;
  }

  const std::vector<ArcTerm>& inputs_;
  const ml::Guard& guard_;
  const ml::Program& program_;
  std::vector<bool> taken_, tested_;
  std::set<ml::VariableId> bound_;
  BindingPlan plan_;
};

}  // namespace

BindingPlan plan_bindings(const std::vector<ArcTerm>& inputs, const ml::Guard& guard,
                          const std::vector<ml::VariableId>& variables, const ml::Program& program,
                          const Location& where, bool allows_open) {
  for (ml::Variables open;;) {
    Planner planner(inputs, guard, program, open);
    BindingPlan plan = planner.plan(variables);
    const std::optional<ml::VariableId> left = planner.left_over(variables);
    if (!left) return plan;
    insert_sorted(open, *left);
    if (allows_open) continue;
    const ml::Variable& variable = program.variable(*left);
    throw InputError(
        where,
        fmt::format("no pattern on an input arc and no equation in the guard binds '{}', and "
                    "{} has more than {} values to try. Give it a smaller colour set, or take "
                    "it from a place that holds the values to try{}. Tests need neither, since "
                    "they draw the values",
                    variable.name, variable.colours->name, kSmallColourSet,
                    variable.colours->size
                        ? ", or end the colour set's declaration with 'declare all'"
                        : ""));
  }
}

}  // namespace trawl::coloured
