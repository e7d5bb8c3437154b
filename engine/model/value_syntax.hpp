#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// All that the engine knows of CPN ML's syntax outside engine/models. A saved graph has its values
// only as the texts that Model::value_text() wrote, so reports and formulas have to read these.
namespace trawl {

class Model;

// A number, with "-" or ML's "~" as its sign, or true and false as 1 and 0.
std::optional<double> number_in(std::string_view text);

// A timed token without its "@5".
std::string_view without_stamp(std::string_view text);

// The bytes of a string, given without its quotes.
std::string unescaped_string(std::string_view literal);
// The value as a report of CPN Tools shows it, whose reals have at most 12 digits.
std::string with_rounded_reals(std::string_view text);

// The same for all ways to write one value: without a stamp or blanks between tokens, without the
// quotes of a string, and with its reals as a report shows them.
std::string plain_spelling(std::string_view text);

// The position of the first text that the model's code cannot compile as a value, such as a
// mistyped constant. None, if the model has no such code to ask.
std::optional<std::size_t> first_unknown_value(const Model& model,
                                               std::span<const std::string_view> texts);

}  // namespace trawl
