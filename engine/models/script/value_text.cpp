#include "engine/models/script/value_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "engine/models/script/budget.hpp"
#include "engine/models/script/sandbox.hpp"

namespace trawl {
namespace {

constexpr int kDeepestValue = 100;
constexpr std::string_view kFrozenOpener = "Object.freeze(";

bool is_key_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

bool is_bare_key(std::string_view key) {
  return !key.empty() && (key[0] < '0' || key[0] > '9') && std::ranges::all_of(key, is_key_letter);
}

std::string_view string_at(duk_context* js, duk_idx_t at) {
  duk_size_t length = 0;
  const char* text = duk_to_lstring(js, at, &length);
  return {text, length};
}

// Calls Duktape.enc or Duktape.dec with the top value, which the result replaces.
void convert_jx(duk_context* js, SandboxSlot tool) {
  duk_dup(js, tool);
  duk_push_literal(js, "jx");
  duk_pull(js, -3);
  duk_call(js, 2);
}

class ValueReader {
 public:
  ValueReader(duk_context* js, std::string_view text) : js_(js), rest_(text) {}

  // Reads the value for the key on top of the stack, which it pops. An object is in its place
  // before its parts are read, since a part may be a path through it.
  void read_into(duk_idx_t owner, int depth) {
    if (depth > 2 * kDeepestValue) fail();
    duk_require_stack(js_, 8);
    const bool frozen = accept(kFrozenOpener);
    const bool made = accept("new ");
    if (made) push_path();
    const bool array = accept("[");
    if (!array && !accept("{")) return push_simple(), put(owner);
    const duk_idx_t object = array ? duk_push_array(js_) : duk_push_object(js_);
    if (made) {
      duk_get_prop_literal(js_, -2, "prototype");
      duk_set_prototype(js_, object);
      duk_remove(js_, -2);
    }
    duk_dup_top(js_);
    duk_insert(js_, -3);
    put(owner);
    if (array) read_items(depth);
    if (!array || accept("{")) read_properties(depth);
    if (frozen && accept(")")) duk_freeze(js_, -1);
    duk_pop(js_);
  }

 private:
  void fail() const { refuse_script(js_, "the text of a value is damaged"); }

  bool accept(std::string_view text) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  // To assign to `__proto__` would set the prototype.
  void put(duk_idx_t owner) {
    if (std::string_view(duk_get_string_default(js_, -2, "")) == "__proto__") {
      return duk_def_prop(js_, owner, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_SET_WEC);
    }
    duk_put_prop(js_, owner);
  }

  void read_items(int depth) {
    const duk_idx_t array = duk_get_top_index(js_);
    for (duk_uint_t index = 0; !accept("]"); ++index) {
      if (accept(",")) {
        duk_set_length(js_, array, index + 1);
        continue;
      }
      duk_push_uint(js_, index);
      read_into(array, depth + 1);
      accept(",");
    }
  }

  void read_properties(int depth) {
    const duk_idx_t object = duk_get_top_index(js_);
    for (; !accept("}"); accept(",")) {
      rest_.starts_with('"') ? push_string() : push_word();
      if (!accept(":")) fail();
      read_into(object, depth + 1);
    }
  }

