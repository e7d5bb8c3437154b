#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/logic/conditions.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {

// The best state so far for a condition (the first that meets it) or for a bound. A search names a
// state by its number or by its depth, so that the initial state is 0 either way.
struct Finding {
  double value = -std::numeric_limits<double>::infinity();
  StateId state = kNoState;

  void improve(const Finding& other) {
    if (other.value > value || (other.value == value && other.state < state)) *this = other;
  }
};

// Evaluates the conditions for `lanes` states at a time, and calls `use` with the first of them.
void evaluate_batch(const Model& model, Conditions& conditions, const Batch& states,
                    const Successors& edges, bool starts_with_initial, std::size_t lanes,
                    const std::function<void(std::size_t first)>& use);

// Safety questions, and what the states seen so far say of them, whichever search finds the states.
class OpenQuestions {
 public:
  using NodeId = Formula::NodeId;
  using TraceTo = std::function<Trace(NodeId condition, const Finding& finding)>;

  OpenQuestions(const Model& model, const std::vector<OpenQuestion>& questions, unsigned workers);

  bool all_answered() const { return open_.empty(); }
  const Formula& formula() const { return all_; }
  // After the first review, the goals that no state has met and the bounds.
  std::span<const NodeId> watched() const { return watched_; }

  // For several workers at once. State i of the batch is named first + i * stride.
  void inspect(unsigned worker, const Batch& states, const Successors& edges, StateId first,
               StateId stride);
  // The workers' findings so far, for each node that is watched.
  std::vector<Finding> collect() const;
  // Takes what collect() gave, here or on other ranks, once the initial state has been inspected.
  // Answers what can be answered.
  void review(const std::vector<Finding>& found, bool finished, const TraceTo& trace_to);
  // An infinite model may still reach a goal, but its bounds will never be known. Throws
  // LimitReached when the search is not worth going on with.
  void check_hope(const LimitReached& unbounded, std::uint64_t states, const Job& job) const;

 private:
  struct Open {
    NodeId root;
    Answer* answer;
  };
  struct Worker {
    Conditions conditions;
    std::vector<Finding> findings;  // parallel to watched_
  };
  // What is known of a node in the initial state, and the condition whose finding shows it.
  struct Knowledge {
    std::optional<bool> holds;
    std::optional<NodeId> shown_by;
  };

  void watch_open_questions();
  Knowledge deduce(NodeId id, const std::vector<Knowledge>& known, bool finished) const;
  void answer_what_is_known(bool finished, const TraceTo& trace_to);

  const Model& model_;
  Formula all_;  // the questions' formulas together, so that a state is decoded once
  std::vector<Open> open_;
  std::vector<Finding> findings_;  // by node
  std::vector<NodeId> watched_;
  std::vector<std::unique_ptr<Worker>> workers_;
  bool reviewed_ = false;
};

}  // namespace trawl
