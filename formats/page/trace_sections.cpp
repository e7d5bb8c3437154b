#include <algorithm>

#include <fmt/format.h>

#include "formats/logic/trace_text.hpp"
#include "formats/page/sections.hpp"

namespace trawl::page {
namespace {

constexpr std::size_t kMostTraces = 10;

Html changes_of(const Trace::Move& move) {
  std::string text;
  for (const std::string& change : move.changes) {
    if (text.size() <= Html::kLongestText) text += (text.empty() ? "" : "; ") + change;
  }
  return text.empty() ? html("<small>to</small> {}", code(move.state)) : code(text);
}

// The trace has at least the two ends of a run of so many steps.
void add_trace(const Html& title, const Trace& trace, std::uint64_t steps, Sheet& sheet) {
  constexpr std::size_t kEnd = evidence::Route::kMovesAtEachEnd;
  const bool cut = steps > 2 * kEnd;
  std::vector<Table::Row> rows{{"", html("<small>start</small>"), code(trace.initial_state)}};
  for (std::uint64_t step = 0; step < steps; ++step) {
    if (step == kEnd && cut) {
      rows.push_back({html("&vellip;"),
                      html("<small>{}</small>", counted(steps - 2 * kEnd, "further step")), ""});
      step = steps - kEnd;
    }
    const Trace::Move& move = trace.moves[step < kEnd ? step : trace.moves.size() - (steps - step)];
    rows.push_back({step + 1, code(move_text(move)), changes_of(move)});
  }
  if (steps != 0) rows.push_back({"", html("<small>end</small>"), code(trace.moves.back().state)});
  sheet.table({title, {{"Step", true}, {"Input"}, {"Changes"}}, rows.size(), [&](std::size_t i) {
                 return rows[i];
               }});
  if (trace.loop_start) {
    sheet.paragraph(html("The steps from {} on repeat for ever.", *trace.loop_start + 1));
  }
  if (cut) sheet.left_out(title, html("only the first and last {} steps are listed", kEnd));
}

bool is_vacuous(const Answer& answer) {
  return answer.unmet_premises && !answer.unmet_premises->empty();
}

Html verdict_of(const Answer& answer) {
  const char* within = answer.exact ? "" : " within the restriction";
  if (answer.bound) return fmt::format("{}{}", *answer.bound, within);
  if (is_vacuous(answer)) {
    return html("{} since {} is never true{}", badge(Tone::warning, "vacuous"),
                code(answer.unmet_premises->front()), within);
  }
  if (answer.holds && !answer.exact) return badge(Tone::warning, "holds within the restriction");
  if (!answer.holds) return badge(Tone::warning, "not known");
  return *answer.holds ? badge(Tone::good, "holds") : badge(Tone::bad, "fails");
}

}  // namespace

void add_properties(const Evidence& found, Sheet& sheet) {
  const std::vector<Answer>& answers = found.answers.list;
  if (answers.empty()) return;
  sheet.begin_section("properties", "Properties");
  const auto count = [&](std::optional<bool> verdict) -> std::uint64_t {
    return std::ranges::count_if(
        answers, [&](const Answer& answer) { return !answer.bound && answer.holds == verdict; });
  };
  const std::uint64_t hold = count(true), fail = count(false), open = count(std::nullopt);
  if (const std::uint64_t all = hold + fail + open; all != 0) {
    const Tone tone = fail != 0 ? Tone::bad : open != 0 ? Tone::warning : Tone::good;
    sheet.tile(html("{} of {}", hold, all), "properties hold", tone);
    sheet.finding(tone,
                  hold == all
                      ? html("Every property holds{}.",
                             std::ranges::all_of(answers, &Answer::exact) ? "" : within_text(found))
                      : html("Properties that fail: {}. Not known: {}.", fail, open));
  }
  if (const std::uint64_t vacuous = std::ranges::count_if(answers, is_vacuous); vacuous != 0) {
    sheet.finding(Tone::warning,
                  html("Properties that hold only because a premise is never true: {}.", vacuous));
  }
  const auto order =
      urgent_first(answers.size(), [&](std::size_t i) { return answers[i].holds == false; });
  sheet.table({"Verdicts",
               {{"Property", true}, {"Formula"}, {"Verdict"}},
               order.size(),
               [&](std::size_t i) -> Table::Row {
                 return {order[i] + 1, code(found.request.questions[order[i]].name),
                         verdict_of(answers[order[i]])};
               }});
  if (found.answers.stopped) sheet.left_out("Some verdicts", found.answers.stopped->what());
  std::size_t traces = 0;
  for (const std::size_t i : order) {
    const std::optional<Trace>& trace = answers[i].trace;
    if (!trace || ++traces > kMostTraces) continue;
    add_trace(
        html("{} for property {}", answers[i].holds == false ? "Counterexample" : "Witness", i + 1),
        *trace, trace->moves.size(), sheet);
  }
  if (traces <= kMostTraces) return;
  sheet.left_out("Traces of properties", html("only {} of {} are listed", kMostTraces, traces));
}

void add_violations(const Evidence& found, Sheet& sheet) {
  const std::span<const Violation> all = found.known_violations();
  if (all.empty() && found.violations.why_not.empty()) return;
  sheet.begin_section("violations", "Violated requirements");
  if (!sheet.has(found.violations, "Whether the model violates a requirement")) return;
  sheet.tile(all.size(), "requirements violated", Tone::bad);
  sheet.finding(Tone::bad, html("The model violates {}.", counted(all.size(), "requirement")));
  sheet.table({"Requirements that the model violates",
               {{"Requirement"}, {"Steps of the counterexample", true}},
               all.size(),
               [&](std::size_t i) -> Table::Row {
                 return {prose(all[i].id), all[i].counterexample.moves.size()};
               }});
  for (const auto& [id, trace] : all.first(std::min(all.size(), kMostTraces))) {
    add_trace(html("Counterexample for {}", prose(id)), trace, trace.moves.size(), sheet);
  }
  if (all.size() <= kMostTraces) return;
  sheet.left_out("Counterexamples", html("only {} of {} are listed", kMostTraces, all.size()));
}

void add_vacuous(const Evidence& found, Sheet& sheet) {
  const std::vector<Vacuity>& all = found.vacuous;
  if (all.empty()) return;
  sheet.begin_section("vacuous", "Vacuous requirements");
  sheet.finding(Tone::bad,
                html("A premise is never true in {}.", counted(all.size(), "requirement")));
  sheet.table({"Requirements that hold only because a premise is never true",
               {{"Requirement"}, {"Premise"}},
               all.size(),
               [&](std::size_t i) -> Table::Row {
                 return {prose(all[i].id), code(fmt::to_string(fmt::join(all[i].premises, "; ")))};
               }});
}

void add_routes(const Evidence& found, Sheet& sheet) {
  if (!found.structure && !found.pump) return;
  sheet.begin_section("traces", "Traces");
  if (const std::optional<Pump>& pump = found.pump) {
    return add_trace("A cycle that makes the model infinite, and the way to it", pump->trace,
                     pump->trace.moves.size(), sheet);
  }
  const std::vector<evidence::Route>& routes = found.structure->routes;
  const std::uint64_t dead = found.figures.deadlocks;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const char* goal = dead == 0   ? "the farthest state"
                       : dead == 1 ? "the dead state"
                       : i == 0    ? "the nearest dead state"
                                   : "the farthest dead state";
    add_trace(html("A shortest way to {}", goal), routes[i].trace, routes[i].steps, sheet);
  }
  if (dead <= routes.size()) return;
  sheet.left_out("Dead states", html("only {} of {} have a trace", routes.size(), dead));
}

}  // namespace trawl::page
