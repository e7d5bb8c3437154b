#pragma once

#include <cstdint>

#include "engine/search/diagram_turns.hpp"

namespace trawl {

class OrderedSearch;

// Follows the building of a graph, while decision diagrams try to count the model.
class SizeWatch {
 public:
  SizeWatch(const Model& model, Job& job);

  // Whether the count is there, and says that the graph is not worth building or will not fit.
  bool is_too_large(const OrderedSearch& search);
  bool has_count() const { return turns_.census().has_value(); }
  // Once a limit has stopped the graph. If that lacked only room, the diagrams go on alone.
  std::optional<Census> census_after(const LimitReached& limit);

 private:
  Job& job_;
  DiagramTurns turns_;
  bool is_wanted_;
  double most_states_;
  std::uint64_t next_look_ = 2;
};

}  // namespace trawl
