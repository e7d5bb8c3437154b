#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/trace.hpp"
#include "engine/model/roles.hpp"
#include "engine/model/walker.hpp"
#include "engine/testing/test_sink.hpp"

namespace trawl {

// A run of a model whose steps a person chooses one by one, and may take back.
class ChosenPath {
 public:
  struct Move {
    Step step;
    std::vector<Word> target;
  };

  // The seed serves random draws whose outcomes cannot be listed.
  ChosenPath(const ModelPtr& model, std::uint64_t seed);

  const ModelPtr& model() const { return model_; }
  StateView state() const { return path_.back().target; }
  std::size_t length() const { return path_.size() - 1; }

  // In the order of the model's edges. They last until the path changes.
  const std::vector<Move>& enabled() const { return enabled_; }
  // How many further steps a restriction leaves out.
  std::size_t cut() const { return cut_; }
  bool has_drawn() const { return has_drawn_; }
  // The steps with this input, if the model lists only a sample of its inputs.
  std::vector<Move> unlisted(std::string_view input) const;

  void take(Move move);
  void go_back(std::size_t steps);

  // With `only_last`, one move leads to the state before the last step, and the next is that step.
  Trace trace(bool only_last = false) const;
  void send(std::string_view name, const Roles& roles, TestSink& sink) const;

 private:
  void list();

  std::uint64_t seed_;
  ModelPtr model_;  // packs all states here
  std::optional<Walker> walker_;
  std::vector<Move> path_, enabled_;  // the first move has just the initial state
  std::size_t cut_ = 0;
  bool has_drawn_ = false;
};

}  // namespace trawl
