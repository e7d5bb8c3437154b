#pragma once

#include <string>
#include <vector>

#include "engine/graph/transition_system.hpp"

namespace trawl::diff {

// A system without marks in the form of one with marks: each step becomes its input, and then its
// outputs one by one. So a Mealy machine can be compared with a model that has internal steps.
class SplitOutputs final : public TransitionSystem {
 public:
  SplitOutputs(TransitionSystem& inner, std::string start_output)
      : inner_(inner), start_output_(std::move(start_output)) {}

  // The inner system's state, unless outputs are still to come.
  static std::optional<StateId> inner_state(StateId state) {
    return state % 2 == 0 ? std::optional(state / 2) : std::nullopt;
  }

  bool marked() const override { return true; }
  StateId initial() override { return before(start_output_, inner_.initial(), kNoText); }
  Arrows arrows(StateId state) override;
  bool asks() const override { return inner_.asks(); }
  std::optional<StateId> asked(StateId state, TextId step, TextId output) override;
  std::uint32_t label(const Arrow& arrow) const override {
    return labels_[&arrow - arrows_.data()];
  }
  std::string state_name(StateId state) override { return std::to_string(state); }
  TextId input_id(std::string_view text) override { return inner_.input_id(text); }
  TextId output_id(std::string_view text) override { return inner_.output_id(text); }
  std::string_view output_text(TextId output) const override { return inner_.output_text(output); }

 private:
  // A state that gives one output. Those have the odd numbers.
  struct Pending {
    TextId output;
    StateId next;
    std::uint32_t label;
  };

  StateId before(std::string_view outputs, StateId target, std::uint32_t label);

  TransitionSystem& inner_;
  std::string start_output_;
  Texts pending_;  // as bytes
  std::vector<Arrow> arrows_;
  std::vector<std::uint32_t> labels_;
};

}  // namespace trawl::diff
