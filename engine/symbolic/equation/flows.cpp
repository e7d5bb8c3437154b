#include "engine/symbolic/equation/flows.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>

#include "engine/support/memory.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::equation {
namespace {

bool is_positive(const Entry& entry) { return entry.value > 0; }

class Elimination {
 public:
  Elimination(const Incidence& net, Allowance& allowance, const Job& job)
      : allowance_(allowance), job_(job), rows_(net.rows.size()), holders_(net.columns.size()) {
    for (std::uint32_t place = 0; place < rows_.size(); ++place) {
      if (net.rules.constant(place)) continue;
      rows_[place] = {net.rows[place], {{place, 1}}};
      note_if_falling(rows_[place]);
      if (net.is_reset[place]) rows_[place] = {};
      for (const Entry& entry : rows_[place].changes) holders_[entry.index].push_back(place);
    }
  }

  std::vector<Flow> run() && {
    std::vector<std::uint32_t> open(holders_.size());
    std::iota(open.begin(), open.end(), 0);
    for (std::size_t most = 2; !open.empty() && !allowance_.is_spent();) {
      const std::size_t before = open.size();
      std::erase_if(open, [&](std::uint32_t column) { return try_column(column, most); });
      most = open.size() + before / 16 < before ? 2 : 2 * most;
    }
    for (Row& row : rows_) {
      if (row.changes.empty() && !row.weights.empty()) flows_.push_back({std::move(row.weights)});
    }
    return std::move(flows_);
  }

 private:
  static constexpr std::int64_t kLargestWeight = std::int64_t{1} << 30;
  // A column that needs a subtraction counts as so many times longer.
  static constexpr std::size_t kMixedPenalty = 64;

  struct Row {
    SparseVector changes, weights;
    std::size_t size() const { return changes.size() + weights.size(); }
  };

  void note_if_falling(const Row& row) {
    if (std::ranges::none_of(row.changes, is_positive) &&
        std::ranges::all_of(row.weights, is_positive)) {
      flows_.push_back({row.weights, false});
    }
  }

  // Eliminates the column unless it is longer than `most`.
  bool try_column(std::uint32_t column, std::size_t most) {
    if (allowance_.is_spent()) return false;
    job_.check();
    std::vector<std::uint32_t>& holders = holders_[column];
    allowance_.spent += 20 + 40 * holders.size();
    sort_unique(holders);
    const auto value = [&](std::uint32_t row) { return value_at(rows_[row].changes, column); };
    std::erase_if(holders, [&](std::uint32_t row) { return value(row) == 0; });
    if (holders.empty()) return true;
    const std::size_t gains = std::ranges::count_if(holders, [&](auto r) { return value(r) > 0; });
    const std::size_t losses = holders.size() - gains;
    if (holders.size() * (std::min(gains, losses) == 1 ? 1 : kMixedPenalty) > most) return false;

    const std::uint32_t pivot_row = std::ranges::min(holders, {}, [&](std::uint32_t row) {
      return std::pair((value(row) > 0 ? gains : losses) != 1, rows_[row].size());
    });
    const std::int64_t pivot_value = value(pivot_row);
    const Row pivot = std::exchange(rows_[pivot_row], {});
    if (pivot.weights.size() > 1) note_if_falling(pivot);
    for (const std::uint32_t row : std::exchange(holders, {})) {
      if (row == pivot_row) continue;
      add(row, std::abs(pivot_value), pivot, pivot_value > 0 ? -value(row) : value(row));
    }
    return true;
  }

