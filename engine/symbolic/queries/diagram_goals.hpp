#pragma once

#include <optional>

#include "engine/symbolic/queries/diagram_check.hpp"

namespace trawl::diagrams {

inline constexpr const char* kDecidedOnDiagram = "decided on a decision diagram of all states";

// Decides one translated goal, a condition on one marking or a bound, on the reachable markings.
class DiagramGoal {
 public:
  DiagramGoal(DiagramQueries& queries, const Formula& goal);

  // Goes on for about so much work, and says whether it has more to do. A bound gets its ceiling
  // first, and its run later. A goal that a diagram cannot hold is left as it is.
  bool advance(NetProof& proof, Work work, Job& job);

 private:
  void decide(NetProof& proof);

  DiagramQueries& queries_;
  DiagramCheck check_;
  std::optional<SumOnDiagram> sum_;
  bool is_over_ = false;
};

}  // namespace trawl::diagrams
