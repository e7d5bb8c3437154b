#include "engine/testing/partial/goal_graph.hpp"

#include <algorithm>
#include <cstddef>
#include <string>

#include <xxhash.h>

#include "engine/support/call_meter.hpp"

namespace trawl {

GoalGraph::GoalGraph(const ModelPtr& model, const Aims& aims, Job& job)
    : aims_(aims),
      job_(job),
      graph_(model, {}, {[this](const Step& step, LabelId) { learn(step); }}),
      visits_{Visit{.depth = 0}},
      meetings_(aims.size()),
      ruled_out_(aims.cut_off),
      unmet_(std::count(aims.cut_off.begin(), aims.cut_off.end(), false)),
      values_(model->outline().parts.size()) {
  for (const Aims::Condition& one : aims.conditions)
    roots_.push_back(formula_.include(one.formula));
  aims.along(model->outline().start, found_);
  for (const Goal goal : found_) meet(goal, {kInitialState});
  graph_.arrows(kInitialState);  // a limit here leaves nothing to test
  expand(kInitialState);
}

void GoalGraph::learn(const Step& step) {
  KindKey key{step.transitions, {}};
  aims_.along(step, key.second);
  const auto [kind, fresh] = kind_numbers_.emplace(std::move(key), kinds_.size());
  if (fresh) kinds_.push_back(&kind->first);
  label_kinds_.push_back(kind->second);
}

Arrows GoalGraph::arrows(StateId state) {
  job_.check();
  if (visits_[state].cost == 0) expand(state);
  const Arrows all = visits_[state].stuck ? Arrows() : graph_.arrows(state);
  work_ += 1 + all.size() / 8;
  return all;
}

void GoalGraph::expand(StateId state) {
  constexpr std::uint64_t kForState = 8, kForArrow = 4, kTextInUnit = 32, kCallsInUnit = 8,
                          kForLimit = 10'000;
  const std::size_t known_kinds = kinds_.size();
  const CallMeter meter;
  Arrows all;
  try {
    all = graph_.arrows(state);
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::size) throw;
    visits_[state].stuck = true;
    work_ += visits_[state].cost = kForLimit;
    return;
  }
  listed_ = state;
  expanded_.push_back(state);
  job_.show_progress("states", expanded_.size());
  if (kinds_.size() > known_kinds) landmarks_.push_back(state);

  std::uint64_t cost = kForState + survey(state, all.size());
  for (std::uint32_t choice = 0; choice < all.size(); ++choice) {
    const Arrow& arrow = all[choice];
    const Texts& texts = graph_.texts();
    cost += kForArrow + (texts[arrow.input].size() + texts[arrow.output].size()) / kTextInUnit;
    for (const Goal goal : kinds_[kind_of(arrow)]->second) meet(goal, {state, choice});
  }
  work_ += visits_[state].cost = std::min<std::uint64_t>(cost, kNone);
  work_ += meter.calls() / kCallsInUnit;
  find_goals_in(state, found_);
  for (const Goal goal : found_) meet(goal, {state});
}

// Queues the state by how rare it is, and returns what its data costs. Each arrow may make a copy
// of the largest part, and a value that is new has to be read by the model's code.
std::uint64_t GoalGraph::survey(StateId state, std::size_t arrow_count) {
  constexpr std::uint64_t kBytesInUnit = 64, kReadings = 4;
  held_.clear();
  graph_.model()->contents(graph_.packed(state), held_);
  std::uint64_t rarity = kUnlimited, largest = 0, bytes = 0;
  for (std::size_t at = 0; at < held_.size(); ++at) {
    const Holding& holding = held_[at];
    const std::uint64_t seen = ++sightings_[XXH3_64bits(&holding, sizeof holding)];
    bytes = sizeof holding + (at > 0 && held_[at - 1].part == holding.part ? bytes : 0);
    if (seen == 1) {
      ++values_[holding.part];
      bytes += kReadings * graph_.model()->value_text(holding.value).size();
    }
    largest = std::max(largest, bytes);
    rarity = std::min(rarity, seen * values_[holding.part]);
  }
  rarest_.emplace(rarity, state);
  return held_.size() / 2 + arrow_count * largest / kBytesInUnit;
}