  void add(std::uint32_t target, std::int64_t own_factor, const Row& pivot, std::int64_t factor) {
    job_.check();
    Row& row = rows_[target];
    const std::size_t size = row.size() + pivot.size();
    allowance_.spent += 100 + 12 * size;
    if ((unchecked_ += size) > (1U << 18)) require_memory(64 * std::exchange(unchecked_, 0));
    for (const Entry& entry : pivot.changes) {
      if (value_at(row.changes, entry.index) == 0) holders_[entry.index].push_back(target);
    }
    std::int64_t divisor = 0;
    bool fits = true;
    const auto combine = [&](const SparseVector& own, const SparseVector& other) {
      SparseVector sum;
      sum.reserve(own.size() + other.size());
      for (auto a = own.begin(), b = other.begin(); a != own.end() || b != other.end();) {
        const bool own_first = b == other.end() || (a != own.end() && a->index <= b->index);
        const std::uint32_t index = own_first ? a->index : b->index;
        Int128 value = own_first ? Int128{own_factor} * (a++)->value : 0;
        if (b != other.end() && b->index == index) value += Int128{factor} * (b++)->value;
        fits = fits && -kLargestWeight <= value && value <= kLargestWeight;
        if (value == 0 || !fits) continue;
        sum.push_back({index, static_cast<std::int64_t>(value)});
        if (divisor != 1) divisor = std::gcd(divisor, sum.back().value);
      }
      return sum;
    };
    row = {combine(row.changes, pivot.changes), combine(row.weights, pivot.weights)};
    if (!fits) row = {};
    if (divisor <= 1) return;
    for (Entry& entry : row.changes) entry.value /= divisor;
    for (Entry& entry : row.weights) entry.value /= divisor;
  }

  Allowance& allowance_;
  const Job& job_;
  std::vector<Row> rows_;
  std::vector<std::vector<std::uint32_t>> holders_;  // by column: its rows, and some former ones
  std::vector<Flow> flows_;
  std::size_t unchecked_ = 0;  // entries made since memory was last checked
};

}  // namespace

std::vector<Flow> find_flows(const Incidence& net, Allowance& allowance, const Job& job) {
  require_memory(32 * net.rules.effect_count);
  return Elimination(net, allowance, job).run();
}

TokenLimits::TokenLimits(const Incidence& net, std::span<const Flow> flows)
    : covers_of_(net.rows.size()), least_(net.rows.size()) {
  for (const Flow& flow : flows) {
    if (!std::ranges::all_of(flow.weights, is_positive)) continue;
    for (const auto& [place, weight] : flow.weights)
      covers_of_[place].push_back({static_cast<std::uint32_t>(covers_.size()), weight});
    covers_.push_back({flow.weights.size(), weighted_sum(flow.weights, net.rules.initial)});
  }
  constexpr std::size_t kCoversKept = 8;
  for (std::uint32_t place = 0; place < least_.size(); ++place) {
    SparseVector& covers = covers_of_[place];
    std::ranges::stable_sort(covers, {}, [&](const Entry& cover) {
      return std::pair(covers_[cover.index].total / cover.value, ~covers_[cover.index].places);
    });
    covers.resize(std::min(covers.size(), kCoversKept));
    if (!net.is_reset[place] && std::ranges::all_of(net.rows[place], is_positive))
      least_[place] = static_cast<std::int64_t>(net.rules.initial[place]);
  }
}

// Each place is charged to its tightest cover, whose tokens at best all lie on the place where they
// count the most.
std::optional<Int128> TokenLimits::greatest(const SparseVector& weights) const {
  Int128 sum = 0;
  std::map<std::uint32_t, Int128> best;  // by cover
  for (const auto& [place, weight] : weights) {
    if (weight < 0) {
      sum += Int128{weight} * least_[place];
      continue;
    }
    if (covers_of_[place].empty()) return std::nullopt;
    const auto [cover, own_weight] = covers_of_[place][0];
    if (covers_[cover].total > kLargestNumber) return std::nullopt;
    best[cover] = std::max(best[cover], covers_[cover].total * weight / own_weight);
  }
  for (const auto& [cover, share] : best) sum += share;
  return sum;
}

bool TokenLimits::excludes(const SparseVector& tokens) const {
  std::map<std::uint32_t, Int128> needed;  // by cover
  for (const auto& [place, count] : tokens) {
    for (const auto& [cover, weight] : covers_of_[place]) {
      if ((needed[cover] += Int128{weight} * count) > covers_[cover].total) return true;
    }
  }
  return false;
}

}  // namespace trawl::equation
