#pragma once

#include <cmath>
#include <limits>

namespace trawl::coloured {

// In doubles 0.3 - 0.1 is not 0.2. Relative time would gather such errors and never repeat a state.
// So a time that is within rounding of a decimal of 12 digits becomes that decimal. `size` is that
// of the greatest number which it was computed from.
inline double as_decimal(double time, double size) {
  if (time == std::trunc(time) || size <= 0) return time;
  const double scale = std::pow(10.0, 11 - std::floor(std::log10(size)));
  const double decimal = std::round(time * scale) / scale;
  return std::abs(decimal - time) <= 4 * std::numeric_limits<double>::epsilon() * size ? decimal
                                                                                       : time;
}

}  // namespace trawl::coloured
