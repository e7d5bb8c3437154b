#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "engine/symbolic/diagrams/forest.hpp"

namespace trawl::diagrams {

// Gives each place of a net its level, from 1 up.
class LevelOrder {
 public:
  explicit LevelOrder(std::vector<std::uint32_t> bottom_up)
      : places_(std::move(bottom_up)), levels_(places_.size()) {
    for (Level level = 1; level <= top(); ++level) levels_[place_at(level)] = level;
  }

  Level top() const { return static_cast<Level>(places_.size()); }
  std::uint32_t place_at(Level level) const { return places_[level - 1]; }
  Level level_of(std::uint32_t place) const { return levels_[place]; }

  bool operator==(const LevelOrder&) const = default;

 private:
  std::vector<std::uint32_t> places_;
  std::vector<Level> levels_;
};

}  // namespace trawl::diagrams
