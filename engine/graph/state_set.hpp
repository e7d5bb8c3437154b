#pragma once

#include <bit>
#include <span>
#include <vector>

#include "engine/graph/adjacency.hpp"
#include "engine/support/cpu.hpp"

namespace trawl {

// Some of a graph's states. Threads may change it at once if each keeps to its own words.
class StateSet {
 public:
  static constexpr unsigned kWordBits = 64;

  enum class Order { up, down };

  StateSet() = default;
  explicit StateSet(StateId states)
      : states_(states), words_((std::size_t{states} + kWordBits - 1) / kWordBits) {}

  // Of the graph.
  StateId state_count() const { return states_; }

  bool contains(StateId state) const { return (words_[state / kWordBits] & bit(state)) != 0; }
  // A loop that does not stop early is the faster, as its course can be foreseen.
  bool contains_any(std::span<const StateId> states) const {
    bool any = false;
    for (const StateId state : states) any |= contains(state);
    return any;
  }
  void insert(StateId state) { words_[state / kWordBits] |= bit(state); }
  void erase(StateId state) { words_[state / kWordBits] &= ~bit(state); }
  // The word that holds the state's bit.
  Word& word_of(StateId state) { return words_[state / kWordBits]; }

  void complement() {
    for (Word& word : words_) word = ~word;
    if (states_ % kWordBits != 0) words_.back() &= bit(states_) - 1;
  }
  void operator&=(const StateSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
  }
  void operator|=(const StateSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
  }

  // `visit` may erase the state that it is given.
  template <class Visit>
  void for_each(Order order, Visit visit) const {
    const bool up = order == Order::up;
    for (std::size_t done = 0; done < words_.size(); ++done) {
      const std::size_t i = up ? done : words_.size() - 1 - done;
      for (Word word = words_[i]; word != 0;) {
        const unsigned position = up ? std::countr_zero(word) : std::bit_width(word) - 1;
        word ^= Word{1} << position;
        visit(static_cast<StateId>(i * kWordBits + position));
      }
    }
  }

  // In increasing order.
  std::vector<StateId> members() const {
    std::vector<StateId> states;
    for_each(Order::up, [&](StateId state) { states.push_back(state); });
    return states;
  }

 private:
  static Word bit(StateId state) { return Word{1} << state % kWordBits; }

  StateId states_ = 0;
  std::vector<Word> words_;
};

}  // namespace trawl
