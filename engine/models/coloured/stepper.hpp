#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/models/coloured/binder.hpp"
#include "engine/models/coloured/candidates.hpp"
#include "engine/models/coloured/editor.hpp"

namespace trawl::coloured {

// The edges that leave a state, each as the slots that it writes. A later write wins.
struct Moves {
  struct Write {
    std::uint32_t slot;
    Code code;
  };
  struct Move {
    StepId step;  // 0 with Edges::enough
    std::uint32_t first_write, end_write;
  };

  std::span<const Write> writes_of(const Move& move) const {
    return std::span(writes).subspan(move.first_write, move.end_write - move.first_write);
  }

  std::vector<Move> list;
  std::vector<Write> writes;
};

// The rule by which a coloured net fires, for one thread. The stepper stands in one state, which it
// holds unpacked, and lists the moves of the most urgent bindings among those that are ready first.
class Stepper {
 public:
  Stepper(Core& core, Edges edges, std::uint64_t seed);

  std::span<const Code> codes() const { return codes_; }
  void set(std::uint32_t slot, Code code) {
    codes_[slot] = code;
    if (slot >= totals_.size()) return;
    const TokenCounts counts = core_.pool.counts(slot, code);
    candidates_.set_marked(slot, code != 0);
    total_ += counts.total - std::exchange(totals_[slot], counts.total);
    most_ = std::max(most_, counts.most);
  }
  void go_to(std::span<const Code> codes);
  // Of the current state. `in_place` is of all states so far.
  TokenBounds token_bounds() const { return {most_, total_}; }

  const Candidates& candidates() const { return candidates_; }

  // Each result lasts until the next call.
  const Moves& moves();
  // The time until those moves happen. It is infinite if there is none.
  double waiting_time();
  // As if the net had just these transitions.
  using PriorityClasses = std::span<const std::vector<std::uint32_t>>;
  const Moves& moves(PriorityClasses priority_classes);
  // Whether the steps of a transition depend on its own places alone.
  bool is_local() const;
  // For a local net: the moves of one transition, whatever its priority.
  const Moves& moves_of(std::uint32_t transition);

  // These are for Controls. Until give() is called again, each of these transitions starts
  // from its own values: see Binder::find_from().
  struct Given {
    std::uint32_t transition = 0;
    std::vector<std::vector<ml::Value>> starts;
  };
  void give(std::span<const Given> given) { given_ = given; }
  // The moves of those transitions that need no time to pass. They are sorted by priority.
  const Moves& moves_now(std::span<const std::uint32_t> transitions);
  // After the moves: the bindings of a transition that have their tokens at that moment, whatever
  // the guard says. None if a more urgent transition fires.
  std::vector<Binding> bindings_past_guard(std::uint32_t transition);
  // The same whenever their tokens are ready, and whatever else fires. It needs no moves before it.
  std::vector<Binding> bindings_at_any_time(std::uint32_t transition);
  double time_to_next_token();
  void pass(double time);
  bool is_candidate(std::uint32_t transition) const;
  Interpreter& interpreter() { return interpreter_; }

  // From now on, a state that alone takes much work throws LimitReached.
  void be_impatient() {
    binder_.limit_work(2 * Retention::kMost, kImpatientTries);
    editor_.limit_bytes(kImpatientBytes);
  }
  // Measures of work that are the same on any machine.
  std::size_t evaluations() const { return evaluations_; }
  std::size_t bytes_seen() { return editor_.bytes_seen() + interpreter_.tokens().bytes_seen(); }
  // As Expander::reseed(). From then on each transition draws numbers of its own, so that a mutant
  // of one transition leaves the draws of the others as they are.
  bool reseed(std::uint64_t seed) {
    seed_ = seed;
    const bool drew_last = interpreter_.reseed(seed);
    return std::exchange(drew_, false) || drew_last;
  }

 private:
  static constexpr std::size_t kImpatientTries = 4'000'000, kImpatientBytes = 16'000'000;

  struct Effect {
    std::span<const Edit> edits;
    StepId step = 0;
    std::span<const Moves::Write> references;
  };
  struct Effects {
    std::span<const Effect> list;
    bool lasting = false;  // evaluating the binding again would give the same
  };
  struct Enabled {
    std::uint32_t transition;
    BindingId binding;
  };
  // The search for what can fire first, from `now` on.
  struct First {
    double now = 0, time = kNever;
    std::int64_t priority = 0;
    bool reads_clock = false;  // a guard or an input arc does, and may change its mind later
  };

  void begin();
  void begin_draws(std::uint32_t transition, bool firing);
  Multiset look_at(std::uint32_t part);
  void find_bindings(std::uint32_t transition, bool past_guard = false);
  double clock();
  template <class Offer>
  void find_first(PriorityClasses priority_classes, Offer offer);
  void find_first();
  const Moves& fire_first();
  void consider(std::uint32_t index);
  double first_stamp(std::uint32_t place, double after);
  double next_tick(PriorityClasses priority_classes, double now);
  void offer_waiting();
  Moment move_clock(double now);
  void fire_all_at(double now);
  void fire(Enabled enabled, Moment now);
  const Effects& effects_of(Enabled enabled);
  void restore_references();

  Core& core_;
  const CompiledNet& net_;
  Edges edges_;
  ml::Effects varying_;  // the effects that can make two evaluations differ
  bool assigning_;
  std::optional<std::uint64_t> seed_;  // of reseed()
  bool drew_ = false;
  Interpreter interpreter_;
  Binder binder_;
  Editor editor_;
  StepTable::Worker steps_;
  Arena arena_;
  std::vector<Effects> effects_;  // by binding
  std::size_t evaluations_ = 0, forgotten_ = 0;

  std::vector<Code> codes_;
  // Most states are expanded from memory, so a place's tokens are fetched only by look_at().
  std::vector<Multiset> marking_;
  std::vector<Code> fetched_;
  std::vector<std::vector<Held>> rooms_;
  Candidates candidates_;
  std::vector<std::uint64_t> totals_;
  std::uint64_t total_ = 0, most_ = 0;

  std::span<const Given> given_;
  std::vector<BindingId> found_;
  First first_;
  std::vector<Enabled> enabled_;
  std::vector<Moves::Write> passing_;  // what the passing of time writes
  Moves moves_;
};

// The label of one outcome of a binding.
StepId intern_step(StepTable::Worker& steps, Interpreter& interpreter, const CompiledNet& net,
                   std::uint32_t transition, const Binding& binding, const Outcome& outcome);

}  // namespace trawl::coloured
