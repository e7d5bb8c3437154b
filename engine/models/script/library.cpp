#include "engine/models/script/library.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "engine/models/script/budget.hpp"
#include "engine/models/script/translation.hpp"
#include "engine/support/setting.hpp"

namespace trawl {
namespace {

// Some properties of a built-in object. The global object's path is empty.
struct LibraryEntry {
  std::string_view owner, names;
  // Their value in JavaScript, which may use the names in kLibraryTools. Without a value, the
  // script is refused, for this cause if there is one.
  std::string_view value, cause;
};

constexpr std::string_view kLibraryTools = R"js((function (name, refuse) {{
  'use strict';
  function whole(x) {{ return Math.trunc(x) || 0; }}
  function place(x, n) {{ x = whole(x); return x < 0 ? Math.max(n + x, 0) : Math.min(x, n); }}
  return Object.freeze({});
}}))js";

constexpr std::string_view kNoChance =
    "Math.random and Date are not available, because a step must depend on the state alone; model "
    "the choice as several transitions";

constexpr LibraryEntry kLibrary[]{
    {"", "throw$", "function (error) { throw error; }"},
    {"", "own$", R"js(function (o) {
      if (Object(o) !== o || !Object.isFrozen(o)) return o;
      refuse('the script changes a built-in object; declare a function of its own instead');
    })js"},
    {"", "items$", R"js(function (list) {
      if (typeof list === 'string' || list instanceof String) return Array.from(list);
      if (Array.isArray(list) || {}.toString.call(list) === '[object Arguments]') return list;
      throw TypeError('not iterable');
    })js"},
    {"", "print", "function () {}"},
    {"", "console", R"js(('assert clear count countReset debug dir dirxml error exception group ' +
      'groupCollapsed groupEnd info log profile profileEnd table time timeEnd timeLog timeStamp ' +
      'trace warn').split(' ').reduce(function (o, key) { o[key] = function () {}; return o; }, {}))js"},
    {"", "Date", "", kNoChance},
    // ScriptSet has replaced each In() that stands in the code itself.
    {"", "In", "", "In() must stand in the script itself, with the name of a state in quotes"},
    {"",
     "AggregateError ArrayBuffer AsyncDisposableStack Atomics BigInt BigInt64Array BigUint64Array "
     "DataView DisposableStack FinalizationRegistry Float16Array Float32Array Float64Array "
     "Int16Array Int32Array Int8Array Intl Iterator Map Promise Proxy Reflect Set "
     "SharedArrayBuffer SuppressedError Symbol Temporal TextDecoder TextEncoder Uint16Array "
     "Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet WebAssembly globalThis "
     "performance"},

    {"Object", "entries values", R"js(function (o) {
      return Object.keys(o).map(function (key) { return name === 'values' ? o[key] : [key, o[key]]; });
    })js"},
    {"Object", "hasOwn", "function (o, key) { return {}.hasOwnProperty.call(o, key); }"},
    {"Object", "fromEntries getOwnPropertyDescriptors groupBy"},

    {"Array", "of", "function () { return [].slice.call(arguments); }"},
    {"Array", "from", R"js(function (from, f, self) {
      if (typeof from === 'string' || from instanceof String) {
        from = from.match(/[\ud800-\udbff][\udc00-\udfff]|[^]/g) || [];
      }
      for (var list = [], i = 0; i < whole(from.length); i++) {
        list.push(f === undefined ? from[i] : f.call(self, from[i], i));
      }
      return list;
    })js"},
    {"Array", "fromAsync"},
    {"Array.prototype", "includes", R"js(function (x, from) {
      for (var n = whole(this.length), i = place(from, n); i < n; i++) {
        if (this[i] === x || (x !== x && this[i] !== this[i])) return true;
      }
      return false;
    })js"},
    {"Array.prototype", "find findIndex findLast findLastIndex", R"js(function (f, self) {
      if (typeof f !== 'function') throw TypeError('not callable');
      var back = name.includes('Last'), index = name.includes('Index');
      for (var n = whole(this.length), k = 0; k < n; k++) {
        var i = back ? n - 1 - k : k, x = this[i];
        if (f.call(self, x, i, this)) return index ? i : x;
      }
      return index ? -1 : undefined;
    })js"},
    {"Array.prototype", "fill", R"js(function (x, from, to) {
      var n = whole(this.length), end = to === undefined ? n : place(to, n);
      for (var i = place(from, n); i < end; i++) this[i] = x;
      return this;
    })js"},
    // Duktape's own sort does not keep the order of ties.
    {"Array.prototype", "sort", R"js(function (compare) {
      if (compare !== undefined && typeof compare !== 'function') throw TypeError('not callable');
      function sorted(from, to) {
        if (to - from < 2) return items.slice(from, to);
        var middle = (from + to) >> 1, a = sorted(from, middle), b = sorted(middle, to);
        for (var all = [], i = 0, j = 0; i < a.length && j < b.length;) {
          var swap = compare ? compare(b[j], a[i]) < 0 : String(b[j]) < String(a[i]);
          all.push(swap ? b[j++] : a[i++]);
        }
        return all.concat(a.slice(i), b.slice(j));
      }
      var n = whole(this.length), items = [], present = 0;
      for (var k = 0; k < n; k++) {
        if (k in this && ++present && this[k] !== undefined) items.push(this[k]);
      }
      items = sorted(0, items.length);
      for (k = 0; k < n; k++) if (k < present) this[k] = items[k]; else delete this[k];
      return this;
    })js"},
    {"Array.prototype",
     "at copyWithin entries flat flatMap keys toLocaleString toReversed toSorted toSpliced values "
     "with"},

    {"String", "raw"},
    {"String.prototype", "padStart padEnd", R"js(function (length, filler) {
      var text = String(this), lack = Math.max(whole(length) - text.length, 0);
      filler = filler === undefined ? ' ' : String(filler);
      filler = filler && filler.repeat(Math.ceil(lack / filler.length)).slice(0, lack);
      return name === 'padEnd' ? text + filler : filler + text;
    })js"},
    {"String.prototype", "trimStart trimLeft",
     R"js(function () { return String(this).replace(/^\s+/, ''); })js"},
    {"String.prototype", "trimEnd trimRight",
     R"js(function () { return String(this).replace(/\s+$/, ''); })js"},
    {"String.prototype", "replaceAll", R"js(function (old, fresh) {
      if (!(old instanceof RegExp)) old = RegExp(String(old).replace(/[$(-+.?[-^{-}]/g, '\\$&'), 'g');
      if (!old.global) throw TypeError('replaceAll needs a global regular expression');
      return String(this).replace(old, fresh);
    })js"},
    {"String.prototype",
     "anchor at big blink bold fixed fontcolor fontsize isWellFormed italics link localeCompare "
     "matchAll normalize small strike sub sup toWellFormed"},

    {"Number.prototype", "toLocaleString"},
    {"Math", "random", "", kNoChance},
    {"Math", "acosh asinh atanh cbrt cosh expm1 f16round fround log1p sinh sumPrecise tanh"},
    {"JSON", "isRawJSON rawJSON"},
    {"RegExp",
     "$1 $2 $3 $4 $5 $6 $7 $8 $9 $& $' $+ $_ $` escape input lastMatch lastParen leftContext "
     "rightContext"},
    {"RegExp.prototype", "compile dotAll hasIndices sticky unicode unicodeSets"},
    {"Error", "captureStackTrace isError stackTraceLimit"},
    {"Error.prototype", "cause"},
    {"Function.prototype", "arguments caller toString"},
    // Code that is made in this way does not show in the script's tokens; see hides_names().
    {"Function.prototype", "constructor", R"js(function () {
      refuse('the constructor of a function hides which variables the script uses; write Function instead');
    })js"},
};

