#include "engine/markov/transient.hpp"

#include <limits>
#include <numeric>

#include <Eigen/Core>

#include "engine/markov/inflows.hpp"
#include "engine/markov/measures.hpp"
#include "engine/markov/tangible.hpp"
#include "engine/support/memory.hpp"

namespace trawl::markov {
namespace {

using Shares = std::vector<double>;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kMostTicks = 1e12;

// The probability of each number of ticks from `first` on.
struct TickCounts {
  std::uint64_t first = 0;
  Shares chances{1};
  double below_first = 0;  // of each smaller number
};

// Whether a distribution is that at the end of some time, or the mean over all of that time.
enum class Stretch { end, whole };

// The share of a stretch of `ticks` in which each number of ticks has passed, from the counts at
// its end: the chain stays one tick with each number that it leaves behind.
TickCounts shares_of_stretch(TickCounts counts, double ticks) {
  double above = 0;
  for (std::size_t i = counts.chances.size(); i-- > 0;)
    above += std::exchange(counts.chances[i], above / ticks);
  counts.below_first = 1 / ticks;
  return counts;
}

// Built outwards from the most likely count, since e^-mean may underflow.
TickCounts poisson(double mean) {
  constexpr double kNegligible = 1e-25;
  TickCounts counts{static_cast<std::uint64_t>(mean)};
  Shares& chances = counts.chances;
  for (; counts.first > 0 && chances.back() > kNegligible; --counts.first) {
    chances.push_back(chances.back() * counts.first / mean);
  }
  std::ranges::reverse(chances);
  while (chances.back() > kNegligible)
    chances.push_back(chances.back() * mean / (counts.first + chances.size()));
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
  return counts;
}

// A chain in discrete time. A continuous one is uniformised: it ticks at random, a little faster
// than its fastest state is left, and what a state does not use of a tick keeps it where it is.
class Ticker {
 public:
  Ticker(const Chain& chain, const Tangible& tangible, Job& job)
      : reverser_(tangible.graph, job),
        reversed_(reverser_),
        edges_(reversed_.inflows()),
        continuous_(chain.continuous),
        job_(job) {
    for (StateId state = 0; state < edges_.state_count(); ++state) {
      if (continuous_) rate_ = std::max(rate_, 1.02 * edges_.exit[state]);
      const std::size_t degree =
          std::max(edges_.edges(state).size(), tangible.graph.edges(state).size());
      roundings_ = std::max(roundings_, 4.0 + degree);
    }
    if (rate_ == 0) rate_ = 1;
    for (const StateId state : tangible.states) scale_.push_back(1 / (rate_ * chain.time[state]));
  }

  double ticks_in(double time) const { return rate_ * time; }
  // It counts no further than kMostTicks.
  TickCounts counts_for(double ticks, Stretch stretch = Stretch::end) const {
    const double counted = std::min(ticks, kMostTicks);
    TickCounts counts =
        continuous_ ? poisson(counted) : TickCounts{static_cast<std::uint64_t>(counted)};
    return stretch == Stretch::end || ticks == 0 ? counts
                                                 : shares_of_stretch(std::move(counts), ticks);
  }
  double error_of_tick() const { return roundings_ * kEpsilon; }

  void tick(Shares& shares) {
    next_.resize(shares.size());
    job_.for_each_block(shares.size(), kStatesAtOnce, [&](StateId begin, StateId end, unsigned) {
      for (StateId state = begin; state < end; ++state) {
        double share = shares[state] * std::max(0.0, 1 - edges_.exit[state] * scale_[state]);
        for (const EdgeId edge : edges_.edges(state)) {
          const StateId source = edges_.target(edge);
          share += shares[source] * scale_[source] * edges_.rates[edge];
        }
        next_[state] = share < kLeastFlow ? 0 : share;
      }
    });
    shares.swap(next_);
  }

