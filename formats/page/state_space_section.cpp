#include <algorithm>

#include <fmt/format.h>

#include "engine/models/machine/machine.hpp"
#include "formats/page/level_chart.hpp"
#include "formats/page/pictures.hpp"
#include "formats/page/sections.hpp"
#include "formats/picture/graph_drawing.hpp"

namespace trawl::page {
namespace {

void add_sizes(const Evidence& found, Sheet& sheet) {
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
        figures.stopped->limit() == Limit::guess
            ? html("Only the guessed inputs were explored: {}.", figures.stopped->what())
            : html("The state space was not explored to its end: {}. Its figures are lower bounds.",
                   figures.stopped->what());
    sheet.finding(Tone::warning, text);
    sheet.paragraph(text);
  } else if (figures.cut != 0) {
    sheet.finding(Tone::warning,
                  html("Every state within the restriction was explored, which left out {}.",
                       counted(figures.cut, "step")));
  } else {
    sheet.finding(Tone::good, "Every reachable state was explored.");
  }
  if (figures.deadlocks != 0) {
    sheet.finding(Tone::warning, html("The model can come to a stop: it has {}{}.",
                                      figures.stopped ? "at least " : "",
                                      counted(figures.deadlocks, "dead state")));
  } else if (!figures.stopped) {
    sheet.finding(Tone::good, html("There is no deadlock{}.", within_text(found)));
  }

  std::vector<Table::Row> rows{
      {"States", size(figures.states)},
      {"Edges", size(figures.edges)},
      {"Dead states, which no step leaves", size(figures.deadlocks)},
      {"Depth: the steps to the farthest state", size(figures.depth)},
  };
  if (figures.cut != 0) rows.push_back({"Steps that the restriction left out", size(figures.cut)});
  if (found.report) {
    rows.push_back({"Strongly connected components", found.report->components});
    rows.push_back({"Edges between components", found.report->crossing_edges});
    rows.push_back(
        {"Home states, which every state can reach",
         found.report->home_is_known ? Html(found.report->home_states.size()) : Html("not known")});
  }
  if (found.model->outline().has_places()) {
    rows.push_back({"Most tokens of one value in a place", size(figures.tokens.in_place)});
    rows.push_back({"Most tokens in a marking", size(fmt::to_string(figures.tokens.per_marking))});
  }
  sheet.table(
      {"Size", {{"Figure"}, {"Value", true}}, rows.size(), [&](std::size_t i) { return rows[i]; }});
}

EdgeId edge_drawn_as(const Drawing::Edge& edge, const Drawing& drawing, const Graph& graph) {
  return graph.edges(drawing.nodes[edge.from].subject).first + edge.subject;
}

// A chain's unnamed step needs no more than its rate.
void add_odds(const Outline& outline, const Step& step, std::string& label) {
  const std::optional<double> odds = step.rate ? step.rate : step.weight;
  const auto lacks = [&](std::uint32_t t) { return !outline.transitions[t].why_no_odds.empty(); };
  if (!odds || std::ranges::any_of(step.transitions, lacks)) return;
  label = label.starts_with(markov::kUnnamedStep) ? fmt::format("{:.4g}", *odds)
                                                  : fmt::format("{} ({:.4g})", label, *odds);
}

Drawing first_states(const Evidence& found, StateId count) {
  const auto mark = [](bool covered) { return covered ? Drawing::Mark::good : Drawing::Mark::bad; };
  Drawing drawing = drawing_of(*found.graph, count);
  for (Drawing::Node& node : std::span(drawing.nodes).subspan(1)) {
    if (found.reach) node.mark = mark(found.reach->visited[node.subject]);
  }
  for (Drawing::Edge& edge : std::span(drawing.edges).subspan(1)) {
    const EdgeId id = edge_drawn_as(edge, drawing, *found.graph);
    add_odds(found.graph->outline(), found.graph->step_of(id), edge.label);
    if (found.reach) edge.mark = mark(found.reach->taken[id]);
  }
  merge_parallel_edges(drawing);
  return drawing;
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

void add_graph_picture(const Evidence& found, Sheet& sheet, Job& job) {
  constexpr StateId kMostStates = 40, kFirstStates = 20;
  constexpr std::size_t kMostArrows = 80, kFirstArrows = 36;
  const Graph& graph = *found.graph;
  StateId count = graph.state_count() <= kMostStates ? graph.state_count() : kFirstStates;
  Drawing drawing = first_states(found, count);
  while (drawing.edges.size() > (count == graph.state_count() ? kMostArrows : kFirstArrows)) {
    count = std::min(count - 1, kFirstStates);
    drawing = first_states(found, count);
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

void add_state_space(const Evidence& found, Sheet& sheet, Job& job) {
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
