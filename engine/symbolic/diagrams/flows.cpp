#include "engine/symbolic/diagrams/flows.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "engine/support/job.hpp"
#include "engine/support/sorted.hpp"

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

// A row has its change under each rule, and then its weight for each place.
Flows::Flows(const petri::Rules& rules) {
  constexpr std::size_t kMostTerms = 10'000'000;
  const auto columns = static_cast<std::uint32_t>(rules.all.size());
  std::vector<Sum> rows(rules.initial.size());
  std::vector<std::vector<std::uint32_t>> rows_with(columns);  // and some that no longer have it
  for (std::uint32_t place = 0; place < rows.size(); ++place) {
    const auto resets = [](const petri::Rules::Use& use) { return use.effect->resets; };
    if (rules.constant(place) || std::ranges::any_of(rules.uses[place], resets)) continue;
    for (const auto& [rule, effect] : rules.uses[place]) {
      const std::uint64_t change =
          (effect->gain % kPrime + kPrime - effect->loss % kPrime) % kPrime;
      if (change == 0) continue;
      rows[place].push_back({rule, static_cast<std::uint32_t>(change)});
      rows_with[rule].push_back(place);
    }
    rows[place].push_back({columns + place, 1});
  }

  // Eliminating the shortest column first, with its shortest row, keeps the rows sparse.
  using Column = std::pair<std::size_t, std::uint32_t>;
  std::priority_queue<Column, std::vector<Column>, std::greater<>> waiting;
  for (std::uint32_t column = 0; column < columns; ++column) {
    waiting.emplace(rows_with[column].size(), column);
  }
  for (std::size_t terms = 0; !waiting.empty() && terms < kMostTerms;) {
    WorkingFor::check();
    const auto [length, column] = waiting.top();
    waiting.pop();
    std::vector<std::uint32_t>& holders = rows_with[column];
    sort_unique(holders);
    std::erase_if(holders, [&](std::uint32_t row) { return factor_at(rows[row], column) == 0; });
    if (holders.size() > length) waiting.emplace(holders.size(), column);
    if (holders.size() > length || holders.empty()) continue;
    const auto size_of = [&](std::uint32_t row) { return rows[row].size(); };
    const Sum pivot = std::exchange(rows[std::ranges::min(holders, {}, size_of)], {});
    for (const std::uint32_t row : std::exchange(holders, {})) {
      if (rows[row].empty()) continue;
      terms += rows[row].size() + pivot.size();
      rows[row] = cancelled(rows[row], pivot, column);
      for (const Term& term : pivot) {
        if (term.index < columns && term.index != column) rows_with[term.index].push_back(row);
      }
    }
  }
  for (Sum& row : rows) {
    if (row.empty() || row.front().index < columns) continue;
    for (Term& term : row) term.index -= columns;
    flows_.push_back(std::move(row));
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
