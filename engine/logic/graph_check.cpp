#include "engine/logic/graph_check.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/standstill.hpp"
#include "engine/logic/goal.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/search/cluster/ranks.hpp"

namespace trawl {
namespace {

// An entry is no state of the model, so it is left out. A finding's level is here a state's number.
Answer bound_on_graph(const Graph& graph, const Formula& formula, Job& job) {
  constexpr std::size_t kStatesAtOnce = 1 << 14;
  const Formula::NodeId root = formula.root();
  const std::size_t first = has_entry(graph) ? kInitialState + 1 : kInitialState;
  std::vector<Finding> found(job.threads());
  const auto scan = [&](std::size_t begin, std::size_t end, unsigned worker) {
    Conditions conditions(*graph.model(), formula, {&root, 1});
    graph.for_each_state(first + begin, first + end, [&](StateId at, StateView state) {
      const std::size_t lane = (at - first - begin) % Conditions::kLanes;
      if (lane == 0) conditions.clear();
      conditions.add_state(state, false);
      if (lane + 1 != Conditions::kLanes && at + 1 != first + end) return;
      const auto [value, best_lane] = conditions.greatest(root);
      found[worker].improve({value, at - lane + best_lane});
    });
  };
  job.for_each_block(graph.state_count() - first, kStatesAtOnce, scan);
  Finding best;
  for (const Finding& finding : found) best.improve(finding);
  const auto is_best = [&](StateId at) { return at == best.level; };
  const Witness way{shortest_path(graph, kInitialState, is_best, job).value_or(Path())};
  return {.bound = best.value, .trace = trace_of(graph, way, job)};
}

void answer_on_graph(const Graph& graph, const std::vector<OpenQuestion>& questions, Job& job) {
  CtlChecker plain(graph, job);
  for (const auto [formula, answer] : questions) {
    // The whole graph gives a better trace than a part did.
    const bool is_roundabout = answer->trace && !answer->trace->shortest;
    if (answer->known() && (!is_roundabout || answer->method.empty())) continue;
    if (formula->asks_for_bound()) {
      *answer = bound_on_graph(graph, *formula, job);
      continue;
    }
    CtlChecker& checker = plain.for_verdict(*formula);
    const Labelling labelling = checker.judge(*formula);
    std::optional<Witness> witness =
        formula->wants_trace ? checker.witness(labelling) : std::nullopt;
    // A failure without a path still has a start that is to blame.
    if (!witness && !labelling.holds() && has_entry(graph))
      witness = {{edge_to_start(labelling.deciding_start())}};
    std::optional<Trace> trace;
    if (witness) trace = trace_of(checker.graph(), *witness, job);
    *answer = {.holds = labelling.holds(), .trace = std::move(trace)};
    if (formula->wants_trace)
      answer->standstill = standstill_behind(*formula, *answer->holds, plain, job);
  }
}

bool any_is_open(const std::vector<OpenQuestion>& questions) {
  return std::ranges::any_of(questions, [](const auto& one) { return !one.answer->known(); });
}

}  // namespace

GraphCheck::GraphCheck(ModelPtr model, const std::vector<Question>& questions, Job& job)
    : model_(std::move(model)), questions_(questions), job_(job) {
  sort_questions();
  build(nullptr, [this](const OrderedSearch& search, const std::vector<Step>& /*steps*/) {
    if (search.unbounded()) throw LimitReached(*search.unbounded());
    if (job_.engine() == Engine::symbolic) early_->search_on();
    early_->keep_up_with(search);
    const bool may_shorten = early_->graph_may_shorten() && job_.engine() != Engine::symbolic &&
                             search.found() <= kStatesForShortestTrace;
    if (!any_is_open(on_graph_) && !may_shorten)
      throw LimitReached(Limit::size, "the graph is no longer needed");
    if (early_->graph_is_too_large() && !any_is_open(on_the_way_))
      throw LimitReached(Limit::size, "the graph has more than 2^32 states");
    return false;
  });
}

GraphCheck::GraphCheck(ModelPtr model, const std::vector<Question>& questions, Job& job,
                       std::optional<FoundStates>* part, const FarEnough& give_up)
    : model_(std::move(model)), questions_(questions), job_(job) {
  sort_questions();
  build(part, give_up);
}

void GraphCheck::sort_questions() {
  const bool explored = dynamic_cast<const ExploredModel*>(model_.get()) != nullptr;
  answers_.list.resize(questions_.size());
  for (std::size_t i = 0; i < questions_.size(); ++i) {
    const Formula& formula = questions_[i].formula;
    compile_predicates(*model_, formula);
    StepEvents untold;
    add_untold_events(*model_, formula, untold);
    const bool is_safety = !explored && !needs_graph(*model_, formula);
    const OpenQuestion open{&formula, &answers_.list[i]};
    if (is_safety) safety_.push_back(open);
    (is_safety && untold.empty() ? on_the_way_ : on_graph_).push_back(open);
  }
  if (!explored) refuse_passed_states(model_, questions_, job_);
  early_.emplace(model_, on_graph_, job_);
}

void GraphCheck::build(std::optional<FoundStates>* part, const FarEnough& give_up) {
  const std::unique_ptr<SafetyWatcher> watcher =
      on_the_way_.empty() ? nullptr : safety_watcher(on_the_way_, job_);
  figures_ = use_graph(
      model_, job_, [this](const Graph& built) { graph_ = built; }, watcher.get(), part, give_up);
  const std::optional<LimitReached>& cut = figures_.stopped;
  if (watcher && cut && (cut->limit() == Limit::time || cut->limit() == Limit::interrupt))
    watcher->accept_any_trace();
}

Answers GraphCheck::finish() && {
  Ranks alone;
  bool whole = false;
  try {
    if (graph_) {
      for (const Question& question : questions_)
        refuse_passed_states(*graph_, question.formula, job_);
      if (!on_graph_.empty()) answer_on_graph(*graph_, on_graph_, job_);
    } else if (const std::optional<LimitReached>& cut = figures_.stopped) {
      // The other limits would stop any search at the same point.
      const bool search_goes_further = cut->limit() == Limit::unbounded ||
                                       cut->limit() == Limit::memory || cut->limit() == Limit::size;
      const bool has_time = cut->limit() != Limit::time && cut->limit() != Limit::interrupt;
      if (cut->limit() == Limit::unbounded) early_->note_infinite();
      if (has_time) early_->search_briefly();
      try {
        if (search_goes_further && any_is_open(safety_)) {
          whole = answer_safety_questions(remembering_for(model_, safety_), safety_, job_, alone,
                                          nullptr);
        }
      } catch (const LimitReached& limit) {
        job_.check();
        answers_.stopped = limit;
      }
      if (has_time) early_->search_on();
      if (!answers_.stopped && (any_is_open(safety_) || any_is_open(on_graph_)))
        answers_.stopped = cut;
    }
  } catch (const LimitReached& limit) {
    answers_.stopped = limit;
  }
  if (!graph_) review_passed_states(model_, questions_, whole, answers_, job_, alone);
  return std::move(answers_);
}

}  // namespace trawl
