#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "engine/machine/machine.hpp"
#include "formats/page/level_chart.hpp"
#include "formats/page/pictures.hpp"
#include "formats/page/sections.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl::page {
namespace {

void add_sizes(const Findings& found, Sheet& sheet) {
  const Exploration& figures = found.figures;
  const auto size = [&](const Html& value) {
    return figures.stopped ? html("&ge; {}", value) : value;
  };
  const Tone tone = figures.stopped ? Tone::warning : Tone::plain;
  sheet.tile(size(figures.states), "states", tone);
  sheet.tile(size(figures.edges), "edges", tone);
  sheet.tile(size(figures.deadlocks), "dead states", tone);
  if (figures.stopped) {
    const Html text =
        html("The state space was not explored to its end: {}. Its figures are lower bounds.",
             figures.stopped->what());
    sheet.finding(Tone::warning, text);
    sheet.paragraph(text);
  } else {
    sheet.finding(Tone::good, "Every reachable state was explored.");
  }
  if (figures.deadlocks != 0) {
    sheet.finding(Tone::warning, html("The model can come to a stop: it has {}{}.",
                                      figures.stopped ? "at least " : "",
                                      counted(figures.deadlocks, "dead state")));
  } else if (!figures.stopped) {
    sheet.finding(Tone::good, "There is no deadlock.");
  }

  std::vector<Table::Row> rows{
      {"States", size(figures.states)},
      {"Edges", size(figures.edges)},
      {"Dead states, which no step leaves", size(figures.deadlocks)},
      {"Depth: the steps to the farthest state", size(figures.depth)},
  };
  if (found.report) {
    rows.push_back({"Strongly connected components", found.report->components});
    rows.push_back({"Edges between components", found.report->crossing_edges});
    rows.push_back({"Home states, which every state can reach", found.report->home_states.size()});
  }
  if (found.model->outline().kind == Outline::Kind::net) {
    rows.push_back({"Most tokens of one value in a place", size(figures.tokens.in_place)});
    rows.push_back({"Most tokens in a marking", size(fmt::to_string(figures.tokens.per_marking))});
  }
  sheet.table(
      {"Size", {{"Figure"}, {"Value", true}}, rows.size(), [&](std::size_t i) { return rows[i]; }});
}

// A test that takes an edge takes all that read the same and lead to the same state.
void mark_graph(const Graph& graph, const Reach& reach, Drawing& drawing) {
  const auto mark = [](bool covered) { return covered ? Drawing::Mark::good : Drawing::Mark::bad; };
  for (Drawing::Node& node : std::span(drawing.nodes).subspan(1)) {
    node.mark = mark(reach.visited[node.subject]);
  }
  const std::span edges = std::span(drawing.edges).subspan(1);
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::string_view>> taken;
  for (const Drawing::Edge& edge : edges) {
    if (reach.taken[graph.edges(drawing.nodes[edge.from].subject).first + edge.subject]) {
      taken.emplace(edge.from, edge.to, edge.label);
    }
  }
  for (Drawing::Edge& edge : edges)
    edge.mark = mark(taken.contains({edge.from, edge.to, edge.label}));
}

// Where names are too long to draw, states go by their numbers. Returns a row for each of those.
std::vector<Table::Row> number_states(Drawing& drawing) {
  constexpr std::size_t kLongestName = 30;
  const auto is_long = [](const Drawing::Node& node) { return node.label.size() > kLongestName; };
  std::vector<Table::Row> rows;
  if (std::ranges::none_of(drawing.nodes, is_long)) return rows;
  for (Drawing::Node& node : std::span(drawing.nodes).subspan(1)) {
    rows.push_back({node.subject, code(node.label)});
    node.label = std::to_string(node.subject);
  }
  return rows;
}

void add_graph_picture(const Findings& found, Sheet& sheet, Job& job) {
  constexpr StateId kMostStates = 40, kFirstStates = 20;
  constexpr std::size_t kMostArrows = 80, kFirstArrows = 36;
  const Graph& graph = *found.graph;
  StateId count = graph.state_count() <= kMostStates ? graph.state_count() : kFirstStates;
  Drawing drawing;
  for (;; count = std::min(count - 1, kFirstStates)) {
    drawing = drawing_of(graph, count);
    if (found.reach) mark_graph(graph, *found.reach, drawing);
    merge_parallel_edges(drawing);
    if (drawing.edges.size() <= (count == graph.state_count() ? kMostArrows : kFirstArrows)) break;
  }
  const std::vector<Table::Row> names = number_states(drawing);
  const bool whole = count == graph.state_count();
  add_pictures(
      {{whole ? "The whole graph" : "The graph around the initial state", std::move(drawing)}},
      sheet, job);
  if (!whole) {
    sheet.left_out("The graph",
                   html("only the first {} of {} states are drawn", count, graph.state_count()));
  }
  sheet.table({"The states in the picture",
               {{"State", true}, {"What it holds"}},
               names.size(),
               [&](std::size_t i) { return names[i]; }});
}

}  // namespace

void add_state_space(const Findings& found, Sheet& sheet, Job& job) {
  sheet.begin_section("space", "State space");
  add_sizes(found, sheet);
  if (sheet.has(found.structure, "Levels, components and traces")) {
    add_level_chart(*found.structure, found.reach ? &*found.reach : nullptr, sheet);
    if (const std::optional<Components>& components = found.structure->components) {
      add_pictures({{"Components", drawing_of(*found.graph, *components),
                     "The states in a box can all reach each other. No way leads back to a box "
                     "that was left."}},
                   sheet, job);
    }
  }
  // A flat machine is its own graph.
  if (found.graph && machine_of(*found.model) == nullptr) add_graph_picture(found, sheet, job);
}

}  // namespace trawl::page
