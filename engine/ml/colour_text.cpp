#include <algorithm>
#include <charconv>
#include <string>

#include <fmt/core.h>

#include "engine/ml/colours.hpp"
#include "engine/ml/fault.hpp"
#include "engine/ml/library.hpp"
#include "engine/ml/printing.hpp"

// Colours to and from text.
namespace trawl::ml {
namespace {

// With as many digits as it takes to tell it from its neighbours.
std::string exact_real(double number) {
  int digits = 12;
  for (double back = 0; digits < 17; ++digits) {
    const std::string text = fmt::format("{:.{}g}", number, digits);
    std::from_chars(text.data(), text.data() + text.size(), back);
    if (back == number) break;
  }
  return show_real(number, 'g', digits);
}

void write_colour(const ColourSet& colours, Value value, bool exact, std::string& out) {
  using Kind = ColourSet::Kind;
  const auto& parts = colours.parts;
  check_written_size(out);
  switch (colours.kind) {
    case Kind::unit:
    case Kind::boolean:
    case Kind::variant:
      out += parts[value.tag()].name;
      if (value.is_integer()) return;
      out += '(';
      write_colour(*parts[value.tag()].colours, value[0], exact, out);
      out += ')';
      return;
    case Kind::integer:
      out += exact || value.integer() >= 0 ? show_integer(value.integer())
                                           : '(' + show_integer(value.integer()) + ')';
      return;
    case Kind::real:
      out += exact ? exact_real(value.real()) : show_real(value.real());
      return;
    case Kind::string:
      out += '"' + (exact ? escaped(value.text(), true) : std::string(value.text())) + '"';
      return;
    case Kind::index:
      out += parts[0].name + '(' + show_integer(value[0].integer()) + ')';
      return;
    case Kind::product:
    case Kind::record:
      out += colours.kind == Kind::product ? '(' : '{';
      for (const ColourSet::Part& part : parts) {
        if (colours.kind == Kind::record) out += part.name + '=';
        write_colour(*part.colours, value[part.position], exact, out);
        out += ',';
      }
      out.back() = colours.kind == Kind::product ? ')' : '}';
      return;
    case Kind::list:
      out += '[';
      for (; !value.is_integer(); value = value[1]) {
        write_colour(*parts[0].colours, value[0], exact, out);
        if (!value[1].is_integer()) out += ',';
      }
      out += ']';
      return;
    case Kind::subset:
      write_colour(*parts[0].colours, value, exact, out);
  }
}

// Reads what mkstr writes. Brackets and commas may be blanks instead, as `output` writes them.
class ColourReader {
 public:
  ColourReader(std::string_view& text, Heap& heap) : text_(text), heap_(heap) {}

  Value colour(const ColourSet& colours) {
    using Kind = ColourSet::Kind;
    switch (colours.kind) {
      case Kind::integer:
        return integer();
      case Kind::real:
        return heap_.real(number<double>());
      case Kind::string:
        return string();
      case Kind::index:
        if (!take(colours.parts[0].name)) fail(colours.parts[0].name);
        return heap_.variant(0, integer());
      case Kind::product:
      case Kind::record:
        return fields(colours);
      case Kind::list:
        return list(*colours.parts[0].colours);
      case Kind::subset:
        return colour(*colours.parts[0].colours);
      default:
        return colours.kind == Kind::unit && take("()") ? kUnit : variant(colours);
    }
  }

  Value multiset(const ColourSet& colours) {
    constexpr std::int64_t kMostTokens = 10'000'000;
    std::vector<Value> tokens;
    if (take("empty")) return kNil;
    do {
      const auto count = number<std::int64_t>();
      if (count < 0 || count > kMostTokens - std::ssize(tokens)) fail("a smaller count");
      if (!take("`")) fail("`");
      tokens.insert(tokens.end(), count, colour(colours));
    } while (take("++"));
    return heap_.list(tokens);
  }

  void skip_blanks() {
    text_.remove_prefix(std::min(text_.size(), text_.find_first_not_of(" \t\n")));
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw Fault(fmt::format("its input has \"{}\" where {} is expected",
                            escaped(text_.substr(0, 20), true), wanted));
  }

  bool take(std::string_view word) {
    skip_blanks();
    if (!text_.starts_with(word)) return false;
    text_.remove_prefix(word.size());
    return true;
  }

  std::string_view word() {
    skip_blanks();
    return text_.substr(0, text_.find_first_of(" \t\n,()[]{}=`+@"));
  }

  template <class Number>
  Number number() {
    const bool bracketed = take("(");
    std::string plain(word());
    std::ranges::replace(plain, '~', '-');
    Number value = 0;
    const auto read = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (read.ec != std::errc() || read.ptr != plain.data() + plain.size()) fail("a number");
    text_.remove_prefix(plain.size());
    if (bracketed) take(")");
    return value;
  }

  Value integer() {
    const auto value = number<std::int64_t>();
    if (value < Value::kMinInteger || value > Value::kMaxInteger) fail("a smaller integer");
    return Value::of(value);
  }

  Value string() {
    const std::size_t end = take("\"") ? text_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) fail("a string");
    const Value value = heap_.string(text_.substr(0, end));
    text_.remove_prefix(end + 1);
    return value;
  }

  const ColourSet::Part& part_named(const ColourSet& colours) {
    const auto part = std::ranges::find(colours.parts, word(), &ColourSet::Part::name);
    if (part == colours.parts.end()) fail("a name from " + colours.name);
    take(part->name);
    return *part;
  }

  Value variant(const ColourSet& colours) {
    const ColourSet::Part& part = part_named(colours);
    const std::int64_t tag = &part - colours.parts.data();
    if (part.colours == nullptr) return Value::of(tag);
    const bool bracketed = take("(");
    const Value argument = colour(*part.colours);
    if (bracketed) take(")");
    return heap_.variant(tag, argument);
  }

  Value fields(const ColourSet& colours) {
    const bool record = colours.kind == ColourSet::Kind::record;
    const bool bracketed = take(record ? "{" : "(");
    std::vector<Value> values(colours.parts.size());
    for (const ColourSet::Part& next : colours.parts) {
      if (&next != colours.parts.data()) take(",");
      const ColourSet::Part& part = record ? part_named(colours) : next;
      if (record && (values[part.position] || !take("="))) fail("a new field and =");
      values[part.position] = colour(*part.colours);
    }
    if (bracketed) take(record ? "}" : ")");
    return heap_.record(values);
  }

  Value list(const ColourSet& item) {
    if (!take("[")) fail("a list");
    std::vector<Value> items;
    for (; !take("]"); take(",")) items.push_back(colour(item));
    return heap_.list(items);
  }

  std::string_view& text_;
  Heap& heap_;
};

}  // namespace

std::string ColourSet::show(Value value) const {
  std::string text;
  write_colour(*this, value, true, text);
  return text;
}

std::string make_string(const ColourSet& colours, Value value) {
  std::string text;
  write_colour(colours, value, false, text);
  return text;
}

Value take_colour(const ColourSet& colours, std::string_view& text, Heap& heap) {
  ColourReader reader(text, heap);
  const Value value = reader.colour(colours);
  reader.skip_blanks();
  return value;
}

Value take_multiset(const ColourSet& colours, std::string_view& text, Heap& heap) {
  return ColourReader(text, heap).multiset(colours);
}

}  // namespace trawl::ml
