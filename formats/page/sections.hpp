#pragma once

// Each of these adds its sections to the page, if they apply.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "engine/evidence/evidence.hpp"
#include "engine/support/job.hpp"
#include "formats/page/sheet.hpp"

namespace trawl::page {

using evidence::Evidence;

// To end a sentence that may be untrue behind a cut.
inline const char* within_text(const Evidence& found) {
  return found.figures.cut != 0 ? " within the restriction" : "";
}

void add_model(const Evidence& found, Sheet& sheet, Job& job);
void add_state_space(const Evidence& found, Sheet& sheet, Job& job);
void add_bounds_and_liveness(const Evidence& found, Sheet& sheet);
void add_properties(const Evidence& found, Sheet& sheet);
void add_violations(const Evidence& found, Sheet& sheet);
void add_vacuous(const Evidence& found, Sheet& sheet);
void add_routes(const Evidence& found, Sheet& sheet);
void add_tests(const Evidence& found, Sheet& sheet);
void add_requirements(const Evidence& found, Sheet& sheet);
void add_mutants(const Evidence& found, Sheet& sheet);
void add_long_run(const Evidence& found, Sheet& sheet);

// Such as "Coloured net with 20 places and 25 transitions".
Html model_in_words(const Model& model);

// The numbers below `count`, those that deserve attention first, so that a cut table has them.
template <class Test>
std::vector<std::size_t> urgent_first(std::size_t count, const Test& urgent) {
  std::vector<std::size_t> order;
  order.reserve(count);
  for (const bool wanted : {true, false}) {
    for (std::size_t i = 0; i < count; ++i) {
      if (urgent(i) == wanted) order.push_back(i);
    }
  }
  return order;
}

inline bool never_fires(const Evidence& found, std::size_t transition) {
  return found.report && std::ranges::binary_search(found.report->dead_transitions, transition);
}

}  // namespace trawl::page
