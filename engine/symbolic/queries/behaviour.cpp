#include "engine/symbolic/queries/behaviour.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "engine/model/token_game.hpp"
#include "engine/support/random.hpp"

namespace trawl::diagrams {
namespace {

std::vector<std::vector<Node>> nodes_by_level(const Forest& forest, Node set) {
  std::vector<std::vector<Node>> levels(forest.levels() + 1);
  const NodeList list(forest, set);
  for (const Node node : list.nodes()) levels[forest.level(node)].push_back(node);
  return levels;
}

// There is no dead marking. A walk mostly ends in a terminal component, which saves many rounds.
petri::Marking marking_in_terminal(DiagramQueries& queries) {
  constexpr std::size_t kMostSteps = 1 << 20;
  NetSets& sets = queries.sets();
  petri::TokenGame game(sets.rules);
  Random random(1);
  petri::Marking marking = sets.rules.initial;
  Node left = sets.diagram.markings;
  for (std::size_t steps = 16 * marking.size();; steps = std::min(2 * steps, kMostSteps)) {
    left = sets.forest.subtract(left, queries.backwards().leading_to(left, sets.only(marking)));
    if (left == kEmpty) return marking;
    game.go_to(sets.some_marking(left));
    for (std::size_t step = 0; step < steps; ++step) {
      const std::span<const std::uint32_t> enabled = game.enabled();
      game.fire(enabled[random.below(enabled.size())]);
      sets.forest.spend(Forest::kLookupWork);
    }
    marking = game.marking();
  }
}

// The size of what a marking reaches, and by rule whether it fires there.
std::pair<BigCount, std::vector<bool>> reached_from(const petri::Marking& marking,
                                                    DiagramQueries& queries, Job& job) {
  const petri::Rules& rules = queries.rules();
  const Diagram& whole = queries.diagram();
  if (marking == rules.initial)
    return {count_paths(whole.forest, whole.markings), rules_that_fire(queries, job)};
  const petri::Rules onwards(marking, rules.all);
  Saturation saturation(onwards, whole.order);
  saturation.advance(kAllWork, job);
  const std::unique_ptr<Diagram> diagram = saturation.take_diagram();
  DiagramQueries inside(onwards, *diagram);
  const std::vector<bool> fire = rules_that_fire(inside, job);
  std::vector<bool> originals(rules.all.size());
  for (std::size_t rule = 0; rule < fire.size(); ++rule)
    originals[onwards.all[rule].transition] = fire[rule];
  return {count_paths(diagram->forest, diagram->markings), std::move(originals)};
}

}  // namespace

// Every node lies on a path, so the levels above a sum need no look.
std::vector<SumOnDiagram::Range> ranges_of(std::span<const Sum> sums, Diagram& diagram, Job& job) {
  std::vector<SumOnDiagram::Range> ranges;
  diagram.forest.run(kAllWork, job, [&] {
    const auto levels = nodes_by_level(diagram.forest, diagram.markings);
    for (const Sum& sum : sums) {
      SumOnDiagram values(diagram, sum.terms);
      SumOnDiagram::Range all{HUGE_VAL, -HUGE_VAL};
      for (const Node node : levels[values.top_level()]) {
        const auto [least, most] = values.range(node);
        all = {std::min(all.least, least), std::max(all.most, most)};
      }
      ranges.push_back(all);
    }
  });
  return ranges;
}

std::vector<bool> rules_that_fire(DiagramQueries& queries, Job& job) {
  std::vector<bool> fire(queries.rules().all.size());
  Diagram& diagram = queries.diagram();
  diagram.forest.run(kAllWork, job, [&] {
    NetSets& sets = queries.sets();
    for (const auto& [members, higher] : sets.classes) {
      const auto levels =
          nodes_by_level(sets.forest, sets.disabled.apply(diagram.markings, higher));
      for (const petri::Rule* rule : members) {
        const Relation guard = sets.relations.guard(*rule, diagram.order);
        fire[rule - sets.rules.all.data()] = std::ranges::any_of(
            levels[sets.relations.level(guard)],
            [&](Node node) { return sets.disabled.apply(node, guard) != node; });
      }
    }
  });
  return fire;
}

Recurrence find_recurrence(DiagramQueries& queries, std::span<const RuleRun> groups, Job& job) {
  Forest& forest = queries.diagram().forest;
  const Node all = queries.diagram().markings;
  const auto is_always_ahead = [&](Node set) {
    return queries.backwards().leading_to(all, set) == all;
  };
  Node dead = kEmpty;
  petri::Marking terminal;
  bool is_home = false;
  forest.run(kAllWork, job, [&] {
    NetSets& sets = queries.sets();
    dead = sets.dead_in(all);
    terminal = dead != kEmpty ? sets.some_marking(dead) : marking_in_terminal(queries);
    const Node alone = sets.only(terminal);
    is_home = (dead == kEmpty || dead == alone) && is_always_ahead(alone);
  });
  Recurrence found{is_home ? 1 : 0, std::vector<bool>(groups.size())};
  if (dead != kEmpty) return found;

  const std::pair<BigCount, std::vector<bool>> component = reached_from(terminal, queries, job);
  if (is_home) found.home_markings = component.first;
  const auto fires_there = [&](std::uint32_t rule) { return component.second[rule]; };
  forest.run(kAllWork, job, [&] {
    for (std::size_t group = 0; group < groups.size(); ++group) {
      found.is_live[group] =
          std::ranges::any_of(groups[group], fires_there) &&
          (is_home || is_always_ahead(queries.sets().enabling(all, groups[group])));
    }
  });
  return found;
}

}  // namespace trawl::diagrams
