#include "engine/model/named_input.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "engine/model/value_syntax.hpp"
#include "engine/support/error.hpp"

namespace trawl {
namespace {

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// The binding starts with " {" at `start`.
std::vector<std::string_view> equations_in(std::string_view input, std::size_t start) {
  return outer_pieces_of(input.substr(start + 2, input.size() - start - 3));
}

std::string_view value_in(std::string_view equation) {
  return without_blanks(equation.substr(equation.find('=') + 1));
}

bool agrees_with(const Step& step, std::string_view equation) {
  const std::size_t sign = equation.find('=');
  const std::string_view variable = without_blanks(equation.substr(0, sign));
  std::vector<std::string_view> variables;
  for (const auto& [name, value] : step.binding) {
    if (name == variable && sign != equation.npos)
      return plain_spelling(value) == plain_spelling(value_in(equation));
    variables.push_back(name);
  }
  throw InputError(fmt::format("'{:.100}' gives no value to a variable of '{}', which has {}",
                               equation, name_in(step.input), fmt::join(variables, ", ")));
}

}  // namespace

std::vector<std::string_view> outer_pieces_of(std::string_view list) {
  std::vector<std::string_view> pieces;
  std::size_t begin = 0;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < list.size(); ++at) {
    const char c = list[at];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == ')' || c == ']' || c == '}') --depth;
    if (c != ',' || depth != 0) continue;
    pieces.push_back(without_blanks(list.substr(begin, at - begin)));
    begin = at + 1;
  }
  pieces.push_back(without_blanks(list.substr(begin)));
  std::erase(pieces, "");
  return pieces;
}

std::vector<std::string_view> values_in(std::string_view input) {
  const std::size_t start = input.find(" {");
  if (start == input.npos || !input.ends_with('}')) return {};
  std::vector<std::string_view> values = equations_in(input, start);
  for (std::string_view& value : values) value = value_in(value);
  return values;
}

bool has_input(const Step& step, std::string_view input) {
  if (step.input == input) return true;
  if (step.binding.empty() || !input.ends_with('}')) return false;
  const std::size_t start = step.input.find(" {" + step.binding[0].first + " = ");
  if (start == std::string::npos || !input.starts_with(step.input.substr(0, start + 2)))
    return false;
  // All are looked at, so that a mistyped variable shows whatever the others' values.
  return std::ranges::count_if(equations_in(input, start), [&](std::string_view equation) {
           return !agrees_with(step, equation);
         }) == 0;
}

}  // namespace trawl
