#pragma once

// Finds a transition's bindings by matching tokens. Each sequence of picked colours is evaluated
// once and kept in a tree, so that on later markings the search is table look-ups alone.

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "engine/models/coloured/interpreter.hpp"
#include "engine/models/coloured/plan_follower.hpp"
#include "engine/models/coloured/pools/arena.hpp"
#include "engine/models/coloured/pools/retention.hpp"
#include "engine/support/word_map.hpp"

namespace trawl::coloured {

using BindingId = std::uint32_t;

// Values for a transition's variables, or while picks remain for some of them.
struct Binding {
  std::span<const ml::Value> values;
  TokenMoves taken;
  TokenMoves timed;  // those of them that have stamps
  // What the guard or an input arc threw. It counts only if the binding is otherwise enabled.
  std::exception_ptr fault;
};

class Binder : PlanFollower<Binder> {
 public:
  Binder(const Core& core, Interpreter& interpreter);

  // Appends the bindings that pass the guard and find their untimed tokens, in an order that
  // depends on the marking's content alone. `afresh` evaluates all again, for an impure guard.
  void find(std::uint32_t transition, std::span<const Multiset> marking, bool afresh,
            std::vector<BindingId>& found);

  // The same, from each of these values for some of the variables. With `past_guard` it also
  // appends the bindings that only the guard rules out.
  using Starts = std::span<const std::vector<ml::Value>>;
  void find_from(Starts starts, bool past_guard, std::uint32_t transition,
                 std::span<const Multiset> marking, std::vector<BindingId>& found);
  const Binding& operator[](BindingId id) const { return bindings_[id]; }
  // How many bindings and failed matches it holds.
  std::size_t size() const { return bindings_.size() + children_.size(); }
  // Whether clear() is due, given how many results about the bindings the caller keeps.
  bool should_forget(std::size_t others) { return retention_.should_forget(size() + others); }
  void clear();
  // Makes find() throw LimitReached past that size, or once it has tried that many tokens in all.
  void limit_work(std::size_t size, std::size_t tried) { most_size_ = size, most_tried_ = tried; }

 private:
  friend PlanFollower;

  static constexpr BindingId kNone = WordMap::kAbsent - 1;
  static constexpr std::size_t kMaxSize = 10'000'000;

  // What the search reads of a binding.
  struct Node {
    BindingId next = kNone;                        // from the same picks
    std::uint32_t first_check = 0, end_check = 0;  // the tokens that the picks do not vouch for
  };

  void begin(std::uint32_t transition, std::span<const Multiset> marking,
             std::vector<BindingId>& found);
  void descend(BindingId first, std::size_t stage);
  BindingId extend(BindingId parent, std::size_t stage);
  void check_work() const;

  // For the PlanFollower.
  ml::Value picked_value(std::uint32_t pick) const { return tokens_[picked_[pick]].value; }
  void take(const ArcTerm& input) { interpreter_.add_taken(input, taken_); }
  void note_try() { ++tried_, check_work(); }
  void keep(std::exception_ptr fault);

  const TokenTable& tokens_;
  Interpreter& interpreter_;

  Arena arena_;
  std::vector<Binding> bindings_;
  std::vector<Node> nodes_;
  std::vector<TokenMove> checks_;
  std::vector<BindingId> roots_;
  WordMap children_;  // by parent and picked colour
  Retention retention_;
  std::size_t tried_ = 0, most_tried_ = SIZE_MAX, most_size_ = kMaxSize;

  // The current find().
  std::span<const Multiset> marking_;
  std::vector<BindingId>* found_ = nullptr;
  std::vector<TokenId> picked_;
  Starts starts_;
  bool is_one_off_ = false;  // no later search will come to its nodes

  // The current extend().
  std::vector<TokenMove> taken_, sorted_;
};

}  // namespace trawl::coloured
