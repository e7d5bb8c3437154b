#include "engine/logic/early/early_answers.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "engine/graph/ordered_search.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/standstill.hpp"
#include "engine/logic/early/local_search.hpp"
#include "engine/logic/early/net_answers.hpp"
#include "engine/logic/early/simplify.hpp"
#include "engine/logic/ltl/scout.hpp"
#include "engine/logic/partial_model.hpp"
#include "engine/logic/replay.hpp"
#include "engine/logic/shortening.hpp"
#include "engine/logic/split_zones.hpp"

namespace trawl {
namespace {

Formula sure_claim(Formula formula, bool verdict) {
  if (!verdict) formula.negation(formula.root());
  Formula claim = surely_in_part(formula);
  // A part cannot show that steps only pass through a state.
  claim.is_users = false;
  return claim;
}

std::optional<Witness> run_if_true(const Formula& claim, const Graph& part, Job& job) {
  CtlChecker checker(part, job);
  const Labelling labelling = checker.check(claim);
  return labelling.holds() ? checker.witness(labelling) : std::nullopt;
}

// Whether the whole graph gives the shortest trace: see witness.hpp.
bool is_one_search(const Formula& formula) {
  Formula::NodeId top = formula.root();
  while (formula[top].op == Formula::Op::negation) top = formula[top].operands[0];
  return formula[top].op == Formula::Op::exists_until &&
         !formula[formula[top].operands[1]].temporal;
}

// The graph is the last that the part has made. Returns whether it shows the verdict.
bool answer_if_sure(ExploredPart& part, const Graph& graph, const Formula& formula, bool verdict,
                    std::size_t steps_to_shorten, Answer& answer, Job& job) {
  const Formula claim = sure_claim(formula, verdict);
  CtlChecker checker(graph, job);
  const Labelling labelling = checker.check(claim);
  if (!labelling.holds()) return false;
  if (const auto witness = formula.wants_trace ? checker.witness(labelling) : std::nullopt) {
    const auto find = [&](const Graph& within) { return run_if_true(claim, within, job); };
    RunInPart run = shortened({graph, *witness}, part, find, steps_to_shorten, job);
    run.witness.shortest = run.witness.path.empty();
    if (!is_too_long_to_show(*graph.model(), run.witness.path.size(), answer.method))
      answer.trace = trace_of(run.graph, run.witness, job);
  }
  answer.holds = verdict;
  return true;
}

void answer_deadline_if_sure(const Graph& part, const OpenQuestion& question, Job& job) {
  CtlChecker plain(part, job);
  for (const bool verdict : {false, true}) {
    const Formula claim = sure_claim(*question.formula, verdict);
    CtlChecker& checker = plain.for_verdict(claim);
    const Labelling labelling = checker.check(claim);
    if (!labelling.holds()) continue;
    if (question.formula->wants_trace) {
      if (const std::optional<Witness> witness = checker.witness(labelling))
        question.answer->trace = trace_of(checker.graph(), *witness, job);
      question.answer->standstill = standstill_behind(claim, true, plain, job);
    }
    question.answer->holds = verdict;
    return;
  }
}

}  // namespace

struct EarlyAnswers::Task {
  OpenQuestion question;
  Formula formula;  // simplified
  // The diagram is asked once, about the formula as it is by then.
  bool has_asked_diagram = false;
  std::unique_ptr<diagrams::DiagramCheck> check = {};
  std::optional<Answer> on_diagram = {};
};

EarlyAnswers::EarlyAnswers(ModelPtr model, const std::vector<OpenQuestion>& questions, Job& job)
    : model_(std::move(model)),
      job_(job),
      edge_work_(*model_),
      may_simplify_(job.engine() != Engine::explicit_states && !model_->is_restricted()) {
  if (has_entry(*model_) || start_is_open(*model_)) return;
  for (const OpenQuestion& question : questions) {
    const Formula& formula = *question.formula;
    const bool suits = formula.has(Formula::Op::exists_path) ||
                       (job.engine() != Engine::explicit_states && suits_local_search(formula));
    if (formula.has_deadlines() || (suits && !asks_about_points(model_->outline(), formula)))
      open_.push_back({question, formula});
  }
}

EarlyAnswers::~EarlyAnswers() = default;

// The more of the states that were found still wait, the more there are to come.
void EarlyAnswers::keep_up_with(const OrderedSearch& search) {
  constexpr double kToKeepEdge = 14, kToLabelState = 40;
  constexpr double kLeastShare = 0.12, kShareIfAllWait = 24;
  constexpr double kSmallWork = 1e8, kSmallStates = 1 << 17;
  if (open_.empty() || search.expanded() == 0) return;
  const double expanded = search.expanded(), found = search.found();
  degree_ = search.figures().edges / expanded;
  const double for_edge = kToKeepEdge + edge_work_.when_listed();
  const double listing = expanded * ((degree_ + 1) * for_edge + kToLabelState * open_.size());
  if (listing < kSmallWork && found < kSmallStates) return;
  const double share = kLeastShare + kShareIfAllWait * std::pow(1 - expanded / found, 3);
  while (!open_.empty() && spent_ + 0.5 * round_ * open_.size() <= share * listing) run_round();
}

bool EarlyAnswers::graph_is_too_large() const { return net_ && net_->is_too_large_to_list(); }

void EarlyAnswers::search_briefly() {
  constexpr Work kMost = 1 << 26;
  while (!open_.empty() && round_ <= kMost && visits_for(round_) < job_.max_states()) run_round();
}

// An LTL formula has no other way to an answer, so its scout goes further than a local search. A
// check on a diagram is sure to end, and goes on until it does.
void EarlyAnswers::search_on() {
  constexpr Work kMostForCtl = 1 << 30;
  constexpr std::uint64_t kMostVisits = 1 << 21;
  const bool user_sets_limit = job_.max_states() != JobOptions().max_states;
  const std::uint64_t most = user_sets_limit ? job_.max_states() : kMostVisits;
  while (!open_.empty()) {
    const bool is_last = 3 * visits_for(round_) > most;
    run_round();
    std::erase_if(open_, [&](const Task& task) {
      return !task.check && (suits_local_search(task.formula) ? round_ > kMostForCtl : is_last);
    });
  }
}

std::uint64_t EarlyAnswers::visits_for(Work work) const {
  constexpr Work kForVisit = 1500, kForPart = 4;
  const Work for_visit =
      kForVisit + kForPart * model_->outline().parts.size() + edge_work_.to_expand(degree_);
  return std::min<std::uint64_t>(work / for_visit + 2, job_.max_states());
}

void EarlyAnswers::run_round() {
  // Most verdicts come at once, and a plain net may be dear to make.
  constexpr int kRoundsWithoutNet = 2;
  if (may_simplify_ && rounds_ == 0) {
    for (Task& task : open_) task.formula = simplified(task.formula);
  }
  if (may_simplify_ && rounds_ == kRoundsWithoutNet) {
    if (std::shared_ptr<const PlainNet> net = model_->plain_net(job_))
      net_ = std::make_unique<NetAnswers>(model_, std::move(net), job_);
  }
  if (net_) run_net_round();
  job_.for_each_block(open_.size() + 1, 1, [&](std::size_t at, std::size_t, unsigned) {
    at == 0 ? check_on_diagram() : work_on(open_[at - 1]);
  });
  for (Task& task : open_) {
    Answer& answer = *task.question.answer;
    if (!answer.known() && task.on_diagram) answer = std::move(*task.on_diagram);
    graph_may_shorten_ |= answer.trace && !answer.trace->shortest && !answer.method.empty() &&
                          is_one_search(*task.question.formula);
  }
  std::erase_if(open_, [](const Task& task) { return task.question.answer->known(); });
  spent_ += (net_ ? 2 : 1) * round_ * open_.size();
  round_ *= 3;
  ++rounds_;
}

void EarlyAnswers::run_net_round() {
  const auto simplify = [&](Work on_diagram) {
    for (Task& task : open_) {
      if (!task.check) task.formula = net_->simplified(task.formula, on_diagram);
    }
  };
  if (!net_->has_diagram()) {
    if (is_infinite_) net_->drop_diagram();
    simplify(0);
    net_->run_round(round_ * std::max<std::size_t>(open_.size(), 2));
  }
  simplify(round_ / 16);
  for (Task& task : open_) {
    if (net_->has_diagram() && !std::exchange(task.has_asked_diagram, true))
      task.check = net_->check_for(task.formula);
  }
}

// The checks share one forest, and so one thread.
void EarlyAnswers::check_on_diagram() {
  for (Task& task : open_) {
    try {
      if (task.check && !constant_value(task.formula))
        task.on_diagram = net_->advance(*task.check, 2 * round_);
    } catch (const LimitReached&) {
      job_.check();
      task.check.reset();
    }
  }
}

void EarlyAnswers::work_on(Task& task) {
  Answer& answer = *task.question.answer;
  const Formula& given = *task.question.formula;
  if (const std::optional<bool> verdict = constant_value(task.formula)) {
    // The formula as it was given may have a trace.
    if (!given.wants_trace || !answer_from_part(given, task))
      answer = {.holds = verdict, .method = "settled by simplifying the formula"};
  } else if (std::optional<Answer> found =
                 net_ ? net_->answer_by_run(task.formula) : std::nullopt) {
    answer = std::move(*found);
  } else {
    answer_from_part(task.formula, task);
  }
}

bool EarlyAnswers::answer_from_part(const Formula& formula, Task& task) {
  // The memory of a part grows with the work.
  constexpr Work kMostForCtl = Work{1} << 31, kLeastToShorten = 60'000'000, kForTrace = 10'000'000;
  const Work work = constant_value(task.formula) ? std::min(round_, kForTrace)
                    : task.check                 ? round_ / 2
                                                 : round_;
  ExploredPart part(remembering_for(model_, {task.question}));
  if (formula.has_deadlines()) {
    part.visit_nearest(visits_for(work), job_);
    answer_deadline_if_sure(part.graph(job_), task.question, job_);
    return task.question.answer->known();
  }
  const bool is_local = suits_local_search(formula);
  std::optional<bool> likely;
  if (is_local) {
    likely = search_locally(formula, part, std::min(work, kMostForCtl), job_);
    const auto is_fair = [](const Formula::Node& node) { return node.fairness != nullptr; };
    if (!likely && std::ranges::none_of(formula.nodes(), is_fair)) return false;
  } else {
    scout_for(formula, part, visits_for(work), job_);
  }
  const Graph graph = part.graph(job_);
  const std::size_t steps = visits_for(std::max(work, kLeastToShorten));
  for (const bool verdict : {false, true}) {
    Answer answer{.method = is_local ? "settled on the fly" : ""};
    if (likely != !verdict && answer_if_sure(part, graph, formula, verdict, steps, answer, job_)) {
      *task.question.answer = std::move(answer);
      return true;
    }
  }
  return false;
}

}  // namespace trawl
