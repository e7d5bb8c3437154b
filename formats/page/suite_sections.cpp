#include <algorithm>

#include "engine/testing/active_parts.hpp"
#include "formats/page/sections.hpp"

namespace trawl::page {
namespace {

Tone tone_of(const Measured& measured) {
  return measured.covered == measured.required ? Tone::good : Tone::warning;
}

double share_of(const Measured& measured) {
  return measured.required == 0 ? 1 : static_cast<double>(measured.covered) / measured.required;
}

// Without the whole graph, only the drawing can show that no test could cover something.
Html status_of_missed(const Evidence& found, bool infeasible, const char* impossible) {
  if (infeasible) return badge(Tone::plain, impossible);
  return found.report ? badge(Tone::bad, "not covered") : badge(Tone::warning, "open");
}

bool is_never_met(const Evidence& found, std::uint32_t part) {
  if (!found.report) return std::ranges::binary_search(found.cut_off.parts, part);
  return found.model->outline().parts[part].kind == Part::Kind::state
             ? std::ranges::binary_search(found.report->unreached_states, part)
             : found.report->bounds[part].tokens.upper == 0;
}

void add_coverage(const Evidence& found, Sheet& sheet) {
  const std::vector<Transition>& transitions = found.model->outline().transitions;
  std::vector<std::uint32_t> missed;
  for (std::uint32_t id = 0; id < transitions.size(); ++id) {
    if (!found.fired[id]) missed.push_back(id);
  }
  const Measured fired{transitions.size(), transitions.size() - missed.size()};
  sheet.tile(percent(share_of(fired)), "of transitions fired", tone_of(fired));
  Html summary =
      html("The tests fire {} of {}", fired.covered, counted(fired.required, "transition"));
  std::vector<std::pair<const char*, const Measured*>> criteria{
      {"Transitions of the model", &fired}};
  const std::vector<Part>& parts = found.model->outline().parts;
  const bool has_places = found.model->outline().has_places();
  std::vector<std::uint32_t> unmet =
      found.nodes ? nodes_of(found.model->outline()) : std::vector<std::uint32_t>();
  Measured nodes{unmet.size()};
  nodes.covered = std::erase_if(unmet, [&](std::uint32_t part) { return (*found.nodes)[part]; });
  if (nodes.required > 0)
    criteria.emplace_back(has_places ? "Places of the model" : "Drawn states", &nodes);
  bool full = missed.empty();
  if (sheet.has(found.reach, "Coverage of states and edges")) {
    const Measured &states = found.reach->states, &edges = found.reach->edges;
    criteria.insert(criteria.end(), {{"States", &states}, {"Edges of the graph", &edges}});
    summary += html(", visit {} of the states and take {} of the edges", percent(share_of(states)),
                    percent(share_of(edges)));
    full = full && tone_of(states) == Tone::good && tone_of(edges) == Tone::good;
  }
  sheet.finding(full ? Tone::good : Tone::warning, html("{}.", summary));
  sheet.table({"Coverage",
               {{"Criterion"}, {"Covered", true}, {"Required", true}, {"Share", true}},
               criteria.size(),
               [&](std::size_t i) -> Table::Row {
                 const auto [name, measured] = criteria[i];
                 const double share = share_of(*measured);
                 return {name, measured->covered, measured->required,
                         html("{}{}", percent(share), meter(share, tone_of(*measured)))};
               }});
  const auto is_dead = [&](std::uint32_t id) {
    return never_fires(found, id) || std::ranges::binary_search(found.cut_off.transitions, id);
  };
  std::stable_partition(missed.begin(), missed.end(),
                        [&](std::uint32_t id) { return !is_dead(id); });
  sheet.table({"Transitions that no test fires",
               {{"Transition"}, {"Status"}},
               missed.size(),
               [&](std::size_t i) -> Table::Row {
                 return {code(transitions[missed[i]].name),
                         status_of_missed(found, is_dead(missed[i]), "can never fire")};
               }});
  // A flat machine's drawn states are those of its graph, which have their own table.
  if (found.model->outline().is_flat()) return;
  sheet.table({has_places ? "Places that no test marks" : "Drawn states that no test enters",
               {{has_places ? "Place" : "State"}, {"Status"}},
               unmet.size(),
               [&](std::size_t i) -> Table::Row {
                 return {code(parts[unmet[i]].name),
                         status_of_missed(found, is_never_met(found, unmet[i]), "never reached")};
               }});
}

// A net's markings are too many and too alike to be worth a list.
void add_unvisited(const Evidence& found, Sheet& sheet) {
  constexpr std::size_t kMostStates = 100;
  if (!found.reach || found.model->outline().has_places()) return;
  const Measured& states = found.reach->states;
  sheet.table({"States that no test visits",
               {{"State"}},
               states.required - states.covered,
               [&](std::size_t i) { return Table::Row{code(states.missed[i])}; },
               std::min(kMostStates, states.missed.size())});
}

Html outcome_of(const Suite& suite, std::size_t test, const TestRun& run) {
  if (run.verdict == Verdict::unknown) return badge(Tone::plain, "has no steps");
  if (!run.failed()) return badge(Tone::good, "passes");
  const TestStep step = failed_step(suite, test, run);
  Html text =
      html("{} at {}", badge(Tone::bad, verdict_name(run.verdict)),
           run.wrong_at_start ? html("the start")
                              : html("step {}, {}", run.steps_passed + 1, code(step.input)));
  if (run.verdict == Verdict::wrong_output) {
    text += html(": the test expects {}, and the model gives {}", code(step.output.value_or("")),
                 code(run.output));
  }
  return html("{}<br><small>in {}</small>", text, code(run.state));
}

void add_verdicts(const Evidence& found, Sheet& sheet) {
  const Suite& suite = *found.request.suite;
  const std::vector<TestRun>& runs = found.replayed->runs;
  const auto order = urgent_first(runs.size(), [&](std::size_t i) { return runs[i].failed(); });
  sheet.table({"Tests",
               {{"Test"}, {"Steps", true}, {"On the model"}},
               order.size(),
               [&](std::size_t i) -> Table::Row {
                 const std::size_t test = order[i];
                 return {code(suite.name(test)), suite.test(test).size(),
                         outcome_of(suite, test, runs[test])};
               }});
}

Html status_of(const TracedRequirement& requirement, const Evidence& found) {
  if (std::ranges::count(found.known_violations(), requirement.id, &Violation::id) != 0) {
    return badge(Tone::bad, "violated");
  }
  if (std::ranges::count(found.vacuous, requirement.id, &Vacuity::id) != 0)
    return badge(Tone::bad, "vacuous");
  return requirement.tests == 0 ? badge(Tone::bad, "no test") : badge(Tone::good, "covered");
}

Html tests_of(const TracedRequirement& requirement, const Evidence& found) {
  Html list;
  for (const std::size_t test : requirement.first_tests) {
    list += html("{}{}{}", list.empty() ? "" : ", ", code(found.request.suite->name(test)),
                 found.replayed->runs[test].failed() ? html(" {}", badge(Tone::bad, "fails later"))
                                                     : Html());
  }
  const std::uint64_t more = requirement.tests - requirement.first_tests.size();
  return more == 0 ? list : html("{} <small>and {} more</small>", list, more);
}

}  // namespace

void add_tests(const Evidence& found, Sheet& sheet) {
  if (!found.request.suite) return;
  const Suite& suite = *found.request.suite;
  sheet.begin_section("tests", "Tests and coverage");
  sheet.paragraph(
      html("The suite has {} and {}. They were run on the model, and not on an implementation. "
           "Coverage counts the steps that passed.",
           counted(suite.size(), "test"), counted(suite.steps(), "step")));
  if (!sheet.has(found.replayed, "Verdicts and coverage")) return;
  const std::uint64_t passed =
      std::ranges::count(found.replayed->runs, Verdict::success, &TestRun::verdict);
  const Tone tone = found.failed_tests != 0                ? Tone::bad
                    : passed == 0 || passed < suite.size() ? Tone::warning
                                                           : Tone::good;
  sheet.tile(html("{} of {}", passed, suite.size()), "tests pass", tone);
  sheet.finding(
      tone, tone == Tone::good  ? html("Every test passes on the model.")
            : tone == Tone::bad ? html("The model fails {}.", counted(found.failed_tests, "test"))
            : suite.size() == 0
                ? html("The suite holds no test.")
                : html("The suite holds {}.", counted(suite.size() - passed, "empty test")));
  add_coverage(found, sheet);
  add_unvisited(found, sheet);
  add_verdicts(found, sheet);
}

void add_requirements(const Evidence& found, Sheet& sheet) {
  constexpr std::size_t kMostRequirements = 10'000;
  if (!found.requirements && found.requirements.why_not.empty()) return;
  sheet.begin_section("requirements", "Requirements");
  if (!sheet.has(found.requirements, "The table from requirements to tests")) return;
  const std::vector<TracedRequirement>& all = *found.requirements;
  const std::uint64_t missed = std::ranges::count(all, 0, &TracedRequirement::tests);
  const Tone tone = missed == 0 ? Tone::good : Tone::bad;
  sheet.tile(html("{} of {}", all.size() - missed, all.size()), "requirements tested", tone);
  sheet.finding(tone, missed == 0
                          ? html("Every requirement has a test.")
                          : html("There is no test for {}.", counted(missed, "requirement")));
  sheet.paragraph(
      "A test covers a requirement if it fires one of its transitions, visits a state that meets "
      "its condition, or is a witness of its formula. For a formula that holds of all runs, tests "
      "must come to each of its premises, and go on until the response is seen.");
  const auto order = urgent_first(all.size(), [&](std::size_t i) { return all[i].tests == 0; });
  sheet.table({"From requirements to tests",
               {{"Requirement"}, {"Status"}, {"Tests", true}, {"Covered by"}},
               order.size(),
               [&](std::size_t i) -> Table::Row {
                 const TracedRequirement& one = all[order[i]];
                 return {prose(one.id), status_of(one, found), one.tests, tests_of(one, found)};
               },
               kMostRequirements});
}

}  // namespace trawl::page
