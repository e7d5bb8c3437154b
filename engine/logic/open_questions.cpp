#include "engine/logic/open_questions.hpp"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

namespace trawl {

void evaluate_batch(const Model& model, Conditions& conditions, const Batch& states,
                    const Successors& edges, bool starts_with_initial, std::size_t lanes,
                    const std::function<void(std::size_t)>& use) {
  const auto step_of = [&](StepId id) { return model.step(id); };
  const std::size_t words = model.state_words();
  for (std::size_t first = 0, edge = 0; first < states.size; first += lanes) {
    conditions.clear();
    for (std::size_t i = first; i < std::min(states.size, first + lanes); ++i) {
      conditions.add_state({states.states + i * words, words}, starts_with_initial && i == 0);
      for (; edge < edges.size() && edges.sources()[edge] == i; ++edge) {
        conditions.add_edge(edges.labels()[edge], step_of);
      }
    }
    conditions.evaluate();
    use(first);
  }
}

OpenQuestions::OpenQuestions(const Model& model, const std::vector<OpenQuestion>& questions,
                             unsigned workers)
    : model_(model), workers_(workers) {
  for (const auto [formula, answer] : questions) {
    if (!answer->known()) open_.push_back({all_.include(*formula), answer});
  }
  findings_.resize(all_.nodes().size());
  watch_open_questions();
}

// The goals of EF that are not met yet and the bounds; in the first round, all other conditions.
void OpenQuestions::watch_open_questions() {
  std::vector<NodeId> roots;
  watched_.clear();
  const auto watch = [&](NodeId id, bool in_all_states) {
    const bool is_bound = all_[id].op == Formula::Op::bound;
    const bool unmet = in_all_states && findings_[id].state == kNoState;
    if (!all_[id].temporal && (is_bound || unmet || !reviewed_)) watched_.push_back(id);
  };
  for (const Open& open : open_) {
    roots.push_back(open.root);
    watch(open.root, false);
  }
  const std::vector<bool> needed = all_.needed_by(roots);
  for (NodeId id = 0; id < needed.size(); ++id) {
    if (!needed[id] || !all_[id].temporal) continue;
    const bool is_goal = all_[id].op == Formula::Op::exists_until;
    for (const NodeId operand : all_[id].operands) watch(operand, is_goal);
  }
  for (auto& worker : workers_) worker.reset();
}

void OpenQuestions::inspect(unsigned worker, const Batch& states, const Successors& edges,
                            StateId first, StateId stride) {
  std::unique_ptr<Worker>& own = workers_[worker];
  if (!own) {
    own = std::make_unique<Worker>(
        Worker{Conditions(model_, all_, watched_), std::vector<Finding>(watched_.size())});
  }
  const auto record = [&](std::size_t first_lane) {
    const auto name = [&](unsigned lane) -> StateId {
      return first + (first_lane + lane) * stride;
    };
    for (std::size_t i = 0; i < watched_.size(); ++i) {
      if (all_[watched_[i]].op == Formula::Op::bound) {
        const auto [value, lane] = own->conditions.greatest(watched_[i]);
        own->findings[i].improve({value, name(lane)});
      } else if (const Word lanes = own->conditions.lanes(watched_[i])) {
        own->findings[i].improve({1, name(std::countr_zero(lanes))});
      }
    }
  };
  evaluate_batch(model_, own->conditions, states, edges, first == kInitialState, Conditions::kLanes,
                 record);
}

std::vector<Finding> OpenQuestions::collect() const {
  std::vector<Finding> found(watched_.size());
  for (const auto& worker : workers_) {
    for (std::size_t i = 0; worker && i < found.size(); ++i) found[i].improve(worker->findings[i]);
  }
  return found;
}

void OpenQuestions::review(const std::vector<Finding>& found, bool finished,
                           const TraceTo& trace_to) {
  bool met = false;
  for (std::size_t i = 0; i < watched_.size(); ++i) {
    findings_[watched_[i]].improve(found[i]);
    met |= found[i].state != kNoState && all_[watched_[i]].op != Formula::Op::bound;
  }
  if (reviewed_ && !met && !finished) return;
  reviewed_ = true;
  answer_what_is_known(finished, trace_to);
  watch_open_questions();
}

void OpenQuestions::check_hope(const LimitReached& unbounded, std::uint64_t states,
                               const Job& job) const {
  const bool user_sets_limit = job.max_states() != JobOptions().max_states;
  const auto seeks_goal = [&](const Open& open) { return all_[open.root].temporal; };
  if ((user_sets_limit || states < kStatesOfInfiniteModel) &&
      std::ranges::any_of(open_, seeks_goal))
    return;
  throw LimitReached(Limit::unbounded, fmt::format("{}, and its first {} states give no answer",
                                                   unbounded.what(), states));
}

OpenQuestions::Knowledge OpenQuestions::deduce(NodeId id, const std::vector<Knowledge>& known,
                                               bool finished) const {
  const Formula::Node& node = all_[id];
  if (!node.temporal) return {findings_[id].state == kInitialState};
  if (node.op == Formula::Op::exists_until) {
    const NodeId goal = node.operands[1];
    if (findings_[goal].state != kNoState) return {true, goal};
    return finished ? Knowledge{false} : Knowledge{};
  }
  if (node.op == Formula::Op::negation) {
    const Knowledge& inner = known[node.operands[0]];
    return inner.holds ? Knowledge{!*inner.holds, inner.shown_by} : inner;
  }
  // One operand with the deciding value settles it. Otherwise it needs them all.
  const bool deciding = node.op == Formula::Op::disjunction;
  Knowledge result{!deciding};
  for (const NodeId operand : node.operands) {
    if (!known[operand].holds && result.holds != deciding) result.holds.reset();
    if (known[operand].holds == deciding) result.holds = deciding;
  }
  for (const NodeId operand : node.operands) {
    if (known[operand].holds == result.holds && !result.shown_by) {
      result.shown_by = known[operand].shown_by;
    }
  }
  return result;
}

void OpenQuestions::answer_what_is_known(bool finished, const TraceTo& trace_to) {
  std::vector<Knowledge> known;
  for (NodeId id = 0; id < all_.nodes().size(); ++id) known.push_back(deduce(id, known, finished));
  const auto trace = [&](std::optional<NodeId> id) {
    return id ? std::optional(trace_to(*id, findings_[*id])) : std::nullopt;
  };
  std::erase_if(open_, [&](const Open& open) {
    if (all_[open.root].op == Formula::Op::bound) {
      if (finished) *open.answer = {.bound = findings_[open.root].value, .trace = trace(open.root)};
    } else if (const Knowledge& verdict = known[open.root]; verdict.holds) {
      *open.answer = {.holds = verdict.holds, .trace = trace(verdict.shown_by)};
    }
    return open.answer->known();
  });
}

}  // namespace trawl
