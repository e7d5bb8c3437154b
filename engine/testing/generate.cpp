#include "engine/testing/generate.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/enough_draws.hpp"
#include "engine/graph/reached.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/not_explorable.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/code/code_tests.hpp"
#include "engine/testing/complete/criteria.hpp"
#include "engine/testing/complete/observable.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/coverage/criteria.hpp"
#include "engine/testing/cut_goals.hpp"
#include "engine/testing/guessed_goals.hpp"
#include "engine/testing/pairs/graph_for_pairs.hpp"
#include "engine/testing/pairs/walked_pairs.hpp"
#include "engine/testing/partial/criteria.hpp"
#include "engine/testing/partial/net_goals.hpp"
#include "engine/testing/paths/criteria.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/usage_tests.hpp"
#include "engine/testing/walk_stream.hpp"

namespace trawl {
namespace {

struct CriterionRow {
  std::string_view name;
  Criterion make;
  std::string_view alternative;  // for a suite that is too large
  CriterionSetting reads = CriterionSetting::none;
  bool takes_roles = true;
};

constexpr std::array kCriteria{
    CriterionRow{"states", state_tests, "{criterion} transitions"},
    CriterionRow{"edges", edge_tests, "{criterion} states or transitions"},
    CriterionRow{"nodes", node_tests, "{criterion} requirements"},
    CriterionRow{"transitions", transition_tests, "{criterion} requirements"},
    CriterionRow{"requirements", requirement_tests, "fewer requirements",
                 CriterionSetting::requirements},
    CriterionRow{"switch", switch_tests, "a shorter {chain}, or {criterion} edges",
                 CriterionSetting::chain},
    CriterionRow{"ordered-state-pairs", state_pair_tests, "{criterion} transitions"},
    CriterionRow{"ordered-transition-pairs", transition_pair_tests, "{criterion} transitions"},
    CriterionRow{"all-paths", all_path_tests, "{criterion} scenarios or apco"},
    CriterionRow{"scenarios", scenario_tests, "{outcomes}, or {criterion} apco",
                 CriterionSetting::outcomes},
    CriterionRow{"apco", apco_tests, "{criterion} transitions", CriterionSetting::scenarios},
    CriterionRow{"io-traces", io_trace_tests,
                 "fewer marks, a shorter {max_length}, or {simulation}",
                 CriterionSetting::simulation},
    CriterionRow{"usage", usage_tests, "fewer {uses}, or a shorter {max_length}",
                 CriterionSetting::usage},
    CriterionRow{"uio", uio_tests, "fewer {extra_states}, or {criterion} complete",
                 CriterionSetting::extra_states, false},
    CriterionRow{"ds", ds_tests, "fewer {extra_states}, or {criterion} complete",
                 CriterionSetting::extra_states, false},
    CriterionRow{"w", w_tests, "fewer {extra_states}, or {criterion} complete",
                 CriterionSetting::extra_states, false},
    CriterionRow{"wp", wp_tests, "fewer {extra_states}, or {criterion} complete",
                 CriterionSetting::extra_states, false},
    CriterionRow{"hsi", hsi_tests, "fewer {extra_states}, or {criterion} complete",
                 CriterionSetting::extra_states, false},
    CriterionRow{"complete", complete_tests, "fewer {extra_states}, or {criterion} edges",
                 CriterionSetting::extra_states, false},
};

// The criteria that do without a graph. `usage` has no goals to cover.
struct SearchRow {
  std::string_view name;
  Aims (*aims)(const Model&, const TestOptions&);
  GoalCover cover = nullptr;
};

constexpr std::array kSearches{
    SearchRow{"nodes", node_aims, cover_nodes},
    SearchRow{"transitions", transition_aims, cover_transitions},
    SearchRow{"requirements", requirement_aims, cover_requirements},
    SearchRow{"usage", [](const Model&, const TestOptions&) { return Aims(); }},
};

const CriterionRow& row_of(std::string_view criterion) {
  const auto* row = std::ranges::find(kCriteria, criterion, &CriterionRow::name);
  if (row != kCriteria.end()) return *row;
  throw InputError(fmt::format("there is no criterion '{}'{}", criterion,
                               suggestion(criterion, criterion_names())));
}

std::string alternative_to(const CriterionRow& row) {
  return fmt::format(
      fmt::runtime(row.alternative), fmt::arg("criterion", spelled(Setting::criterion)),
      fmt::arg("chain", spelled(Setting::chain)), fmt::arg("outcomes", spelled(Setting::outcomes)),
      fmt::arg("max_length", spelled(Setting::max_length)),
      fmt::arg("simulation", spelled(Setting::simulation)),
      fmt::arg("uses", spelled(Setting::uses)),
      fmt::arg("extra_states", spelled(Setting::extra_states)));
}

LimitReached with_alternative(const LimitReached& limit, const CriterionRow& row) {
  if (limit.limit() != Limit::size) return limit;
  return {Limit::size, fmt::format("{}; try {}", limit.what(), alternative_to(row))};
}

Generated without_graph(const ModelPtr& model, const SearchRow& search, const Aims& aims,
                        Beginning beginning, const TestOptions& options, TestSink* sink,
                        Job& job) try {
  TestStream tests(model->outline(), options, sink, job);
  Generated suite;
  suite.achieved = search.cover == nullptr
                       ? walked_uses(model, beginning, options, tests, job)
                       : searched_tests(model, aims, search.cover, std::move(beginning), options,
                                        tests, suite.violations, job);
  suite.tests = tests.tests();
  suite.steps = tests.steps();
  open_guessed_goals(model, search.name, options, suite, job);
  return suite;
} catch (const LimitReached& limit) {
  throw with_alternative(limit, row_of(search.name));
}

Generated pair_tests(const ModelPtr& model, const CriterionRow& row, const TestOptions& options,
                     TestSink* sink, Job& job) {
  const auto [graph, shortfall] = graph_for_pairs(model, job);
  if (graph) return generate_tests(*graph, row.name, options, sink, job);
  const PairTerms::Kind kind =
      row.make == state_pair_tests ? PairTerms::Kind::states : PairTerms::Kind::transitions;
  TestStream tests(model->outline(), options, sink, job);
  try {
    Achieved achieved = walked_pairs(model, kind, shortfall, {}, options, tests, job);
    return {tests.tests(), tests.steps(), std::move(achieved)};
  } catch (const LimitReached& limit) {
    throw with_alternative(limit, row);
  }
}

bool has_cuts(const Graph& graph) { return !graph.all_cuts().sources.empty(); }

bool has_formulas(const CriterionRow& row, const TestOptions& options) {
  const auto has_formula = [](const Requirement& one) { return !one.formulas.empty(); };
  return row.make == requirement_tests && std::ranges::any_of(options.requirements, has_formula);
}

// Odds and formulas take a graph for the whole model, so with cuts they do without one.
bool is_misled_by_cuts(const CriterionRow& row, const TestOptions& options) {
  return row.make == usage_tests || has_formulas(row, options);
}

// `states` names a drawn state that no run reaches as `nodes` does.
Aims aims_of(std::string_view criterion, const Model& model, const TestOptions& options) {
  const auto* search =
      std::ranges::find(kSearches, criterion == "states" ? "nodes" : criterion, &SearchRow::name);
  return search != kSearches.end() ? search->aims(model, options) : Aims();
}

void note_dead_transitions(const Graph& graph, Achieved& achieved) {
  if (const std::size_t count = unfired_transitions(graph).size(); count > 0) {
    achieved.notes.push_back(
        fmt::format("No run{} fires {} of the model's {} transitions; {} transitions lists them.",
                    has_cuts(graph)                   ? " within the restriction"
                    : graph.outline().guesses.empty() ? ""
                                                      : " with the guessed inputs",
                    count, graph.outline().transitions.size(), spelled(Setting::criterion)));
  }
}

}  // namespace

std::vector<std::string> criterion_names() {
  std::vector<std::string> names;
  names.reserve(kCriteria.size());
  for (const CriterionRow& row : kCriteria) names.emplace_back(row.name);
  names.insert(names.end(), std::begin(kCodeCriteria), std::end(kCodeCriteria));
  return names;
}

bool inspects_code(std::string_view criterion) { return code_criterion(criterion).has_value(); }

bool takes_marks(std::string_view criterion) {
  if (inspects_code(criterion)) return true;
  const auto* row = std::ranges::find(kCriteria, criterion, &CriterionRow::name);
  return row != kCriteria.end() && row->takes_roles;
}

std::vector<std::string> criteria_that_read(CriterionSetting setting) {
  std::vector<std::string> names;
  for (const CriterionRow& row : kCriteria) {
    if (row.reads == setting) names.emplace_back(row.name);
  }
  return names;
}

Generated generate_tests(const Graph& graph, std::string_view criterion, const TestOptions& options,
                         TestSink* sink, Job& job) {
  const WorkingFor working(job);
  if (inspects_code(criterion)) return generate_tests(graph.model(), criterion, options, sink, job);
  const CriterionRow* row = &row_of(criterion);
  if (has_cuts(graph) && is_misled_by_cuts(*row, options))
    return generate_tests(graph.model(), criterion, options, sink, job);
  if (options.roles.marked() && !row->takes_roles) {
    if (options.roles.are_own(graph.outline())) {
      if (has_cuts(graph)) {
        throw InputError(
            fmt::format("{} must know each answer of a model with internal steps, but {}",
                        criterion, steps_are_cut(graph.outline())));
      }
      TestOptions unmarked = options;
      unmarked.roles = {};
      return generate_tests(observable_graph(graph, options.roles, job), criterion, unmarked, sink,
                            job);
    }
    throw InputError(fmt::format("{} needs to see every step, so it takes no {} or {}", criterion,
                                 spelled(Setting::inputs), spelled(Setting::outputs)));
  }
  const Graph walked = row->make == requirement_tests && !graph.figures().stopped
                           ? split_zones_for(graph, options.requirements, job)
                           : graph;
  TestStream tests(graph.outline(), options, sink, job);
  WalkStream walks(walked, options, tests, job);
  try {
    Achieved achieved = row->make(walked, options, walks, job);
    if (criterion != "transitions" && !graph.figures().stopped)
      note_dead_transitions(graph, achieved);
    // The bounds are on runs of the model, and a marked test can be shorter than its run.
    if (options.roles.marked() || graph.figures().stopped) achieved.least_cost.reset();
    if (has_cuts(graph))
      open_cut_goals(graph, aims_of(criterion, *graph.model(), options), achieved, job);
    Generated suite{tests.tests(), tests.steps(), std::move(achieved)};
    if (row->make == requirement_tests && !graph.outline().guesses.empty())
      suite.violations = find_violations(graph, options, job);
    open_guessed_goals(graph.model(), criterion, options, suite, job);
    return suite;
  } catch (const LimitReached& limit) {
    throw with_alternative(limit, *row);
  }
}

Generated generate_tests(const ModelPtr& model, std::string_view criterion,
                         const TestOptions& options, TestSink* sink, Job& job) {
  const WorkingFor working(job);
  if (const std::optional<CodeCriterion> on_code = code_criterion(criterion)) {
    if (job.engine() == Engine::symbolic)
      throw InputError(fmt::format("the symbolic engine does not serve {}", criterion));
    TestStream tests(model->outline(), options, sink, job);
    Achieved achieved = code_tests(model, *on_code, options, tests, job);
    return {tests.tests(), tests.steps(), std::move(achieved)};
  }
  const CriterionRow& row = row_of(criterion);
  const auto from_graph = [&](const Graph& graph) {
    if (row.make != requirement_tests) return generate_tests(graph, criterion, options, sink, job);
    std::vector<Violation> violations = find_violations(graph, options, job);
    Generated suite = generate_tests(graph, criterion, options, sink, job);
    suite.violations = std::move(violations);
    return suite;
  };
  if (row.make == state_pair_tests || row.make == transition_pair_tests)
    return pair_tests(model, row, options, sink, job);
  const auto* search = std::ranges::find(kSearches, criterion, &SearchRow::name);
  if (job.engine() == Engine::symbolic) {
    if (search == kSearches.end() || search->cover == nullptr) {
      throw InputError(fmt::format(
          "the symbolic engine serves nodes, transitions, requirements and the ordered pairs, "
          "but not {}",
          criterion));
    }
    plain_net_for_tests(*model, job);
    return without_graph(model, *search, search->aims(*model, options), {.shortfall = kNotListed},
                         options, sink, job);
  }
  // A flat machine is no larger than its file, and gets the cheapest suite only if it is whole.
  const bool minds_cuts = model->is_restricted() && is_misled_by_cuts(row, options);
  if (search == kSearches.end() || (model->outline().is_flat() && !minds_cuts))
    return from_graph(build_graph(model, job));

  const Aims aims = search->aims(*model, options);
  // Endings, outputs still to come, formulas and odds all depend on states that may lie further on.
  const bool needs_whole = options.ending != Ending::anywhere || options.roles.marked() ||
                           search->cover == nullptr || has_formulas(row, options);
  try {
    Beginning beginning = explore_beginning(model, aims, needs_whole, options.max_length, job);
    if (minds_cuts && beginning.part && beginning.shortfall.empty() &&
        has_cuts(beginning.part->graph))
      fall_short(beginning, aims, steps_are_cut(model->outline()), job);
    if (beginning.part && beginning.shortfall.empty()) return from_graph(beginning.part->graph);
    return without_graph(model, *search, aims, std::move(beginning), options, sink, job);
  } catch (const NotExplorable&) {
    const ModelPtr whole = judging_model(model);
    const Draws draws = enough_draws(whole, job);
    Generated suite =
        without_graph(restricted_like(*model, with_seeded_draws(whole, draws)), *search, aims,
                      {.shortfall = "the model can only be simulated"}, options, sink, job);
    suite.achieved.notes.push_back(fmt::format(
        "The tests rest on random draws, {} in each state, and replay only with the seed {}.",
        draws.in_state, draws.seed));
    return suite;
  }
}

}  // namespace trawl