  // The mean of the shares after each count. `settled(shares, count)` says that they stay as they
  // are, and may correct them.
  template <class Settled>
  Shares run(Shares shares, const TickCounts& counts, const Settled& settled) {
    Shares mean(shares.size());
    double left = 1;
    for (std::uint64_t count = 0; count < counts.first + counts.chances.size(); ++count) {
      const bool last = settled(shares, count);
      const double chance = last                   ? std::max(left, 0.0)
                            : count < counts.first ? counts.below_first
                                                   : counts.chances[count - counts.first];
      if (chance > 0) {
        for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += chance * shares[i];
        left -= chance;
      }
      if (last) break;
      tick(shares);
    }
    return mean;
  }

 private:
  Reverser reverser_;
  Reversed reversed_;
  const ChainInflows& edges_;
  bool continuous_;
  Job& job_;
  double rate_ = 0, roundings_ = 0;
  Shares scale_, next_;
};

// For a small chain and very many ticks: the matrix of one tick is squared for each bit of their
// number. Scaling its rows to 1 keeps the error from doubling each time.
Estimate by_squaring(Ticker& ticker, Shares start, double ticks, Stretch stretch, Job& job) {
  constexpr std::size_t kColumnsAtOnce = 128;
  const auto never = [](const Shares&, std::uint64_t) { return false; };
  const auto states = static_cast<Eigen::Index>(start.size());
  require_memory(2 * states * states * sizeof(double));
  Eigen::MatrixXd matrix(states, states), square(states, states);  // a column for each source
  const TickCounts one = ticker.counts_for(1);
  for (Eigen::Index state = 0; state < states; ++state) {
    Shares certain(states);
    certain[state] = 1;
    std::ranges::copy(ticker.run(std::move(certain), one, never), matrix.col(state).data());
  }
  // For a whole stretch, `block` is the sum over the ticks that the matrix stands for.
  Shares first_tick = ticker.run(start, ticker.counts_for(1, Stretch::whole), never);
  const double fraction = std::fmod(ticks, 1);
  Estimate result{ticker.run(std::move(start), ticker.counts_for(fraction, stretch), never)};
  Eigen::Map<Eigen::VectorXd> shares(result.value.data(), states), block(first_tick.data(), states);
  if (stretch == Stretch::whole) shares *= fraction / ticks;
  block *= stretch == Stretch::whole ? 1 / ticks : 0;
  for (double left = std::floor(ticks); left >= 1; left = std::floor(left / 2)) {
    if (std::fmod(left, 2) == 1) shares = (matrix * shares).eval() + block;
    block += (matrix * block).eval();
    job.for_each_block(states, kColumnsAtOnce, [&](Eigen::Index begin, Eigen::Index end, unsigned) {
      auto columns = square.middleCols(begin, end - begin);
      columns.noalias() = matrix * matrix.middleCols(begin, end - begin);
      for (auto column : columns.colwise()) column /= column.sum();
    });
    matrix.swap(square);
    result.unplaced_error += 16 * ticker.error_of_tick() + states * kEpsilon;
  }
  result.quality.proven = false;
  return result;
}

// Ticks bring no distribution further from the long-run one, so they can stop once it is close.
Estimate by_ticking(Ticker& ticker, const Chain& chain, Shares start, double ticks, Stretch stretch,
                    const SolverOptions& options, Job& job) {
  constexpr std::uint64_t kWorthSolving = 2048, kBetweenLooks = 64;
  Estimate result;
  Shares limit;
  double limit_error = 0;
  std::uint64_t done = 0;
  bool settled = false;
  const auto is_settled = [&](Shares& shares, std::uint64_t count) {
    job.show_progress("steps", done = count);
    if (count < kWorthSolving || count % kBetweenLooks != 0) return false;
    if (limit.empty()) {
      const Estimate x = long_run(chain, {}, {options.tolerance / 8}, job).x;
      limit = probabilities(chain, x);
      limit_error = total_error(chain, x);
    }
    double distance = limit_error;
    for (std::size_t i = 0; i < limit.size(); ++i) distance += std::abs(shares[i] - limit[i]);
    settled = distance <= options.tolerance / 4;
    if (settled) result.unplaced_error = 2 * distance;
    // What is still on its way would otherwise count for all the rest of the time.
    if (settled && stretch == Stretch::whole) shares = limit;
    return settled;
  };
  result.value = ticker.run(std::move(start), ticker.counts_for(ticks, stretch), is_settled);
  const double bound = (done + 1) * ticker.error_of_tick();
  result.quality = {.proven = !settled && bound <= options.tolerance,
                    .converged = settled || ticks <= kMostTicks,
                    .iterations = done};
  result.unplaced_error +=
      result.quality.proven ? bound : std::sqrt(done) * ticker.error_of_tick() + done * kEpsilon;
  return result;
}

Estimate distribution(const Chain& chain, double time, Stretch stretch,
                      const SolverOptions& options, Job& job) {
  constexpr double kMostDense = 4000, kDenseSpeed = 8;
  if (chain.kind_is_open && time > 0) ask_for_kind("the state at a given time");
  if (!chain.continuous && time != std::floor(time)) {
    throw InputError("the chain is discrete, so a time is a whole number of steps");
  }
  if (chain.start_is_open) ask_for_start("the state at a given time");
  Tangible tangible = tangible_part(chain, job);
  Ticker ticker(chain, tangible, job);
  const double ticks = ticker.ticks_in(time), states = tangible.states.size();
  if (!(ticks >= 0) || !std::isfinite(ticks)) throw InputError("the time is negative or too large");
  const double ticking = ticks * (states + tangible.graph.edge_count());
  const bool squaring = states <= kMostDense && ticks > 64 * states &&
                        states * states * states * std::log2(ticks) / kDenseSpeed < ticking;
  const Estimate found =
      squaring ? by_squaring(ticker, std::move(tangible.start), ticks, stretch, job)
               : by_ticking(ticker, chain, std::move(tangible.start), ticks, stretch, options, job);
  Estimate x{StateWeights(chain.time.size()), StateWeights(chain.time.size()), found.quality,
             found.unplaced_error};
  for (StateId i = 0; i < tangible.states.size(); ++i) {
    x.value[tangible.states[i]] = found.value[i] / chain.time[tangible.states[i]];
  }
  x.quality.method = Method::uniformisation;
  x.quality.converged &= x.unplaced_error <= options.tolerance;
  return x;
}

}  // namespace

Estimate distribution_at(const Chain& chain, double time, const SolverOptions& options, Job& job) {
  return distribution(chain, time, Stretch::end, options, job);
}

Estimate distribution_until(const Chain& chain, double time, const SolverOptions& options,
                            Job& job) {
  Estimate x = distribution(chain, time, Stretch::whole, options, job);
  for (double& value : x.value) value *= time;
  x.unplaced_error *= time;
  return x;
}

// A chain that stops in the goal is there at the time exactly if it has got there by then.
TimelyPassage passage_by(const Chain& chain, const StateFlags& goal, double time,
                         const SolverOptions& options, Job& job) {
  require_memory(chain.graph.edge_count() * 16);
  Chain stopping = chain;
  RateGraphBuilder builder;
  for (StateId state = 0; state < goal.size(); ++state, builder.end_state()) {
    if (goal[state]) {
      if (std::exchange(stopping.time[state], 1) == 0) --stopping.vanishing;
      continue;
    }
    for (const EdgeId edge : chain.graph.edges(state))
      builder.add(chain.graph.target(edge), chain.graph.labels[edge]);
  }
  stopping.graph = std::move(builder).finish(chain.graph.rates);
  const Estimate x = distribution_at(stopping, time, options, job);
  return {probability_of(goal, stopping, x), x.quality};
}

}  // namespace trawl::markov
