#include "engine/models/coloured/parameters.hpp"

#include <algorithm>
#include <set>

#include "engine/model/named_input.hpp"
#include "engine/models/ml/colours/colour_data.hpp"
#include "engine/models/ml/evaluator.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::coloured {
namespace {

// The equation by which the plan binds variables in that conjunct, if it does.
const ml::Conjunct::Equation* solved_equation(const CompiledTransition& transition,
                                              std::size_t conjunct) {
  for (const BindingPlan::Action& action : transition.plan.stages.back()) {
    if (action.kind == BindingPlan::Action::Kind::solve && action.index == conjunct)
      return &transition.guard.conjuncts[conjunct].equations[action.detail];
  }
  return nullptr;
}

// `mode = 3` tests what the tester gives, whereas `reply = f x` defines the reply. An interface
// tells which is which.
bool tests_parameter(const CompiledNet& net, const ml::Conjunct::Equation& equation) {
  const std::set<std::string>& named = net.settings.parameters;
  if (named.empty()) return equation.source.variables.empty() && equation.source.effects == 0;
  return std::ranges::all_of(equation.pattern.variables, [&](ml::VariableId id) {
    return named.contains(net.program.variable(id).name);
  });
}

}  // namespace

ml::Variables free_variables(const CompiledNet& net, const CompiledTransition& transition) {
  ml::Variables free = transition.plan.open;
  for (const BindingPlan::Action& action : transition.plan.stages.back()) {
    if (action.kind == BindingPlan::Action::Kind::range) insert_sorted(free, action.index);
    if (action.kind != BindingPlan::Action::Kind::solve) continue;
    const auto& equation = transition.guard.conjuncts[action.index].equations[action.detail];
    if (!tests_parameter(net, equation)) continue;
    for (const ml::VariableId id : equation.pattern.variables) insert_sorted(free, id);
  }
  return free;
}

std::vector<const ml::Conjunct*> testing_conjuncts(const CompiledNet& net,
                                                   const CompiledTransition& transition) {
  std::vector<const ml::Conjunct*> testing;
  for (std::size_t index = 0; index < transition.guard.conjuncts.size(); ++index) {
    const ml::Conjunct::Equation* equation = solved_equation(transition, index);
    if (equation == nullptr || tests_parameter(net, *equation))
      testing.push_back(&transition.guard.conjuncts[index]);
  }
  return testing;
}

CodeMap code_map_of(const CompiledNet& net) {
  CodeMap code{.comparisons = net.program.comparisons()};
  for (const CompiledTransition& transition : net.transitions) {
    const std::vector<const ml::Conjunct*> testing = testing_conjuncts(net, transition);
    CodeMap::Guard& guard = code.guards.emplace_back();
    guard.first_condition = code.conditions.size();
    for (const ml::Conjunct& conjunct : transition.guard.conjuncts) {
      if (std::ranges::count(testing, &conjunct) == 0) {
        if (conjunct.comparison) code.comparisons[*conjunct.comparison].defines = true;
        continue;
      }
      guard.decision.conjoin(conjunct.decision);
      for (const auto& condition : conjunct.conditions) code.conditions.push_back(condition.name);
    }
  }
  return code;
}

bool read_binding(const CompiledNet& net, std::string_view name,
                  const CompiledTransition& transition, std::string_view input, Datum& binding) {
  binding = Datum::object();
  if (transition.variables.empty()) return input == name;
  if (!input.starts_with(name) || !input.substr(name.size()).starts_with(" {")) return false;
  const std::vector<std::string_view> values = values_in(input.substr(name.size()));
  if (values.size() != transition.variables.size()) return false;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const ml::Variable& variable = net.program.variable(transition.variables[at]);
    const std::optional<Datum> value = ml::datum_in(*variable.colours, values[at]);
    if (!value) return false;
    binding[variable.name] = *value;
  }
  return true;
}

std::vector<std::vector<ml::Value>> samples_of(const CompiledNet& net, std::string_view name,
                                               const CompiledTransition& transition) {
  constexpr int kMostTries = 1000;
  ml::Evaluator evaluator(net.program);
  std::vector<std::vector<ml::Value>> samples;
  std::set<std::string> known;
  const auto add = [&](const auto& value_of) {
    std::vector<ml::Value> sample(transition.variables.size());
    std::string key;
    for (std::size_t at = 0; at < sample.size(); ++at) {
      if (!std::ranges::binary_search(transition.plan.open, transition.variables[at])) continue;
      const ml::Variable& variable = net.program.variable(transition.variables[at]);
      sample[at] = ml::colour_of(*variable.colours, value_of(variable), *net.sampled_values);
      if (!sample[at] || !evaluator.contains(*variable.colours, sample[at])) return;
      ml::encode(sample[at], key);
    }
    if (known.insert(key).second) samples.push_back(std::move(sample));
  };
  // A subset need not hold the simplest value of its whole set.
  for (int number = 0; samples.empty(); ++number) {
    if (number == kMostTries)
      throw InputError({.element = std::string(name)},
                       "trawl finds no member of the colour set of a free variable");
    add([&](const ml::Variable& one) { return ml::domain_of(*one.colours, {}).nth(number); });
  }
  Datum binding;
  for (const std::string& input : net.settings.sampled_inputs) {
    if (read_binding(net, name, transition, input, binding))
      add([&](const ml::Variable& one) { return binding[one.name]; });
  }
  return samples;
}

}  // namespace trawl::coloured
