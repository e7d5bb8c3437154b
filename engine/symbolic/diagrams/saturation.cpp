#include "engine/symbolic/diagrams/saturation.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

namespace trawl::diagrams {

std::vector<PriorityClass> priority_classes(const petri::Rules& rules, const LevelOrder& order,
                                            Relations& relations) {
  std::map<std::int64_t, std::vector<const petri::Rule*>, std::greater<>> by_priority;
  for (const petri::Rule& rule : rules.all) by_priority[rule.priority].push_back(&rule);
  std::vector<PriorityClass> classes;
  for (auto& [priority, members] : by_priority) {
    std::vector<Relation> higher;
    if (!classes.empty()) {
      higher.push_back(classes.back().higher);
      for (const petri::Rule* rule : classes.back().rules) {
        higher.push_back(relations.guard(*rule, order));
      }
    }
    classes.push_back({std::move(members), relations.merge(std::move(higher))});
  }
  return classes;
}

Saturation::Saturation(const petri::Rules& rules, LevelOrder order)
    : rules_(rules),
      diagram_(std::make_unique<Diagram>(std::move(order))),
      forest_(diagram_->forest),
      disabled_(forest_, relations_),
      frames_(forest_.levels() + 1) {}

Work Saturation::work_to_start(const petri::Rules& rules) {
  return 50'000 + (1000 * rules.effect_count) + (200 * rules.initial.size());
}

// An open node holds markings that are reachable with the same tokens on the levels above it.
double Saturation::markings_seen() const {
  PairCache positions;
  std::vector<double> counts;
  const std::function<double(Node)> paths = [&](Node node) {
    if (node == kOne) return 1.0;
    if (const auto known = positions.find(node, 0)) return counts[*known];
    WorkingFor::check();
    double sum = 0;
    for (const Arc& arc : forest_.arcs(node)) sum += paths(arc.child);
    positions.add(node, 0, counts.size());
    counts.push_back(sum);
    return sum;
  };
  double most = paths(diagram_->markings);
  for (const Frame& frame : frames_) {
    double sum = 0;
    for (const Arc& arc : frame.node.arcs()) sum += paths(arc.child);
    most = std::max(most, sum);
  }
  return most;
}

void Saturation::file_rules() {
  events_.resize(frames_.size());
  for (const auto& [members, higher] : priority_classes(rules_, diagram_->order, relations_)) {
    std::map<Level, std::vector<Relation>> by_level;
    for (const petri::Rule* rule : members) {
      if (std::ranges::none_of(rule->effects, &petri::Effect::changes)) continue;
      const Relation chain = relations_.chain(rule->effects, diagram_->order);
      by_level[std::max(relations_.level(chain), relations_.level(higher))].push_back(chain);
    }
    for (auto& [level, chains] : by_level) {
      events_[level].push_back({relations_.merge(std::move(chains)), higher});
    }
  }
  forest_.spend(work_to_start(rules_));
}

void Saturation::fire_branches(Frame& frame, Arc arc, std::span<const Relations::Branch> branches) {
  for (; frame.branch < branches.size(); ++frame.branch) {
    const auto& [effect, next] = branches[frame.branch];
    if (!effect.allows(arc.tokens)) continue;
    const Node below = fire(arc.child, next);
    if (below == kEmpty) continue;
    const petri::Tokens after =
        effect.overflows(arc.tokens) ? petri::kUnlimited : effect.after(arc.tokens);
    frame.node.add(forest_, arc_tokens(after), below);
  }
  frame.branch = 0;
}

Node Saturation::close(Frame& frame, Level level) {
  const std::vector<Event>& events = events_[level];
  while (!events.empty() && (frame.closing || frame.node.has_changes())) {
    if (!frame.closing) frame.changed = frame.node.take_change();
    frame.closing = true;
    Work work = 0;
    for (; frame.event < events.size(); ++frame.event) {
      const auto [rules, higher] = events[frame.event];
      Arc arc = frame.changed;
      if (higher != kNoRules) arc.child = disabled_.below(arc, level, higher);
      const auto branches = relations_.branches(rules, level);
      if (arc.child != kEmpty) fire_branches(frame, arc, branches);
      work += Forest::kLookupWork * branches.size();
    }
    frame.event = 0;
    frame.closing = false;
    forest_.spend(work);
  }
  const Node closed = frame.node.store(forest_, level);
  frame.source_arc = 0;
  frame.open = false;
  return closed;
}

// The closure of the successors of `set` under the relation.
Node Saturation::fire(Node set, Relation relation) {
  // Below a rule's last level the set is closed already, unless priorities have cut a part out.
  if (relations_.level(relation) == 0 && (set == kOne || !rules_.prioritised)) return set;
  if (const auto known = fired_.find(set, relation)) return *known;
  const Level level = forest_.level(set);
  const std::span<const Arc> arcs = forest_.arcs(set);
  const auto branches = relations_.branches(relation, level);
  Frame& frame = frames_[level];
  frame.open = true;
  for (; frame.source_arc < arcs.size(); ++frame.source_arc) {
    fire_branches(frame, arcs[frame.source_arc], branches);
  }
  const Node result = close(frame, level);
  fired_.add(set, relation, result);
  forest_.spend(Forest::kLookupWork * (1 + (arcs.size() * branches.size())));
  return result;
}

bool Saturation::advance(Work budget, Job& job) {
  return forest_.run(budget, job, [&] {
    if (events_.empty()) file_rules();
    while (closed_ < forest_.levels()) {
      const Level level = closed_ + 1;
      Frame& frame = frames_[level];
      const petri::Tokens initial = rules_.initial[diagram_->order.place_at(level)];
      if (!frame.open) frame.node.add(forest_, arc_tokens(initial), diagram_->markings);
      frame.open = true;
      diagram_->markings = close(frame, level);
      ++closed_;
    }
  });
}

}  // namespace trawl::diagrams
