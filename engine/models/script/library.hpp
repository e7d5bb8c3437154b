#pragma once

// The built-in names that scripts see.
//
// Duktape has the library of ECMAScript 5 and a little more. Each other name that today's
// JavaScript has is a getter here. The getter compiles the function when a script first asks for
// it, or else refuses the script. So no script finds a standard name missing, not even by `typeof`
// or a computed key, and a sandbox starts without compiling any of them.

#include <string>
#include <string_view>

struct duk_hthread;

namespace trawl {

// Functions of the library that translated code calls.
inline constexpr const char* kThrow = "throw$";     // throws its argument
inline constexpr const char* kRequireOwn = "own$";  // gives its argument, unless that is built in
inline constexpr const char* kItemsOf = "items$";   // gives the list that `for...of` goes through
// Gives its argument, unless that is code which is wrong in every version of JavaScript.
inline constexpr const char* kRequireSyntax = "code$";

// Whether this is the global name of a built-in object, or of a common built-in function.
bool is_built_in(std::string_view name);

// Completes the built-in objects of a new heap, and freezes them, or they could hide state.
void install_library(duk_hthread* js);

// Unless the global object has the name, gives it one that refuses the script that uses it.
void install_host_name(duk_hthread* js, const std::string& name);

}  // namespace trawl
