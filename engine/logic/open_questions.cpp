#include "engine/logic/open_questions.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <span>
#include <utility>

#include "engine/logic/trace_bytes.hpp"

namespace trawl {
namespace {

bool is_plain_deadlock(const Formula& formula, Formula::NodeId id) {
  bool positive = true;
  for (; formula[id].op == Formula::Op::negation; positive = !positive)
    id = formula[id].operands[0];
  return positive && formula[id].op == Formula::Op::deadlock;
}

void write_answer(ByteWriter& out, const Answer& answer) {
  out.number(answer.holds ? 1 : 0).number(answer.holds == true ? 1 : 0);
  out.number(answer.bound ? 1 : 0).real(answer.bound.value_or(0)).number(answer.trace ? 1 : 0);
  if (answer.trace) write_trace_texts(out, *answer.trace);
}

Answer read_answer(ByteReader& in) {
  Answer answer;
  const bool has_verdict = in.number() != 0, holds = in.number() != 0, has_bound = in.number() != 0;
  const double bound = in.real();
  if (has_verdict) answer.holds = holds;
  if (has_bound) answer.bound = bound;
  if (in.number() != 0) answer.trace = read_trace_texts(in);
  return answer;
}

}  // namespace

OpenQuestions::OpenQuestions(const Model& model, const std::vector<OpenQuestion>& questions,
                             unsigned workers)
    : model_(model), workers_(workers) {
  for (const auto [formula, answer] : questions)
    asked_.push_back({all_.include(*formula), answer, formula->wants_trace});
  findings_.resize(all_.nodes().size());
  proofs_.resize(all_.nodes().size());
  open_ = asked_;
  watch_open_questions();
}

bool OpenQuestions::seeks_goal() const {
  return std::ranges::any_of(open_, [&](const Asked& open) {
    return all_[open.root].temporal || proofs_[open.root].ceiling;
  });
}

// The goals that are not met yet and the bounds; before the first review, all other conditions too.
void OpenQuestions::watch_open_questions() {
  std::erase_if(open_, [](const Asked& open) { return open.answer->known(); });
  std::vector<NodeId> roots;
  watched_.clear();
  const auto watch = [&](NodeId id, bool in_all_states) {
    const bool is_bound = all_[id].op == Formula::Op::bound;
    const bool unmet = in_all_states && !findings_[id].found() && !proofs_[id].ceiling;
    if (!all_[id].temporal && (is_bound || unmet || !reviewed_)) watched_.push_back(id);
  };
  for (const Asked& open : open_) {
    roots.push_back(open.root);
    watch(open.root, false);
  }
  const std::vector<bool> needed = all_.needed_by(roots);
  for (NodeId id = 0; id < needed.size(); ++id) {
    if (!needed[id] || !all_[id].temporal) continue;
    const bool is_goal = all_[id].op == Formula::Op::exists_until;
    for (const NodeId operand : all_[id].operands) {
      if (!all_[operand].is_true() || !is_goal || operand == all_[id].operands[1]) {
        watch(operand, is_goal);
      }
    }
  }
  const auto is_evaluated = [&](NodeId id) { return !is_plain_deadlock(all_, id); };
  evaluated_ =
      std::stable_partition(watched_.begin(), watched_.end(), is_evaluated) - watched_.begin();
  needs_every_edge_ = reads_edges(all_, std::span(watched_).first(evaluated_));
  met_ = std::vector<std::atomic<bool>>(watched_.size());
  unmet_ = watched_.size();
  for (auto& worker : workers_) worker.reset();
}

void OpenQuestions::note(Worker& own, std::size_t watched, const Finding& finding) {
  if (own.findings[watched].found()) return;
  own.findings[watched] = finding;
  if (!met_[watched].exchange(true)) --unmet_;
}

bool OpenQuestions::inspect(unsigned worker, const Batch& states, const Successors& edges,
                            std::uint64_t level) {
  std::unique_ptr<Worker>& own = workers_[worker];
  if (!own) {
    own = std::make_unique<Worker>(
        Worker{Conditions(model_, all_, std::span(watched_).first(evaluated_)),
               std::vector<Finding>(watched_.size())});
  }
  const auto record = [&](std::size_t /*first*/) {
    for (std::size_t i = 0; i < evaluated_; ++i) {
      if (all_[watched_[i]].op == Formula::Op::bound) {
        own->findings[i].improve({own->conditions.greatest(watched_[i]).first, level});
      } else if (own->conditions.lanes(watched_[i]) != 0) {
        note(*own, i, {1, level});
      }
    }
  };
  if (evaluated_ != 0) {
    evaluate_batch(model_, own->conditions, states, needs_every_edge_ ? &edges : nullptr,
                   level == 0, Conditions::kLanes, std::cref(record));
  }
  for (std::size_t i = evaluated_; edges.deadlocks != 0 && i < watched_.size(); ++i) {
    note(*own, i, {1, level});
  }
  return unmet_.load(std::memory_order_relaxed) == 0;
}

void OpenQuestions::add_finding(NodeId node, const Finding& finding) {
  news_ |= finding.found() && !findings_[node].found();
  news_ |= finding.value == proofs_[node].ceiling;
  findings_[node].improve(finding);
}

void OpenQuestions::collect() {
  for (const auto& worker : workers_) {
    for (std::size_t i = 0; worker && i < watched_.size(); ++i) {
      add_finding(watched_[i], worker->findings[i]);
    }
  }
}

void OpenQuestions::review(bool finished) {
  finished_ |= finished;
  collect();
  if (!std::exchange(news_, false) && !finished_) return;
  reviewed_ = true;
  decide_what_is_known();
  watch_open_questions();
}

void OpenQuestions::add_proofs(const std::function<void(std::span<const OpenGoal>)>& solve) {
  std::vector<NodeId> traced;
  for (const Asked& open : open_) {
    if (open.wants_trace) traced.push_back(open.root);
  }
  const std::vector<bool> wants_trace = all_.needed_by(traced);
  std::vector<OpenGoal> goals;
  for (const NodeId node : watched_) {
    if (proofs_[node].is_settled()) continue;
    goals.push_back({node, all_.part(node), &proofs_[node]});
    goals.back().formula.wants_trace = wants_trace[node];
  }
  std::exception_ptr failure;
  try {
    solve(goals);
  } catch (const LimitReached&) {
    failure = std::current_exception();
  }
  news_ = true;
  review(false);
  if (failure) std::rethrow_exception(failure);
}

bool OpenQuestions::lacks_only_shorter_traces() const {
  if (std::ranges::none_of(proofs_, &Proof::is_reached)) return false;
  const std::vector<Knowledge> known = knowledge(/*any_trace=*/true);
  return std::ranges::all_of(open_, [&](const Asked& open) {
    return all_[open.root].op == Formula::Op::bound ? proofs_[open.root].is_reached
                                                    : known[open.root].holds.has_value();
  });
}

void OpenQuestions::accept_any_trace() {
  if (any_trace_ || std::ranges::none_of(proofs_, &Proof::is_reached)) return;
  any_trace_ = news_ = true;
  review(false);
}

std::vector<OpenQuestions::Knowledge> OpenQuestions::knowledge(bool any_trace) const {
  std::vector<Knowledge> known;
  known.reserve(all_.nodes().size());
  for (NodeId id = 0; id < all_.nodes().size(); ++id) known.push_back(deduce(id, known, any_trace));
  return known;
}

OpenQuestions::Knowledge OpenQuestions::deduce(NodeId id, const std::vector<Knowledge>& known,
                                               bool any_trace) const {
  const Formula::Node& node = all_[id];
  if (!node.temporal) return {findings_[id].level == 0};
  if (node.op == Formula::Op::exists_until) {
    const NodeId goal = node.operands[1];
    if (findings_[goal].found()) return {true, goal};
    if (finished_) return {false};
    const Proof& proof = proofs_[goal];
    if (proof.is_reached && any_trace) return {true, goal, proof.method};
    return proof.ceiling ? Knowledge{.holds = false, .method = proof.method} : Knowledge{};
  }
  if (node.op == Formula::Op::negation) {
    const Knowledge& inner = known[node.operands[0]];
    return inner.holds ? Knowledge{!*inner.holds, inner.shown_by, inner.method} : inner;
  }
  // One operand with the deciding value settles the node. Otherwise all must be known.
  const bool deciding = node.op == Formula::Op::disjunction;
  Knowledge result{!deciding};
  for (const NodeId operand : node.operands) {
    if (!known[operand].holds && result.holds != deciding) result.holds.reset();
    if (known[operand].holds == deciding) result.holds = deciding;
  }
  for (const NodeId operand : node.operands) {
    if (known[operand].holds == result.holds && !result.shown_by) {
      result.shown_by = known[operand].shown_by;
      if (result.shown_by || result.method.empty()) result.method = known[operand].method;
    }
  }
  return result;
}

bool OpenQuestions::decide_bound(const Asked& open) {
  const double value = findings_[open.root].value;
  const Proof& proof = proofs_[open.root];
  const bool is_found = finished_ || value == proof.ceiling;
  const Answer answer{.bound = is_found ? value : proof.ceiling,
                      .method = finished_ ? "" : proof.method};
  if (is_found && open.wants_trace) {
    decided_.push_back({answer, open.root, open.answer});
  } else if (is_found || (proof.is_reached && (any_trace_ || !open.wants_trace))) {
    *open.answer = answer;
    open.answer->trace = proof.trace;
  } else {
    return false;
  }
  return true;
}

void OpenQuestions::decide_what_is_known() {
  const std::vector<Knowledge> traced = knowledge(any_trace_), untraced = knowledge(true);
  std::erase_if(open_, [&](const Asked& open) {
    if (all_[open.root].op == Formula::Op::bound) return decide_bound(open);
    if (const Knowledge& verdict = (open.wants_trace ? traced : untraced)[open.root];
        !verdict.holds) {
      return false;
    } else if (open.wants_trace && verdict.shown_by && findings_[*verdict.shown_by].found()) {
      decided_.push_back({{.holds = verdict.holds}, *verdict.shown_by, open.answer});
    } else {
      open.answer->holds = verdict.holds;
      open.answer->method = verdict.method;
      if (verdict.shown_by) open.answer->trace = proofs_[*verdict.shown_by].trace;
    }
    return true;
  });
}

// The nearest goals come first, so that a limit takes the fewest answers away.
void OpenQuestions::add_traces(const Tracer& tracer) {
  std::ranges::stable_sort(decided_, std::greater(),
                           [&](const Decided& one) { return findings_[one.goal].level; });
  for (; !decided_.empty(); decided_.pop_back()) {
    Decided& next = decided_.back();
    next.verdict.trace = tracer({all_, next.goal, findings_[next.goal]});
    *next.answer = std::move(next.verdict);
  }
}

void OpenQuestions::give_up_shortest_traces() {
  for (Decided& one : std::exchange(decided_, {})) {
    const Proof& proof = proofs_[one.goal];
    one.verdict.trace = proof.trace;
    one.verdict.method =
        proof.trace ? proof.method : "found by the search; a limit came before its trace";
    *one.answer = std::move(one.verdict);
  }
}

void OpenQuestions::write_findings(ByteWriter& out) {
  collect();
  out.number(std::ranges::count_if(findings_, &Finding::found));
  for (NodeId id = 0; id < findings_.size(); ++id) {
    if (findings_[id].found()) out.number(id).real(findings_[id].value).number(findings_[id].level);
  }
}

void OpenQuestions::read_findings(ByteReader& in) {
  for (std::uint64_t left = in.number(); left != 0; --left) {
    const auto node = static_cast<NodeId>(in.number_below(findings_.size()));
    add_finding(node, {in.real(), in.number()});
  }
}

// A question that lacks its trace is saved as open. The same findings decide it again.
void OpenQuestions::save(ByteWriter& out) {
  out.number(findings_.size()).number(reviewed_ ? 1 : 0).number(finished_ ? 1 : 0);
  write_findings(out);
  for (const Asked& asked : asked_) write_answer(out, *asked.answer);
  for (const Asked& asked : asked_) out.text(asked.answer->method);
  for (const Proof& proof : proofs_)
    out.number(proof.ceiling ? 1 : 0).real(proof.ceiling.value_or(0)).text(proof.method);
  for (const Asked& asked : asked_) {
    if (asked.answer->trace) write_trace_details(out, *asked.answer->trace);
  }
}

void OpenQuestions::restore_proofs(ByteReader& in) {
  for (const Asked& asked : asked_) asked.answer->method = in.text();
  for (Proof& proof : proofs_) {
    const bool has_ceiling = in.number() != 0;
    if (const double ceiling = in.real(); has_ceiling) proof.ceiling = ceiling;
    proof.method = in.text();
  }
}

void OpenQuestions::restore(ByteReader& in) {
  require_sound(in.number() == findings_.size(), "the checkpoint is of other questions");
  reviewed_ = in.number() != 0;
  finished_ = in.number() != 0;
  read_findings(in);
  for (const Asked& asked : asked_) {
    if (Answer saved = read_answer(in); saved.known()) *asked.answer = std::move(saved);
  }
  if (!in.at_end()) restore_proofs(in);
  for (const Asked& asked : asked_) {
    std::optional<Trace>& trace = asked.answer->trace;
    if (!trace) continue;
    trace->shortest = asked.answer->method.empty();  // as far as the texts alone tell
    if (!in.at_end()) read_trace_details(in, *trace);
  }
  watch_open_questions();
}

}  // namespace trawl
