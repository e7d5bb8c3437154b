#pragma once

#include <cstdint>

#include "engine/search/diagram_turns.hpp"

namespace trawl {

class OrderedSearch;

// Follows the building of a graph, while decision diagrams try to count the model.
class SizeWatch {
 public:
  // A graph of more than `most_states` is not worth building.
  SizeWatch(const Model& model, Job& job, double most_states = Census::kMostListed);

  // Whether the graph is known to have more states than that, or than will fit.
  bool is_too_large(const OrderedSearch& search);
  // The same, or the memory is nearly full. Its limit itself would stop the whole job.
  bool must_give_up(const OrderedSearch& search);
  bool has_count() const { return turns_.census().has_value(); }
  // Once a limit has stopped the graph. If that lacked only room, the diagrams go on alone.
  std::optional<Census> census_after(const LimitReached& limit);

 private:
  Job& job_;
  DiagramTurns turns_;
  bool is_wanted_;
  std::size_t reserve_;  // bytes
  double most_states_;
  std::uint64_t next_look_ = 2;
};

}  // namespace trawl
