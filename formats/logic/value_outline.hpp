#pragma once

// Shortens and compares the texts of values, by their records, tuples and lists. It goes by
// brackets, commas and quotes alone, which CPN ML and JavaScript use alike, so it also serves a
// saved graph, which has its values only as texts.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

inline constexpr std::string_view kEllipsis = "...";

// Such as `{a=1,b=2}`, `Pair(1,2)` or `[1,2]`. It refers to the text.
struct Compound {
  struct Item {
    std::string_view text;   // all between two commas
    std::string_view label;  // empty but in a record
    std::string_view value;
  };
  std::string_view opening;  // up to the bracket, and with it
  std::vector<Item> items;
  char closing = 0;

  bool is_record() const { return closing == '}'; }
  bool is_list() const { return closing == ']'; }
};

// None for a number, a string or a name.
std::optional<Compound> compound_of(std::string_view text);

// At most `room` columns, but no fewer than 8 need do. It leaves out what is nested deepest first.
std::string abridged(std::string_view text, std::size_t room);

struct Difference {
  enum class Kind { replaced, added, removed };
  Kind kind = Kind::replaced;
  std::string path;  // such as `.dose.limit`, `[2]`, or `.1` for the first of a tuple
  std::string before, after;
};

// Down to the fields that differ. A short tuple or list counts as one value, which reads better.
std::vector<Difference> differences(std::string_view before, std::string_view after);

// Of two records or tuples of one shape: the share of the fields that are equal. Otherwise 1 if
// the texts are equal, and 0 if not.
double likeness(std::string_view a, std::string_view b);

}  // namespace trawl
