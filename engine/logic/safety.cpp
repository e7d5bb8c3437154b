#include "engine/logic/safety.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/ordered_search.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/logic/open_questions.hpp"
#include "engine/logic/solver/goal_solver.hpp"
#include "engine/search/search_driver.hpp"
#include "engine/support/assertion.hpp"

namespace trawl {
namespace {

// Gives a GoalSolver its turns between the levels of a search. It outlasts the search's packings.
class SolverTurns {
 public:
  SolverTurns(const ModelPtr& model, const std::vector<OpenQuestion>& questions, Job& job)
      : solver_(model, formulas_of(questions), job) {}

  // The search begins, or begins again. What was proved is known again from the first turn on.
  void start() { levels_ = expanded_ = edges_ = 0; }

  // For several workers at once.
  void count(const Batch& states, const Successors& edges) {
    expanded_.fetch_add(states.size, std::memory_order_relaxed);
    edges_.fetch_add(edges.size() + edges.skipped, std::memory_order_relaxed);
  }

  void keep_up(OpenQuestions& open, std::uint64_t found, bool is_infinite) {
    if (is_infinite) solver_.note_infinite();
    ++levels_;
    run_while(open, [&] {
      return solver_.is_due({levels_, expanded_, edges_, found + abstract_});
    });
  }

  // So many states of abstractions will be listed besides.
  void expect_abstract_states(std::uint64_t states) { abstract_ += states; }

  void go_on_alone(OpenQuestions& open) {
    run_while(open, [&] { return solver_.is_worth_going_on(); });
  }

 private:
  static std::vector<const Formula*> formulas_of(const std::vector<OpenQuestion>& questions) {
    std::vector<const Formula*> formulas(questions.size());
    std::ranges::transform(questions, formulas.begin(), &OpenQuestion::formula);
    return formulas;
  }

  template <class Test>
  void run_while(OpenQuestions& open, const Test& is_due) {
    while (is_due() && !open.all_decided() && !open.lacks_only_shorter_traces())
      open.add_proofs([&](std::span<const OpenGoal> goals) { solver_.run_round(goals); });
  }

  GoalSolver solver_;
  std::atomic<std::uint64_t> expanded_{0}, edges_{0};
  std::uint64_t levels_ = 0, abstract_ = 0;
};

// The search in one packing.
class SafetySearch final : public Inspector {
 public:
  SafetySearch(const ModelPtr& model, const std::vector<OpenQuestion>& questions, Job& job,
               Ranks& ranks, Partition& partition, Archive* archive, std::uint64_t most_states,
               SolverTurns* turns)
      : model_(model),
        job_(job),
        ranks_(ranks),
        partition_(partition),
        archive_(archive),
        most_states_(most_states),
        turns_(turns),
        open_(*model, questions, job.threads()),
        tracer_(ranks.size() > 1 ? rank_tracer(model, job, ranks, partition)
                                 : ordered_tracer(model, job)) {}

  // Returns whether the search has seen every state.
  bool run(const std::optional<SavedHeading>& saved) try {
    if (saved) restore(saved->findings);
    const Exploration figures = saved && saved->finished ? saved->figures : search(saved);
    if (saved && saved->finished) open_.review(false);
    require_sound(open_.all_decided(), "the checkpoint is damaged: it lacks answers");
    // The search has given its memory back, so the last traces have all of it.
    if (!open_.lacks_traces()) return open_.finished();
    const std::optional<LimitReached> limit = add_traces();
    if (archive_ != nullptr) save_result({figures, true, findings(), model_}, ranks_, *archive_);
    if (limit) throw LimitReached(*limit);
    return open_.finished();
  } catch (const LimitReached&) {
    if (archive_ == nullptr) open_.give_up_shortest_traces();
    throw;
  }

  bool needs_every_edge() const override { return open_.needs_every_edge(); }

  bool inspect(unsigned worker, const Batch& states, const Successors& edges) override {
    if (turns_ != nullptr) turns_->count(states, edges);
    return open_.inspect(worker, states, edges, level_) || last_level_ ||
           (only_shortens_ && search_->states() >= kStatesForShortestTrace);
  }

  void note_unbounded(const LimitReached& proof) override {
    const std::scoped_lock lock(mutex_);
    unbounded_ = proof.what();
  }

  std::string findings() override {
    share_findings();
    ByteWriter out;
    open_.save(out.text(unbounded_).number(level_).number(states_up_to_level_));
    return out.bytes;
  }

 private:
  void restore(std::string_view bytes) {
    ByteReader in(bytes);
    unbounded_ = in.text();
    level_ = in.number();
    states_up_to_level_ = in.number();
    open_.restore(in);
    in.finish();
  }

