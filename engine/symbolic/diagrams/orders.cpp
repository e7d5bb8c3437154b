#include "engine/symbolic/diagrams/orders.hpp"

#include <numeric>

namespace trawl::diagrams {

std::vector<LevelOrder> candidate_orders(const petri::Rules& rules,
                                         const Groupings& /*groupings*/) {
  std::vector<std::uint32_t> places(rules.initial.size());
  std::iota(places.begin(), places.end(), 0);
  return {LevelOrder(places), LevelOrder({places.rbegin(), places.rend()})};
}

}  // namespace trawl::diagrams
