#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/models/chart/statechart.hpp"

namespace trawl {

// The value of an expression that needs no variable, as Sandbox writes it. Throws InputError.
std::string constant_value(std::string_view expression, const Location& where);

// A copy of an input without data, which carries the value.
Statechart::Input with_data(Statechart::Input input, std::string value);

// The chart for Model::with_inputs(), or none if it gains no input.
std::optional<Statechart> with_further_inputs(const Statechart& chart,
                                              std::span<const std::string> further);

}  // namespace trawl
