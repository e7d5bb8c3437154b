#pragma once

#include <string_view>

namespace trawl {

// Functions of the sandbox that translated code calls.
inline constexpr const char* kThrow = "throw$";     // throws its argument
inline constexpr const char* kRequireOwn = "own$";  // gives its argument, unless that is built in
inline constexpr const char* kItemsOf = "items$";   // gives the list that `for...of` goes through

// Whether a script finds a built-in object or constructor under this global name.
bool is_built_in_object(std::string_view name);

}  // namespace trawl
