#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/model/net_rules.hpp"

namespace trawl::petri {

// Fires rules one by one on a plain marking, for walks that store no state.
class TokenGame {
 public:
  explicit TokenGame(const Rules& rules);

  void go_to(const Marking& marking);
  const Marking& marking() const { return marking_; }
  // The rules that can fire, priorities included, in no special order.
  std::span<const std::uint32_t> enabled();
  bool is_enabled(std::uint32_t rule);
  // Whether its places enable it, whatever is more urgent.
  bool has_tokens(std::uint32_t rule) const { return unmet_[rule] == 0; }
  void set(std::uint32_t place, Tokens tokens);
  // False, with nothing changed, if a place would overflow.
  bool fire(std::uint32_t rule);

  // The tests made so far: a measure of time that is the same on every run.
  std::uint64_t work() const { return work_; }

  // From the first call on, flips() lists each rule whose places have begun or ceased to enable it
  // since the last call, as often as they have.
  void forget_flips() {
    flips_.clear();
    notes_flips_ = true;
  }
  std::span<const std::pair<std::uint32_t, bool>> flips() const { return flips_; }

 private:
  void enable(std::uint32_t rule);

  const Rules& rules_;
  Marking marking_;
  std::vector<std::uint32_t> unmet_, position_;  // by rule
  std::vector<std::uint32_t> enabled_, urgent_;
  std::vector<std::pair<std::uint32_t, bool>> flips_;
  bool notes_flips_ = false;
  std::uint64_t work_ = 0;
};

}  // namespace trawl::petri
