#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/model/datum.hpp"
#include "engine/models/coloured/compiled_net.hpp"

// Which of a transition's variables a tester chooses, and which parts of its guard test them.
namespace trawl::coloured {

// Those that take each value of their colour set, are open, or are only compared with a constant,
// and those that the interface names.
ml::Variables free_variables(const CompiledNet& net, const CompiledTransition& transition);
// The conjuncts of the guard, without the equations that only give a variable its value.
std::vector<const ml::Conjunct*> testing_conjuncts(const CompiledNet& net,
                                                   const CompiledTransition& transition);
// It has a guard for each transition, with the conditions of those conjuncts.
CodeMap code_map_of(const CompiledNet& net);

// The binding in an input of the transition, as an object. False if the input is another's.
bool read_binding(const CompiledNet& net, std::string_view name,
                  const CompiledTransition& transition, std::string_view input, Datum& binding);
// CompiledTransition::samples: the simplest values, and those in Settings::sampled_inputs.
std::vector<std::vector<ml::Value>> samples_of(const CompiledNet& net, std::string_view name,
                                               const CompiledTransition& transition);

}  // namespace trawl::coloured
