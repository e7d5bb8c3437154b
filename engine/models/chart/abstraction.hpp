#pragma once

#include <memory>

#include "engine/model/abstraction.hpp"
#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// Forgets all but the type of a variable that no decision reads, and counts one that is only added
// to and compared with constants. `chart` belongs to `copy`, a model that nothing else runs.
std::unique_ptr<Abstraction> abstraction_of(ModelPtr copy, const IndexedChart& chart,
                                            const Interest& interest);

}  // namespace trawl
