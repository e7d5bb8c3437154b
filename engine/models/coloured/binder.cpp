#include "engine/models/coloured/binder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/support/job.hpp"

namespace trawl::coloured {

Binder::Binder(const Core& core, Interpreter& interpreter)
    : PlanFollower(core.net, interpreter.evaluator(), interpreter.binding()),
      tokens_(core.tokens),
      interpreter_(interpreter) {
  clear();
}

void Binder::clear() {
  arena_.clear();
  bindings_.clear();
  nodes_.clear();
  checks_.clear();
  children_.clear();
  roots_.assign(net_.transitions.size(), WordMap::kAbsent);
}

void Binder::begin(std::uint32_t transition, std::span<const Multiset> marking,
                   std::vector<BindingId>& found) {
  transition_ = &net_.transitions[transition];
  index_ = transition;
  marking_ = marking;
  found_ = &found;
  picked_.resize(std::max(picked_.size(), transition_->plan.picks.size()));
  starts_ = transition_->samples;
  past_guard_ = is_one_off_ = false;
}

void Binder::find(std::uint32_t transition, std::span<const Multiset> marking, bool afresh,
                  std::vector<BindingId>& found) {
  begin(transition, marking, found);
  if (afresh || roots_[transition] == WordMap::kAbsent) roots_[transition] = extend(kNone, 0);
  descend(roots_[transition], 0);
}

void Binder::find_from(Starts starts, bool past_guard, std::uint32_t transition,
                       std::span<const Multiset> marking, std::vector<BindingId>& found) {
  begin(transition, marking, found);
  if (!starts.empty()) starts_ = starts;
  past_guard_ = past_guard;
  is_one_off_ = true;
  descend(extend(kNone, 0), 0);
}

void Binder::descend(BindingId first, std::size_t stage) {
  const auto& picks = transition_->plan.picks;
  const auto present = [&](const TokenMove& flow) {
    return holds(marking_[flow.place], flow, tokens_);
  };
  for (BindingId id = first; id != kNone; id = nodes_[id].next) {
    const Node node = nodes_[id];
    ++tried_;
    if (!std::all_of(checks_.begin() + node.first_check, checks_.begin() + node.end_check,
                     present)) {
      continue;
    }
    if (stage == picks.size()) {
      found_->push_back(id);
      continue;
    }
    const std::uint32_t place = transition_->inputs[picks[stage]].place;
    const bool timed = net_.places[place].timed;
    picked_[stage] = kPlainToken;
    tried_ += marking_[place].size();
    check_work();
    for (const Held& held : marking_[place]) {
      const TokenId colour = timed ? tokens_[held.token].colour : held.token;
      if (std::exchange(picked_[stage], colour) == colour) continue;
      BindingId child = is_one_off_ ? WordMap::kAbsent : children_.find(pair_key(id, colour));
      if (child == WordMap::kAbsent) {
        child = extend(id, stage + 1);
        if (!is_one_off_) children_.set(pair_key(id, colour), child);
      }
      if (child != kNone) descend(child, stage + 1);
    }
  }
}

// Makes the bindings that follow from the stage's pick, and returns the first.
BindingId Binder::extend(BindingId parent, std::size_t stage) {
  check_work();
  retention_.note_new_result(
      std::accumulate(picked_.begin(), picked_.begin() + stage, Word{index_} + 1,
                      [](Word key, TokenId colour) { return scramble(key) + colour; }));
  const BindingPlan& plan = transition_->plan;
  TokenMove picked;
  const auto first = static_cast<BindingId>(bindings_.size());
  if (parent == kNone) {
    const std::vector<ml::Value> unbound(starts_.empty() ? transition_->variables.size() : 0);
    for (const std::vector<ml::Value>& start : starts_.empty() ? Starts(&unbound, 1) : starts_) {
      interpreter_.enter(index_, start);
      taken_.clear();
      follow(stage, nullptr);
    }
  } else {
    interpreter_.enter(index_, bindings_[parent].values);
    picked = {transition_->inputs[plan.picks[stage - 1]].place, picked_[stage - 1], 1};
    const ml::Value value = tokens_[picked.colour].value;
    if (!interpreter_.evaluator().match(plan.patterns[stage - 1], value, interpreter_.binding())) {
      return kNone;
    }
    taken_.assign(bindings_[parent].taken.begin(), bindings_[parent].taken.end());
    follow(stage, bindings_[parent].fault);
  }
  nodes_.resize(bindings_.size());
  const TokenMoves checked = parent == kNone ? TokenMoves() : bindings_[parent].taken;
  for (BindingId id = first; id < bindings_.size(); ++id) {
    nodes_[id].next = id + 1 < bindings_.size() ? id + 1 : kNone;
    nodes_[id].first_check = checks_.size();
    for (const TokenMove& flow : bindings_[id].taken) {
      if (net_.places[flow.place].timed || flow == picked) continue;
      if (std::ranges::find(checked, flow) == checked.end()) checks_.push_back(flow);
    }
    nodes_[id].end_check = checks_.size();
  }
  return first < bindings_.size() ? first : kNone;
}

void Binder::check_work() const {
  WorkingFor::check();
  if (size() > most_size_ || tried_ > most_tried_) refuse_more_bindings();
}

void Binder::keep(std::exception_ptr fault) {
  // Picked values are parts of interned tokens, but computed ones would go with the next reset.
  for (const ml::VariableId variable : transition_->plan.computed) {
    ml::Value& value = interpreter_.binding()[variable];
    if (!value || value.is_integer()) continue;
    value = tokens_[interpreter_.intern_variable(variable, value)].value;
  }
  sorted_ = taken_;
  normalise(sorted_, tokens_);
  const TokenMoves taken = arena_.keep(sorted_);
  std::erase_if(sorted_, [&](const TokenMove& flow) { return !net_.places[flow.place].timed; });
  bindings_.push_back({arena_.keep(interpreter_.values(*transition_)), taken, arena_.keep(sorted_),
                       std::move(fault)});
}

}  // namespace trawl::coloured
