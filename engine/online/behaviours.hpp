#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/outline.hpp"
#include "engine/testing/criterion.hpp"

namespace trawl::online {

// Something that a step can show, such as a transition or a branch.
using BehaviourId = std::uint32_t;

// What a campaign sets out to cover, and how much of it has been. All threads share it.
class Behaviours {
 public:
  struct Group {
    std::string_view kind;  // such as "transitions"
    std::size_t required = 0;
    std::vector<std::string> missed;
  };

  // A requirement is covered by any of its transitions.
  Behaviours(const Outline& outline, const std::vector<Requirement>& requirements);

  std::size_t size() const { return first_limit_; }
  // The comparisons at their limits come next. A campaign aims at them too, but they are no part of
  // coverage(), since many cannot be reached. The drawn states come last, and are only reported.
  std::size_t sought() const { return first_node_; }
  // Empty for another kind of behaviour.
  std::string_view requirement(BehaviourId id) const {
    return id >= first_requirement_ && id < size() ? names_[id] : std::string_view();
  }
  std::vector<BehaviourId> of(const Step& step) const;

  // Returns whether any was new.
  bool cover(std::span<const BehaviourId> shown);
  // From 0 to 1.
  double coverage() const;
  std::vector<Group> groups() const;

 private:
  std::vector<std::string> names_;                      // kind after kind
  std::vector<std::vector<BehaviourId>> requirements_;  // by transition
  std::vector<BehaviourId> nodes_;                      // by part
  std::size_t first_requirement_ = 0, first_limit_ = 0, first_node_ = 0;
  std::vector<std::atomic<bool>> covered_;
  std::atomic<std::size_t> count_{0};
};

}  // namespace trawl::online
