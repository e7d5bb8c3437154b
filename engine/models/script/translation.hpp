#pragma once

// Translates today's JavaScript into the ECMAScript 5 that Duktape runs.
//
// A parser of the language copies the tokens, and rewrites the newer forms that have an exact
// equivalent: `let` and `const`, arrow functions, templates, `for...of` and short properties. The
// parser also knows how each other newer form starts, so that it can tell a gap of trawl's from a
// script that is wrong in every version of the language. It reads a script twice, because a name
// may be used above its declaration. See ECMA-262, chapters 13 to 15.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "engine/models/script/script.hpp"
#include "engine/models/script/tokens.hpp"

namespace trawl {

struct Translation {
  std::string syntax_error;  // If there is one, the code throws it and does nothing else.
  std::string code;
  // Global names: those that are called or have a method called, those that `const` declares, those
  // that are assigned to afterwards, and those whose members are.
  std::set<std::string> called, constants, assigned, changed;
};

// The tokens hold no templates. Throws InputError for a form that trawl does not run.
Translation translate_script(const ScriptTokens& tokens, const ScriptSource& source,
                             const ScriptDialect& dialect);

// The tokens of the text, in which `a${b}` has become "a".concat((b)). Throws InputError.
ScriptTokens without_templates(std::string_view text, const Location& where);

// The translation marks the names that it makes up, such as that of a block's variable. They last
// for one run of a script, and the mark follows the name that the user wrote.
inline constexpr std::string_view kMadeUpMark = "$$_";
inline bool is_made_up(std::string_view name) { return name.find(kMadeUpMark) != name.npos; }

}  // namespace trawl
