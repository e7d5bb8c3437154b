#include "formats/logic/value_outline.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "formats/io/columns.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

using Items = std::span<const Compound::Item>;

constexpr std::size_t kLeastRoom = 8, kShortValue = 12;

// The position of the first of these characters that stands in no string and no brackets.
std::size_t find_outside(std::string_view text, std::string_view wanted, std::size_t from = 0) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t at = from; at < text.size(); ++at) {
    const char c = text[at];
    if (quoted) {
      quoted = c != '"';
      at += c == '\\' ? 1 : 0;
    } else if (depth == 0 && wanted.find(c) != wanted.npos) {
      return at;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (depth > 0 && (c == ')' || c == ']' || c == '}')) {
      --depth;
    } else {
      quoted = c == '"';
    }
  }
  return text.npos;
}

std::string cut_short(std::string_view text, std::size_t room) {
  const bool is_string = text.ends_with('"');
  return fmt::format("{}{}{}", first_columns(text, room - kEllipsis.size() - (is_string ? 1 : 0)),
                     kEllipsis, is_string ? "\"" : "");
}

// As many items as fit, with `each` columns for a value. A list says more with a few whole items
// than with many shells, so it ends before one that is longer.
std::pair<std::string, bool> first_items(const Compound& compound, std::size_t each,
                                         std::size_t room) {
  std::string text(compound.opening);
  for (const Compound::Item& item : compound.items) {
    const bool is_last = &item == &compound.items.back();
    const std::string_view lead = item.text.substr(0, item.value.data() - item.text.data());
    const std::string value = abridged(item.value, each);
    const std::string next = fmt::format("{}{}{}", lead, value, is_last ? "" : ",");
    const std::size_t ending = is_last ? 1 : kEllipsis.size() + 2;
    if ((compound.is_list() && value != item.value) ||
        columns_of(text) + columns_of(next) + ending > room) {
      return {fmt::format("{}{}{}{}", text, lead.starts_with(' ') ? " " : "", kEllipsis,
                          compound.closing),
              false};
    }
    text += next;
  }
  return {text + compound.closing, true};
}

bool same_value(const Compound::Item& a, const Compound::Item& b) { return a.value == b.value; }

std::size_t equal_items(Items a, Items b) {
  std::size_t equal = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) equal += same_value(a[i], b[i]);
  return equal;
}

class ValueComparison {
 public:
  void compare(const std::string& path, std::string_view before, std::string_view after) {
    constexpr std::size_t kLongestPath = 200;  // which bounds the recursion
    if (before == after) return;
    const std::optional<Compound> a = compound_of(before), b = compound_of(after);
    if (!a || !b || a->opening != b->opening || path.size() > kLongestPath)
      return replace(path, before, after);
    if (a->is_record()) return compare_records(path, a->items, b->items);
    if (std::max(before.size(), after.size()) <= kShortValue) return replace(path, before, after);
    if (a->is_list()) return compare_lists(path, a->items, b->items);
    if (a->items.size() != b->items.size()) return replace(path, before, after);
    for (std::size_t i = 0; i < a->items.size(); ++i)
      compare(fmt::format("{}.{}", path, i + 1), a->items[i].value, b->items[i].value);
  }

  std::vector<Difference> found;

 private:
  // Two long strings lose the beginning that they share, or both would be abridged to it.
  void replace(const std::string& path, std::string_view before, std::string_view after) {
    std::size_t shared = std::ranges::mismatch(before, after).in1 - before.begin();
    if (!before.starts_with('"') || shared < 2 * kShortValue) {
      found.push_back({.path = path, .before = std::string(before), .after = std::string(after)});
      return;
    }
    shared -= kShortValue / 3;
    while (shared > 0 && columns_of(before.substr(shared, 1)) == 0) --shared;
    const auto rest = [&](auto text) {
      return fmt::format("\"{}{}", kEllipsis, text.substr(shared));
    };
    found.push_back({.path = path, .before = rest(before), .after = rest(after)});
  }

  void add(std::string path, std::string_view value) {
    found.push_back({Difference::Kind::added, std::move(path), "", std::string(value)});
  }
  void remove(std::string path, std::string_view value) {
    found.push_back({Difference::Kind::removed, std::move(path), std::string(value), ""});
  }

