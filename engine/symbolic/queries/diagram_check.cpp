#include "engine/symbolic/queries/diagram_check.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "engine/model/token_game.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/random.hpp"

namespace trawl::diagrams {
namespace {

// Fires the first of the enabled rules, by rank, that leads into the set. There must be one.
std::uint32_t step_into(petri::TokenGame& game, NetSets& sets, Node into,
                        const std::vector<std::uint64_t>& ranks) {
  RuleRun enabled(game.enabled().begin(), game.enabled().end());
  std::ranges::sort(enabled, {}, [&](std::uint32_t rule) { return ranks[rule]; });
  petri::Marking next = game.marking();
  const auto rule = std::ranges::find_if(enabled, [&](std::uint32_t one) {
    const std::vector<petri::Effect>& effects = sets.rules.all[one].effects;
    for (const petri::Effect& effect : effects)
      next[effect.place] = effect.after(next[effect.place]);
    const bool fits = sets.contains(into, next);
    for (const petri::Effect& effect : effects) next[effect.place] = game.marking()[effect.place];
    return fits;
  });
  TRAWL_ASSERT(rule != enabled.end());
  game.fire(*rule);
  return *rule;
}

std::vector<std::uint64_t> random_ranks(const petri::Rules& rules, Random& random) {
  std::vector<std::uint64_t> ranks(rules.all.size());
  for (std::uint64_t& rank : ranks) rank = random.bits();
  return ranks;
}

}  // namespace

DiagramCheck::DiagramCheck(DiagramQueries& queries, Formula formula)
    : queries_(queries),
      forest_(queries.diagram().forest),
      formula_(std::move(formula)),
      initially_(formula_.nodes().size()) {
  reachable_.all = queries.diagram().markings;
  reachable_.sets.resize(initially_.size());
  initial_.sets.resize(initially_.size());
}

Node DiagramCheck::set_of(NodeId id, Labels& labels) {
  if (const std::optional<Node> known = labels.sets[id]) return *known;
  const std::vector<bool> needed = formula_.needed_by({&id, 1});
  Node last = kEmpty;
  for (NodeId node = 0; node <= id; ++node) {
    if (needed[node] && !labels.sets[node]) labels.sets[node] = last = from_operands(node, labels);
  }
  return last;
}

Node DiagramCheck::from_operands(NodeId id, Labels& labels) {
  const Formula::Node& node = formula_[id];
  NetSets& sets = queries_.sets();
  Node set = node.op == Op::conjunction ? labels.all : kEmpty;
  switch (node.op) {
    case Op::initial:
      return sets.only(sets.rules.initial);
    case Op::deadlock:
      return sets.dead_in(labels.all);
    case Op::enabled:
      return sets.enabling(labels.all, node.transitions);
    case Op::negation:
      return forest_.subtract(labels.all, set_of(node.operands[0], labels));
    case Op::conjunction:
      for (const NodeId operand : node.operands)
        set = forest_.intersect(set, set_of(operand, labels));
      return set;
    case Op::disjunction:
      for (const NodeId operand : node.operands) set = forest_.unite(set, set_of(operand, labels));
      return set;
    case Op::exists_next:
      return queries_.backwards().predecessors(labels.all, set_of(node.operands[0]));
    case Op::exists_until:
      return queries_.backwards().leading_to(inside_of(id), set_of(node.operands[1]));
    case Op::exists_globally:
      return forest_.unite(staying(id).to_dead, staying(id).endless);
    default:
      return compared(id, labels.all);
  }
}

Node DiagramCheck::compared(NodeId id, Node all) {
  const Formula::Node& node = formula_[id];
  TRAWL_ASSERT(node.op == Op::less || node.op == Op::at_most || node.op == Op::equal);
  SumOnDiagram& sum = sums_.try_emplace(id, queries_.diagram(), node.sum.terms).first->second;
  const double limit = -node.sum.constant;
  const Node within = node.op == Op::less ? kEmpty : sum.at_most(all, limit);
  const Node below = node.op == Op::at_most ? kEmpty : sum.at_most(all, std::ceil(limit) - 1);
  const Node result = node.op == Op::less ? below : forest_.subtract(within, below);
  sums_.erase(id);
  return result;
}

Node DiagramCheck::inside_of(NodeId until) {
  const std::vector<NodeId>& operands = formula_[until].operands;
  return forest_.unite(set_of(operands[0]), set_of(operands[1]));
}

// It ends early once it is clear whether the EG holds in the watched marking.
const DiagramCheck::Staying& DiagramCheck::staying(NodeId id, const petri::Marking* watched) {
  NetSets& sets = queries_.sets();
  if (!staying_.contains(id)) {
    const Node inside = set_of(formula_[id].operands[0]);
    const Node to_dead = queries_.backwards().leading_to(
        inside, forest_.intersect(inside, sets.dead_in(reachable_.all)));
    staying_.emplace(id, Staying{to_dead, forest_.subtract(inside, to_dead)});
  }
  Staying& found = staying_.at(id);
  while (!found.is_final && (watched == nullptr || sets.contains(found.endless, *watched))) {
    const Node kept = queries_.backwards().predecessors(found.endless, found.endless);
    found.is_final = std::exchange(found.endless, kept) == kept;
  }
  return found;
}

bool DiagramCheck::holds_initially(NodeId id) {
  if (const std::optional<bool> known = initially_[id]) return *known;
  NetSets& sets = queries_.sets();
  const petri::Marking& initial = sets.rules.initial;
  const Formula::Node& node = formula_[id];
  const auto holds = [this](NodeId operand) { return holds_initially(operand); };
  const auto decide = [&] {
    if (!node.temporal) {
      initial_.all = sets.only(initial);
      return set_of(id, initial_) != kEmpty;
    }
    if (node.op == Op::negation) return !holds(node.operands[0]);
    if (node.op == Op::conjunction) return std::ranges::all_of(node.operands, holds);
    if (node.op == Op::disjunction) return std::ranges::any_of(node.operands, holds);
    if (node.op == Op::exists_globally) {
      if (!holds(node.operands[0])) return false;
      const Staying& found = staying(id, &initial);
      return sets.contains(found.to_dead, initial) || sets.contains(found.endless, initial);
    }
    if (node.op == Op::exists_next) {
      const Node start = sets.only(initial);
      return queries_.backwards().predecessors(start, set_of(node.operands[0])) != kEmpty;
    }
    if (holds(node.operands[1])) return true;
    if (!holds(node.operands[0]) || set_of(node.operands[1]) == kEmpty) return false;
    return inside_of(id) == reachable_.all || sets.contains(set_of(id), initial);
  };
  return initially_[id].emplace(decide());
}

bool DiagramCheck::holds_in(NodeId id, const petri::Marking& marking, bool is_initial) {
  return is_initial ? holds_initially(id) : queries_.sets().contains(set_of(id), marking);
}

// The first path operator, at or under this node, that holds here and on which the verdict rests.
std::optional<Formula::NodeId> DiagramCheck::operator_to_show(NodeId id,
                                                              const petri::Marking& marking,
                                                              bool is_initial) {
  const Formula::Node& node = formula_[id];
  if (!node.temporal) return std::nullopt;
  forest_.spend(Forest::kLookupWork);
  const bool holds = holds_in(id, marking, is_initial);
  if (node.is_about_a_path()) return holds ? std::optional(id) : std::nullopt;
  for (const NodeId operand : node.operands) {
    if (node.op != Op::negation && holds_in(operand, marking, is_initial) != holds) continue;
    // One operand may decide, and the others may be dear.
    const std::optional<NodeId> found = operator_to_show(operand, marking, is_initial);
    if (found || holds == (node.op == Op::disjunction)) return found;
  }
  return std::nullopt;
}

std::optional<RuleWitness> DiagramCheck::witness() {
  NetSets& sets = queries_.sets();
  petri::Marking marking = sets.rules.initial;
  std::optional<NodeId> next = operator_to_show(formula_.root(), marking, true);
  if (!next) return std::nullopt;
  RuleWitness witness;
  for (; next;
       next = operator_to_show(formula_[*next].operands.back(), marking, witness.run.empty())) {
    const Formula::Node& node = formula_[*next];
    const NodeId last = node.operands.back();
    if (node.op == Op::exists_next) {
      add_step(marking, witness.run, set_of(last));
    } else if (node.op == Op::exists_until) {
      if (holds_in(last, marking, witness.run.empty())) continue;
      queries_.backwards().lead(marking, witness.run, inside_of(*next), set_of(last));
    } else if (const Staying& found = staying(*next, &marking);
               sets.contains(found.to_dead, marking)) {
      const Node dead = forest_.intersect(set_of(last), sets.dead_in(reachable_.all));
      queries_.backwards().lead(marking, witness.run, set_of(last), dead);
      break;
    } else {
      add_loop(marking, witness, found.endless);
      break;
    }
  }
  return witness;
}

void DiagramCheck::add_step(petri::Marking& marking, RuleRun& run, Node into) {
  NetSets& sets = queries_.sets();
  petri::TokenGame game(sets.rules);
  game.go_to(marking);
  Random random(1);
  run.push_back(step_into(game, sets, into, random_ranks(sets.rules, random)));
  marking = game.marking();
}

// A walk in the set never has to stop. With fixed ranks for the rules it soon repeats a marking,
// and if it does not, other ranks are tried for longer. The shortest of a few loops is kept.
void DiagramCheck::add_loop(const petri::Marking& start, RuleWitness& witness, Node inside) {
  constexpr int kTriesOfLength = 8;
  NetSets& sets = queries_.sets();
  petri::TokenGame game(sets.rules);
  Random random(1);
  RuleWitness best;
  for (std::size_t most = 16; !best.loop_start; most *= 4) {
    for (int tries = 0; tries < kTriesOfLength; ++tries) {
      const std::vector<std::uint64_t> ranks = random_ranks(sets.rules, random);
      std::map<petri::Marking, std::size_t> positions{{start, 0}};
      game.go_to(start);
      for (RuleRun run; run.size() + 1 < (best.loop_start ? best.run.size() : most);) {
        run.push_back(step_into(game, sets, inside, ranks));
        forest_.spend(Forest::kLookupWork * start.size());
        const auto [earlier, is_new] = positions.try_emplace(game.marking(), run.size());
        if (!is_new) best = {run, earlier->second};
      }
    }
  }
  witness.loop_start = witness.run.size() + best.loop_start.value_or(0);
  witness.run.insert(witness.run.end(), best.run.begin(), best.run.end());
}

}  // namespace trawl::diagrams