  // Goes on until every question is decided, or else saves and throws LimitReached.
  Exploration search(const std::optional<SavedHeading>& saved) {
    SearchDriver driver(model_, job_, {.archive = archive_}, ranks_, partition_, this);
    search_ = &driver.search();
    if (turns_ != nullptr) turns_->start();
    for (driver.start(saved);; driver.run_level()) {
      if (driver.level_inspected()) {
        share_findings();
        open_.review(driver.finished());
        try_proofs(driver.states());
      }
      if (driver.stopped() || is_hopeless()) prove_what_is_left(driver);
      only_shortens_ = open_.lacks_only_shorter_traces();
      if (driver.stopped() || stopped_proof_ || is_hopeless() ||
          job_.engine() == Engine::symbolic || driver.states() >= kStatesForShortestTrace) {
        open_.accept_any_trace();
      }
      if (open_.all_decided()) return driver.finish(true);
      if (const std::optional<LimitReached> limit = reason_to_stop(driver)) {
        driver.finish();
        throw driver.search().explain(*limit);
      }
      TRAWL_ASSERT(!driver.over());
      if (driver.next_level() != level_) states_up_to_level_ = driver.states();
      level_ = driver.next_level();
      last_level_ = is_hopeless();
    }
  }

  // Traces are made at once, since none can be made after the time limit or an interrupt.
  std::optional<LimitReached> reason_to_stop(const SearchDriver& driver) {
    if (open_.lacks_traces()) {
      if (std::optional<LimitReached> limit = add_traces()) return limit;
    }
    if (stopped_proof_) return stopped_proof_;
    constexpr std::uint64_t kShareIfInfinite = 32;
    if (driver.states() > most_states_ / (unbounded_.empty() ? 1 : kShareIfInfinite))
      return LimitReached(Limit::size, "too many states");
    if (driver.stopped() || !driver.level_inspected() || !is_hopeless()) return driver.stopped();
    return LimitReached(Limit::unbounded, fmt::format("{}, and its first {} states give no answer",
                                                      unbounded_, states_up_to_level_));
  }

  // A model that may well be finite gets little of the time. Each try has four times the last one's
  // states, so all together cost about as much as the last.
  void try_proofs(std::uint64_t states) try {
    if (turns_ != nullptr) {
      // No trace can be made once a limit has struck.
      if ((stopped_proof_ = add_traces_so_far())) return;
      turns_->keep_up(open_, states, !unbounded_.empty());
    }
    constexpr std::uint64_t kFirstUnproved = 1 << 18, kFactor = 64, kLeast = 1 << 20,
                            kMost = 1 << 24;
    const std::uint64_t budget = !unbounded_.empty() ? std::clamp(kFactor * states, kLeast, kMost)
                                 : states >= kFirstUnproved ? states / kFactor
                                                            : 0;
    if (open_.all_decided() || budget == 0 || budget < std::min(4 * proof_budget_, kMost) ||
        budget <= proof_budget_) {
      return;
    }
    proof_budget_ = budget;
    // An abstraction that is not small is seldom better than the methods for nets, so it waits for
    // them.
    constexpr std::uint64_t kSmallAbstraction = 1 << 14;
    if (turns_ != nullptr && budget >= kLeast) {
      prove_on_abstraction(kSmallAbstraction);
      turns_->expect_abstract_states(budget);
      turns_->keep_up(open_, states, !unbounded_.empty());
    }
    prove_on_abstraction(budget);
  } catch (const LimitReached& limit) {
    stopped_proof_ = limit;
  }

  void prove_on_abstraction(std::uint64_t budget) {
    ranks_.together([&] {
      open_.add_proofs([&](std::span<const OpenGoal> open) {
        std::vector<Formula> goals;
        for (const OpenGoal& goal : open) goals.push_back(goal.formula);
        std::vector<Proof> found = prove(model_, goals, budget, job_);
        for (std::size_t i = 0; i < open.size(); ++i) open[i].proof->add(std::move(found[i]));
      });
    });
  }

  void prove_what_is_left(const SearchDriver& driver) try {
    const Limit limit = driver.stopped() ? driver.stopped()->limit() : Limit::unbounded;
    if (turns_ != nullptr && limit != Limit::time && limit != Limit::interrupt && !stopped_proof_)
      turns_->go_on_alone(open_);
  } catch (const LimitReached& limit) {
    stopped_proof_ = limit;
  }

  // An infinite model may still reach a goal, but it never shows that a bound is the greatest.
  bool is_hopeless() const {
    if (unbounded_.empty()) return false;
    const bool user_sets_limit = job_.max_states() != JobOptions().max_states;
    return !open_.seeks_goal() ||
           (!user_sets_limit && states_up_to_level_ >= kStatesOfInfiniteModel);
  }

  std::optional<LimitReached> add_traces_so_far() {
    return open_.lacks_traces() && !open_.all_decided() ? add_traces() : std::nullopt;
  }

