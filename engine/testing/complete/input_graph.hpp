#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/support/job.hpp"
#include "engine/support/texts.hpp"

namespace trawl::complete {

using Input = std::uint32_t;
using Output = std::uint32_t;
using Sequence = std::vector<Input>;

// The answer to an input that a state has no step for.
inline constexpr Output kRefusal = 0;

// A deterministic graph, with its inputs and outputs numbered and each state's edges by input.
class InputGraph {
 public:
  struct Arc {
    Input input;
    Output output;
    StateId target;
    std::uint32_t edge;  // among those of its source
  };

  // Whether a state may answer an input in two ways. Only find_equivalence() takes such a graph.
  enum class Choices { refused, allowed };

  // Throws InputError for a choice that is refused.
  InputGraph(const Graph& graph, Job& job, Choices choices = Choices::refused);

  bool has_choices() const { return has_choices_; }
  StateId states() const { return starts_.size() - 1; }
  Input inputs() const { return inputs_.size(); }
  std::size_t arc_count() const { return arcs_.size(); }
  // Of one input, with its refusal.
  std::size_t most_answers() const { return most_answers_; }
  const std::string& input_name(Input input) const { return inputs_[input]; }
  // Of any output but kRefusal.
  const std::string& output_name(Output output) const { return outputs_[output - kRefusal - 1]; }

  std::span<const Arc> arcs(StateId state) const {
    return {arcs_.data() + starts_[state], arcs_.data() + starts_[state + 1]};
  }
  // Null if the state refuses the input.
  const Arc* find(StateId state, Input input) const {
    const std::span<const Arc> row = arcs(state);
    if (row.size() == full_row_) return &row[input];
    const auto found = std::ranges::lower_bound(row, input, {}, &Arc::input);
    return found != row.end() && found->input == input ? &*found : nullptr;
  }

 private:
  Texts inputs_, outputs_;
  std::size_t full_row_ = 0, most_answers_ = 2;
  std::vector<std::size_t> starts_{0};
  std::vector<Arc> arcs_;
  bool has_choices_ = false;
};

}  // namespace trawl::complete
