#pragma once

// Random nets and goals, and the oracle for them: every marking is listed, and every goal is
// evaluated on each, straight from the definitions.

#include <algorithm>
#include <limits>
#include <optional>
#include <set>
#include <vector>

#include "engine/models/petri/rules_of_net.hpp"
#include "engine/support/random.hpp"
#include "engine/support/sorted.hpp"
#include "engine/symbolic/net_question.hpp"

namespace trawl::test {

inline constexpr double kUnmet = -std::numeric_limits<double>::infinity();

inline petri::Net drawn_net(const petri::Marking& tokens,
                            const std::vector<std::vector<petri::Net::Arc>>& arcs) {
  petri::Net net;
  for (const petri::Tokens count : tokens) net.places.push_back({.tokens = count});
  for (const auto& own : arcs) net.transitions.push_back({.arcs = own});
  return net;
}

// Its places take turns to show so many parts.
inline PlainNet plain_net_of(const petri::Net& net, std::size_t parts) {
  PlainNet plain{.rules = std::shared_ptr<const petri::Rules>(new petri::Rules(rules_of(net)))};
  for (std::size_t place = 0; place < net.places.size(); ++place)
    plain.shows.push_back({{.part = static_cast<std::uint32_t>(place % parts), .count = 1}});
  return plain;
}

// Processes that mostly step on to their next place and sometimes meet. Half of the nets have
// further arcs of every kind, and some have capacities or priorities.
inline petri::Net random_processes(Random& random) {
  using enum petri::ArcKind;
  const auto below = [&](std::size_t n) { return static_cast<std::uint32_t>(random.below(n)); };
  const std::uint32_t processes = 1 + below(3), length = 2 + below(4), places = processes * length;
  const std::uint32_t oddities = below(2) * (10 + below(30));
  const bool prioritised = below(8) == 0;
  petri::Net net = drawn_net(petri::Marking(places), {});
  for (std::uint32_t n = 0; n < processes + below(2); ++n)
    net.places[n % processes * length + below(length)].tokens += 1 + below(5) / 4;
  for (std::uint32_t t = 0, count = places + below(4); t < count; ++t) {
    if (below(10) == 0) continue;
    petri::Net::Transition& transition = net.transitions.emplace_back();
    const auto move = [&](std::uint32_t from, std::uint32_t by) {
      transition.arcs.push_back({from, input, 1});
      transition.arcs.push_back({from / length * length + (from + by) % length, output, 1});
    };
    t < places ? move(t, 1) : move(below(places), below(length));
    if (below(4) == 0) move(below(places), below(length));
    while (below(100) < oddities)
      transition.arcs.push_back(
          {below(places), static_cast<petri::ArcKind>(below(5)), 1 + below(2)});
    if (prioritised) transition.priority = below(4) / 3 + below(4) / 3;
  }
  for (petri::Net::Place& place : net.places) {
    if (below(300) < oddities) place.capacity = place.tokens + 1 + below(2);
  }
  return net;
}

inline Sum tokens_on(const std::vector<std::uint32_t>& places) {
  Sum sum;
  for (const std::uint32_t place : places) sum.terms.push_back({1, {.part = place}});
  return sum;
}

inline Sum random_sum(const petri::Rules& rules, Random& random) {
  constexpr double kFactors[] = {1, 1, 1, 1, 1, 2, -1, -3, 0.5};
  Sum sum;
  do {
    const auto place = static_cast<std::uint32_t>(random.below(rules.initial.size()));
    sum.terms.push_back({kFactors[random.below(std::size(kFactors))], {.part = place}});
  } while (random.below(3) == 0);
  return sum;
}

inline Formula::NodeId add_random_condition(Formula& formula, const petri::Rules& rules,
                                            Random& random, unsigned depth) {
  using Op = Formula::Op;
  const auto operand = [&] { return add_random_condition(formula, rules, random, depth - 1); };
  const std::size_t kind = random.below(depth == 0 ? 20 : 50);
  if (kind >= 44) return formula.negation(operand());
  if (kind >= 40) return formula.any_of({operand(), operand()});
  if (kind >= 20) return formula.all_of({operand(), operand()});
  if (kind == 0) return formula.add({Op::initial});
  if (kind == 1) return formula.add({Op::deadlock});
  if (kind < 7 && !rules.all.empty()) {
    std::vector<std::uint32_t> some(1 + random.below(2));
    for (std::uint32_t& rule : some) rule = random.below(rules.all.size());
    sort_unique(some);
    return formula.add({.op = Op::enabled, .transitions = some});
  }
  const Sum sum = random_sum(rules, random);
  const auto relation = static_cast<Relation>(random.below(6));
  return formula.compare(sum, relation, {.constant = static_cast<double>(random.below(5)) / 2});
}

inline Formula goal_of(Formula::Node root) {
  Formula formula;
  formula.add(std::move(root));
  return formula;
}

// A deadlock, a bound and some conditions.
inline std::vector<Formula> random_goals(const petri::Rules& rules, Random& random,
                                         std::size_t conditions) {
  std::vector<Formula> goals{goal_of({Formula::Op::deadlock}),
                             goal_of({.op = Formula::Op::bound, .sum = random_sum(rules, random)})};
  while (conditions-- > 0) add_random_condition(goals.emplace_back(), rules, random, 2);
  return goals;
}

inline std::vector<std::uint32_t> enabled_rules(const petri::Rules& rules,
                                                const petri::Marking& marking) {
  std::vector<std::uint32_t> found;
  std::int64_t highest = std::numeric_limits<std::int64_t>::min();
  for (std::uint32_t rule = 0; rule < rules.all.size(); ++rule) {
    bool allowed = true;
    for (const petri::Effect& effect : rules.all[rule].effects)
      allowed = allowed && effect.allows(marking[effect.place]);
    if (!allowed) continue;
    found.push_back(rule);
    highest = std::max(highest, rules.all[rule].priority);
  }
  std::erase_if(found, [&](std::uint32_t rule) { return rules.all[rule].priority < highest; });
  return found;
}

inline petri::Marking after_firing(const petri::Rule& rule, petri::Marking marking) {
  for (const petri::Effect& effect : rule.effects)
    marking[effect.place] = effect.after(marking[effect.place]);
  return marking;
}

// A bound's value. For a condition, 1 or kUnmet.
inline double value_in(const petri::Rules& rules, const Formula& goal,
                       const petri::Marking& marking) {
  using Op = Formula::Op;
  std::vector<char> holds;
  for (const Formula::Node& node : goal.nodes()) {
    double sum = node.sum.constant;
    for (const Sum::Term& term : node.sum.terms)
      sum += term.factor * static_cast<double>(marking[term.quantity.part]);
    if (node.op == Op::bound) return sum;
    std::size_t met = 0;
    for (const Formula::NodeId operand : node.operands) met += holds[operand];
    if (node.op == Op::enabled || node.op == Op::deadlock) {
      for (const std::uint32_t rule : enabled_rules(rules, marking))
        met += node.op == Op::deadlock ? 1 : std::ranges::count(node.transitions, rule);
    }
    holds.push_back(node.op == Op::initial       ? marking == rules.initial
                    : node.op == Op::less        ? sum < 0
                    : node.op == Op::at_most     ? sum <= 0
                    : node.op == Op::equal       ? sum == 0
                    : node.op == Op::conjunction ? met == node.operands.size()
                    : node.op == Op::negation || node.op == Op::deadlock ? met == 0
                                                                         : met > 0);
  }
  return holds.back() != 0 ? 1 : kUnmet;
}

// None if a rule of the run is not enabled in its turn.
inline std::optional<double> value_after(const petri::Rules& rules, const Formula& goal,
                                         const RuleRun& run) {
  petri::Marking marking = rules.initial;
  for (const std::uint32_t rule : run) {
    if (std::ranges::count(enabled_rules(rules, marking), rule) == 0) return std::nullopt;
    marking = after_firing(rules.all[rule], marking);
  }
  return value_in(rules, goal, marking);
}

// Lists up to some hundreds of markings, breadth first.
struct ListedMarkings {
  explicit ListedMarkings(const petri::Rules& net) : rules(net), found{{net.initial, {}}} {
    std::set<petri::Marking> seen{net.initial};
    std::size_t next = 0;
    for (; next < found.size() && found.size() < 150; ++next) {
      for (const std::uint32_t rule : enabled_rules(net, found[next].first)) {
        const petri::Marking marking = after_firing(net.all[rule], found[next].first);
        if (!seen.insert(marking).second) continue;
        found.emplace_back(marking, found[next].second).second.push_back(rule);
      }
    }
    complete = next == found.size();
  }

  // The goal's greatest value, and a run to it.
  std::pair<double, RuleRun> best(const Formula& goal) const {
    std::pair<double, RuleRun> top{kUnmet, {}};
    for (const auto& [marking, run] : found) {
      if (const double value = value_in(rules, goal, marking); value > top.first)
        top = {value, run};
      if (top.first == 1 && !goal.asks_for_bound()) break;
    }
    return top;
  }

  const petri::Rules& rules;
  std::vector<std::pair<petri::Marking, RuleRun>> found;
  bool complete = false;
};

}  // namespace trawl::test
