#pragma once

// Finds the ends of JavaScript's expressions among tokens, without parsing them.

#include <cstddef>
#include <string>
#include <vector>

#include "engine/models/script/tokens.hpp"

namespace trawl {

bool is_comparison(const ScriptToken& token);
bool is_arithmetic(const ScriptToken& token);
bool is_string(const ScriptToken& token);
// A string without its quotes, or any other token as it is.
std::string bare_text(const ScriptToken& token);

// The innermost bracket that is open before `at`, or tokens.size().
std::size_t enclosing(const ScriptTokens& tokens, std::size_t at);
// The ends of an operand of a comparison, such as `a.b[1] + f(2)`, from its other end.
std::size_t operand_begin(const ScriptTokens& tokens, std::size_t end);
std::size_t operand_end(const ScriptTokens& tokens, std::size_t begin);
// The items of the list whose bracket is at `open`, each as its text.
std::vector<std::string> items_of(const ScriptTokens& tokens, std::size_t open);

}  // namespace trawl
