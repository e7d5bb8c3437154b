#include "engine/logic/ctl.hpp"

#include <algorithm>
#include <utility>

#include "engine/graph/reachable.hpp"
#include "engine/graph/starts.hpp"
#include "engine/graph/sweep.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/logic/deadlines/timed_graph.hpp"
#include "engine/logic/deadlines/timed_product.hpp"
#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/logic/ltl/normal_form.hpp"
#include "engine/logic/ltl/product.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/logic/split_zones.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/memory.hpp"

namespace trawl {
namespace {

constexpr std::size_t kLabellingGrain = 64 * StateSet::kWordBits;

// Whether each LTL formula in it is `G f`, and so means the same in states that lead to each other.
bool is_about_all_futures(const Formula& formula) {
  return std::ranges::all_of(formula.nodes(), [&](const Formula::Node& node) {
    if (node.op != Formula::Op::exists_path) return true;
    const NormalForm form(formula, node.operands[0]);
    const NormalForm::Term& top = form.terms[form.root];
    return top.kind == NormalForm::Term::Kind::until &&
           form.terms[top.operands[0]] == NormalForm::Term{NormalForm::Term::Kind::all};
  });
}

template <class Test>
StateSet states_where(const Graph& graph, Job& job, const Test& test) {
  StateSet states(graph.state_count());
  job.for_each_block(graph.state_count(), kLabellingGrain,
                     [&](std::size_t begin, std::size_t end, unsigned) {
                       for (StateId state = begin; state < end; ++state) {
                         if (test(state)) states.insert(state);
                       }
                     });
  return states;
}

}  // namespace

std::vector<Formula::NodeId> conditions_in(const Formula& formula) {
  if (!formula[formula.root()].temporal) return {formula.root()};
  std::vector<Formula::NodeId> conditions;
  for (const Formula::Node& node : formula.nodes()) {
    for (const Formula::NodeId operand : node.operands) {
      if (node.temporal && !formula[operand].temporal) conditions.push_back(operand);
    }
  }
  return conditions;
}

CtlChecker::CtlChecker(Graph graph, Job& job)
    : graph_(std::move(graph)), starts_(starts_of(graph_)), job_(job) {}

CtlChecker& CtlChecker::for_formula(const Formula& formula) {
  further_.reset();
  StepEvents events;
  add_untold_events(*graph_.model(), formula, events);
  if (events.empty()) return *this;
  const auto last_step = std::make_shared<const LastStepGraph>(graph_, events, job_);
  further_ = std::make_unique<CtlChecker>(last_step->graph(), job_);
  further_->last_step_ = last_step;
  return *further_;
}

CtlChecker& CtlChecker::for_verdict(const Formula& formula) {
  CtlChecker& telling = for_formula(formula);
  const std::optional<Graph> split = split_zones_for(telling.graph_, {&formula, 1}, job_);
  if (!split) return telling;
  further_ = std::make_unique<CtlChecker>(*split, job_);
  return *further_;
}

Labelling CtlChecker::check(const Formula& formula) {
  using Op = Formula::Op;
  refuse_passed_states(graph_, formula, job_);
  Labelling labelling;
  labelling.formula_ = formula;
  std::vector<StateSet>& sets = labelling.sets_;
  sets.resize(formula.nodes().size());
  label_conditions(labelling);
  for (Formula::NodeId id = 0; id < sets.size(); ++id) {
    const Formula::Node& node = formula[id];
    if (!node.temporal || node.on_path) continue;
    job_.check();
    const StateSet& first = sets[node.operands[0]];
    if (node.deadline) {
      labelling.timed_ = timed_ = timed_ ? timed_ : timed_graph_of(graph_, job_);
      const StateSet* cut_to_goal = node.operands.size() > 2 ? &sets[node.operands[2]] : nullptr;
      sets[id] = node.op == Op::exists_until ? timed_->exists_until(first, sets[node.operands[1]],
                                                                    cut_to_goal, *node.deadline)
                                             : timed_->exists_globally(first, *node.deadline);
    } else if (node.op == Op::exists_next) {
      sets[id] = exists_next(first);
    } else if (node.op == Op::exists_until) {
      sets[id] = exists_until(first, sets[node.operands[1]]);
    } else if (node.op == Op::exists_globally) {
      sets[id] = exists_globally(first);
      if (node.fairness) sets[id] = exists_fair_path(sets[id], *node.fairness);
    } else if (node.op == Op::exists_path) {
      label_start_of_run(labelling, id);
    } else {
      sets[id] = first;
      if (node.op == Op::negation) sets[id].complement();
      for (const Formula::NodeId operand : node.operands) {
        if (node.op == Op::conjunction) sets[id] &= sets[operand];
        if (node.op == Op::disjunction) sets[id] |= sets[operand];
      }
    }
  }
  if (has_entry(graph_)) sets.back().erase(kInitialState);
  const auto fails =
      std::ranges::find_if(starts_, [&](StateId at) { return !labelling.holds(at); });
  labelling.deciding_start_ = fails != starts_.end() ? *fails : starts_[0];
  return labelling;
}

// Any state that leads back to the first one may be the open start, so all of them have to agree.
Labelling CtlChecker::judge(const Formula& formula) {
  Labelling labelling = check(formula);
  if (!start_is_open(*graph_.model())) return labelling;
  if (!is_about_all_futures(formula)) ask_for_start("the verdict", *graph_.model());
  Formula returns;
  returns.finally(Paths::some, returns.add({Formula::Op::initial}));
  const auto agrees = [&](StateId start) { return labelling.holds(start) == labelling.holds(); };
  if (std::ranges::count(formula.nodes(), Formula::Op::initial, &Formula::Node::op) > 0 ||
      !std::ranges::all_of(check(returns).states().members(), agrees))
    ask_for_start("the verdict", *graph_.model());
  return labelling;
}

void CtlChecker::label_conditions(Labelling& labelling) {
  const std::vector<Formula::NodeId> roots = conditions_in(labelling.formula_);
  require_memory(roots.size() * (graph_.state_count() / 8));
  for (const Formula::NodeId root : roots) labelling.sets_[root] = StateSet(graph_.state_count());
  std::vector<std::unique_ptr<Conditions>> workers(job_.threads());
  // The labels of the cuts follow those of the edges.
  const LabelId first_cut = graph_.steps().size();
  const auto step_of = [&](LabelId label) -> const Step& {
    return label < first_cut ? graph_.steps()[label] : graph_.cut_steps()[label - first_cut];
  };
  // Where a zone was split, the initial state's other parts are packed as it is.
  const bool has_parts = has_timers(graph_.outline());
  const std::vector<Word> initial = graph_.packed(kInitialState);
  const auto is_start = [&](StateId state, StateView packed) {
    return (state >= starts_.front() && state <= starts_.back()) ||
           (has_parts && std::ranges::equal(packed, initial));
  };
  const auto label_block = [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (!workers[worker]) {
      workers[worker] = std::make_unique<Conditions>(*graph_.model(), labelling.formula_, roots);
    }
    Conditions& conditions = *workers[worker];
    graph_.for_each_state(begin, end, [&](StateId state, StateView packed) {
      if (state % Conditions::kLanes == 0) conditions.clear();
      conditions.add_state(packed, is_start(state, packed));
      for (const EdgeId edge : graph_.edges(state))
        conditions.add_edge(graph_.label(edge), step_of);
      for (const LabelId cut : graph_.cuts(state)) {
        conditions.add_edge(first_cut + cut, step_of);
        conditions.mark_cut();
      }
      if ((state + 1) % Conditions::kLanes != 0 && state + 1 != end) return;
      conditions.evaluate();
      for (const auto root : roots) labelling.sets_[root].word_of(state) = conditions.lanes(root);
    });
  };
  job_.for_each_block(graph_.state_count(), kLabellingGrain, label_block);
}

StateSet CtlChecker::exists_next(const StateSet& a) {
  return states_where(graph_, job_,
                      [&](StateId state) { return a.contains_any(graph_.successors(state)); });
}

// Both fixed points turn to the edges' sources, which are dear to find, only if sweeps give up.
StateSet CtlChecker::exists_until(const StateSet& a, const StateSet& b) {
  StateSet result = b;
  if (sweep_backwards(graph_, result, a, job_)) return result;

  const auto joins = [&](StateId state) {
    return !result.contains(state) && a.contains(state) &&
           result.contains_any(graph_.successors(state));
  };
  const StateSet joining = states_where(graph_, job_, joins);
  result |= joining;
  std::vector<StateId> joined = joining.members();
  if (joined.empty()) return result;
  spread(predecessors().reversed(), joined, &job_,
         [&](StateId /*state*/, EdgeId /*edge*/, StateId source) {
           if (result.contains(source) || !a.contains(source)) return false;
           result.insert(source);
           return true;
         });
  return result;
}

StateSet CtlChecker::exists_globally(const StateSet& a) {
  StateSet result = a;
  const auto leaves = [&](StateId state) {
    return result.contains(state) && !result.contains_any(graph_.successors(state)) &&
           !graph_.is_dead(state);
  };
  if (sweep_until_settled(result, job_, leaves)) return result;

  std::vector<StateId> waiting = states_where(graph_, job_, leaves).members();
  require_memory(graph_.state_count() * sizeof(std::uint32_t));
  std::vector<std::uint32_t> ways_on(graph_.state_count());  // edges that stay in the result
  job_.for_each_block(ways_on.size(), kLabellingGrain,
                      [&](std::size_t begin, std::size_t end, unsigned) {
                        for (StateId state = begin; state < end; ++state) {
                          if (!result.contains(state)) continue;
                          for (const StateId next : graph_.successors(state))
                            ways_on[state] += result.contains(next);
                        }
                      });
  while (!waiting.empty()) {
    job_.check();
    const StateId state = waiting.back();
    waiting.pop_back();
    result.erase(state);
    for (const StateId source : predecessors().sources(state)) {
      if (result.contains(source) && --ways_on[source] == 0) waiting.push_back(source);
    }
  }
  return result;
}

StateSet CtlChecker::exists_fair_path(const StateSet& inside, const FairnessConstraints& fairness) {
  const FairCycles cycles(graph_, Unfolded::within(inside, graph_, job_), &fairness, job_);
  const auto can_stay = [&](StateId state) {
    return cycles.passes(state) || (inside.contains(state) && graph_.is_dead(state));
  };
  return exists_until(inside, states_where(graph_, job_, can_stay));
}

// With one start it says the same of every state, so that judge() finds them in agreement.
void CtlChecker::label_start_of_run(Labelling& labelling, Formula::NodeId node) {
  StateSet& states = labelling.sets_[node] = StateSet(graph_.state_count());
  std::optional<Witness> run = labelling.formula().part(node).has_deadlines()
                                   ? accepted_timed_run(graph_, labelling, node, job_)
                                   : accepted_run(graph_, labelling, node, job_);
  if (!run) return;
  if (has_entry(graph_)) {
    states.insert(graph_.target(run->path[0]));
  } else {
    states.complement();
  }
  labelling.runs_[node] = std::move(*run);
}

const Predecessors& CtlChecker::predecessors() {
  return predecessors_ ? *predecessors_ : predecessors_.emplace(graph_, job_);
}

}  // namespace trawl
