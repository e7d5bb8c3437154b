#include "engine/search/growth_watch.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace trawl {
namespace {

constexpr std::uint64_t kLeastEffort = 2048, kMostEffort = 1 << 20;

// Such as "place 'A', place 'B' and 3 more".
std::string list_parts(const Outline& outline, const Growth& growth) {
  constexpr std::size_t kMostNames = 8;
  std::string names;
  for (std::size_t i = 0; i < std::min(growth.parts.size(), kMostNames); ++i) {
    const Part& part = outline.parts[growth.parts[i]];
    names += fmt::format("{}{} '{}'", i == 0 ? "" : ", ",
                         part.kind == Part::Kind::place ? "place" : "variable", part.name);
  }
  if (growth.parts.size() > kMostNames) {
    names += fmt::format(" and {} more", growth.parts.size() - kMostNames);
  }
  return names;
}

LimitReached noting(const LimitReached& limit, const std::string& detail, SearchStop stop) {
  LimitReached noted(limit.limit(), limit.what() + (detail.empty() ? "" : "; " + detail));
  noted.search = std::make_shared<SearchStop>(std::move(stop));
  return noted;
}

LimitReached unbounded(const Outline& outline, const Growth& growth) {
  const std::string text =
      fmt::format("the model is unbounded: {} can grow for ever", list_parts(outline, growth));
  return noting({Limit::unbounded, text}, "", {.infinite = true});
}

}  // namespace

void GrowthWatch::ask(std::uint64_t states, const Batch& recent) {
  std::uint64_t due = next_question_;
  if (states < due || !next_question_.compare_exchange_strong(due, 2 * states)) return;
  const Growth growth = model_.growth(recent, std::clamp(states / 512, kLeastEffort, kMostEffort));
  if (growth.proven) throw unbounded(model_.outline(), growth);
}

LimitReached GrowthWatch::explain(const LimitReached& limit, const Batch& recent) const {
  if (limit.search || recent.size == 0) return limit;
  const bool is_late = limit.limit() == Limit::time || limit.limit() == Limit::interrupt;
  const std::chrono::milliseconds time(is_late ? 150 : 2000);
  try {
    // Its text names the parts already, but it may rest on no cycle, as when values run out.
    if (limit.limit() == Limit::unbounded)
      return noting(limit, "", {true, find_rises(model_, model_.initial_state(), time)});
    const Growth growth = model_.growth(recent, kLeastEffort);
    if (growth.proven)
      return noting(limit, unbounded(model_.outline(), growth).what(), {.infinite = true});
    // The model only suspects. In a large finite model, many parts keep taking new values.
    std::vector<Rise> rises;
    if (!growth.parts.empty()) rises = find_rises(model_, model_.initial_state(), time);
    if (!growth.parts.empty() && rises.empty())
      rises = find_rises(model_, {recent.states, model_.state_words()}, time);
    Growth seen;
    for (const Rise& rise : rises) seen.parts.push_back(rise.part);
    const std::string names = list_parts(model_.outline(), seen);
    return noting(limit, names.empty() ? "" : "still growing: " + names, {.rises = rises});
  } catch (const LimitReached&) {
    return noting(limit, "", {});  // there is no memory left to find out
  }
}

}  // namespace trawl
