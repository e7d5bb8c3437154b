#include "engine/symbolic/walks/net_game.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace trawl {

NetGame::NetGame(const petri::Rules& rules, std::span<const Formula> goals)
    : rules_(rules),
      tokens_(rules),
      by_place_(rules.initial.size()),
      by_rule_(rules.all.size()),
      in_news_(goals.size()) {
  for (const Formula& goal : goals) add_goal(goal);
  distances_.resize(nodes_.size());
  count_enabled_rules();
  restart();
}

void NetGame::add_goal(const Formula& goal) {
  using Op = Formula::Op;
  // By node of the formula, and by whether it stands under a negation.
  std::vector<std::array<bool, 2>> needed(goal.nodes().size());
  needed.back()[0] = true;
  for (Formula::NodeId id = needed.size(); id-- > 0;) {
    for (const Formula::NodeId operand : goal[id].operands) {
      for (const int sign : {0, 1})
        needed[operand][goal[id].op == Op::negation ? 1 - sign : sign] |= needed[id][sign];
    }
  }
  std::vector<std::array<std::uint32_t, 2>> numbers(needed.size());
  for (Formula::NodeId id = 0; id < needed.size(); ++id) {
    for (const int sign : {0, 1}) {
      const Formula::Node& given = goal[id];
      if (!needed[id][sign]) continue;
      if (given.op == Op::negation) {
        numbers[id][sign] = numbers[given.operands[0]][1 - sign];
        continue;
      }
      const std::uint32_t number = numbers[id][sign] = nodes_.size();
      Node& node = nodes_.emplace_back(Node{given.op, sign == 1, 0, given.transitions});
      node.goal = first_nodes_.size() - 1;
      node.value = given.sum.constant;
      for (const Formula::NodeId operand : given.operands)
        node.operands.push_back(numbers[operand][sign]);
      for (const auto& [factor, quantity] : given.sum.terms) {
        node.value += factor * rules_.initial[quantity.part];
        by_place_[quantity.part].push_back({number, factor});
      }
      for (const std::uint32_t rule : given.transitions) by_rule_[rule].push_back(number);
      if (given.op == Op::enabled) enabled_nodes_.push_back(number);
      if (given.op == Op::deadlock) deadlock_nodes_.push_back(number);
    }
  }
  first_nodes_.push_back(nodes_.size());
}

void NetGame::restart() {
  ++restarts_;
  before_.clear();
  const petri::Marking& marking = tokens_.marking();
  for (std::uint32_t place = 0; place < marking.size(); ++place) {
    if (marking[place] != rules_.initial[place]) before_.emplace_back(place, rules_.initial[place]);
  }
  tests_ += marking.size() / 4;
  take_back();
  for (std::uint32_t goal = 0; goal < in_news_.size(); ++goal) {
    if (!in_news_[goal]) news_.push_back(goal);
    in_news_[goal] = true;
  }
}

bool NetGame::make(Move move) {
  if (!tokens_.is_enabled(move)) return false;
  before_.clear();
  for (const petri::Effect& effect : rules_.all[move].effects) {
    if (effect.changes()) before_.emplace_back(effect.place, tokens_.marking()[effect.place]);
  }
  tokens_.forget_flips();
  if (!tokens_.fire(move)) return false;
  note_changes();
  return true;
}

void NetGame::take_back() {
  tokens_.forget_flips();
  for (auto& [place, tokens] : before_)
    tokens_.set(place, std::exchange(tokens, tokens_.marking()[place]));
  note_changes();
}

void NetGame::note_changes() {
  for (const auto& [place, tokens] : before_) {
    const double change =
        static_cast<double>(tokens_.marking()[place]) - static_cast<double>(tokens);
    for (const auto [node, factor] : by_place_[place]) add_to(node, factor * change);
  }
  if (rules_.prioritised) return count_enabled_rules();
  for (const auto& [rule, enabled] : tokens_.flips()) {
    for (const std::uint32_t node : by_rule_[rule]) add_to(node, enabled ? 1 : -1);
  }
  for (const std::uint32_t node : deadlock_nodes_)
    add_to(node, static_cast<double>(moves().size()) - nodes_[node].value);
}