// JavaScript does not let an object take a property that its frozen prototype has. These are the
// ones that scripts give to their own objects, so they become getters with a setter that allows it.
constexpr LibraryEntry kOverridable[]{
    {"Object.prototype",
     "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString "
     "valueOf"},
    {"Array.prototype", "constructor toString"},
    {"Error.prototype", "constructor message name toString"},
    {"TypeError.prototype", "message name"},
    {"RangeError.prototype", "message name"},
};

constexpr std::string_view kBuiltInObjects =
    "Array Boolean Error EvalError Function JSON Math Number Object RangeError ReferenceError "
    "RegExp String SyntaxError TypeError URIError";

constexpr std::string_view kBuiltInFunctions =
    "console eval isFinite isNaN parseFloat parseInt print";

template <class Visit>
void for_each_part(std::string_view text, char separator, Visit visit) {
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find(separator, at), text.size());
    visit(text.substr(at, end - at));
  }
}

void push_built_in(duk_context* js, std::string_view path) {
  duk_push_global_object(js);
  for_each_part(path, '.', [&](std::string_view name) {
    duk_get_prop_lstring(js, -1, name.data(), name.size());
    duk_remove(js, -2);
  });
}

duk_ret_t refuse_with_argument(duk_context* js) { return refuse_script(js, duk_to_string(js, 0)); }

