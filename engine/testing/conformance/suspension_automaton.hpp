#pragma once

// What a tester may do and see, for every command and every kind of model. This is the suspension
// automaton of ioco (Tretmans, "Model based testing with labelled transition systems", 2008). Its
// state is a belief: all states of the model that explain what the tester has done and seen so far.
// Four kinds of observation lead from one belief to the next:
//
//   input    from each state that has it
//   output   likewise
//   silence  the answer to an input is over; only the states that rest remain
//   refusal  the input was not taken; only the resting states that lack it remain
//
// An internal step may or may not have happened, so a belief holds both ends of it. A state is
// silent if no internal steps lead it to an output. It rests, so that a system may stay there
// between two inputs, in three cases:
//
//   - It is silent and has an input. Its internal steps can wait, as a key that may expire does.
//   - It is silent, and no internal steps lead it to an input either.
//   - No internal steps and outputs lead it to a silent state, as with a heartbeat. Its answer
//     never ends, so a system has to break off: where there is an input, or anywhere if none is to
//     come.
//
// A silent state that is only on its way to an input does not rest. It is still busy, and so it
// explains no refusal. A tester need not wait for silence: an input that follows an output directly
// is said to hurry.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/graph/transition_system.hpp"
#include "engine/support/job.hpp"
#include "engine/support/random.hpp"
#include "engine/testing/conformance/trail.hpp"

namespace trawl {

// In the order in which the states were reached. An empty one says that the model does not allow
// what was observed.
using Belief = std::vector<BelievedState>;

// Serves one thread. Any call may throw what the system throws, and LimitReached.
// The model of a GraphWalker project that an input is meant for, if any.
struct MeantModel {
  TextId model = kNoText;
  // A system that does not heed the model may take another's edge of that name instead.
  bool heeded = true;
};

class SuspensionAutomaton {
 public:
  // Unless the job allows fewer, a belief may hold so many states.
  static constexpr std::uint64_t kMostStates = 1'000'000;

  SuspensionAutomaton(TransitionSystem& system, const Job& job);
  SuspensionAutomaton(TransitionSystem& system, const Job& job, std::uint64_t most_states)
      : system_(system),
        job_(job),
        marked_(system.marked()),
        has_cubes_(system.outputs_are_cubes()),
        most_states_(most_states) {}

  TransitionSystem& system() const { return system_; }

  // Only inputs can happen there.
  bool is_stable(StateId state);
  bool is_silent(StateId state) { return !marked_ || (traits_of(state) & kSpeaks) == 0; }
  bool rests(StateId state);
  bool allows(const Belief& belief, TextId input);

  // Without marks an input has its own output, and `output` is that or kNoText for any. With marks,
  // after_outputs() must follow, as it must at the start.
  void after_input(const Belief& before, TextId input, TextId output, Belief& after,
                   RunRecorder* runs, MeantModel to = {});
  // The state of this name is all that remains, if the outputs can lead there. So many further
  // states are searched for other ways to it, since internal steps may have no end.
  struct Destination {
    std::string_view name;
    std::size_t further_states = 0;
  };
  // Takes internal steps, and these outputs as Roles joins them; or else any outputs.
  void after_outputs(Belief& belief, std::optional<std::string_view> outputs, RunRecorder* runs,
                     const Destination* destination = nullptr);
  void after_silence(Belief& belief);
  // If no state has the input, the refusal tells nothing new, and the model may even be busy.
  void after_refusal(Belief& belief, TextId input, RunRecorder* runs);

  // When `told` or the silence after it was not allowed: what the model could have said instead.
  std::string other_outputs(std::string_view told) const;

  // The inputs and outputs that leave a belief, sorted by those and otherwise in their own order.
  struct VisibleMove {
    Arrow arrow;
    Move move;
  };
  void list_moves(const Belief& belief, std::vector<VisibleMove>& moves);

  // One answer that the model can give from this state on.
  struct DrawnAnswer {
    std::string outputs;
    StateId end = kNoState;
    bool hurried = false;  // the draw gave up before the model had come to rest
  };
  DrawnAnswer draw_answer(StateId state, Random& random);

  // Lets the system forget all states but these, if it has grown large. Returns whether it has.
  bool bound_memory(Belief& kept);
  // Calls `renumber_states`, which gives these states other numbers and drops the rest.
  void renumber(Belief& kept, const std::function<void(std::span<StateId>)>& renumber_states);
  // For when the system's states have got other arrows.
  void forget() { traits_.clear(); }

 private:
  enum Trait : std::uint8_t {
    kClassified = 1,  // the next three are known
    kHasInput = 2,
    kListens = 4,  // internal steps lead to an input
    kSpeaks = 8,   // internal steps lead to an output
    kFallsSilent = 16,
    kEndless = 32,      // it does not fall silent
    kAwaitsInput = 64,  // of an endless state: internal steps and outputs lead to an input
  };

  // A search's states, with the arrows between them. It is emptied in constant time.
  class Region {
   public:
    void start(StateId first);
    // Notes the arrow, and returns whether its target is new.
    bool link(std::uint32_t source, StateId target);
    // Gives each state those of these traits that a state has to which it leads.
    void spread(std::uint8_t which, std::vector<std::uint8_t>& traits);

    std::vector<StateId> states;

   private:
    std::vector<std::uint32_t> positions_;                        // by state, if `states` agrees
    std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;  // target and source, by position
  };

  // A state that after_outputs() has reached, with how many characters of the outputs it has said.
  struct Member {
    BelievedState believed;
    std::uint32_t said = 0;
    std::uint32_t twin = 0;  // an earlier member with the same state, or else this one
  };

  std::uint8_t& known_traits(StateId state);
  std::uint8_t traits_of(StateId state);
  bool is_endless(StateId state);
  bool has_input(StateId state, TextId input);
  void require_room(std::size_t states) const;
  void add_member(BelievedState believed, std::uint32_t said, RunRecorder* runs);
  void add_made_up(BelievedState from, std::string_view outputs, std::size_t said,
                   RunRecorder* runs);
  BelievedState follow(BelievedState from, Arrows all, const Arrow& arrow, RunRecorder* runs);

  TransitionSystem& system_;
  const Job& job_;
  bool marked_, has_cubes_;
  std::uint64_t most_states_;

  std::vector<std::uint8_t> traits_;  // by state
  Region internal_, unprompted_;      // of traits_of() and of is_endless()
  std::vector<Member> members_;
  std::vector<std::uint32_t> members_by_said_;
  std::vector<std::uint32_t> last_member_;  // by state, if members_ agrees

  // Where the model last parted from the outputs: how much it had said, and what it says next.
  std::uint32_t parted_at_ = 0;
  TextId parted_with_ = kNoText;
};

}  // namespace trawl
