#include "tools/sizes.hpp"

#include <charconv>

#include <fmt/format.h>

#include "tools/terminal.hpp"

namespace trawl {
namespace {

std::string figure_line(const char* title, const std::string& value) {
  return fmt::format("{:<26}{:>15}\n", title, value);
}

}  // namespace

void Figures::add(const char* key, const char* title, std::uint64_t value) {
  json[key] = value;
  text += figure_line(title, with_commas(value));
}

Json count_json(const std::string& digits) {
  std::uint64_t value = 0;
  if (digits.empty()) return nullptr;
  const bool fits =
      std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
  return fits ? Json(value) : Json(digits);
}

void Figures::add_decimal(const char* key, const char* title, const std::string& digits) {
  const Json count = count_json(digits);
  if (count.is_number()) return add(key, title, count.get<std::uint64_t>());
  json[key] = count;
  std::string grouped = digits;
  for (std::size_t at = digits.size(); at > 3;) grouped.insert(at -= 3, ",");
  if (!digits.empty()) text += figure_line(title, grouped);
}

void Figures::name_restrictions(const Model& model) {
  if (!model.is_restricted()) return;
  const std::string within = model.outline().restrictions.text();
  json["within"] = within;
  text.insert(0, fmt::format("These figures are within {}\n", within));
}

Figures sizes_of(const Census& found, bool with_tokens, bool with_depth) {
  Figures figures;
  if (found.states.empty()) {
    figures.text = "Incomplete: a decision diagram gives no figures until it is whole.\n";
  } else if (found.stopped) {
    figures.text = found.stopped->limit() == Limit::guess
                       ? "Incomplete: these figures are for the guessed inputs.\n"
                       : "Incomplete: these figures are lower bounds.\n";
  }
  figures.add_decimal("states", "states", found.states);
  figures.add_decimal("edges", "edges", found.edges);
  figures.add_decimal("deadlocks", "deadlocks", found.deadlocks);
  figures.json["cut"] = found.cut;
  if (found.cut != 0) figures.text += figure_line("steps left out", with_commas(found.cut));
  if (with_depth)
    figures.add_decimal("depth", "depth", found.depth ? fmt::to_string(*found.depth) : "");
  if (with_tokens) {
    figures.add_decimal("max_tokens_in_place", "most tokens in a place", found.most_in_place);
    figures.add_decimal("max_tokens_per_marking", "most tokens in a marking",
                        found.most_per_marking);
  }
  if (found.symbolic) {
    figures.json["method"] = "decision diagrams";
    if (!found.states.empty()) figures.text += "Counted on decision diagrams.\n";
  }
  figures.json["complete"] = !found.stopped;
  if (found.stopped) figures.json["stopped"] = found.stopped->what();
  return figures;
}

}  // namespace trawl
