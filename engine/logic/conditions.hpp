#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "engine/logic/action_index.hpp"
#include "engine/model/formula.hpp"
#include "engine/model/model.hpp"

namespace trawl {

// Throws InputError if the node names a value that no state or step can have, as by a mistake.
void require_known_values(const Model& model, const Formula::Node& node);

// Evaluates nodes that speak of one state alone, for 64 states at a time: each state takes a lane,
// and each node yields a word with a bit for each lane. It serves one thread.
class Conditions {
 public:
  using NodeId = Formula::NodeId;
  static constexpr unsigned kLanes = 64;
  using Column = std::array<double, kLanes>;

  // Both the model and the formula must outlive it. Throws InputError for a faulty predicate.
  Conditions(const Model& model, const Formula& formula, std::span<const NodeId> roots);

  // Empties the lanes.
  void clear();
  // Gives the next lane to a state. Its edges follow.
  void add_state(StateView state, bool initial);
  // `step_of` is asked about each label once.
  template <class StepOf>
  void add_edge(std::uint32_t label, const StepOf& step_of) {
    lanes_with_edges_ |= lane_bit();
    if (enabling_.empty()) return;
    if (label >= satisfied_.size()) satisfied_.resize(std::size_t{label} + 1);
    if (!satisfied_[label]) satisfied_[label] = enabling_.taken_by(step_of(label));
    for (const NodeId node : *satisfied_[label]) lanes_[node] |= lane_bit();
  }
  // After add_edge(), for an edge that a restriction has cut.
  void mark_cut() { lanes_with_cuts_ |= lane_bit(); }
  void evaluate();

  Word lanes(NodeId node) const { return lanes_[node] & lanes_in_use(); }
  // By lane: the sum of a bound, and 1 or 0 for a condition.
  Column values(NodeId node) const;
  // For a bound: the greatest value, or minus infinity if none is a number, and its first lane.
  std::pair<double, unsigned> greatest(NodeId node) const;

 private:
  struct Value {
    double number;
    std::string spelling;
  };

  Word lane_bit() const { return Word{1} << (size_ - 1); }
  Word lanes_in_use() const { return lane_bit() | (lane_bit() - 1); }
  void record(const Holding& holding);
  void record_expressions(StateView state);
  const Value& value_of(ValueId id);
  Column terms_of(NodeId node) const;
  Word compare(NodeId node) const;

  const Model& model_;
  const Formula& formula_;
  std::vector<NodeId> nodes_;  // those that are needed, in order
  std::vector<Word> lanes_;
  unsigned size_ = 0;
  Word initial_lanes_ = 0, lanes_with_edges_ = 0, lanes_with_cuts_ = 0;

  std::vector<Quantity> quantities_;  // sorted by part, then the expressions; each has a column
  std::vector<Column> columns_;
  std::vector<std::uint32_t> first_column_;               // by part
  std::vector<std::vector<std::uint32_t>> term_columns_;  // by node
  std::uint64_t most_tokens_ = ~std::uint64_t{0};         // that keep every sum exact
  std::unordered_map<ValueId, Value> values_;
  std::vector<Holding> held_;

  ActionIndex enabling_;                                       // the nodes `enabled`
  std::vector<std::optional<std::vector<NodeId>>> satisfied_;  // by label
  std::vector<std::pair<NodeId, StatePredicate>> predicates_;
  std::vector<StateNumber> expressions_;  // for the last columns
};

}  // namespace trawl
