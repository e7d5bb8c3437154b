#include "engine/symbolic/diagrams/orders.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "engine/symbolic/diagrams/flows.hpp"
#include "engine/symbolic/diagrams/hypergraph.hpp"

namespace trawl::diagrams {
namespace {

using Edges = std::vector<Hypergraph::Edge>;

Row counting_up(std::size_t size) {
  Row row(size);
  std::iota(row.begin(), row.end(), 0);
  return row;
}

Edges places_of_rules(const petri::Rules& rules) {
  Edges edges;
  for (const petri::Rule& rule : rules.all) {
    if (std::ranges::none_of(rule.effects, &petri::Effect::changes)) continue;
    edges.emplace_back();
    for (const petri::Effect& effect : rule.effects) edges.back().push_back(effect.place);
  }
  return edges;
}

// Each place joins the smallest flow that has it.
std::vector<std::uint32_t> grouping_by(const Edges& smallest_first, std::size_t places) {
  std::vector<std::uint32_t> group = counting_up(places);
  for (std::size_t flow = smallest_first.size(); flow-- > 0;) {
    for (const std::uint32_t place : smallest_first[flow]) group[place] = places + flow;
  }
  return group;
}

// Orders the groups as if each were one place, and keeps the places of each together.
Row grouped(std::vector<std::uint32_t> group, Edges edges, bool as_numbered) {
  std::map<std::uint32_t, std::uint32_t> dense;
  for (const std::uint32_t number : group) dense[number] = 0;
  std::uint32_t count = 0;
  for (auto& [number, index] : dense) index = count++;
  for (std::uint32_t& number : group) number = dense[number];
  for (Hypergraph::Edge& edge : edges) {
    for (std::uint32_t& vertex : edge) vertex = group[vertex];
  }
  const Hypergraph graph(count, std::move(edges));
  Row groups = counting_up(count);
  if (!as_numbered) {
    const std::vector<Row> rows{graph.force(groups), graph.force(graph.sloan(2)),
                                graph.force(graph.greedy())};
    groups = std::ranges::min(rows, {}, [&](const Row& row) { return graph.total_span(row); });
  }
  const std::vector<std::uint32_t> position = positions_in(groups);
  Row row = counting_up(group.size());
  std::ranges::stable_sort(row, {}, [&](std::uint32_t place) { return position[group[place]]; });
  return row;
}

struct RatedOrder {
  Row places;
  double cost = 0;
};

double sum_of_tops(const Hypergraph& graph, const Row& row) {
  const std::vector<std::uint32_t> position = positions_in(row);
  double total = 0;
  for (const Hypergraph::Edge& edge : graph.edges()) {
    total +=
        position[std::ranges::max(edge, {}, [&](std::uint32_t place) { return position[place]; })];
  }
  return total;
}

}  // namespace

std::vector<LevelOrder> candidate_orders(const petri::Rules& rules, const Groupings& groupings,
                                         Job& job) {
  const std::size_t places = rules.initial.size();
  const Flows flows(rules, job);
  const Edges supports = flows.supports();
  const Hypergraph graph(places, places_of_rules(rules));
  Edges rules_and_flows = graph.edges();
  rules_and_flows.insert(rules_and_flows.end(), supports.begin(), supports.end());
  const Hypergraph with_flows(places, std::move(rules_and_flows));

  std::vector<std::function<Row()>> seeds{
      [&] { return counting_up(places); },
      [&] { return graph.sloan(2); },
      [&] { return graph.sloan(16); },
      [&] { return with_flows.sloan(2); },
      [&] { return graph.greedy(); },
      [&] { return grouped(grouping_by(supports, places), graph.edges(), false); },
  };
  for (const std::vector<std::uint32_t>& grouping : groupings) {
    for (const bool as_numbered : {true, false}) {
      seeds.emplace_back(
          [&, as_numbered] { return grouped(grouping, graph.edges(), as_numbered); });
    }
  }

  std::vector<std::vector<RatedOrder>> by_seed(seeds.size());
  job.for_each_block(seeds.size(), 1, [&](std::size_t seed, std::size_t, unsigned) {
    const Row first = seeds[seed]();
    for (Row row : {first, with_flows.force(first)}) {
      const auto changing = std::stable_partition(
          row.begin(), row.end(), [&](std::uint32_t place) { return !rules.constant(place); });
      const auto span = static_cast<double>(graph.total_span(row) + 1);
      const auto crossings = static_cast<double>(flows.crossings(row) + 1);
      for (int direction = 0; direction < 2; ++direction) {
        const double tops = sum_of_tops(graph, row) + 1;
        by_seed[seed].push_back({row, span * crossings * tops});
        std::reverse(row.begin(), changing);
      }
    }
  });

  std::vector<RatedOrder> rated;
  for (auto& some : by_seed) std::ranges::move(some, std::back_inserter(rated));
  std::ranges::stable_sort(rated, {}, &RatedOrder::cost);
  std::vector<LevelOrder> orders;
  for (RatedOrder& one : rated) {
    LevelOrder order(std::move(one.places));
    if (std::ranges::find(orders, order) == orders.end()) orders.push_back(std::move(order));
  }
  return orders;
}

}  // namespace trawl::diagrams
