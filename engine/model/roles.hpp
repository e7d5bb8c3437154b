#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/outline.hpp"

namespace trawl {

// The user's marks on the transitions. Without any, every step is an input with its own output.
class Roles {
 public:
  static constexpr std::string_view kBetweenOutputs = "; ";

  // Adds a marked output to those of one step of a test.
  static void append_output(std::string& outputs, std::string_view output) {
    if (!outputs.empty()) outputs += kBetweenOutputs;
    outputs += output;
  }

  Roles() = default;
  explicit Roles(std::vector<Role> by_transition) : by_transition_(std::move(by_transition)) {}

  bool marked() const { return !by_transition_.empty(); }
  // The strongest of the roles of the transitions that the step fires.
  Role of(const Step& step) const;
  // With marks.
  Role of(std::uint32_t transition) const { return by_transition_[transition]; }
  // Whether they are just those that the model's file gives.
  bool are_own(const Outline& outline) const { return by_transition_ == outline.own_roles; }
  // What a tester sees of the start. With marks only transitions are seen, and no output of a step.
  std::string_view start_output(const Outline& outline) const {
    return marked() ? std::string_view() : outline.start.output;
  }

 private:
  std::vector<Role> by_transition_;
};

// A marked input and the marked outputs that follow it. The input is empty for what precedes the
// first one.
struct ObservedStep {
  std::string input, output;
  std::size_t end = 0;  // how many steps of the run have been taken by the next input
  std::optional<std::uint32_t> model = {};  // as in a Step
};

std::vector<ObservedStep> observe(std::span<const Step* const> run, const Roles& roles);

}  // namespace trawl
