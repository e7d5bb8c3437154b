#include "engine/models/ml/colours/colour_data.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "engine/model/named_input.hpp"
#include "engine/model/value_syntax.hpp"
#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/vm/heap.hpp"

namespace trawl::ml {
namespace {

using SetKind = ColourSet::Kind;

Value whole_number(const Datum& datum) {
  if (!datum.is_number()) return {};
  const auto number = datum.get<double>();
  if (number != std::floor(number) || std::abs(number) >= 0x1p62) return {};
  return Value::of(datum.get<std::int64_t>());
}

const ColourSet::Part* part_named(const ColourSet& colours, std::string_view name) {
  const auto part = std::ranges::find(colours.parts, name, &ColourSet::Part::name);
  return part == colours.parts.end() ? nullptr : &*part;
}

Value variant_colour(const ColourSet& colours, const Datum& datum, Heap& heap) {
  const bool has_argument = datum.is_object() && datum.size() == 1;
  if (!has_argument && !datum.is_string()) return {};
  const ColourSet::Part* part =
      part_named(colours, has_argument ? datum.begin().key() : datum.get_ref<const std::string&>());
  if (part == nullptr || has_argument != (part->colours != nullptr)) return {};
  const auto tag = part - colours.parts.data();
  if (!has_argument) return Value::of(tag);
  const Value argument = colour_of(*part->colours, datum.front(), heap);
  return argument ? heap.variant(tag, argument) : Value();
}

Value compound_colour(const ColourSet& colours, const Datum& datum, Heap& heap) {
  const bool is_list = colours.kind == SetKind::list, is_record = colours.kind == SetKind::record;
  if (!(is_record ? datum.is_object() : datum.is_array())) return {};
  if (!is_list && datum.size() != colours.parts.size()) return {};
  std::vector<Value> items(datum.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    const ColourSet::Part& part = colours.parts[is_list ? 0 : at];
    if (is_record && !datum.contains(part.name)) return {};
    const Value item = colour_of(*part.colours, is_record ? datum[part.name] : datum[at], heap);
    if (!item) return {};
    items[is_list ? at : part.position] = item;
  }
  return is_list ? heap.list(items) : heap.record(items);
}

std::optional<Datum> number_datum(std::string_view text, bool is_whole) {
  std::string digits(text);
  std::ranges::replace(digits, '~', '-');
  std::int64_t whole = 0;
  const char* end = digits.data() + digits.size();
  if (!is_whole) {
    const std::optional<double> real = number_in(text);
    return real ? std::optional<Datum>(*real) : std::nullopt;
  }
  const auto read = std::from_chars(digits.data(), end, whole);
  return read.ec == std::errc() && read.ptr == end ? std::optional<Datum>(whole) : std::nullopt;
}

std::optional<Datum> compound_datum(const ColourSet& colours, std::string_view inside) {
  Datum whole = colours.kind == SetKind::record ? Datum::object() : Datum::array();
  for (std::string_view piece : outer_pieces_of(inside)) {
    const ColourSet::Part* part = colours.parts.data();
    if (colours.kind == SetKind::record) {
      part = part_named(colours, piece.substr(0, piece.find('=')));
      piece.remove_prefix(piece.find('=') + 1);
    } else if (colours.kind == SetKind::product) {
      part = whole.size() < colours.parts.size() ? part + whole.size() : nullptr;
    }
    std::optional<Datum> item = part != nullptr ? datum_in(*part->colours, piece) : std::nullopt;
    if (!item) return std::nullopt;
    (whole.is_object() ? whole[part->name] : whole[whole.size()]) = std::move(*item);
  }
  return std::optional<Datum>(std::in_place, std::move(whole));
}

Domain ranged(Domain::Kind kind, const std::optional<ColourSet::Range>& range, double low,
              double high) {
  return {.kind = kind,
          .low = range ? number_of(range->low) : low,
          .high = range ? number_of(range->high) : high,
          .is_bounded = range.has_value()};
}

}  // namespace

Datum datum_of(const ColourSet& colours, Value value) {
  Datum whole;
  switch (colours.kind) {
    case SetKind::unit:
      return nullptr;
    case SetKind::boolean:
      return value.truth();
    case SetKind::integer:
      return value.integer();
    case SetKind::real:
      return value.real();
    case SetKind::string:
      return value.text();
    case SetKind::index:
      return value[0].integer();
    case SetKind::variant: {
      const ColourSet::Part& part = colours.parts[value.tag()];
      if (value.is_integer()) return part.name;
      whole[part.name] = datum_of(*part.colours, value[0]);
      return whole;
    }
    case SetKind::product:
    case SetKind::record:
      for (const ColourSet::Part& part : colours.parts) {
        (colours.kind == SetKind::record ? whole[part.name] : whole[whole.size()]) =
            datum_of(*part.colours, value[part.position]);
      }
      return whole;
    case SetKind::list:
      for (whole = Datum::array(); !value.is_integer(); value = value[1])
        whole.push_back(datum_of(*colours.parts[0].colours, value[0]));
      return whole;
    default:
      return datum_of(*colours.parts[0].colours, value);
  }
}

Value colour_of(const ColourSet& colours, const Datum& datum, Heap& heap) {
  switch (colours.kind) {
    case SetKind::unit:
      return datum.is_null() ? kUnit : Value();
    case SetKind::boolean:
      return datum.is_boolean() ? Value::of(datum.get<bool>() ? 1 : 0) : Value();
    case SetKind::integer:
      return whole_number(datum);
    case SetKind::real:
      return datum.is_number() ? heap.real(datum.get<double>()) : Value();
    case SetKind::string:
      return datum.is_string() ? heap.string(datum.get_ref<const std::string&>()) : Value();
    case SetKind::index:
      return whole_number(datum) ? heap.variant(0, whole_number(datum)) : Value();
    case SetKind::variant:
      return variant_colour(colours, datum, heap);
    case SetKind::subset:
      return colour_of(*colours.parts[0].colours, datum, heap);
    default:
      return compound_colour(colours, datum, heap);
  }
}

std::optional<Datum> datum_in(const ColourSet& colours, std::string_view text) {
  if (colours.kind == SetKind::subset) return datum_in(*colours.parts[0].colours, text);
  if (colours.kind == SetKind::unit) return std::optional<Datum>(std::in_place);
  if (colours.kind == SetKind::boolean) return Datum(text == colours.parts[1].name);
  if (colours.kind == SetKind::integer || colours.kind == SetKind::real)
    return number_datum(text, colours.kind == SetKind::integer);
  const bool is_named = colours.kind == SetKind::index || colours.kind == SetKind::variant;
  const std::size_t open = is_named ? text.find('(') : 0;
  if (open == text.npos) return Datum(text);
  if (text.size() < open + 2) return std::nullopt;
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  if (colours.kind == SetKind::string) return Datum(unescaped_string(inside));
  if (colours.kind == SetKind::index) return number_datum(inside, true);
  if (!is_named) return compound_datum(colours, inside);
  const ColourSet::Part* part = part_named(colours, text.substr(0, open));
  if (part == nullptr || part->colours == nullptr) return std::nullopt;
  const std::optional<Datum> argument = datum_in(*part->colours, inside);
  if (!argument) return std::nullopt;
  return Datum::object({{part->name, *argument}});
}

// A number without a range stays well within 31 bits, so that sums of a few do not overflow.
Domain domain_of(const ColourSet& colours, std::span<const std::string> words) {
  using Kind = Domain::Kind;
  constexpr double kLargest = 1e7, kLongest = 10'000;
  Domain domain{Kind::choice};
  switch (colours.kind) {
    case SetKind::unit:
      domain.values.emplace_back();
      return domain;
    case SetKind::boolean:
      domain.values = {Datum(false), Datum(true)};
      return domain;
    case SetKind::integer:
    case SetKind::index:
    case SetKind::real:
      return ranged(colours.kind == SetKind::real ? Kind::real : Kind::integer, colours.range,
                    -kLargest, kLargest);
    case SetKind::string:
      domain = ranged(Kind::text, colours.length, 0, kLongest);
      domain.values.assign(words.begin(), words.end());
      if (colours.range) {
        const auto character = [](Value bound) {
          return static_cast<char>(bound.is_integer() ? bound.integer() : bound.text().at(0));
        };
        domain.first = std::clamp(character(colours.range->low), ' ', '~');
        domain.last = std::clamp(character(colours.range->high), domain.first, '~');
      }
      return domain;
    case SetKind::subset:
      if (colours.members.empty()) return domain_of(*colours.parts[0].colours, words);
      for (const Value member : colours.members) domain.values.push_back(datum_of(colours, member));
      return domain;
    case SetKind::list:
      domain = ranged(Kind::list, colours.length, 0, kLongest);
      break;
    case SetKind::variant:
      break;
    default:
      domain.kind = colours.kind == SetKind::record ? Kind::record : Kind::tuple;
  }
  for (const ColourSet::Part& part : colours.parts) {
    if (part.colours == nullptr) {
      domain.values.emplace_back(part.name);
    } else {
      domain.parts.emplace_back(domain_of(*part.colours, words)).name = part.name;
      if (domain.kind == Kind::choice) domain.kind = Kind::variant;
    }
  }
  return domain;
}

}  // namespace trawl::ml
