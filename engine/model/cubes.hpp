#pragma once

// A circuit's output is a string of bits. Its model may leave some open: in the cube `1-0`, the `-`
// stands for any value. These functions are for a model with Outline::outputs_are_cubes.

#include <algorithm>
#include <string_view>

namespace trawl {

inline constexpr char kAnyBit = '-';

// Whether the cube allows what was seen. If that is a cube too, it must allow all that it stands
// for.
inline bool cube_allows(std::string_view cube, std::string_view seen) {
  return std::ranges::equal(cube, seen, [](char a, char b) { return a == b || a == kAnyBit; });
}

// Whether some output fits both.
inline bool cubes_overlap(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other,
                            [](char a, char b) { return a == b || a == kAnyBit || b == kAnyBit; });
}

}  // namespace trawl