  void push_simple() {
    if (rest_.starts_with('"')) return push_string();
    if (rest_.starts_with('-') || (!rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9')) {
      // Duktape misreads the last bit of some numbers, which would let a variable drift.
      double number = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
      if (error != std::errc()) fail();
      rest_.remove_prefix(end - rest_.data());
      return duk_push_number(js_, number);
    }
    const std::string_view word = next_word();
    if (word != "true" && word != "false" && word != "null") return push_path();
    rest_.remove_prefix(word.size());
    word == "null" ? duk_push_null(js_) : duk_push_boolean(js_, word == "true" ? 1 : 0);
  }

  // `undefined`, `NaN` and `Infinity` are global names too.
  void push_path() {
    push_word();
    duk_get_prop(js_, kWorldSlot);
    while (rest_.starts_with('.') || rest_.starts_with('[')) {
      if (accept(".")) {
        push_word();
      } else if (accept("[")) {
        rest_.starts_with('"') ? push_string() : push_word();
        accept("]");
      }
      duk_get_prop(js_, -2);
      duk_remove(js_, -2);
    }
  }

  std::string_view next_word() const {
    const auto goes_on = [](char c) {
      return is_key_letter(c) || static_cast<unsigned char>(c) >= 0x80;
    };
    return rest_.substr(0, std::ranges::find_if_not(rest_, goes_on) - rest_.begin());
  }

  void push_word() {
    const std::string_view word = next_word();
    if (word.empty()) fail();
    duk_push_lstring(js_, word.data(), word.size());
    rest_.remove_prefix(word.size());
  }

  void push_string() {
    std::size_t end = 1;
    bool plain = true;
    for (; end < rest_.size() && rest_[end] != '"'; ++end) {
      plain &= rest_[end] != '\\' && static_cast<unsigned char>(rest_[end]) < 0x80;
      if (rest_[end] == '\\') ++end;
    }
    if (end >= rest_.size()) fail();
    if (plain) {
      duk_push_lstring(js_, rest_.data() + 1, end - 1);
    } else {
      duk_push_lstring(js_, rest_.data(), end + 1);
      convert_jx(js_, kDecodeSlot);
    }
    rest_.remove_prefix(end + 1);
  }

  duk_context* js_;
  std::string_view rest_;
};

}  // namespace

bool bind_value(duk_context* js, const std::string& name, std::string_view text) {
  duk_push_lstring(js, name.data(), name.size());
  // Whole numbers take a short cut. Zero may have a sign.
  int whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc() || end != text.data() + text.size() || text == "-0") {
    ValueReader(js, text).read_into(kWorldSlot, 0);
    return text.find(kFrozenOpener) != text.npos;
  }
  duk_push_int(js, whole);
  duk_put_prop(js, kWorldSlot);
  return false;
}

std::string ValueWriter::variable(const std::string& name) { return pop_text(name, false); }

std::string ValueWriter::copy(std::string_view name) { return pop_text(name, true); }

std::string ValueWriter::pop_text(std::string_view name, bool as_copy) {
  // Whole numbers take a short cut. Zero may have a sign.
  if (const int whole = duk_get_int(js_, -1); whole != 0 && whole == duk_get_number(js_, -1)) {
    duk_pop(js_);
    return std::to_string(whole);
  }
  name_ = name;
  if (duk_is_object(js_, -1) != 0) path_ = name;
  as_copy_ = as_copy;
  write(0);
  duk_pop(js_);
  return std::exchange(text_, {});
}

void ValueWriter::refuse(std::string_view what) const {
  refuse_script(js_, fmt::format("'{}' {}", name_, what));
}

// Only then does each script that is given this variable get the other name too.
void ValueWriter::require_shared(std::string_view other) const {
  const auto own = script_.sharing.find(name_), others = script_.sharing.find(other);
  if (own != script_.sharing.end() && others != script_.sharing.end() &&
      own->second == others->second)
    return;
  if (other == name_ && script_.keeps_spellings) return;
  refuse(
      fmt::format("holds an object that is also held elsewhere, by '{}', in a way that trawl "
                  "cannot follow; store a copy instead",
                  other));
}

// Writes the top value, and leaves it or its string there.
void ValueWriter::write(int depth) {
  if (duk_is_object(js_, -1) != 0) return write_object(depth);
  if (duk_is_string(js_, -1) != 0) return write_string(-1);
  const double number = duk_get_number(js_, -1);
  const int whole = duk_get_int(js_, -1);
  if (number != whole) {
    text_ += string_at(js_, -1);
  } else {
    text_ += whole == 0 && std::signbit(number) ? "-0" : std::to_string(whole);
  }
}

void ValueWriter::write_string(duk_idx_t at) {
  const std::string_view text = string_at(js_, at);
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    text_.append(1, '"').append(text).append(1, '"');
  } else {
    duk_dup(js_, at);
    convert_jx(js_, kEncodeSlot);
    text_ += string_at(js_, -1);
    duk_pop(js_);
  }
  if (text_.size() > Sandbox::kMaxBytes) refuse("is too large");
}

// The model's function that is the top value, or that has the top value as this property.
const std::string* ValueWriter::function_with(const char* property) {
  for (const std::string& name : script_.functions) {
    const duk_idx_t value = duk_get_top_index(js_);
    duk_get_prop_string(js_, kWorldSlot, name.c_str());
    if (property != nullptr) duk_get_prop_string(js_, -1, property);
    const bool found = duk_samevalue(js_, -1, value) != 0;
    duk_set_top(js_, value + 1);
    if (found && !as_copy_) return require_shared(name), &name;
  }
  return nullptr;
}

