#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/interface/value_draws.hpp"
#include "engine/online/guide.hpp"
#include "engine/online/situations.hpp"

namespace trawl::online {

// Draws the next input without listing those of the state: an operation, and then its arguments.
// Up to half the draws aim at the limit of some comparison in the state at hand, and waits aim at
// the moments just before and at which something is due. Each test leaves some operations out or
// favours them (Groce et al., "Swarm testing", 2012), so that it gets past a reset. Of a few draws,
// the newest to the run is the most likely to be made.
class Drawer {
 public:
  struct Drawn {
    std::string input;
    bool is_refused = false;
  };

  // Throws InputError for a weight that fits no command.
  Drawer(Guide& guide, const Weights& weights, Random& random);

  // A guard's limit may lie many steps away, and no edge shows where it refuses. So the first tests
  // follow what a search of the model's code has found.
  void prepare_lessons();
  bool follows_lesson() const { return is_lesson_ && !way_.empty(); }

  void begin_test();
  // Each step of a test, whoever chooses it, is told by these two.
  void arrive(StateId state);
  void leave_by(std::string_view input) { situations_.leave_by(input); }
  // None if it finds nothing that the state takes.
  std::optional<Drawn> draw();
  // The shortest wait that lets the model's clock catch up by so much.
  std::string catch_up(StateId state, Duration lag);
  void note_answer(std::string_view output);

 private:
  struct Candidate {
    Call call;
    Step step = {};  // its input is empty if the call spells it
    bool is_refused = false;
    Situations::Move move = {};
  };

  struct Tally {
    std::array<double, 2> times = {};  // that it was made without its tokens, and with them
    double aims = 0, limits = 0;
    std::optional<Call> last_taken;
  };

  // These give none for a call that the model refuses, if the system must not be asked to.
  std::optional<Candidate> try_call(Responder& responder, Call call, bool is_at_limit);
  std::optional<Candidate> draw_call(Responder& responder, std::uint32_t id);
  std::optional<Candidate> follow_way(Responder& responder);
  std::optional<Candidate> best_of_few(Responder& responder);
  void weigh_operations(Responder& responder);
  Call draw_wait(Responder& responder);
  // Returns whether the call stands at a limit.
  bool aim_at_limit(Responder& responder, Call& call);

  Guide& guide_;
  Random& random_;
  ValueDraws values_{random_};
  std::vector<double> weights_, in_test_;  // by operation
  bool tries_refusals_ = false;
  std::vector<Word> state_;
  WeightedChoice choice_;
  std::vector<std::int64_t> delays_;  // that it has seen pending
  Situations situations_;
  std::vector<std::string> way_;  // what is left of the way to a rare situation, in reverse
  bool is_lesson_ = false;        // it is then followed exactly
  std::vector<std::vector<std::string>> lessons_;
  // By operation.
  std::vector<bool> has_tokens_, had_tokens_;
  std::vector<Tally> tallies_;
};

}  // namespace trawl::online