  void compare_records(const std::string& path, Items a, Items b) {
    const auto field = [&](const Compound::Item& item) {
      return fmt::format("{}.{}", path, item.label);
    };
    std::map<std::string_view, std::string_view> later;
    for (const Compound::Item& item : b) later[item.label] = item.value;
    for (const Compound::Item& item : a) {
      if (const auto kept = later.extract(item.label)) {
        compare(field(item), item.value, kept.mapped());
      } else {
        remove(field(item), item.value);
      }
    }
    for (const Compound::Item& item : b) {
      if (later.contains(item.label)) add(field(item), item.value);
    }
  }

  // How many items a queue has lost at its front, if the others are now the first.
  static std::size_t items_served(Items a, Items b) {
    constexpr std::size_t kMostServed = 8;
    for (std::size_t served = 1; served < std::min(a.size(), kMostServed); ++served) {
      const std::size_t kept = a.size() - served;
      if (equal_items(a.subspan(served), b) == kept && kept > equal_items(a, b)) return served;
    }
    return 0;
  }

  void compare_lists(const std::string& path, Items a, Items b) {
    std::size_t first = 0;
    for (; !a.empty() && !b.empty() && same_value(a[0], b[0]); ++first)
      a = a.subspan(1), b = b.subspan(1);
    while (!a.empty() && !b.empty() && same_value(a.back(), b.back()))
      a = a.first(a.size() - 1), b = b.first(b.size() - 1);
    const auto item = [&](std::size_t i) { return fmt::format("{}[{}]", path, first + i); };
    const std::size_t served = items_served(a, b);
    for (std::size_t i = 0; i < served; ++i) remove(item(i), a[i].value);
    a = a.subspan(served);
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
      if (i >= a.size()) {
        add(item(i), b[i].value);
      } else if (i >= b.size()) {
        remove(item(i), a[i].value);
      } else {
        compare(item(i), a[i].value, b[i].value);
      }
    }
  }
};

}  // namespace

std::optional<Compound> compound_of(std::string_view text) {
  const std::size_t open = find_outside(text, "([{");
  if (open == text.npos || find_outside(text, ")]}", open + 1) != text.size() - 1)
    return std::nullopt;
  Compound compound{.opening = text.substr(0, open + 1), .closing = text.back()};
  const std::string_view inside = text.substr(open + 1, text.size() - open - 2);
  for (std::size_t at = 0; at < inside.size();) {
    const std::string_view item = inside.substr(at, find_outside(inside, ",", at) - at);
    at += item.size() + 1;
    const std::size_t sign = compound.is_record() ? find_outside(item, "=:") : item.npos;
    if (compound.is_record() && sign == item.npos) return std::nullopt;
    const std::size_t start = std::min(item.find_first_not_of(' ', sign + 1), item.size());
    compound.items.push_back(
        {item, compound.is_record() ? trimmed(item.substr(0, sign)) : "", item.substr(start)});
  }
  return compound;
}

std::string abridged(std::string_view text, std::size_t room) {
  room = std::max(room, kLeastRoom);
  if (first_columns(text, room).size() == text.size()) return std::string(text);
  const std::optional<Compound> compound = compound_of(text);
  if (!compound || columns_of(compound->opening) + kEllipsis.size() + 1 > room)
    return cut_short(text, room);
  if (room <= kShortValue)
    return fmt::format("{}{}{}", compound->opening, kEllipsis, compound->closing);
  if (compound->is_list()) return first_items(*compound, 2 * kShortValue, room).first;
  for (std::size_t each = room * 3 / 4;; each /= 2) {
    auto [shown, has_all] = first_items(*compound, std::max(each, kShortValue), room);
    if (has_all || each <= kShortValue) return std::move(shown);
  }
}

std::vector<Difference> differences(std::string_view before, std::string_view after) {
  ValueComparison comparison;
  comparison.compare("", before, after);
  // Objects can differ in the order of their fields alone.
  if (comparison.found.empty() && before != after)
    return {{.before = std::string(before), .after = std::string(after)}};
  return std::move(comparison.found);
}

double likeness(std::string_view a, std::string_view b) {
  if (a == b) return 1;
  const std::optional<Compound> one = compound_of(a), other = compound_of(b);
  if (!one || !other || one->is_list() || one->opening != other->opening ||
      !std::ranges::equal(one->items, other->items, {}, &Compound::Item::label,
                          &Compound::Item::label)) {
    return 0;
  }
  return static_cast<double>(equal_items(one->items, other->items)) /
         static_cast<double>(std::max<std::size_t>(one->items.size(), 1));
}

}  // namespace trawl
