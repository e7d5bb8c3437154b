// Rates, weights and limits by name.

#include <algorithm>

#include <fmt/core.h>

#include "formats/markov/data_lines.hpp"
#include "formats/markov/readers.hpp"

namespace trawl {
namespace {

constexpr std::string_view kSeparators = " \t,;=:";

std::string_view without_last_separators(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kSeparators) + 1);
}

// Spreadsheets that separate cells by semicolons write 2,5 for 2.5.
std::string with_decimal_point(std::string_view row) {
  std::string text(row);
  const std::size_t cut = text.rfind(';');
  if (cut != text.npos && text.find_first_not_of(" 0123456789,", cut + 1) == text.npos) {
    std::replace(text.begin() + cut, text.end(), ',', '.');
  }
  return text;
}

}  // namespace

std::vector<double> read_vector(const std::filesystem::path& path) {
  std::vector<double> values;
  if (path.empty()) return values;
  LineReader lines(path);
  while (const auto line = next_data(lines)) {
    const std::optional<double> value = amount_in(*line);
    if (!value && values.empty()) break;
    if (!value || *value > 1) lines.fail("expected a probability from 0 to 1");
    values.push_back(*value);
  }
  return values;
}

markov::NamedNumbers read_named_numbers(const std::filesystem::path& path) {
  markov::NamedNumbers numbers;
  if (path.empty()) return numbers;
  LineReader lines(path);
  bool first = true;
  while (const auto line = next_data(lines)) {
    const std::string row = with_decimal_point(without_last_separators(*line));
    if (row.empty() || (first && row == "sep")) continue;  // from a spreadsheet
    const std::size_t start = row.find_last_of(kSeparators) + 1;
    const std::string_view value = unquoted(std::string_view(row).substr(start));
    const bool heading =
        std::exchange(first, false) && value.find_first_of("0123456789") == value.npos;
    if (heading) continue;
    const std::string_view name = unquoted(without_last_separators({row.data(), start}));
    const std::optional<double> number = amount_in(value);
    if (name.empty() || !number) lines.fail("expected a name and a number that is not negative");
    if (!numbers.emplace(name, *number).second)
      lines.fail(fmt::format("'{}' is listed twice", name));
  }
  if (numbers.empty()) lines.fail("the file holds no name with a number");
  return numbers;
}

}  // namespace trawl
