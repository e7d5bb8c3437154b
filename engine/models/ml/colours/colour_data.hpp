#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/model/domain.hpp"
#include "engine/models/ml/colours/colour_set.hpp"

// Colours as JSON. A unit is null, an index its number, and a member of an enumeration its name. A
// product and a list are arrays, a record is an object, and a constructor with an argument is an
// object with one member.
namespace trawl::ml {

Datum datum_of(const ColourSet& colours, Value value);
// No value if the datum has another form. It is not tested for membership.
Value colour_of(const ColourSet& colours, const Datum& datum, Heap& heap);
// Reads what ColourSet::show() wrote.
std::optional<Datum> datum_in(const ColourSet& colours, std::string_view text);
// `words` are the strings that the model's code mentions.
Domain domain_of(const ColourSet& colours, std::span<const std::string> words);

}  // namespace trawl::ml
