#pragma once

// The diagram of a net's reachable markings. The order of the levels decides whether that takes
// milliseconds or years, and no heuristic wins on every net. So saturations under several orders
// race on all threads. The race is decided by work done, so the same order wins on any machine.

#include <memory>
#include <optional>
#include <vector>

#include "engine/symbolic/diagrams/orders.hpp"
#include "engine/symbolic/diagrams/saturation.hpp"

namespace trawl::diagrams {

class ReachableSet {
 public:
  explicit ReachableSet(const PlainNet& net) : ReachableSet(net.rules, net.groupings) {}
  ReachableSet(std::shared_ptr<const petri::Rules> rules, Groupings groupings)
      : rules_(std::move(rules)), groupings_(std::move(groupings)) {}

  // Goes on for about that much work, in all, and says whether the diagram is there. Throws
  // LimitReached only if the job is stopped.
  bool advance(Work budget, Job& job);
  // Why no order can end, such as a lack of memory. It then holds no memory.
  const std::optional<LimitReached>& given_up() const { return given_up_; }
  // Once advance() has said so. Further sets may be made in its forest.
  Diagram& diagram() { return *diagram_; }

 private:
  std::shared_ptr<const petri::Rules> rules_;
  Groupings groupings_;
  std::vector<std::unique_ptr<Saturation>> runners_;
  std::unique_ptr<Diagram> diagram_;
  std::optional<LimitReached> given_up_;
};

}  // namespace trawl::diagrams
