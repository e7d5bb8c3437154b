#include "engine/symbolic/queries/sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace trawl::diagrams {
namespace {

void require_exact_sum(bool is_exact) {
  if (!is_exact) throw LimitReached(Limit::size, "a decision diagram cannot hold this sum exactly");
}

}  // namespace

SumOnDiagram::SumOnDiagram(Diagram& diagram, std::span<const Sum::Term> terms)
    : forest_(diagram.forest) {
  for (const auto& [factor, quantity] : terms) {
    require_exact_sum(std::trunc(factor) == factor);
    factors_[diagram.order.level_of(quantity.part)] += factor;
  }
  std::erase_if(factors_, [](const auto& entry) { return entry.second == 0; });
}

double SumOnDiagram::factor_at(Level level) const {
  const auto found = factors_.find(level);
  return found == factors_.end() ? 0 : found->second;
}

SumOnDiagram::Range SumOnDiagram::range(Node set) {
  const Level level = forest_.level(set);
  if (factors_.empty() || level < factors_.begin()->first) return {0, 0};
  if (const auto known = positions_.find(set, 0)) return ranges_[*known];
  const double factor = factor_at(level);
  Range all{HUGE_VAL, -HUGE_VAL};
  for (const auto [tokens, child] : forest_.arcs(set)) {
    const Range below = range(child);
    all.least = std::min(all.least, below.least + factor * tokens);
    all.most = std::max(all.most, below.most + factor * tokens);
  }
  require_exact_sum(-0x1p51 < all.least && all.most < 0x1p51);
  ranges_.push_back(all);
  positions_.add(set, 0, ranges_.size() - 1);
  forest_.spend(Forest::kLookupWork * (2 + forest_.arcs(set).size()));
  return all;
}

Node SumOnDiagram::at_most(Node set, double limit) {
  if (set == kEmpty) return kEmpty;
  const auto [least, most] = range(set);
  if (most <= limit) return set;
  if (least > limit) return kEmpty;
  limit = std::floor(limit);
  require_exact_sum(limit - least <= std::numeric_limits<std::uint32_t>::max());
  const auto slack = static_cast<std::uint32_t>(limit - least);
  if (const auto known = selected_.find(set, slack)) return *known;
  const Level level = forest_.level(set);
  const double factor = factor_at(level);
  std::vector<Arc> kept;
  for (const auto [tokens, child] : forest_.arcs(set)) {
    if (const Node below = at_most(child, limit - factor * tokens); below != kEmpty)
      kept.push_back({tokens, below});
  }
  const Node result = forest_.make(level, kept);
  selected_.add(set, slack, result);
  forest_.spend(2 * Forest::kLookupWork * (2 + forest_.arcs(set).size()));
  return result;
}

}  // namespace trawl::diagrams
