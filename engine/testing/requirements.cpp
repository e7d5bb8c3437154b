#include "engine/testing/requirements.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/starts.hpp"
#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/split_zones.hpp"
#include "engine/support/texts.hpp"
#include "engine/testing/conformance/runs.hpp"
#include "engine/testing/requirements/exercises.hpp"

namespace trawl {

std::optional<Formula::NodeId> condition_to_reach(const Formula& formula) {
  const Formula::Node& root = formula[formula.root()];
  if (!root.temporal) return formula.root();
  if (root.op == Formula::Op::exists_until && !root.deadline &&
      formula[root.operands[0]].is_true() && !formula[root.operands[1]].temporal) {
    return root.operands[1];
  }
  return std::nullopt;
}

bool holds_in_a_start(const Labelling& labelling, const Graph& graph) {
  return labelling.states().contains_any(starts_of(graph));
}

Formula as_asked(Formula formula) {
  if (formula[formula.root()].temporal) return formula;
  formula.finally(Paths::some, formula.root());
  if (!speaks_of_last_step(formula)) return formula;
  Formula rewritten = with_dead_repeats(formula);
  rewritten.is_users = formula.is_users;
  return rewritten;
}

std::vector<Requirement> all_requirements(const Outline& outline, const TestOptions& options) {
  std::vector<Requirement> requirements;
  Texts ids;
  const auto named = [&](const std::string& id) -> Requirement& {
    const TextId position = ids.intern(id);
    if (position == requirements.size()) requirements.push_back({id});
    return requirements[position];
  };
  for (std::uint32_t transition = 0; transition < outline.transitions.size(); ++transition) {
    for (const std::string& id : outline.transitions[transition].requirements) {
      named(id).transitions.push_back(transition);
    }
  }
  for (const Requirement& given : options.requirements) {
    Requirement& merged = named(given.id);
    merged.transitions.insert(merged.transitions.end(), given.transitions.begin(),
                              given.transitions.end());
    merged.formulas.insert(merged.formulas.end(), given.formulas.begin(), given.formulas.end());
  }
  return requirements;
}

Graph split_zones_for(const Graph& graph, const std::vector<Requirement>& requirements, Job& job) {
  std::vector<Formula> formulas;
  for (const Requirement& requirement : requirements) {
    for (const Formula& formula : requirement.formulas) {
      if (!is_claim(formula)) {
        formulas.push_back(formula);
        continue;
      }
      for (Exercise& exercise : exercises_of(formula))
        formulas.push_back(std::move(exercise.with_response));
    }
  }
  std::erase_if(formulas, [&](const Formula& formula) {
    StepEvents untold;
    add_untold_events(*graph.model(), formula, untold);
    return !untold.empty();
  });
  return split_zones_for(graph, formulas, job).value_or(graph);
}

CoverageCondition::CoverageCondition(const Graph& graph, const Requirement& requirement,
                                     CtlChecker& checker, Job& job)
    : graph_(graph) {
  for (const Formula& formula : requirement.formulas) {
    CtlChecker& own = checker.for_formula(formula);
    if (const auto condition = condition_to_reach(formula)) {
      add_condition(own.check(formula.part(*condition)).states(), own.last_step().get());
    } else if (Labelling labelling = own.judge(formula); holds_in_a_start(labelling, own.graph())) {
      Search search{{std::move(labelling), own.graph(), job}, own.last_step()};
      if (search.occurs_in(Runs(graph, Walk()))) {
        at_start_ = true;
      } else {
        searches_.push_back(std::move(search));
      }
    }
  }
}

void CoverageCondition::add_condition(const StateSet& states, const LastStepGraph* last_step) {
  if (last_step == nullptr) {
    (states_ ? *states_ : states_.emplace(graph_.state_count())) |= states;
    return;
  }
  at_start_ |= states.contains(kInitialState);
  edges_.resize(graph_.edge_count());
  for (EdgeId edge = 0; edge < edges_.size(); ++edge) {
    if (states.contains(last_step->after(edge))) edges_[edge] = true;
  }
}

// Runs that meet in a state of the model may differ in their last step. So over a LastStepGraph,
// each start and each link of the runs is a node.
bool CoverageCondition::Search::occurs_in(const Runs& runs) const {
  if (!last_step) return witnesses.occurs_in(runs.graph(), runs.starts(), runs.states());
  OwnedGraph links;
  std::vector<StateId> starts, states;
  const auto add = [&](StateId node, StateId state) {
    for (const EdgeId next : runs.graph().edges(node)) links.targets.push_back(next);
    links.end_state();
    states.push_back(state);
  };
  for (EdgeId link = 0; link < runs.edges().size(); ++link) {
    add(runs.graph().target(link), last_step->after(runs.edges()[link]));
  }
  for (const StateId start : runs.starts()) {
    starts.push_back(states.size());
    add(start, kInitialState);
  }
  return witnesses.occurs_in(links.view(), starts, states);
}

std::vector<Path> CoverageCondition::witnesses(const TestGraph& test_graph) const {
  std::vector<Path> runs;
  for (const Search& search : searches_) {
    const LastStepGraph* last_step = search.last_step.get();
    const auto fits = [&](std::uint64_t length, StateId at) {
      return test_graph.fits(length, last_step != nullptr ? last_step->original(at) : at);
    };
    if (std::optional<Path> run = search.witnesses.find(fits))
      runs.push_back(last_step != nullptr ? last_step->in_base(std::move(*run)) : std::move(*run));
  }
  return runs;
}

bool CoverageCondition::witnessed_by(Walk walk) const {
  return at_start_ || ((!searches_.empty() || !edges_.empty()) && witnessed_by(Runs(graph_, walk)));
}

bool CoverageCondition::witnessed_by(const Runs& runs) const {
  const auto is_wanted = [&](EdgeId edge) -> bool { return edges_[edge]; };
  return (at_start_ && !runs.starts().empty()) ||
         (!edges_.empty() && std::ranges::any_of(runs.edges(), is_wanted)) ||
         std::ranges::any_of(searches_,
                             [&](const Search& search) { return search.occurs_in(runs); });
}

bool CoverageCondition::met_by(const Runs& runs) const {
  return (states_ && states_->contains_any(runs.states())) || witnessed_by(runs);
}

std::vector<CoverageCondition> coverage_conditions(const Graph& graph,
                                                   const std::vector<Requirement>& requirements,
                                                   Job& job) {
  CtlChecker checker(graph, job);
  std::vector<CoverageCondition> conditions;
  conditions.reserve(requirements.size());
  for (const Requirement& requirement : requirements)
    conditions.emplace_back(graph, requirement, checker, job);
  return conditions;
}

}  // namespace trawl