// Of the top object. Any other way in which its properties are special is refused.
bool ValueWriter::is_frozen() {
  constexpr const char* kJudge = R"js((function (o) {
    var frozen = !Object.isExtensible(o);
    return Object.getOwnPropertyNames(o).every(function (key) {
      var p = Object.getOwnPropertyDescriptor(o, key);
      if (key === 'length' && Array.isArray(o)) return p.writable || frozen;
      return p.enumerable && p.writable === !frozen && p.configurable === !frozen;
    }) ? frozen : null;
  }))js";
  if (duk_get_prop_literal(js_, kCompiledSlot, "judge") == 0) {
    duk_eval_string(js_, kJudge);
    duk_copy(js_, -1, -2);
    duk_put_prop_literal(js_, kCompiledSlot, "judge");
  }
  duk_dup(js_, -2);
  duk_call(js_, 1);
  if (duk_is_null(js_, -1) != 0)
    refuse("holds an object with a getter, a setter, or a hidden or fixed property");
  const bool frozen = duk_get_boolean(js_, -1) != 0;
  duk_pop(js_);
  return frozen;
}

void ValueWriter::write_object(int depth) {
  if (depth > kDeepestValue) refuse("is nested too deeply");
  duk_require_stack(js_, 8);
  if (duk_is_function(js_, -1) != 0) {
    const std::string* function = function_with(nullptr);
    if (function == nullptr)
      refuse("holds a function; declare it at the top level of a script instead");
    text_ += *function;
    return;
  }
  if (!as_copy_) {
    const auto [known, fresh] =
        written_.try_emplace(duk_get_heapptr(js_, -1), Written{path_, name_});
    if (!fresh) {
      require_shared(known->second.variable);
      text_ += known->second.path;
      return;
    }
  }
  const bool frozen = checks_shapes_ && is_frozen() && !as_copy_;
  if (frozen) text_ += kFrozenOpener;
  const bool array = duk_is_array(js_, -1) != 0;
  duk_get_prototype(js_, -1);
  if (duk_samevalue(js_, -1, array ? kArrayPrototypeSlot : kObjectPrototypeSlot) == 0) {
    const std::string* maker = array ? nullptr : function_with("prototype");
    if (maker == nullptr) refuse("holds an object that is neither a plain object nor an array");
    text_ += "new " + *maker;
  }
  duk_pop(js_);
  write_properties(array, depth);
  if (frozen) text_ += ')';
}

// An array's indices come first, and in order.
void ValueWriter::write_properties(bool array, int depth) {
  const std::size_t length = array ? duk_get_length(js_, -1) : 0;
  if (budget_of(js_).charge(1 + length)) refuse("is too large");
  std::size_t next = 0;
  const auto write_holes = [&](std::size_t end) {
    for (; next < end; ++next)
      text_ += !as_copy_ ? "," : next + 1 < length ? "undefined," : "undefined";
  };
  if (array) text_ += '[';
  duk_enum(js_, -1, DUK_ENUM_OWN_PROPERTIES_ONLY);
  bool more = duk_next(js_, -1, 1) != 0;
  const std::size_t path_length = path_.size();
  for (; more && array; more = duk_next(js_, -1, 1) != 0) {
    const std::string_view key = string_at(js_, -2);
    std::size_t index = 0;
    std::from_chars(key.data(), key.data() + key.size(), index);
    if (index >= length || key != std::to_string(index)) break;
    write_holes(index);
    if (duk_is_object(js_, -1) != 0) path_.append(1, '[').append(key).append(1, ']');
    write(depth + 1);
    path_.resize(path_length);
    if (++next < length) text_ += ',';
    duk_pop_2(js_);
  }
  write_holes(length);
  if (array) text_ += ']';
  if (array && (!more || as_copy_)) return duk_pop_n(js_, more ? 3 : 1);
  text_ += '{';
  while (more) {
    write_property(depth);
    path_.resize(path_length);
    duk_pop_2(js_);
    if ((more = duk_next(js_, -1, 1) != 0)) text_ += ',';
  }
  text_ += '}';
  duk_pop(js_);
}

// Writes the key and the value on top of the stack.
void ValueWriter::write_property(int depth) {
  const std::size_t start = text_.size();
  const std::string_view key = string_at(js_, -2);
  const bool bare = is_bare_key(key);
  bare ? static_cast<void>(text_ += key) : write_string(-2);
  if (duk_is_object(js_, -1) != 0)
    path_.append(bare ? "." : "[").append(text_, start).append(bare ? "" : "]");
  text_ += ':';
  write(depth + 1);
}

}  // namespace trawl
