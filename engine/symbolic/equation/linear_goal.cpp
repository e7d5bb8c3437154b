#include "engine/symbolic/equation/linear_goal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "engine/support/memory.hpp"
#include "engine/support/sorted.hpp"
#include "engine/symbolic/polarity.hpp"

namespace trawl::equation {
namespace {

using Kind = LinearGoal::Node::Kind;

struct WholeSum {
  SparseVector weights;
  double scale = 1;  // the power of two that has made the factors whole
};

std::optional<WholeSum> whole_sum(const Sum& sum) {
  constexpr double kLargestFactor = 0x1p40;
  for (double scale = 1; scale <= 1024; scale *= 2) {
    WholeSum whole{.scale = scale};
    if (!(std::abs(sum.constant * scale) <= kLargestNumber)) break;
    for (const Sum::Term& term : sum.terms) {
      const double factor = term.factor * scale;
      if (std::trunc(factor) != factor || std::abs(factor) > kLargestFactor) break;
      whole.weights.push_back({term.quantity.part, static_cast<std::int64_t>(factor)});
    }
    if (whole.weights.size() == sum.terms.size() && normalise(whole.weights)) return whole;
  }
  return std::nullopt;
}

class FormulaReader {
 public:
  using Id = GoalBuilder::Id;
  using Op = Formula::Op;

  FormulaReader(const petri::Rules& rules, const TokenLimits& limits, const Job& job)
      : rules_(rules), job_(job), out_(rules, limits) {}

  LinearGoal read(const Formula& formula) {
    const auto needed = helpful_truths(formula);
    std::vector<std::array<Id, 2>> made(needed.size());  // by node and truth value
    for (Formula::NodeId id = 0; id < needed.size(); ++id) {
      for (const bool truth : {false, true}) {
        if (needed[id][truth]) made[id][truth] = node(formula[id], truth, made);
      }
    }
    return out_.finish(made.back()[1]);
  }

 private:
  // These take operands that already have the truth value, and give that value of the whole.
  Id all(bool truth, std::vector<Id> operands) {
    job_.check();
    if (++joins_ % 8192 == 0) require_memory(std::size_t{16} << 20);
    return out_.join(truth ? Kind::all : Kind::any, std::move(operands));
  }
  Id any(bool truth, std::vector<Id> operands) { return all(!truth, std::move(operands)); }

  Id at_most(bool truth, const SparseVector& weights, Int128 limit) {
    return truth ? out_.at_most(weights, limit) : out_.at_most(negated(weights), -limit - 1);
  }
  Id between(bool truth, const SparseVector& weights, Int128 least, Int128 most) {
    return all(truth, {at_most(!truth, weights, least - 1), at_most(truth, weights, most)});
  }

  Id node(const Formula::Node& node, bool truth, std::span<const std::array<Id, 2>> made) {
    std::vector<Id> parts;
    switch (node.op) {
      case Op::negation:
        return made[node.operands[0]][!truth];
      case Op::conjunction:
      case Op::disjunction:
        for (const Formula::NodeId operand : node.operands) parts.push_back(made[operand][truth]);
        return all(truth == (node.op == Op::conjunction), std::move(parts));
      case Op::less:
      case Op::at_most:
      case Op::equal:
        return comparison(node, truth);
      case Op::initial:
        for (std::uint32_t place = 0; place < rules_.initial.size(); ++place)
          parts.push_back(
              between(truth, {{place, 1}}, rules_.initial[place], rules_.initial[place]));
        return all(truth, std::move(parts));
      case Op::deadlock:
        for (const petri::Rule& rule : rules_.all) parts.push_back(allowed(rule, !truth));
        return all(truth, std::move(parts));
      case Op::enabled:
        for (const std::uint32_t position : node.transitions) {
          const petri::Rule& rule = rules_.all[position];
          parts.push_back(all(truth, {allowed(rule, truth), outranked(rule.priority, !truth)}));
        }
        return any(truth, std::move(parts));
      default:
        return out_.unknown();
    }
  }

  Id comparison(const Formula::Node& node, bool truth) {
    const std::optional<WholeSum> sum = whole_sum(node.sum);
    if (!sum) return out_.unknown();
    const double limit = -node.sum.constant * sum->scale;
    const auto below = static_cast<std::int64_t>(std::floor(limit));
    const auto above = static_cast<std::int64_t>(std::ceil(limit));
    if (node.op == Op::equal) return between(truth, sum->weights, above, below);
    return at_most(truth, sum->weights, node.op == Op::less ? above - 1 : below);
  }

  // That the tokens allow the rule, whatever its priority.
  Id allowed(const petri::Rule& rule, bool truth) {
    std::vector<Id> tests;
    for (const petri::Effect& effect : rule.effects) {
      const SparseVector place{{effect.place, 1}};
      if (effect.least != 0) tests.push_back(at_most(!truth, place, effect.least - 1));
      if (effect.most != petri::kUnlimited) tests.push_back(at_most(truth, place, effect.most));
    }
    return all(truth, std::move(tests));
  }

