#include <algorithm>

#include "formats/graph/report_text.hpp"
#include "formats/page/sections.hpp"

namespace trawl::page {
namespace {

constexpr std::size_t kListedValues = 12;

void add_place_bounds(const Outline& outline, const std::vector<PartBounds>& all,
                      const char* so_far, Sheet& sheet) {
  const std::vector<std::uint32_t> places = parts_of_kind(outline, Part::Kind::place);
  const bool coloured =
      std::ranges::any_of(places, [&](std::uint32_t place) { return !all[place].values.empty(); });
  Table table{html("Tokens in each place{}", so_far),
              {{"Place"}, {"Fewest", true}, {"Most", true}},
              places.size()};
  if (coloured) table.columns.insert(table.columns.end(), {{"Always holds"}, {"Holds at most"}});
  table.row = [&](std::size_t i) {
    const PartBounds& bounds = all[places[i]];
    Table::Row row{code(outline.parts[places[i]].name), bounds.tokens.lower, bounds.tokens.upper};
    for (const auto side : {&TokenRange::lower, &TokenRange::upper}) {
      if (!coloured) break;
      const bool plain = bounds.values.empty();
      row.push_back(plain ? Html() : code(multiset_text(bounds, side, kListedValues, " ++ ")));
    }
    return row;
  };
  sheet.table(table);
}

void add_variables(const Outline& outline, const std::vector<PartBounds>& all, const char* so_far,
                   Sheet& sheet) {
  const std::vector<std::uint32_t> variables = parts_of_kind(outline, Part::Kind::variable);
  sheet.table({html("Values of each variable{}", so_far),
               {{"Variable"}, {"Count", true}, {"Values"}},
               variables.size(),
               [&](std::size_t i) -> Table::Row {
                 const PartBounds& bounds = all[variables[i]];
                 return {code(outline.parts[variables[i]].name), bounds.values.size(),
                         code(values_text(bounds, kListedValues))};
               }});
}

void add_unreachable_states(const Model& model, const Report& report, Sheet& sheet) {
  const Outline& outline = model.outline();
  const std::vector<std::uint32_t> states = unreachable_states(model, report);
  if (states.empty()) return;
  sheet.finding(Tone::warning,
                html("{} of the model cannot be reached.", counted(states.size(), "state")));
  sheet.table({"Unreachable states", {{"State"}}, states.size(), [&](std::size_t i) {
                 return Table::Row{code(outline.parts[states[i]].name)};
               }});
}

void add_liveness(const Evidence& found, Sheet& sheet) {
  const std::vector<Transition>& transitions = found.model->outline().transitions;
  const Report& report = *found.report;
  if (transitions.empty()) return;
  if (!report.dead_transitions.empty()) {
    sheet.finding(Tone::warning,
                  html("{} can never fire{}.",
                       counted(report.dead_transitions.size(), "transition"), within_text(found)));
  } else if (report.live_transitions.size() == transitions.size()) {
    sheet.finding(Tone::good, "Every transition is live: from any state, it can come to fire.");
  } else {
    sheet.finding(Tone::good, "Every transition can fire.");
  }
  const auto order =
      urgent_first(transitions.size(), [&](std::size_t id) { return never_fires(found, id); });
  Table table{"Transitions", {{"Transition"}, {"Liveness"}}, order.size()};
  if (!report.fairness.empty()) table.columns.push_back({"Fairness"});
  table.row = [&](std::size_t i) {
    const std::size_t id = order[i];
    Table::Row row{code(transitions[id].name), badge(Tone::plain, "can fire")};
    if (never_fires(found, id)) row[1] = badge(Tone::warning, "dead");
    if (std::ranges::binary_search(report.live_transitions, id)) row[1] = badge(Tone::good, "live");
    if (!report.fairness.empty()) row.emplace_back(name_of(report.fairness[id]));
    return row;
  };
  sheet.table(table);
  sheet.paragraph(html(
      "<small>A dead transition never fires, and a live one can come to fire from every state. "
      "{}</small>",
      report.fairness.empty()
          ? (found.figures.cut == 0 ? "No run is infinite."
                                    : "No loop lies within the restriction.")
          : "It is impartial if it recurs in every infinite run, fair if it does in those that "
            "enable it again and again, and just if it does in those that keep it enabled."));
}

void add_partial_report(const Outline& outline, const PartialReport& report, Sheet& sheet) {
  sheet.paragraph(html(
      "<b>This section is partial.</b> The bounds are those of the first {}. More states can widen "
      "them, add dead states and fire more transitions.",
      counted(report.bounded_states, "state")));
  add_place_bounds(outline, report.bounds, " so far", sheet);
  add_variables(outline, report.bounds, " so far", sheet);
  sheet.table({"The first dead states",
               {{"State", true}, {"What it holds"}},
               report.first_dead.size(),
               [&](std::size_t i) {
                 return Table::Row{report.first_dead[i].first, code(report.first_dead[i].second)};
               }});
  const std::vector<std::uint32_t>& unfired = report.unfired_transitions;
  if (!unfired.empty()) {
    sheet.finding(Tone::warning, html("The search ended before it could fire {}.",
                                      counted(unfired.size(), "transition")));
  }
  sheet.table(
      {"Transitions that have not fired so far",
       {{"Transition"}},
       unfired.size(),
       [&](std::size_t i) { return Table::Row{code(outline.transitions[unfired[i]].name)}; }});
}

}  // namespace

void add_bounds_and_liveness(const Evidence& found, Sheet& sheet) {
  sheet.begin_section("bounds", "Bounds and liveness");
  const Outline& outline = found.model->outline();
  if (found.partial) add_partial_report(outline, *found.partial, sheet);
  if (!sheet.has(found.report, found.partial ? "Liveness and fairness" : "Bounds and liveness"))
    return;
  add_place_bounds(outline, found.report->bounds, "", sheet);
  add_variables(outline, found.report->bounds, "", sheet);
  add_unreachable_states(*found.model, *found.report, sheet);
  add_liveness(found, sheet);
}

}  // namespace trawl::page
