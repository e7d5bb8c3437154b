#include "engine/testing/generate.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/reached.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/complete/criteria.hpp"
#include "engine/testing/coverage/criteria.hpp"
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

std::string alternative_to(const CriterionRow& row) {
  return fmt::format(
      fmt::runtime(row.alternative), fmt::arg("criterion", spelled(Setting::criterion)),
      fmt::arg("chain", spelled(Setting::chain)), fmt::arg("outcomes", spelled(Setting::outcomes)),
      fmt::arg("max_length", spelled(Setting::max_length)),
      fmt::arg("simulation", spelled(Setting::simulation)),
      fmt::arg("uses", spelled(Setting::uses)),
      fmt::arg("extra_states", spelled(Setting::extra_states)));
}

void note_dead_transitions(const Graph& graph, Achieved& achieved) {
  if (const std::size_t count = unfired_transitions(graph).size(); count > 0) {
    achieved.notes.push_back(
        fmt::format("No run fires {} of the model's {} transitions; {} transitions lists them.",
                    count, graph.outline().transitions.size(), spelled(Setting::criterion)));
  }
}

}  // namespace

std::vector<std::string> criterion_names() {
  std::vector<std::string> names;
  names.reserve(kCriteria.size());
  for (const CriterionRow& row : kCriteria) names.emplace_back(row.name);
  return names;
}

bool takes_marks(std::string_view criterion) {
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

Graph graph_for(const ModelPtr& model, std::string_view criterion, const TestOptions& options,
                Job& job) {
  const WorkingFor working(job);
  constexpr StateId kLeastStates = 20'000;  // so that the tests have a choice of ways
  // Endings, outputs still to come and formulas all depend on states that may lie further on. A
  // flat machine is no larger than its file, and gets the cheapest suite only if it is whole.
  if ((criterion != "transitions" && criterion != "requirements") ||
      options.ending != Ending::anywhere || options.roles.marked() || model->outline().is_flat()) {
    return build_graph(model, job);
  }
  std::vector<Requirement> open;
  if (criterion == "requirements") {
    open = all_requirements(model->outline(), options);
  } else {
    for (std::uint32_t transition = 0; transition < model->outline().transitions.size();
         ++transition) {
      open.push_back({.transitions = {transition}});
    }
  }
  if (std::ranges::any_of(open, [](const Requirement& one) { return !one.formulas.empty(); })) {
    return build_graph(model, job);
  }
  std::vector<bool> fired;
  std::size_t known = 0, met = 0;
  StateId expanded = kNoState;
  return build_beginning(model, job, [&](StateId states, const std::vector<Step>& steps) {
    if (states <= std::exchange(expanded, states)) {  // the search begins, or begins again
      fired.assign(model->outline().transitions.size(), false);
      for (const std::uint32_t first : model->outline().start.transitions) fired[first] = true;
      known = met = 0;
    }
    for (; known < steps.size(); ++known) {
      for (const std::uint32_t transition : steps[known].transitions) fired[transition] = true;
    }
    const auto is_fired = [&](std::uint32_t transition) { return fired[transition]; };
    while (met < open.size() && std::ranges::any_of(open[met].transitions, is_fired)) ++met;
    return states >= kLeastStates && met == open.size();
  });
}

Generated generate_tests(const Graph& graph, std::string_view criterion, const TestOptions& options,
                         TestSink* sink, Job& job) {
  const WorkingFor working(job);
  const auto* row = std::ranges::find(kCriteria, criterion, &CriterionRow::name);
  if (row == kCriteria.end())
    throw InputError(fmt::format("there is no criterion '{}'{}", criterion,
                                 suggestion(criterion, criterion_names())));
  if (options.roles.marked() && !row->takes_roles) {
    throw InputError(fmt::format("{} needs to see every step, so it takes no {} or {}", criterion,
                                 spelled(Setting::inputs), spelled(Setting::outputs)));
  }
  TestStream tests(graph.outline(), options, sink, job);
  WalkStream walks(graph, options, tests, job);
  try {
    Achieved achieved = row->make(graph, options, walks, job);
    if (criterion != "transitions" && !graph.figures().stopped)
      note_dead_transitions(graph, achieved);
    // The bounds are on runs of the model, and a marked test can be shorter than its run.
    if (options.roles.marked() || graph.figures().stopped) achieved.least_cost.reset();
    return {tests.tests(), tests.steps(), std::move(achieved)};
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::size) throw;
    throw LimitReached(Limit::size, fmt::format("{}; try {}", limit.what(), alternative_to(*row)));
  }
}

}  // namespace trawl