  // That the tokens allow a rule of higher priority.
  Id outranked(std::int64_t priority, bool truth) {
    if (!rules_.prioritised) return any(truth, {});
    std::map<std::int64_t, Id>& known = outranked_[truth];
    if (known.empty()) {
      std::map<std::int64_t, std::vector<Id>, std::greater<>> levels;
      for (const petri::Rule& rule : rules_.all)
        levels[rule.priority].push_back(allowed(rule, truth));
      Id higher = any(truth, {});
      for (auto& [level, rules] : levels) {
        rules.push_back(known[level] = higher);
        higher = any(truth, std::move(rules));
      }
    }
    return known[priority];
  }

  const petri::Rules& rules_;
  const Job& job_;
  GoalBuilder out_;
  std::array<std::map<std::int64_t, Id>, 2> outranked_;
  std::size_t joins_ = 0;
};

}  // namespace

bool LinearGoal::holds(const petri::Marking& marking) const {
  std::vector<bool> values;
  const auto is_met = [&](std::uint32_t operand) -> bool { return values[operand]; };
  for (const Node& node : nodes) {
    values.push_back(node.kind == Kind::at_most ? weighted_sum(node.weights, marking) <= node.limit
                     : node.kind == Kind::all   ? std::ranges::all_of(node.operands, is_met)
                                                : std::ranges::any_of(node.operands, is_met));
  }
  return values.back();
}

std::size_t LinearGoal::size() const {
  std::size_t size = objective ? objective->size() : 0;
  for (const Node& node : nodes) size += 1 + node.operands.size() + node.weights.size();
  return size;
}

std::optional<LinearGoal> linear_goal(const Formula& formula, const petri::Rules& rules,
                                      const TokenLimits& limits, const Job& job) {
  if (!formula.asks_for_bound()) return FormulaReader(rules, limits, job).read(formula);
  const Sum& sum = formula[formula.root()].sum;
  std::optional<WholeSum> whole = whole_sum(sum);
  if (!whole) return std::nullopt;
  LinearGoal goal{.nodes = {{}}, .objective = SparseVector(), .unit = 1 / whole->scale};
  goal.offset = sum.constant;
  for (const Entry& term : whole->weights) {
    if (!rules.constant(term.index)) {
      goal.objective->push_back(term);
    } else {
      goal.offset += goal.unit * static_cast<double>(weighted_sum({term}, rules.initial));
    }
  }
  return goal;
}

GoalBuilder::GoalBuilder(const petri::Rules& rules, const TokenLimits& limits)
    : rules_(rules), limits_(limits) {
  intern({Kind::any});
  intern({Kind::all});
}

GoalBuilder::Id GoalBuilder::intern(LinearGoal::Node node) {
  const auto [found, is_new] = ids_.try_emplace(std::move(node), nodes_.size());
  if (is_new) nodes_.push_back(&found->first);
  return found->second;
}

GoalBuilder::Id GoalBuilder::unknown() {
  is_exact_ = false;
  return kTrue;
}

GoalBuilder::Id GoalBuilder::at_most(SparseVector weights, Int128 limit) {
  std::int64_t divisor = 0;
  std::erase_if(weights, [&](const Entry& term) {
    const bool constant = rules_.constant(term.index);
    if (constant) limit -= Int128{term.value} * rules_.initial[term.index];
    if (!constant) divisor = std::gcd(divisor, term.value);
    return constant;
  });
  if (const auto most = limits_.greatest(weights); most && *most <= limit) return kTrue;
  if (const auto most = limits_.greatest(negated(weights)); most && -*most > limit) return kFalse;
  for (Entry& term : weights) term.value /= divisor;
  limit = limit / divisor - (limit % divisor < 0 ? 1 : 0);
  const auto fits = [](Int128 n) { return -kLargestNumber <= n && n <= kLargestNumber; };
  if (!fits(limit) || !fits(weighted_sum(weights, rules_.initial))) return unknown();
  return intern({Kind::at_most, {}, std::move(weights), static_cast<std::int64_t>(limit)});
}

GoalBuilder::Id GoalBuilder::join(Kind kind, std::vector<Id> operands) {
  const Id neutral = kind == Kind::all ? kTrue : kFalse, decisive = kTrue - neutral;
  sort_unique(operands);
  std::erase(operands, neutral);
  if (!operands.empty() && (operands.size() == 1 || operands[0] == decisive)) return operands[0];
  if (kind == Kind::all) {
    std::map<std::uint32_t, std::int64_t> least;  // by place
    for (const Id operand : operands) {
      const LinearGoal::Node& node = *nodes_[operand];
      if (node.weights.size() != 1 || node.weights[0].value > 0) continue;
      least[node.weights[0].index] = std::max(least[node.weights[0].index], -node.limit);
    }
    SparseVector tokens;
    for (const auto& [place, count] : least) tokens.push_back({place, count});
    if (limits_.excludes(tokens)) return kFalse;
  }
  return intern({kind, std::move(operands)});
}

LinearGoal GoalBuilder::finish(Id root) const {
  std::vector<bool> needed(root + 1);
  needed[root] = true;
  for (Id id = root + 1; id-- > 0;) {
    if (!needed[id]) continue;
    for (const Id operand : nodes_[id]->operands) needed[operand] = true;
  }
  LinearGoal goal{.is_exact = is_exact_};
  std::vector<Id> position(root + 1);
  for (Id id = 0; id <= root; ++id) {
    if (!needed[id]) continue;
    position[id] = goal.nodes.size();
    for (Id& operand : goal.nodes.emplace_back(*nodes_[id]).operands) operand = position[operand];
  }
  return goal;
}

}  // namespace trawl::equation
