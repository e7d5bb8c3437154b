#pragma once

// `uniform (0.0, 1.0) < p` has too many numbers to list, but only two results. So in an exploration
// a uniform draw is *open*: it stands for an interval. Comparing it with a number chooses a side,
// with that side's probability, and narrows the interval. Any other use cannot be explored.

#include "engine/models/ml/vm/chance.hpp"
#include "engine/models/ml/vm/heap.hpp"

namespace trawl::ml {

Value open_draw(double low, double high, Heap& heap);

// `a < b` for reals, of which one is an open draw. They are equal with probability 0.
bool is_less_by_chance(Value a, Value b, Chance& chance);

}  // namespace trawl::ml
