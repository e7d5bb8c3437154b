#include "engine/models/ml/vm/open_draw.hpp"

#include <array>
#include <cmath>

#include "engine/models/ml/fault.hpp"

namespace trawl::ml {

// Its fields are the two ends of the interval.
Value open_draw(double low, double high, Heap& heap) {
  Object* draw = heap.allocate(Object::Kind::real, 2, 1);
  draw->fields()[0] = heap.real(low);
  draw->fields()[1] = heap.real(high);
  return Value(draw);
}

bool is_less_by_chance(Value a, Value b, Chance& chance) {
  const bool draw_is_left = a.is_open_draw();
  const Value draw = draw_is_left ? a : b, limit = draw_is_left ? b : a;
  const double low = draw[0].real(), high = draw[1].real(), at = limit.real();
  if (std::isnan(at)) return false;
  if (at <= low || at >= high) return (at >= high) == draw_is_left;
  const std::array sides{(at - low) / (high - low), (high - at) / (high - low)};
  const bool is_below = chance.weighted("uniform", sides) == 0;
  draw.object().fields()[is_below ? 1 : 0] = limit;
  return is_below == draw_is_left;
}

void refuse_open_draw() {
  throw Fault("it draws at random with uniform, and does more with the number than to compare it",
              Fault::Kind::not_explorable);
}

}  // namespace trawl::ml
