#include "formats/logic/transition_patterns.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <fnmatch.h>

#include "engine/model/guesses.hpp"
#include "engine/model/short_names.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/name_expression.hpp"

namespace trawl {
namespace {

// `Page'Send 1` also answers to `Page'Send` and `Send`.
std::vector<std::string> spellings_of(const std::string& name) {
  const auto shorter = short_names_of(name);
  if (!shorter) return {name};
  return {name, std::string(shorter->without_instance), std::string(shorter->own)};
}

std::vector<std::string> spellings_of(const Transition& transition) {
  return spellings_of(transition.name);
}

std::vector<std::string> spellings_of(const Part& part) {
  std::vector<std::string> spellings = spellings_of(part.name);
  if (const auto shorter = short_names_of(part.name)) spellings.emplace_back(shorter->without_page);
  if (!part.id.empty()) spellings.push_back(part.id);
  return spellings;
}

template <class Item, class Matches>
std::vector<std::uint32_t> items_where(const std::vector<Item>& items, const Matches& matches) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t item = 0; item < items.size(); ++item) {
    if (std::ranges::any_of(spellings_of(items[item]), matches)) found.push_back(item);
  }
  return found;
}

template <class Item>
std::vector<std::uint32_t> items_by_expression(const std::vector<Item>& items,
                                               std::string_view noun,
                                               const std::string& pattern) try {
  return items_where(items, name_expression(pattern));
} catch (const InputError& error) {
  throw InputError(fmt::format("no {} matches '{:.100}'; {}", noun, pattern, error.what()));
}

template <class Item>
std::string suggested_name(const std::vector<Item>& items, const std::string& wanted) {
  if (std::string full = suggestion(wanted, items, &Item::name); !full.empty()) return full;
  std::vector<std::string> spellings;
  for (const Item& item : items)
    std::ranges::move(spellings_of(item), std::back_inserter(spellings));
  return suggestion(wanted, spellings);
}

template <class Item>
std::vector<std::uint32_t> items_matching(const std::vector<Item>& items, std::string_view noun,
                                          const std::string& pattern) {
  std::vector<std::uint32_t> found =
      items_where(items, [&](const std::string& name) { return name == pattern; });
  if (!found.empty()) return found;
  for (const std::string_view piece : pieces_of(pattern, ",")) {
    const std::string wanted(piece);
    std::vector<std::uint32_t> more = items_where(items, [&](const std::string& name) {
      return name == wanted || fnmatch(wanted.c_str(), name.c_str(), 0) == 0;
    });
    if (more.empty()) more = items_by_expression(items, noun, wanted);
    if (more.empty())
      throw InputError(
          fmt::format("no {} matches '{}'{}", noun, wanted, suggested_name(items, wanted)));
    found.insert(found.end(), more.begin(), more.end());
  }
  if (found.empty()) throw InputError(fmt::format("the pattern of {}s is empty", noun));
  return found;
}

}  // namespace

std::vector<std::uint32_t> transitions_matching(const Outline& outline,
                                                const std::string& pattern) {
  return items_matching(outline.transitions, "transition", pattern);
}

std::vector<std::string> inputs_matching(const Outline& outline, const std::string& pattern) {
  std::vector<std::string> found;
  const auto collect = [&](const auto& matches) {
    std::ranges::copy_if(outline.inputs, std::back_inserter(found), [&](const std::string& input) {
      return matches(input) || (outline.inputs_carry_data && matches(std::string(event_of(input))));
    });
  };
  collect([&](const std::string& name) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
  if (found.empty() && !outline.inputs.empty() && pattern.find('{') == pattern.npos)
    collect(name_expression(pattern));
  return found;
}

std::vector<std::uint32_t> parts_matching(const Outline& outline, const std::string& pattern) {
  return items_matching(outline.parts, outline.has_places() ? "place" : "state or variable",
                        pattern);
}

}  // namespace trawl
