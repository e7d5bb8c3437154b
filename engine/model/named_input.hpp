// How a formula or a fairness option names an input of a net: `Send {n = 1}`. It may list only some
// of the transition's variables, in any order and with any blanks.
#pragma once

#include <string_view>
#include <vector>

#include "engine/model/outline.hpp"

namespace trawl {

// The pieces between those commas that stand outside all brackets and strings, without their
// blanks.
std::vector<std::string_view> outer_pieces_of(std::string_view list);

// The input without its binding or its data in braces.
inline std::string_view name_in(std::string_view input) {
  return input.substr(0, input.find(" {"));
}

// The values in a binding such as `{n = 1, d = half}`, which ends the input.
std::vector<std::string_view> values_in(std::string_view input);

// Whether the step has the input, or a binding that agrees with it. Throws InputError if the input
// names the step's transition with a variable that it does not have.
bool has_input(const Step& step, std::string_view input);

}  // namespace trawl
