#pragma once

// The diagram of a net's reachable markings. The order of the levels decides whether that takes
// milliseconds or years, and no heuristic wins on every net. So saturations under several orders
// race on all threads, and the more promising an order, the larger its share.
// The race is decided by work done, so the same order wins on any machine.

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
  // Until then: at least so many markings are reachable. It takes a part of the work done so far.
  double markings_seen(Job& job) const;

 private:
  struct Runner {
    LevelOrder order;
    std::unique_ptr<Saturation> saturation = nullptr;  // once its share is worth a start
    std::optional<LimitReached> failure = std::nullopt;
  };

  void run_round(Job& job);
  void drop_runners();

  std::shared_ptr<const petri::Rules> rules_;
  Groupings groupings_;
  std::vector<Runner> runners_;  // the most promising first
  Work granted_ = 0;
  std::unique_ptr<Diagram> diagram_;
  std::optional<LimitReached> given_up_;
};

}  // namespace trawl::diagrams
