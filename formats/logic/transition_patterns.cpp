#include "formats/logic/transition_patterns.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <fnmatch.h>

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

template <class Matches>
std::vector<std::uint32_t> transitions_where(const Outline& outline, const Matches& matches) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t transition = 0; transition < outline.transitions.size(); ++transition) {
    if (std::ranges::any_of(spellings_of(outline.transitions[transition].name), matches)) {
      found.push_back(transition);
    }
  }
  return found;
}

std::vector<std::uint32_t> transitions_by_expression(const Outline& outline,
                                                     const std::string& pattern) try {
  return transitions_where(outline, name_expression(pattern));
} catch (const InputError& error) {
  throw InputError(fmt::format("no transition matches '{:.100}'; {}", pattern, error.what()));
}

}  // namespace

std::vector<std::uint32_t> transitions_matching(const Outline& outline,
                                                const std::string& pattern) {
  std::vector<std::uint32_t> found =
      transitions_where(outline, [&](const std::string& name) { return name == pattern; });
  if (!found.empty()) return found;
  for (const std::string_view piece : pieces_of(pattern, ",")) {
    const std::string wanted(piece);
    std::vector<std::uint32_t> more = transitions_where(outline, [&](const std::string& name) {
      return name == wanted || fnmatch(wanted.c_str(), name.c_str(), 0) == 0;
    });
    if (more.empty()) more = transitions_by_expression(outline, wanted);
    if (more.empty())
      throw InputError(fmt::format("no transition matches '{}'{}", wanted,
                                   suggestion(wanted, outline.transitions, &Transition::name)));
    found.insert(found.end(), more.begin(), more.end());
  }
  if (found.empty()) throw InputError("the pattern of transitions is empty");
  return found;
}

}  // namespace trawl
