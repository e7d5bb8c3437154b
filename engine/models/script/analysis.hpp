#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/models/script/tokens.hpp"

namespace trawl {

// A script, apart from the named functions that it declares at its top level.
struct SplitScript {
  std::string statements;
  std::vector<std::pair<std::string, std::string>> functions;  // name, declaration
};
// `f = function () {}` counts as a declaration, unless the name is one of the `variables`.
SplitScript split_off_functions(const ScriptTokens& tokens,
                                const std::set<std::string>& variables = {});
// Declares each function that the statements may store, by the prefix and a number, and puts that
// name in its place. A function that may use the variables of a block is left where it is.
void name_function_values(SplitScript& split, std::string_view prefix);

// Just past the function whose keyword is at `at`.
std::size_t function_end(const ScriptTokens& tokens, std::size_t at);

// The names that it declares or assigns to, apart from its functions' own, in order.
std::vector<std::string> assigned_names(const ScriptTokens& tokens);

// Whether it plainly changes nothing: it has no assignment, declaration or call.
bool is_inert(const ScriptTokens& tokens);

// Whether the script may use a variable or function whose name is not among its tokens.
bool hides_names(const ScriptTokens& tokens);

// Whether the script may change an object that it reaches other than by a plain path from `_event`
// or a constant.
bool changes_objects(const ScriptTokens& tokens);

// Whether the script may freeze an object, or give it a property that is no plain data.
bool shapes_objects(const ScriptTokens& tokens);

// The names that the script compares for equality with `_event` or a part of it. The flag says that
// it is the whole event.
std::set<std::pair<std::string, bool>> compared_with_event(const ScriptTokens& tokens);

// Whether the expression has no call, index or choice, so that no number or length can make it
// fail.
bool is_straight(const ScriptTokens& tokens);

// If the script only adds to the variable and compares it with constants: a distance from zero
// beyond which every value makes the script act alike. Minus infinity if it never compares.
std::optional<double> counting_threshold(const ScriptTokens& tokens, std::string_view variable);

// What a script does with a variable, if it only sets it, adds to it, compares it, or uses it in
// arithmetic whose result goes to another variable.
struct CounterUse {
  bool is_set = false, compared = false;
  // The sum of the constants that it adds, subtracts and compares with, without their signs. Not a
  // number if it has any other operand.
  double constants = 0;
  bool adds_fractions = false;
  std::set<std::string> feeds;  // those other variables
};
std::optional<CounterUse> counter_use(const ScriptTokens& tokens, std::string_view variable);

}  // namespace trawl
