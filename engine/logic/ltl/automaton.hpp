// A Büchi automaton that accepts the paths which satisfy an LTL formula, by Couvreur's tableau
// ("On-the-fly verification of linear temporal logic", 1999).
//
// A state is a set of obligations: terms that the rest of the path must satisfy. Each is unrolled
// once, by `a U b = b | a & X (a U b)` and `a R b = b & (a | X (a R b))`, into choices of what must
// hold now and what is left for the next state. A choice that puts an until off makes a promise,
// and a run is accepted unless it makes the same promise on every move from some point on. A choice
// is dropped if another asks no more in any respect (Gastin and Oddoux, "Fast LTL to Büchi automata
// translation", 2001).
//
// A move reads the letter of the state that the path is in: a bit for each atom that holds there.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/logic/fairness/fair_cycles.hpp"
#include "engine/logic/ltl/normal_form.hpp"
#include "engine/model/formula.hpp"

namespace trawl {

// It remembers the moves that it was asked for, and so serves one thread.
class Automaton {
 public:
  using State = std::uint32_t;
  using Letter = std::uint64_t;
  using LetterId = std::uint32_t;
  using Stopwatches = std::uint32_t;  // a bit for each
  static constexpr State kStart = 0;

  struct Move {
    State target = 0;
    Promises promises = 0;
    Stopwatches burdens = 0;
  };

  // Throws InputError within a fraction of a second if the automaton would be huge.
  Automaton(const Formula& formula, Formula::NodeId path);

  // By their bit in a letter.
  const std::vector<Formula::NodeId>& atoms() const { return atoms_; }
  template <class Holds>
  Letter letter_where(const Holds& holds) const {
    Letter letter = 0;
    for (std::size_t bit = 0; bit < atoms_.size(); ++bit)
      letter |= static_cast<Letter>(holds(atoms_[bit])) << bit;
    return letter;
  }
  State size() const { return states_.size(); }
  // It has no obligation left, so the path so far satisfies the formula however it goes on.
  bool is_universal(State state) const { return states_[state].obligations.none(); }
  // An accepted run may stay for ever in the state's strongly connected component.
  bool can_stay(State state) const { return states_[state].can_stay; }
  bool same_component(State a, State b) const { return component_of(a) == component_of(b); }
  // It is below size().
  std::uint32_t component_of(State state) const { return states_[state].component; }

  // The promises with the numbers of their late bits are left free for them.
  const std::vector<NormalForm::Stopwatch>& stopwatches() const { return stopwatches_; }
  Stopwatches running_in(State state) const { return states_[state].running; }

  LetterId id_of(Letter letter);
  // Some path is accepted from each target. The moves last as long as the automaton.
  std::span<const Move> moves(State state, LetterId letter) {
    const std::vector<std::optional<std::vector<Move>>>& known = states_[state].moves;
    return letter < known.size() && known[letter] ? *known[letter] : find_moves(state, letter);
  }
  // Whether the path that repeats this letter for ever is accepted from the state.
  bool accepts_for_ever(State state, LetterId letter);

 private:
  class Tableau;
  using Obligations = std::bitset<256>;

  struct Edge {
    Letter present = 0, absent = 0;
    Move move;
  };
  struct Node {
    Obligations obligations;
    Stopwatches running = 0;
    std::vector<Edge> edges = {};
    std::uint32_t component = 0;
    bool can_stay = false;
    std::vector<std::optional<std::vector<Move>>> moves = {};  // by letter
  };

  void drop_useless_edges();
  const std::vector<Move>& find_moves(State state, LetterId letter);

  std::vector<Formula::NodeId> atoms_;
  std::vector<NormalForm::Stopwatch> stopwatches_;
  std::vector<Node> states_;
  std::vector<Letter> letters_;
  std::unordered_map<Letter, LetterId> letter_ids_;
  std::unordered_map<LetterId, std::vector<bool>> accepting_for_ever_;
};

}  // namespace trawl
