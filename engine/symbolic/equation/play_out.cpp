#include "engine/symbolic/equation/play_out.hpp"

#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "engine/model/token_game.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/random.hpp"

namespace trawl::equation {
namespace {

constexpr double kLongestRun = 1 << 24;

// The firings that are left, and which of them comes next.
class FiringBudget {
 public:
  FiringBudget(const Incidence& net, std::span<const double> firings, unsigned order)
      : net_(net), keeps_pace_(order % 2 == 0) {
    Random random(order);
    for (const double count : firings) {
      const double whole = std::ceil(count);
      columns_.push_back({whole, whole, whole == 0 ? 0 : random.fraction()});
    }
  }

  // Either all columns advance at an even pace, which suits cycles that share tokens, or they have
  // fixed ranks, which lets one process finish before the next takes its resources.
  std::optional<std::uint32_t> take(std::span<const std::uint32_t> enabled) {
    std::optional<std::uint32_t> best;
    double best_urgency = -1;
    for (const std::uint32_t rule : enabled) {
      if (net_.column_of[rule] == Incidence::kNoColumn) continue;
      const auto& [total, left, rank] = columns_[net_.column_of[rule]];
      if (left == 0) continue;
      const double urgency = keeps_pace_ ? (left - rank) / total : rank;
      if (urgency > best_urgency) best = rule, best_urgency = urgency;
    }
    if (best) --columns_[net_.column_of[*best]].left;
    return best;
  }

 private:
  struct Column {
    double total, left, rank;
  };

  const Incidence& net_;
  bool keeps_pace_;
  std::vector<Column> columns_;
};

}  // namespace

PlayedRun play_out(const Incidence& net, const LinearGoal& goal, std::span<const double> firings,
                   unsigned order, Allowance& allowance, const Job& job) {
  const petri::Rules& rules = net.rules;
  const SparseVector objective = goal.objective.value_or(SparseVector());
  PlayedRun run{.value = weighted_sum(objective, rules.initial)};
  const double length = std::reduce(firings.begin(), firings.end());
  if (length > kLongestRun) return run;
  if (length > 1e5) require_memory(12 * static_cast<std::size_t>(length));
  allowance.spent += 5 * (rules.effect_count + rules.initial.size() + goal.size());

  std::vector<std::int64_t> weights(rules.initial.size());
  for (const auto& [place, weight] : objective) weights[place] = weight;
  petri::TokenGame game(rules);
  FiringBudget budget(net, firings, order);
  Int128 value = run.value;
  std::size_t best_length = 0;
  while (!allowance.is_spent()) {
    job.check();
    const Work before = game.work();
    const std::span<const std::uint32_t> enabled = game.enabled();
    const std::optional<std::uint32_t> rule = budget.take(enabled);
    if (!rule) break;
    for (const petri::Effect& effect : rules.all[*rule].effects) {
      const petri::Tokens tokens = game.marking()[effect.place];
      value += weights[effect.place] * (Int128{effect.after(tokens)} - tokens);
    }
    if (!game.fire(*rule)) break;
    allowance.spent += 10 + 3 * (enabled.size() + game.work() - before);
    run.rules.push_back(*rule);
    if (value > run.value) run.value = value, best_length = run.rules.size();
  }
  if (goal.objective) {
    run.rules.resize(best_length);
  } else {
    run.value = goal.holds(game.marking()) ? 1 : 0;
  }
  return run;
}

}  // namespace trawl::equation
