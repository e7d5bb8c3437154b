#pragma once

#include <functional>
#include <string>

namespace trawl {

// A test of names by a regular expression in ECMAScript's syntax, byte by byte and in linear time.
// The expression must match a whole name, unless it has an anchor of its own. A malformed one
// matches nothing, since it may be meant as a name or a wildcard. Throws InputError, saying what
// the expression may not have.
std::function<bool(const std::string&)> name_expression(const std::string& pattern);

}  // namespace trawl
