#pragma once

// Seeded random draws. A seed must mean the same run everywhere: the standard fixes the output of
// its engines but not of its distributions, so the draws are made from the engine's bits here.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace trawl {

// 64 random bits as a number from 0 up to, but not including, 1.
inline double fraction_of(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

// The time until an event of this rate, for a random `fraction`.
inline double waiting_at(double rate, double fraction) { return -std::log(1 - fraction) / rate; }

// SplitMix64 (Steele, Lea and Flood, 2014). It starts at once, which suits many short runs.
class SplitMix {
 public:
  explicit SplitMix(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  double fraction() { return fraction_of(bits()); }

  bool operator==(const SplitMix&) const = default;

 private:
  std::uint64_t state_;
};

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  // 64 random bits, such as for another seed.
  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t count) { return bits() % count; }
  double fraction() { return fraction_of(bits()); }

 private:
  std::mt19937_64 engine_;
};

// Draws one of several options, each in proportion to its weight.
class WeightedChoice {
 public:
  void clear() { running_sums_.clear(); }
  void add(double weight) { running_sums_.push_back(total() + weight); }
  double total() const { return running_sums_.empty() ? 0 : running_sums_.back(); }

  // The option's position, for a random `fraction`. The total must be positive.
  std::size_t at(double fraction) const {
    // Rounding can carry the point to the total, which belongs to the last option of any weight.
    const auto last = std::ranges::lower_bound(running_sums_, total());
    return std::upper_bound(running_sums_.begin(), last, fraction * total()) -
           running_sums_.begin();
  }

 private:
  std::vector<double> running_sums_;
};

}  // namespace trawl