  // Returns the limit that stopped any rank.
  std::optional<LimitReached> add_traces() try {
    open_.add_traces([this](const Goal& goal) {
      Trace trace;
      ranks_.together([&] { trace = tracer_(goal); });
      return trace;
    });
    return std::nullopt;
  } catch (const LimitReached& limit) {
    return limit;
  }

  void share_findings() {
    if (ranks_.size() == 1) return;
    ByteWriter out;
    open_.write_findings(out.text(unbounded_));
    for (const std::string& report : ranks_.gather(out.bytes)) {
      ByteReader in(report);
      if (const std::string_view proof = in.text(); !proof.empty()) unbounded_ = proof;
      open_.read_findings(in);
    }
  }

  ModelPtr model_;
  Job& job_;
  Ranks& ranks_;
  Partition& partition_;
  Archive* archive_;
  std::uint64_t most_states_;
  SolverTurns* turns_;  // may be null
  OpenQuestions open_;
  Tracer tracer_;
  std::uint64_t level_ = 0, states_up_to_level_ = 1;  // those of the level itself included
  const Search* search_ = nullptr;                    // while it runs
  bool last_level_ = false, only_shortens_ = false;
  std::uint64_t proof_budget_ = 0;  // of the last try
  std::optional<LimitReached> stopped_proof_;
  std::mutex mutex_;
  std::string unbounded_;  // the proof that the model is infinite, or empty
};

class GraphWatcher final : public SafetyWatcher {
 public:
  GraphWatcher(const std::vector<OpenQuestion>& questions, Job& job)
      : questions_(questions), job_(job) {}

  void start(const OrderedSearch& search) override {
    search_ = &search;
    open_.reset();
    model_ = search.model();
    open_ = std::make_unique<OpenQuestions>(*model_, questions_, job_.threads());
    if (!turns_ && job_.engine() != Engine::explicit_states)
      turns_.emplace(model_, questions_, job_);
    if (turns_) turns_->start();
  }

  void inspect(const OrderedSearch::Block& block) override {
    if (turns_) turns_->count(block.states, block.edges);
    open_->inspect(block.worker, block.states, block.edges, search_->depth());
  }

  void end_round() override {
    open_->review(search_->finished());
    add_traces();
    if (turns_) turns_->keep_up(*open_, search_->expanded(), search_->unbounded().has_value());
    if (search_->expanded() >= kStatesForShortestTrace || job_.engine() == Engine::symbolic)
      accept_any_trace();
    add_traces();
  }

  void accept_any_trace() override {
    if (open_) open_->accept_any_trace();
  }

 private:
  void add_traces() {
    if (!open_->lacks_traces()) return;
    open_->add_traces(
        [this](const Goal& goal) { return first_shortest_trace(*search_, goal, job_); });
  }

  std::vector<OpenQuestion> questions_;
  Job& job_;
  const OrderedSearch* search_ = nullptr;
  ModelPtr model_;
  std::unique_ptr<OpenQuestions> open_;
  std::optional<SolverTurns> turns_;
};

}  // namespace

bool is_safety_question(const Formula& formula) {
  return std::ranges::all_of(formula.nodes(), [&](const Formula::Node& node) {
    if (node.op != Formula::Op::exists_until) return !node.is_about_a_path();
    return !node.deadline && formula[node.operands[0]].is_true() &&
           !formula[node.operands[1]].temporal;
  });
}

ModelPtr remembering_for(const ModelPtr& model, const std::vector<OpenQuestion>& questions) {
  StepEvents events;
  for (const OpenQuestion& question : questions)
    add_untold_events(*model, *question.formula, events);
  return remembering(model, std::move(events));
}

bool answer_safety_questions(const ModelPtr& model, const std::vector<OpenQuestion>& questions,
                             Job& job, Ranks& ranks, Archive* archive, std::uint64_t most_states) {
  bool whole = false;
  std::optional<SolverTurns> turns;
  if (job.engine() != Engine::explicit_states && ranks.size() == 1 && archive == nullptr &&
      most_states == UINT64_MAX) {
    turns.emplace(model, questions, job);
  }
  const auto attempt = [&](const ModelPtr& packed, Partition& partition,
                           const std::optional<SavedHeading>& saved) {
    whole = SafetySearch(packed, questions, job, ranks, partition, archive, most_states,
                         turns ? &*turns : nullptr)
                .run(saved);
  };
  ranks.together([&] { search_until_it_fits(model, ranks, archive, attempt); });
  return whole;
}

std::unique_ptr<SafetyWatcher> safety_watcher(const std::vector<OpenQuestion>& questions,
                                              Job& job) {
  return std::make_unique<GraphWatcher>(questions, job);
}

}  // namespace trawl