// Duktape hands a getter its key. The getter keeps the values that it has in a property of its own.
duk_ret_t get_from_library(duk_context* js) {
  const char* name = duk_to_string(js, 0);
  duk_push_current_function(js);
  duk_get_prop_literal(js, 1, DUK_HIDDEN_SYMBOL("values"));
  duk_dup(js, 0);
  if (duk_get_prop(js, 2) != 0) return 1;
  const LibraryEntry& entry = kLibrary[duk_get_current_magic(js)];
  if (!entry.cause.empty()) return refuse_script(js, std::string(entry.cause));
  if (entry.value.empty()) {
    return refuse_script(
        js, fmt::format("trawl does not have JavaScript's {}{}{}; write the script without it",
                        entry.owner, entry.owner.empty() ? "" : ".", name));
  }
  duk_eval_string(js, fmt::format(kLibraryTools, entry.value).c_str());
  duk_dup(js, 0);
  duk_push_c_function(js, refuse_with_argument, 1);
  duk_call(js, 2);
  duk_dup_top(js);
  duk_put_prop_string(js, 2, name);
  return 1;
}

// Duktape hands a setter the value and the key.
duk_ret_t set_own_property(duk_context* js) {
  duk_push_this(js);
  if (duk_is_object(js, 2) == 0) return 0;
  duk_dup(js, 1);
  duk_dup(js, 0);
  duk_def_prop(js, 2, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_SET_WEC);
  return 0;
}

// With no index in kLibrary, the getters give the values that the properties have now.
void install_getters(duk_context* js, const LibraryEntry& entry, duk_int_t index = -1) {
  const duk_idx_t owner = duk_get_top(js), getter = owner + 1, setter = owner + 2,
                  values = owner + 3;
  push_built_in(js, entry.owner);
  duk_push_c_function(js, get_from_library, 1);
  duk_set_magic(js, getter, index);
  duk_push_c_function(js, set_own_property, 2);
  duk_push_bare_object(js);
  for_each_part(entry.names, ' ', [&](std::string_view name) {
    if (index < 0) {
      duk_get_prop_lstring(js, owner, name.data(), name.size());
      duk_put_prop_lstring(js, values, name.data(), name.size());
    }
    duk_push_lstring(js, name.data(), name.size());
    duk_dup(js, getter);
    duk_dup(js, setter);
    duk_def_prop(js, owner,
                 DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_HAVE_SETTER | DUK_DEFPROP_SET_CONFIGURABLE |
                     DUK_DEFPROP_FORCE);
  });
  duk_put_prop_literal(js, getter, DUK_HIDDEN_SYMBOL("values"));
  duk_set_top(js, owner);
}

