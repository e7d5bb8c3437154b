#include "engine/symbolic/counting/layouts.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace trawl::counting {

// A node comes after its parts.
Layouts::Layouts(const Reduction& reduction, const petri::Marking& most)
    : reduction_(reduction),
      most_(reduction.equations.size()),
      place_over_(most_.size()),
      has_sum_(most_.size()) {
  for (std::uint32_t place = 0; place < most.size(); ++place) {
    most_[reduction.roots[place]] = most[place];
    place_over_[reduction.roots[place]] = place;
  }
  for (std::size_t node = most_.size(); node-- > 0;) {
    for (const std::uint32_t part : reduction.equations[node].parts) {
      most_[part] = most_[node] + reduction.equations[part].surplus;
      place_over_[part] = place_over_[node];
    }
  }
  for (std::uint32_t node = 0; node < most_.size(); ++node) {
    const Equation& equation = reduction.equations[node];
    has_sum_[node] = equation.kind == Equation::Kind::sum ||
                     std::ranges::any_of(equation.parts, [&](auto part) { return has_sum_[part]; });
    ways_.push_back(ways_of(node, {}));
  }
}

Polynomial Layouts::ways_of(std::uint32_t node, const Needs& needs) const {
  const Equation& equation = reduction_.equations[node];
  const auto of_part = [&](std::uint32_t part) {
    return needs.contains(part) ? ways_of(part, needs) : ways_[part];
  };
  if (equation.kind != Equation::Kind::sum) {
    Polynomial ways = Polynomial::of_places(1, most_[node]);
    if (needs.contains(node)) ways.reserve(needs.at(node));
    for (const std::uint32_t part : equation.parts) {
      ways = ways.times(of_part(part), reduction_.equations[part].surplus, most_[node]);
    }
    return ways;
  }
  // The parts that are places are dealt with at once: a sum can have thousands.
  const auto is_place = [&](std::uint32_t part) {
    return reduction_.equations[part].kind == Equation::Kind::place;
  };
  std::optional<Polynomial> ways;
  const auto others = std::ranges::partition_point(equation.parts, is_place);
  if (others != equation.parts.begin()) {
    ways = Polynomial::of_places(others - equation.parts.begin(), most_[node]);
  }
  for (auto part = others; part != equation.parts.end(); ++part) {
    ways = ways ? ways->convolved(of_part(*part), most_[node]) : of_part(*part);
  }
  for (const auto& [part, tokens] : needs) {
    if (reduction_.equations[part].parent == node) ways->reserve(tokens);
  }
  return *ways;
}

// An upper limit cannot lie under a sum, so the reduced rule tests it.
std::map<std::uint32_t, Polynomial> Layouts::enabling(const petri::Rule& original) const {
  std::map<std::uint32_t, Needs> needs;
  for (const petri::Effect& effect : original.effects) {
    if (effect.least == 0 || is_unique(place_over_[effect.place])) continue;
    Needs& some = needs[place_over_[effect.place]];
    some[effect.place] = effect.least;
    std::uint32_t node = reduction_.equations[effect.place].parent;
    while (node != Equation::kRoot && some.emplace(node, 0).second) {
      node = reduction_.equations[node].parent;
    }
  }
  std::map<std::uint32_t, Polynomial> ways;
  for (const auto& [place, some] : needs)
    ways.emplace(place, ways_of(reduction_.roots[place], some));
  return ways;
}

HeaviestLayout::HeaviestLayout(const Reduction& reduction, std::vector<std::uint64_t> weights)
    : reduction_(reduction), weights_(std::move(weights)) {
  for (std::uint32_t node = 0; node < reduction.equations.size(); ++node) {
    when_empty_.push_back(under(node, 0));
  }
}

// The weight of a node is convex in its tokens, so a sum is heaviest with all of them in one part.
BigCount HeaviestLayout::under(std::uint32_t node, petri::Tokens tokens) const {
  if (tokens == 0 && node < when_empty_.size()) return when_empty_[node];
  const Equation& equation = reduction_.equations[node];
  if (equation.kind == Equation::Kind::place) return BigCount(weights_[node]) * tokens;
  WorkingFor::check();
  BigCount total = 0;
  BigCount best_gain = 0;
  for (const std::uint32_t part : equation.parts) {
    const BigCount weight = under(part, tokens + reduction_.equations[part].surplus);
    if (equation.kind == Equation::Kind::copies) {
      total += weight;
    } else {
      total += when_empty_[part];
      best_gain = std::max<BigCount>(best_gain, weight - when_empty_[part]);
    }
  }
  return total + best_gain;
}

}  // namespace trawl::counting
