#include "engine/symbolic/diagrams/flows.hpp"

#include <algorithm>
#include <utility>

#include "engine/symbolic/equation/flows.hpp"

namespace trawl::diagrams {
namespace {

constexpr std::uint64_t kPrime = 2'147'483'647;

std::uint64_t factor_at(const Flows::Sum& sum, std::uint32_t index) {
  const auto term = std::ranges::lower_bound(sum, index, {}, &Flows::Term::index);
  return term != sum.end() && term->index == index ? term->factor : 0;
}

// The combination of the two in which the index does not occur.
Flows::Sum cancelled(const Flows::Sum& a, const Flows::Sum& b, std::uint32_t index) {
  const std::uint64_t times_a = factor_at(b, index);
  const std::uint64_t times_b = kPrime - factor_at(a, index);
  Flows::Sum sum;
  sum.reserve(a.size() + b.size());
  for (auto l = a.begin(), r = b.begin(); l != a.end() || r != b.end();) {
    const std::uint32_t at =
        r == b.end() || (l != a.end() && l->index < r->index) ? l->index : r->index;
    std::uint64_t factor = 0;
    if (l != a.end() && l->index == at) factor += times_a * (l++)->factor;
    if (r != b.end() && r->index == at) factor += times_b * (r++)->factor;
    if (factor % kPrime != 0) sum.push_back({at, static_cast<std::uint32_t>(factor % kPrime)});
  }
  return sum;
}

}  // namespace

Flows::Flows(const petri::Rules& rules, const Job& job) {
  constexpr Work kMostWork = 200'000'000;
  constexpr auto kModulus = static_cast<std::int64_t>(kPrime);
  if (!equation::has_small_numbers(rules)) return;
  equation::Allowance allowance{kMostWork};
  for (const equation::Flow& flow : find_flows(equation::Incidence(rules, job), allowance, job)) {
    if (!flow.is_exact) continue;
    Sum& sum = flows_.emplace_back();
    for (const auto [place, weight] : flow.weights)
      sum.push_back({place, static_cast<std::uint32_t>((weight + kModulus) % kModulus)});
  }
  std::ranges::stable_sort(flows_, {}, &Sum::size);
}

std::vector<Hypergraph::Edge> Flows::supports() const {
  std::vector<Hypergraph::Edge> all;
  for (const Sum& flow : flows_) {
    all.emplace_back();
    for (const Term& term : flow) all.back().push_back(term.index);
  }
  return all;
}

// In a basis whose flows all end at different positions, they end as early as they can.
std::uint64_t Flows::sum_of_last_positions(const Row& places) const {
  constexpr std::size_t kMostTerms = 1'000'000;
  const std::vector<std::uint32_t> position = positions_in(places);
  std::vector<Sum> ending_at(places.size());
  std::uint64_t total = 0;
  std::size_t terms = 0;
  for (Sum flow : flows_) {
    for (Term& term : flow) term.index = position[term.index];
    std::ranges::sort(flow, {}, &Term::index);
    while (terms < kMostTerms && !ending_at[flow.back().index].empty()) {
      const Sum& other = ending_at[flow.back().index];
      terms += flow.size() + other.size();
      flow = cancelled(flow, other, flow.back().index);
    }
    const std::uint32_t last = flow.back().index;
    total += last;
    ending_at[last] = std::move(flow);
  }
  return total;
}

std::uint64_t Flows::crossings(const Row& places) const {
  return sum_of_last_positions(places) + sum_of_last_positions({places.rbegin(), places.rend()}) -
         (flows_.size() * (places.size() - 1));
}

}  // namespace trawl::diagrams
