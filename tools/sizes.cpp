#include "tools/sizes.hpp"

#include <limits>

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

void Figures::name_restrictions(const Model& model) {
  if (!model.is_restricted()) return;
  const std::string within = model.outline().restrictions.text();
  json["within"] = within;
  text.insert(0, fmt::format("These figures are within {}\n", within));
}

Figures sizes_of(const Exploration& found, bool with_tokens, bool with_depth) {
  Figures figures;
  if (found.stopped) {
    figures.text = found.stopped->limit() == Limit::guess
                       ? "Incomplete: these figures are for the guessed inputs.\n"
                       : "Incomplete: these figures are lower bounds.\n";
  }
  figures.add("states", "states", found.states);
  figures.add("edges", "edges", found.edges);
  figures.add("deadlocks", "deadlocks", found.deadlocks);
  figures.json["cut"] = found.cut;
  if (found.cut != 0) figures.text += figure_line("steps left out", with_commas(found.cut));
  if (with_depth) figures.add("depth", "depth", found.depth);
  if (with_tokens) {
    figures.add("max_tokens_in_place", "most tokens in a place", found.tokens.in_place);
    const char* key = "max_tokens_per_marking";
    const char* title = "most tokens in a marking";
    if (found.tokens.per_marking <= std::numeric_limits<std::uint64_t>::max()) {
      figures.add(key, title, static_cast<std::uint64_t>(found.tokens.per_marking));
    } else {
      figures.json[key] = fmt::to_string(found.tokens.per_marking);
      figures.text += figure_line(title, fmt::to_string(found.tokens.per_marking));
    }
  }
  figures.json["complete"] = !found.stopped;
  if (found.stopped) figures.json["stopped"] = found.stopped->what();
  return figures;
}

}  // namespace trawl
