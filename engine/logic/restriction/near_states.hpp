#pragma once

// Cuts all steps of the states whose shortest distance from the start has reached a limit. The
// distance is no part of the state, so no state is met twice at different depths.
//
// A search by levels gives the distance with each batch. For any other user a state is near if a
// short enough way to it has been seen, as it has for the first steps of each walk. If not, a
// breadth-first search decides, which goes only as far as the questions so far have needed.

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

using MakeExpander = std::function<std::unique_ptr<Expander>(Edges)>;

// The breadth-first search, for one packing of a model, one limit and all threads.
class NearStates {
 public:
  // The state's distance, if that is below the limit. Throws what an expander throws.
  std::optional<std::uint64_t> distance(StateView state, std::uint64_t limit, const Model& model,
                                        const MakeExpander& make);

 private:
  void expand_next(const Model& model);

  std::mutex mutex_;
  std::unique_ptr<Expander> expander_;
  Texts states_;                          // in the order of the search
  std::vector<std::uint32_t> distances_;  // by state
  TextId expanded_ = 0;
};

// `make` gives the expanders of the model with its other restrictions.
std::unique_ptr<Expander> within_depth(const Model& model, MakeExpander make, Edges edges,
                                       std::uint64_t limit, std::shared_ptr<NearStates> near);

}  // namespace trawl
