#pragma once

// Tells how the parts of a model grow along a run, so that a stop can name them and bound them.

#include <array>
#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/model/model.hpp"

namespace trawl {

struct Rise {
  enum class Kind : std::uint8_t {
    tokens,
    number,    // the greatest that the part holds
    negation,  // of the least number that it holds
    elements,  // of its longest list
    bulk,      // the text and the numbers of any other value
  };
  std::uint32_t part = 0;
  Kind kind = Kind::tokens;
  double needed = 0;  // a lower bound on it would cut off the start, or the way to a pump
};

// The most that each part has held in some states, by each measure.
class Peaks {
 public:
  using Sizes = std::array<double, 5>;  // by Rise::Kind

  explicit Peaks(const Outline& outline) : peaks_(outline.parts.size(), kNothing) {}

  void add(const Model& model, StateView state);
  double of(std::uint32_t part, Rise::Kind kind) const {
    return peaks_[part].at(static_cast<std::size_t>(kind));
  }
  // The first measure by which the part is larger than it was in the `earlier` states.
  Rise::Kind rise_since(const Peaks& earlier, std::uint32_t part) const;
  // The characters of the values that were measured.
  std::size_t work() const { return work_; }

 private:
  static constexpr Sizes kNothing{0, -1e300, -1e300, 0, 0};

  std::vector<Sizes> peaks_;
  std::unordered_map<ValueId, Sizes> values_;
  std::vector<Holding> held_;
  std::size_t work_ = 0;
};

// The parts that keep growing on a long random walk from the state, at a pace that does not
// slacken, while no other part runs down. That is evidence, and no proof. It gives up after the
// time, so that a model whose steps take long does not delay a stop.
std::vector<Rise> find_rises(const Model& model, StateView start, std::chrono::milliseconds time);

}  // namespace trawl