void GoalGraph::find_goals_in(StateId state, std::vector<Goal>& out) {
  out.clear();
  if (!aims_.by_held.empty()) {
    held_.clear();
    graph_.model()->contents(graph_.packed(state), held_);
    work_ += held_.size() / 2;
    for (const Holding& holding : held_) {
      const std::vector<Goal>& goals = aims_.by_held[holding.part];
      out.insert(out.end(), goals.begin(), goals.end());
    }
  }
  if (roots_.empty()) return;
  if (judged_ != graph_.model()) {
    conditions_.emplace(*graph_.model(), formula_, roots_);
    judged_ = graph_.model();
  }
  conditions_->clear();
  conditions_->add_state(graph_.packed(state), state == kInitialState);
  for (const Arrow& arrow : graph_.arrows(state)) {
    conditions_->add_edge(graph_.label(arrow), [&](LabelId) {
      return Step{.input = std::string(graph_.texts()[arrow.input]),
                  .transitions = kinds_[kind_of(arrow)]->first};
    });
  }
  conditions_->evaluate();
  work_ += formula_.nodes().size();
  for (std::size_t at = 0; at < roots_.size(); ++at) {
    if (conditions_->lanes(roots_[at]) != 0) out.push_back(aims_.conditions[at].goal);
  }
}

void GoalGraph::meet(Goal goal, Meeting meeting) {
  Meeting& known = meetings_[goal];
  if (known.state == kNoState) {
    unmet_ -= ruled_out_[goal] ? 0 : 1;
    landmarks_.push_back(meeting.state);
  } else if (visits_[known.state].depth <= visits_[meeting.state].depth) {
    return;
  }
  known = meeting;
}

void GoalGraph::rule_out(Goal goal) {
  unmet_ -= is_unmet(goal) ? 1 : 0;
  ruled_out_[goal] = true;
}

// A depth only falls, so a state stays deeper than its parent, and the parents form no cycle.
StateId GoalGraph::take(StateId state, std::uint32_t choice) {
  const Arrow& arrow = graph_.arrows(state)[choice];
  if (arrow.target == kNoState && std::exchange(listed_, state) != state)
    work_ += visits_[state].cost / 2;
  const StateId target = graph_.target(state, arrow);
  visits_.resize(graph_.size());
  if (Visit& visit = visits_[target]; visits_[state].depth + 1 < visit.depth) {
    visit.parent = state;
    visit.choice = choice;
    visit.depth = visits_[state].depth + 1;
  }
  return target;
}

void GoalGraph::follow(const Choices& run) {
  for (StateId state = kInitialState; const std::uint32_t choice : run) {
    state = take(state, choice);
    if (arrows(state).empty()) return;
  }
}

bool GoalGraph::open_rarest() {
  if (rarest_.empty()) return false;
  const StateId state = rarest_.top().second;
  rarest_.pop();
  std::vector<StateId> targets(arrows(state).size());
  for (std::uint32_t choice = 0; choice < targets.size(); ++choice)
    targets[choice] = take(state, choice);
  for (const StateId target : targets) arrows(target);
  return true;
}

bool GoalGraph::is_met_along(const Arrow& arrow, Goal goal) const {
  return std::ranges::count(kinds_[kind_of(arrow)]->second, goal) != 0;
}

bool GoalGraph::is_met_in(StateId state, Goal goal) {
  arrows(state);
  if (visits_[state].stuck) return false;
  find_goals_in(state, found_);
  return std::ranges::count(found_, goal) != 0;
}

std::optional<Choices> GoalGraph::run_to(Goal goal) const {
  const Meeting& meeting = meetings_[goal];
  if (meeting.state == kNoState) return std::nullopt;
  Choices run;
  if (meeting.choice != kNone) run.push_back(meeting.choice);
  for (StateId state = meeting.state; state != kInitialState; state = visits_[state].parent)
    run.push_back(visits_[state].choice);
  std::ranges::reverse(run);
  return run;
}

}  // namespace trawl
