#pragma once

#include <memory>
#include <optional>

#include "engine/symbolic/counting/figures.hpp"
#include "engine/symbolic/diagrams/reachable_set.hpp"

namespace trawl::counting {

// Counts a net's markings without listing them: it reduces the net, saturates what is left, and
// reads the figures off the diagram.
class NetCounter {
 public:
  explicit NetCounter(std::shared_ptr<const PlainNet> net);

  // Goes on for about that much work, and says whether it is over: with figures, or given up. It
  // then holds no diagram. Throws LimitReached only if the job is stopped.
  bool advance(Work budget, Job& job);
  const std::optional<NetFigures>& figures() const { return figures_; }
  const std::optional<LimitReached>& given_up() const { return given_up_; }
  // Until it is over: at least so many markings are reachable.
  double markings_seen() const { return markings_seen_; }

 private:
  std::shared_ptr<const PlainNet> net_;
  Reduction reduction_;
  std::optional<diagrams::ReachableSet> reachable_;
  std::optional<NetFigures> figures_;
  std::optional<LimitReached> given_up_;
  double markings_seen_ = 1;
};

}  // namespace trawl::counting
