#pragma once

// Safety questions, and what the states seen so far say of them, whichever search finds the states.
//
// Each `EF c` in a question has a goal c, and `AG c` is `!EF !c`. The workers note the first level
// in which a state meets each goal, and the greatest value of each bound. A review then evaluates
// the questions in Kleene's logic of three values: `EF c` is true once c is met, false once the
// search has finished, and unknown before. A question is decided as soon as its value is known, and
// answered once it has its trace. Goals that no open question needs are no longer evaluated.

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/logic/proof/prover.hpp"
#include "engine/logic/safety.hpp"
#include "engine/logic/tracer.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

class OpenQuestions {
 public:
  // Questions whose answers are known are left as they are.
  OpenQuestions(const Model& model, const std::vector<OpenQuestion>& questions, unsigned workers);

  bool all_decided() const { return open_.empty(); }
  bool finished() const { return finished_; }
  bool lacks_traces() const { return !decided_.empty(); }
  // Whether a state can still decide a question, as opposed to the end of the search alone.
  bool seeks_goal() const;
  // If not, inspect() may be given Edges::enough. A review can only turn this from true to false.
  bool needs_every_edge() const { return needs_every_edge_; }

  // For several workers at once. Returns true once the states seen decide every question.
  bool inspect(unsigned worker, const Batch& states, const Successors& edges, std::uint64_t level);
  // Decides what can be decided. The initial state must have been inspected.
  void review(bool finished);
  // After a review: lets `solve` add to the proofs of the goals that are not settled, and decides
  // what follows, also if it throws.
  void add_proofs(const std::function<void(std::span<const OpenGoal>)>& solve);
  // Whether a longer search could give nothing but shorter traces.
  bool lacks_only_shorter_traces() const;
  // Takes the goals that a proof has reached as met, although a shorter trace may exist.
  void accept_any_trace();
  // Answers the decided questions. If the tracer throws, the rest still lack their traces.
  void add_traces(const Tracer& tracer);
  // Gives the answers that wait for a trace, with a longer one or with none.
  void give_up_shortest_traces();

  // For other ranks, while no worker inspects. Reading adds to what is known.
  void write_findings(ByteWriter& out);
  void read_findings(ByteReader& in);
  // For a checkpoint: the findings and the answers. Restoring throws DamagedBytes.
  void save(ByteWriter& out);
  void restore(ByteReader& in);

 private:
  using NodeId = Formula::NodeId;
  struct Asked {
    NodeId root;
    Answer* answer;
    bool wants_trace;
  };
  struct Decided {
    Answer verdict;
    NodeId goal;
    Answer* answer;
  };
  struct Worker {
    Conditions conditions;
    std::vector<Finding> findings;  // parallel to watched_
  };
  // What is known of a node in the initial state, and the goal whose finding shows it.
  struct Knowledge {
    std::optional<bool> holds;
    std::optional<NodeId> shown_by;
    std::string method = {};
  };

  void watch_open_questions();
  void note(Worker& own, std::size_t watched, const Finding& finding);
  void add_finding(NodeId node, const Finding& finding);
  void collect();
  void restore_proofs(ByteReader& in);
  std::vector<Knowledge> knowledge(bool any_trace) const;
  Knowledge deduce(NodeId id, const std::vector<Knowledge>& known, bool any_trace) const;
  bool decide_bound(const Asked& open);
  void decide_what_is_known();

  const Model& model_;
  Formula all_;  // the questions' formulas together, so that a state is decoded once
  std::vector<Asked> asked_, open_;
  std::vector<Decided> decided_;
  std::vector<Finding> findings_;  // by node
  std::vector<Proof> proofs_;      // likewise
  bool any_trace_ = false;
  bool reviewed_ = false, finished_ = false;
  bool news_ = true;  // a goal was met since the last review

  // The first `evaluated_` are conditions and bounds. The others are plain `deadlock`, which every
  // expander counts by itself.
  std::vector<NodeId> watched_;
  std::size_t evaluated_ = 0;
  bool needs_every_edge_ = false;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::atomic<bool>> met_;  // parallel to watched_
  std::atomic<std::size_t> unmet_{0};
};

}  // namespace trawl
