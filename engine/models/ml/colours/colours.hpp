#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/models/ml/colours/colour_set.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/syntax/syntax.hpp"
#include "engine/models/ml/types/environment.hpp"

// Colour sets as ML code sees them.
namespace trawl::ml {

// The failure of a colour set's function, which ML code can handle.
struct ColourError : std::runtime_error {
  // The exception, as CPN'colourException numbers them.
  enum class Raises { error, out_of_range, io, option, match, overflow };

  ColourError(Raises raised, const std::string& cause) : runtime_error(cause), raises(raised) {}

  Raises raises;
};

// The number as an int. Throws ColourError if int has 31 bits and the number needs more.
Value as_int(const Machine& machine, std::int64_t number);

ColourError not_a_member(const ColourSet& colours, Value value, ColourError::Raises raises);

// Adds the type, its constructors and its structure to the top scope.
void declare_colour_set(const Syntax& declaration, Environment& environment);

// The structure of that name: all, size, ran, mkstr and the rest.
const Scope& colour_functions(const ColourSet& colours, Effects effects, Environment& environment);

// What mkstr gives. Unlike ColourSet::show(), two values may get one text.
std::string make_string(const ColourSet& colours, Value value);

// What size, the length of all, ord, col and ran give. They throw ColourError.
std::int64_t colour_count(const ColourSet& colours);
std::uint64_t listed_size(const ColourSet& colours);
std::int64_t colour_number(const ColourSet& colours, Value value, Machine& machine);
Value numbered_colour(const ColourSet& colours, std::int64_t number, Machine& machine);
Value draw_colour(const ColourSet& colours, const std::string& draw, Machine& machine);

// These take a value, or a multiset as a list, off the front of `text`. They throw ColourError.
Value take_colour(const ColourSet& colours, std::string_view& text, Machine& machine);
Value take_multiset(const ColourSet& colours, std::string_view& text, Machine& machine);

}  // namespace trawl::ml