// Duktape shows this function each error that is made. Some are not the script's fault.
duk_ret_t refuse_gap(duk_context* js) {
  const duk_errcode_t kind = duk_get_error_code(js, 0);
  duk_get_prop_literal(js, 0, "message");
  const std::string_view message = duk_get_string_default(js, -1, "");
  std::string cause;
  if (kind == DUK_ERR_SYNTAX_ERROR && !message.starts_with("invalid json")) {
    cause = fmt::format("SyntaxError: {}; this may be newer JavaScript than trawl runs", message);
  } else if (kind == DUK_ERR_RANGE_ERROR &&
             (message.ends_with(" limit") || message == "number outside range")) {
    cause = fmt::format("the script passes a limit of trawl's JavaScript: {}", message);
  } else if (message == "not extensible" || message == "not writable" ||
             message == "not configurable") {
    cause = "the script changes a built-in or frozen object";
  }
  if (budget_of(js).refusal.empty()) budget_of(js).refusal = cause;
  duk_pop(js);
  return 1;
}

std::string syntax_error_in(const std::string& code) try {
  return translate_script(without_templates(code, {}), {code}, {}).syntax_error;
} catch (const InputError&) {
  return {};
}

// See kRequireSyntax. Such an error is the script's own, so refuse_gap() must have no say.
duk_ret_t require_syntax(duk_context* js) {
  if (duk_is_string(js, 0) == 0) return 1;
  const std::string error = syntax_error_in(duk_get_string(js, 0));
  if (error.empty()) return 1;
  const std::string refusal = budget_of(js).refusal;
  duk_push_error_object(js, DUK_ERR_SYNTAX_ERROR, "%s", error.substr(error.find(' ') + 1).c_str());
  budget_of(js).refusal = refusal;
  return duk_throw(js);
}

duk_ret_t refuse_host(duk_context* js) {
  return refuse_script(
      js, fmt::format("'{0}' belongs to the host: the model calls it, but does not declare it; "
                      "declare a stand-in for it in a script, or in SCXML make its calls outputs "
                      "with {1} {0}",
                      duk_to_string(js, 0), spelled(Setting::host)));
}

}  // namespace

bool is_built_in(std::string_view name) {
  bool found = false;
  for (const std::string_view names : {kBuiltInObjects, kBuiltInFunctions}) {
    for_each_part(names, ' ', [&](std::string_view known) { found |= known == name; });
  }
  return found;
}

void install_library(duk_context* js) {
  duk_push_global_object(js);
  push_built_in(js, "Duktape");
  duk_push_c_function(js, refuse_gap, 1);
  duk_put_prop_literal(js, -2, "errCreate");
  for (const char* name : {"Duktape", "Buffer", "CBOR"}) duk_del_prop_string(js, -2, name);
  duk_pop_2(js);
  duk_push_c_function(js, require_syntax, 1);
  duk_put_global_string(js, kRequireSyntax);
  for (duk_int_t index = 0; index < std::ssize(kLibrary); ++index)
    install_getters(js, kLibrary[index], index);
  for (const LibraryEntry& entry : kOverridable) install_getters(js, entry);
  for_each_part(kBuiltInObjects, ' ', [&](std::string_view name) {
    push_built_in(js, name);
    duk_freeze(js, -1);
    if (duk_get_prop_literal(js, -1, "prototype") != 0) duk_freeze(js, -1);
    duk_pop_2(js);
  });
}

void install_host_name(duk_context* js, const std::string& name) {
  duk_push_global_object(js);
  if (duk_has_prop_string(js, -1, name.c_str()) == 0) {
    duk_push_string(js, name.c_str());
    duk_push_c_function(js, refuse_host, 1);
    duk_def_prop(js, -3, DUK_DEFPROP_HAVE_GETTER | DUK_DEFPROP_SET_CONFIGURABLE);
  }
  duk_pop(js);
}

}  // namespace trawl
