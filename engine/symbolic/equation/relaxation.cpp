#include "engine/symbolic/equation/relaxation.hpp"

#include <algorithm>
#include <cmath>

namespace trawl::equation {
namespace {

// Solutions are read as doubles. They only choose which true constraints to add, so rounding can
// cost a proof but never make a wrong one.
constexpr double kTolerance = 1e-7;

// Each round of the solver has a fixed cost, so it adds at least this many constraints if it can.
constexpr std::size_t kSmallestBatch = 48;

}  // namespace

Relaxation::Relaxation(const Incidence& net, std::span<const Flow> flows, Strength strength,
                       Learned& learned, LinearSolver& solver, Allowance& allowance)
    : net_(net),
      flows_(flows),
      has_firings_(strength != Strength::flows),
      learned_(learned),
      solver_(solver),
      allowance_(allowance),
      firing_(net.columns.size()),
      change_(net.rows.size()),
      firings_(net.columns.size()),
      changes_(net.rows.size()) {
  if (has_firings_) {
    for (const std::uint32_t place : learned.rows) change(place);
  } else {
    for (const std::uint32_t flow : learned.flows) require(flows[flow]);
  }
  for (const Lemma& lemma : learned.lemmas) require(lemma);
}

Relaxation::Term Relaxation::firing(std::uint32_t column) {
  if (firing_[column] == nullptr) {
    firing_[column] = solver_.variable();
    solver_.require(solver_.at_least(firing_[column], 0));
  }
  return firing_[column];
}

Relaxation::Term Relaxation::change(std::uint32_t place) {
  Term& term = change_[place];
  if (term != nullptr) return term;
  if (has_firings_) {
    learned_.rows.insert(place);
    std::vector<LinearSolver::Multiple> row;
    for (const auto& [column, value] : net_.rows[place]) row.push_back({value, firing(column)});
    if (net_.is_reset[place]) {
      // The tokens that resets have taken beyond those that their rules need.
      row.push_back({-1, solver_.variable()});
      solver_.require(solver_.at_least(row.back().term, 0));
      lost_.emplace_back(place, row.back().term);
    }
    term = solver_.sum(row);
  } else {
    term = solver_.variable();
  }
  solver_.require(solver_.at_least(term, -static_cast<std::int64_t>(net_.rules.initial[place])));
  return term;
}

Relaxation::Term Relaxation::weighted_change(const SparseVector& weights) {
  std::vector<LinearSolver::Multiple> terms;
  for (const auto& [place, weight] : weights) terms.push_back({weight, change(place)});
  return solver_.sum(terms);
}

Relaxation::Term Relaxation::at_most(const SparseVector& weights, std::int64_t limit) {
  const auto initial = static_cast<std::int64_t>(weighted_sum(weights, net_.rules.initial));
  return solver_.at_most(weighted_change(weights), limit - initial);
}

Relaxation::Term Relaxation::condition(const LinearGoal& goal) {
  using Kind = LinearGoal::Node::Kind;
  std::vector<Term> terms, operands;
  for (const LinearGoal::Node& node : goal.nodes) {
    operands.clear();
    for (const std::uint32_t operand : node.operands) operands.push_back(terms[operand]);
    terms.push_back(node.kind == Kind::at_most ? at_most(node.weights, node.limit)
                    : node.kind == Kind::all   ? solver_.all_of(operands)
                                               : solver_.any_of(operands));
  }
  return terms.back();
}

void Relaxation::require(const Flow& flow) {
  Term sum = weighted_change(flow.weights);
  solver_.require(solver_.at_most(sum, 0));
  if (flow.is_exact) solver_.require(solver_.at_least(sum, 0));
}

void Relaxation::require(const Lemma& lemma) {
  std::vector<LinearSolver::Multiple> causes, effects;
  std::int64_t needed = 1;
  for (const std::uint32_t column : lemma.if_fired) causes.push_back({1, firing(column)});
  for (const std::uint32_t column : lemma.then_fired) effects.push_back({1, firing(column)});
  for (const std::uint32_t place : lemma.or_marked) {
    effects.push_back({1, change(place)});
    needed -= static_cast<std::int64_t>(net_.rules.initial[place]);
  }
  std::vector<Term> cases{solver_.at_least(solver_.sum(effects), needed)};
  if (!causes.empty()) cases.push_back(solver_.at_most(solver_.sum(causes), 0));
  solver_.require(solver_.any_of(cases));
}

void Relaxation::read_solution() {
  allowance_.spent += 4 * (firing_.size() + change_.size());
  for (std::uint32_t place = 0; place < change_.size(); ++place) {
    const bool is_unknown = !has_firings_ && change_[place] != nullptr;
    changes_[place] = is_unknown ? solver_.value(change_[place]) : 0;
  }
  for (const auto& [place, lost] : lost_) changes_[place] = -solver_.value(lost);
  for (std::uint32_t column = 0; column < firing_.size(); ++column) {
    if (firing_[column] == nullptr) continue;
    if ((firings_[column] = solver_.value(firing_[column])) == 0) continue;
    for (const auto& [place, value] : net_.columns[column])
      changes_[place] += firings_[column] * static_cast<double>(value);
  }
}

bool Relaxation::add_broken_equations() {
  return has_firings_ ? add_broken_rows() : add_broken_flows();
}

bool Relaxation::add_broken_flows() {
  std::vector<std::uint32_t> broken;
  for (std::uint32_t flow = 0; flow < flows_.size(); ++flow) {
    double sum = 0;
    for (const auto& [place, weight] : flows_[flow].weights)
      sum += changes_[place] * static_cast<double>(weight);
    allowance_.spent += 3 * flows_[flow].weights.size();
    const double excess = flows_[flow].is_exact ? std::abs(sum) : sum;
    if (excess > kTolerance && learned_.flows.insert(flow).second) broken.push_back(flow);
  }
  for (const std::uint32_t flow : broken) require(flows_[flow]);
  return !broken.empty();
}

// A solution that borrows from a place would next borrow from the places that feed it. So some of
// these come too, and the number of rounds is only logarithmic in the number of rows.
bool Relaxation::add_broken_rows() {
  const std::size_t batch = std::max(kSmallestBatch, learned_.rows.size() / 2);
  std::vector<std::uint32_t> added;
  const auto add_row = [&](std::uint32_t place) {
    if (change_[place] != nullptr) return;
    change(place);
    added.push_back(place);
  };
  for (std::uint32_t place = 0; place < change_.size(); ++place) {
    if (changes_[place] + static_cast<double>(net_.rules.initial[place]) < -kTolerance)
      add_row(place);
  }
  for (std::size_t i = 0; i < added.size() && added.size() < batch; ++i) {
    for (const auto& [column, gain] : net_.rows[added[i]]) {
      if (gain < 0 || added.size() >= batch) continue;
      for (const auto& [place, value] : net_.columns[column]) {
        if (value < 0) add_row(place);
      }
    }
  }
  return !added.empty();
}

bool Relaxation::add_broken_lemmas() {
  std::vector<bool> empty, fired;
  for (std::uint32_t place = 0; place < changes_.size(); ++place)
    empty.push_back(changes_[place] + static_cast<double>(net_.rules.initial[place]) < kTolerance);
  if (add(broken_traps(net_, empty, std::vector<bool>(firings_.size(), true), allowance_)))
    return true;
  if (!has_firings_) return false;
  for (const double count : firings_) fired.push_back(count > 0);
  return add(broken_causality(net_, fired, allowance_)) ||
         add(broken_traps(net_, empty, fired, allowance_));
}

bool Relaxation::add(const std::vector<Lemma>& lemmas) {
  const std::size_t before = learned_.lemmas.size();
  for (const Lemma& lemma : lemmas) {
    if (learned_.lemmas.insert(lemma).second) require(lemma);
  }
  return learned_.lemmas.size() > before;
}

}  // namespace trawl::equation
