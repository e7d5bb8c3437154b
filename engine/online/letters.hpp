#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/logic/conditions.hpp"
#include "engine/online/guide.hpp"
#include "engine/online/watchlist.hpp"

namespace trawl::online {

// Tells the monitors of a watchlist what holds after a step. A state's conditions are evaluated
// once, and steps that agree on all atoms share one Letter. It serves one thread.
class Letters {
 public:
  struct Letter {
    std::vector<Automaton::LetterId> read;      // by monitor
    std::vector<Automaton::LetterId> repeated;  // likewise, for ever after; only for a dead state
    std::vector<std::uint32_t> premises;        // the counted ones that hold
  };

  Letters(const Watchlist& watchlist, Guide& guide);

  // These two last until the next call of either.
  const Letter& at_start();
  const Letter& after(LabelId label, StateId target);
  Automaton& automaton(std::size_t monitor) { return automata_[monitor]; }

 private:
  using NodeId = Formula::NodeId;
  using Valuation = std::vector<bool>;  // by node

  const Letter& letter_in(StateId state);
  void start_afresh();
  TextId facts_of(StateId state);
  bool is_initial(StateId state);
  void evaluate(Valuation& holds) const;
  std::vector<Automaton::LetterId> ids_of(const Valuation& holds);

  const Watchlist& watchlist_;
  const Formula& formula_;
  Guide& guide_;
  ModelGraph& graph_;
  bool has_entry_;
  std::vector<Automaton> automata_;  // by monitor

  std::vector<NodeId> on_state_;  // the atoms that a state's contents decide
  ModelPtr judged_;               // the packing that `conditions_` reads
  std::optional<Conditions> conditions_;

  // The facts of a state are a byte for each of on_state_, one for whether the state is dead, and
  // the words of the events that its steps have.
  Texts facts_;
  std::vector<TextId> facts_by_state_;
  std::uint64_t generation_ = 0;  // of those states
  Texts keys_;                    // a letter's facts and events
  std::vector<Letter> letters_;   // by key
  std::string key_;
  std::vector<Word> events_;  // of the last step
};

}  // namespace trawl::online
