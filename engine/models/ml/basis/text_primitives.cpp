#include <algorithm>
#include <charconv>
#include <string>

#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/basis/real_text.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/syntax/lexer.hpp"
#include "engine/models/ml/vm/machine.hpp"
#include "engine/models/ml/vm/printing.hpp"

namespace trawl::ml {
namespace {

constexpr std::string_view kBlanks = " \t\n\v\f\r";
constexpr Value kNone = Value::of(0);
Value some(Machine& m, Value value) { return m.heap().variant(1, value); }

Value concatenate(Machine& m, std::span<const Value> strings) {
  std::size_t size = 0;
  for (const Value each : strings) size += each.text().size();
  Object* whole = m.heap().allocate(Object::Kind::string, size);
  char* next = whole->bytes();
  for (const Value each : strings) next = std::ranges::copy(each.text(), next).out;
  m.charge(strings.size());
  return Value(whole);
}

Value substring(Machine& m, const Value* a) {
  const std::int64_t start = a[1].integer();
  const std::int64_t length = a[2].integer();
  if (start < 0 || length < 0 || start + length > std::ssize(a[0].text())) {
    return m.raise(Standard::subscript);
  }
  return m.heap().string(a[0].text().substr(start, length));
}

Value find_text(Machine& m, const Value* a) {
  if (static_cast<std::size_t>(a[2].integer()) > a[0].text().size()) return Value::of(-1);
  const std::size_t found = a[0].text().find(a[1].text(), a[2].integer());
  m.charge((std::min(found, a[0].text().size()) - a[2].integer()) / 8);
  return found == std::string_view::npos ? Value::of(-1) : Value::of(static_cast<int>(found));
}

// Skips blanks and a sign, and tells whether that was a minus.
bool take_sign(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  const bool minus = text.starts_with('~') || text.starts_with('-');
  if (minus || text.starts_with('+')) text.remove_prefix(1);
  return minus;
}

Value read_integer(Machine& m, const Value* a) {
  std::string_view text = a[0].text();
  const bool minus = take_sign(text);
  const auto radix = static_cast<int>(std::clamp<std::int64_t>(a[1].integer(), 2, 16));
  std::int64_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number, radix);
  if (read.ec == std::errc::invalid_argument || text.starts_with('-')) return kNone;
  if (read.ec != std::errc() || number > Value::kMaxInteger) return m.raise(Standard::overflow);
  return some(m, Value::of(minus ? -number : number));
}

Value read_real(Machine& m, const Value* a) {
  std::string_view text = a[0].text();
  const bool minus = take_sign(text);
  const std::optional<double> number = scan_real(text);
  return number ? some(m, m.heap().real(minus ? -*number : *number)) : kNone;
}

// As much as can be read, or NONE if that is nothing of a text that is not empty.
Value unescape(Machine& m, const Value* a) {
  std::string out;
  std::string_view rest = a[0].text();
  while (!rest.empty() && rest[0] >= ' ' && rest[0] < 127) {
    std::string_view after = rest.substr(1);
    const std::size_t gap = after.find_first_not_of(kBlanks);
    if (rest[0] != '\\') {
      out += rest[0];
    } else if (gap > 0 && gap < after.size() && after[gap] == '\\') {
      after.remove_prefix(gap + 1);
    } else if (const std::optional<char> escape = take_escape(after)) {
      out += *escape;
    } else {
      break;
    }
    rest = after;
  }
  return !rest.empty() && rest.size() == a[0].text().size() ? kNone : some(m, m.heap().string(out));
}

const Primitive kTextPrimitives[] = {
    {"join", "string * string -> string",
     [](Machine& m, const Value* a) {
       return concatenate(m, {a, 2});
     }},
    {"concat", "string list -> string",
     [](Machine& m, const Value* a) { return concatenate(m, items_of(a[0])); }},
    {"substring", "string * int * int -> string", substring},
    {"find", "string * string * int -> int", find_text},
    {"sub", "string * int -> char",
     [](Machine& m, const Value* a) {
       const auto index = static_cast<std::size_t>(a[1].integer());
       if (index >= a[0].text().size()) return m.raise(Standard::subscript);
       return Value::of(static_cast<unsigned char>(a[0].text()[index]));
     }},
    {"implode", "char list -> string",
     [](Machine& m, const Value* a) {
       std::string text;
       for (const Value each : items_of(a[0])) text += static_cast<char>(each.integer());
       return m.heap().string(text);
     }},
    {"escape", "string -> string",
     [](Machine& m, const Value* a) { return m.heap().string(escaped(a[0].text())); }},
    {"unescape", "string -> string option", unescape},
    {"show", "'number -> string",
     [](Machine& m, const Value* a) {
       return m.heap().string(a[0].is_integer() ? show_integer(a[0].integer())
                                                : format_real(a[0].real(), 'g', 12));
     }},
    {"format", "real * char * int -> string",
     [](Machine& m, const Value* a) {
       constexpr int kMostDigits = 1000;
       if (a[2].integer() < 0 || a[2].integer() > kMostDigits) return m.raise(Standard::size);
       return m.heap().string(format_real(a[0].real(), static_cast<char>(a[1].integer()),
                                          static_cast<int>(a[2].integer())));
     }},
    {"readInteger", "string * int -> CPN'large option", read_integer},
    {"readReal", "string -> real option", read_real},
    {"readFile", "string -> string",
     [](Machine& m, const Value* a) {
       return m.heap().string(to_ml_string(m.file(from_ml_string(a[0].text()))));
     }},
    {"writeFile", "string -> unit",
     [](Machine& m, const Value* a) {
       m.pretend_to_write(from_ml_string(a[0].text()));
       return kUnit;
     }},
    {"use", "string -> unit",
     [](Machine& m, const Value* a) {
       if (!m.declares()) throw Fault("only a declaration may call use");
       m.used_files.push_back(from_ml_string(a[0].text()));
       return kUnit;
     }},
};

}  // namespace

std::span<const Primitive> text_primitives() { return kTextPrimitives; }

}  // namespace trawl::ml