void NetGame::count_enabled_rules() {
  for (const std::uint32_t node : enabled_nodes_) add_to(node, -nodes_[node].value);
  const std::span<const Move> enabled = moves();
  for (const Move rule : enabled) {
    for (const std::uint32_t node : by_rule_[rule]) add_to(node, 1);
  }
  for (const std::uint32_t node : deadlock_nodes_)
    add_to(node, static_cast<double>(enabled.size()) - nodes_[node].value);
}

// Each atom is decided by the sign of its value.
void NetGame::add_to(std::uint32_t number, double change) {
  ++tests_;
  Node& node = nodes_[number];
  const double before = std::exchange(node.value, node.value + change);
  const bool matters =
      node.op == Formula::Op::bound ? change > 0 : (before <=> 0) != (node.value <=> 0);
  if (!matters || in_news_[node.goal]) return;
  in_news_[node.goal] = true;
  news_.push_back(node.goal);
}

std::span<const std::uint32_t> NetGame::news() {
  told_.swap(news_);
  news_.clear();
  for (const std::uint32_t goal : told_) in_news_[goal] = false;
  return told_;
}

void NetGame::forget(std::size_t goal) {
  const auto is_its = [&](std::uint32_t node) { return nodes_[node].goal == goal; };
  for (std::vector<Reader>& readers : by_place_)
    std::erase_if(readers, [&](const Reader& reader) { return is_its(reader.node); });
  for (std::vector<std::uint32_t>& nodes : by_rule_) std::erase_if(nodes, is_its);
  std::erase_if(enabled_nodes_, is_its);
  std::erase_if(deadlock_nodes_, is_its);
}

double NetGame::score(std::size_t goal) {
  const std::uint32_t root = first_nodes_[goal + 1] - 1;
  if (nodes_[root].op == Formula::Op::bound) return nodes_[root].value;
  for (std::uint32_t node = first_nodes_[goal]; node <= root; ++node)
    distances_[node] = distance(nodes_[node]);
  tests_ += 2 * (root + 1 - first_nodes_[goal]);
  return -distances_[root];
}

double NetGame::distance(const Node& node) {
  using Op = Formula::Op;
  const double value = node.negated ? -node.value : node.value;
  if (node.op == Op::conjunction || node.op == Op::disjunction) {
    const bool needs_all = (node.op == Op::conjunction) != node.negated;
    double total = needs_all ? 0 : HUGE_VAL;
    for (const std::uint32_t operand : node.operands)
      total = needs_all ? total + distances_[operand] : std::min(total, distances_[operand]);
    return total;
  }
  if (node.op == Op::enabled)
    return node.negated ? node.value : node.value > 0 ? 0 : lack_of_nearest(node.operands);
  if (node.op == Op::equal || node.op == Op::deadlock)
    return node.negated ? (value == 0 ? 1 : 0) : std::abs(value);
  const bool is_strict = (node.op == Op::less) != node.negated;
  return value < 0 ? 0 : value + (is_strict ? 1 : 0);
}

// Of many rules, each walk looks at a few.
double NetGame::lack_of_nearest(const std::vector<std::uint32_t>& rules) {
  constexpr std::size_t kMostRules = 3, kStride = 7919;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < std::min(rules.size(), kMostRules); ++i) {
    double lack = 0;
    for (const petri::Effect& effect :
         rules_.all[rules[(restarts_ * kStride + i) % rules.size()]].effects) {
      const petri::Tokens tokens = tokens_.marking()[effect.place];
      lack +=
          effect.least - std::min(tokens, effect.least) + tokens - std::min(tokens, effect.most);
      ++tests_;
    }
    least = std::min(least, lack);
  }
  return std::max(least, 1.0);
}

Work NetGame::work() const {
  constexpr Work kTest = 4;
  return kTest * (tokens_.work() + tests_);
}

}  // namespace trawl
