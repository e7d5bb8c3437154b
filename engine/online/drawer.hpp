#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/interface/value_draws.hpp"
#include "engine/online/guide.hpp"

namespace trawl::online {

// Draws the next input without listing those of the state: an operation, and then its arguments.
// A third of the draws aim at the limit of some comparison in the state at hand, and waits aim at
// the moments just before and at which something is due. Each test leaves some operations out or
// favours them (Groce et al., "Swarm testing", 2012), so that it gets past a reset.
class Drawer {
 public:
  struct Drawn {
    std::string input;
    bool is_refused = false;
  };

  // Throws InputError for a weight that fits no command.
  Drawer(Guide& guide, const Weights& weights, Random& random);

  void begin_test();
  // None if it finds nothing that the state takes.
  std::optional<Drawn> draw(StateId state);
  // The shortest wait that lets the model's clock catch up by so much.
  std::string catch_up(StateId state, Duration lag);
  void note_answer(std::string_view output);

 private:
  std::uint32_t draw_operation();
  Call draw_wait(Responder& responder);
  // Returns whether the call stands at a limit.
  bool aim_at_limit(Responder& responder, Call& call);
  std::uint16_t& times_taken(std::uint32_t operation);

  Guide& guide_;
  Random& random_;
  ValueDraws values_{random_};
  std::vector<double> weights_, in_test_;  // by operation
  bool tries_refusals_ = false;
  std::vector<Word> state_;
  WeightedChoice choice_;
  std::vector<std::int64_t> delays_;  // that it has seen pending
  std::uint64_t last_step_ = 0;       // a hash of what the model did in it
  std::vector<std::uint16_t> times_taken_ = std::vector<std::uint16_t>(1 << 14);
};

}  // namespace trawl::online
