#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "engine/model/datum.hpp"

namespace trawl {

// The values that a parameter can have. A model may rule out more than this describes.
struct Domain {
  enum class Kind : std::uint8_t {
    choice,   // one of `values`
    integer,  // from `low` to `high`
    real,     // likewise
    text,     // of `low` to `high` characters; `values` has those that the model's code mentions
    list,     // of `low` to `high` items of parts[0]
    tuple,    // an array with an item of each part
    record,   // an object with a member for each part
    variant,  // one of `values`, or an object whose only member is one of the parts
  };

  static constexpr std::size_t kMostListed = 100;

  // The value that a shrunk test would have.
  Datum simplest() const;
  // Another value for each number, as long as there are any.
  Datum nth(std::int64_t number) const;
  bool contains(const Datum& value) const;
  // Appends all values. Returns false if there are more than `most`.
  bool list(std::size_t most, std::vector<Datum>& out) const;
  // Null if there is none of that name.
  const Domain* part(const std::string& wanted) const;

  Kind kind = Kind::record;
  double low = 0, high = 0;
  std::vector<Datum> values = {};
  std::vector<Domain> parts = {};
  std::string name = {};         // as a part of a record or a variant
  char first = ' ', last = '~';  // the characters of a text
  // False if the model sets no range, so that `low` and `high` only say how far trawl goes.
  bool is_bounded = true;
};

// Each of the objects with each value of the domain as a further member. Of more than
// kMostListed values it takes the simplest and the ends.
std::vector<Datum> with_listed(const std::vector<Datum>& objects, const Domain& domain);
// The different values that the objects have under that key.
std::vector<Datum> members_of(const std::vector<Datum>& objects, const std::string& key);
// For a language without types: values that are like the examples, with any number in the place of
// a number and any text in the place of a text.
Domain domain_like(const std::vector<Datum>& examples);

}  // namespace trawl
