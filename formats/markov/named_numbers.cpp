// Rates, weights and rewards by name.

#include <fmt/core.h>

#include "formats/markov/data_lines.hpp"
#include "formats/markov/readers.hpp"

namespace trawl {

markov::NamedNumbers read_named_numbers(const std::filesystem::path& path) {
  constexpr std::string_view kSeparators = " \t,;=:";
  markov::NamedNumbers numbers;
  if (path.empty()) return numbers;
  LineReader lines(path);
  for (bool first = true; const auto line = next_data(lines); first = false) {
    const std::size_t cut = line->find_last_of(kSeparators);
    const std::size_t name_end = line->find_last_not_of(kSeparators, cut);
    if (name_end == line->npos) continue;  // a spreadsheet's empty row
    const std::string_view value = unquoted(line->substr(cut + 1));
    const std::optional<double> number = amount_in(value);
    const bool heading = first && value.find_first_of("0123456789") == value.npos;
    if (heading) continue;
    if (!number || cut == line->npos)
      lines.fail("expected a name and a number that is not negative");
    const std::string_view name = unquoted(line->substr(0, name_end + 1));
    if (!numbers.emplace(name, *number).second)
      lines.fail(fmt::format("'{}' is listed twice", name));
  }
  if (numbers.empty()) lines.fail("the file holds no name with a number");
  return numbers;
}

}  // namespace trawl
