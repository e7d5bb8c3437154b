#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/net_rules.hpp"

namespace trawl::petri {

// Fires rules one by one on a plain marking, for the walks that study a net before it is packed.
class TokenGame {
 public:
  explicit TokenGame(const Rules& rules);

  void go_to(const Marking& marking);
  const Marking& marking() const { return marking_; }
  // The rules that can fire, priorities included, in no special order.
  std::span<const std::uint32_t> enabled();
  // False, with nothing changed, if a place would overflow.
  bool fire(std::uint32_t rule);

  // The tests made so far: a measure of time that is the same on every run.
  std::uint64_t work() const { return work_; }

 private:
  void set(std::uint32_t place, Tokens tokens);
  void enable(std::uint32_t rule);

  const Rules& rules_;
  Marking marking_;
  std::vector<std::uint32_t> unmet_, position_;  // by rule
  std::vector<std::uint32_t> enabled_, urgent_;
  std::uint64_t work_ = 0;
};

}  // namespace trawl::petri
