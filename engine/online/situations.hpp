#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/interface/responder.hpp"
#include "engine/support/random.hpp"

namespace trawl::online {

// A walk by chance alone stays in the modes that are easy to enter and hard to leave. So a run
// counts how often it has met each feature of a state and what it has tried there, and it keeps the
// shortest way to each (as in Ecoffet et al., "First return, then explore", 2021). A feature is a
// step that has its tokens or its active state, with a timer about to end or not. Those are few
// even where the states never repeat.
class Situations {
 public:
  struct Move {
    std::uint64_t kind = 0;  // a hash of the operation and its outcome
    double times = 0;        // the fewest that it was made with any of the present features
    double visits = 0;       // of the rarest feature after it
    bool is_expiry = false;
  };

  explicit Situations(Responder& responder);

  void begin_test();
  // Each step of a test, whoever chooses it, is told by these two.
  void arrive(Responder& responder, StateView state);
  void leave_by(std::string_view input);
  bool is_about_to_expire() const { return present_.is_about_to_expire; }
  bool has_expired() const { return has_expired_; }
  // The inputs that lead to a rare feature, if its way passes the present situation.
  std::vector<std::string> way_to_rare_feature(Random& random) const;

  // With no response, the call is refused.
  Move move(Responder& responder, std::uint32_t operation, const std::optional<Response>& response,
            bool is_at_limit);
  void make(const Move& move);

 private:
  struct Situation {
    void read(Responder& responder, StateView state);

    std::vector<std::uint32_t> features;
    bool is_about_to_expire = false;
  };
  struct Leg {
    std::vector<std::uint32_t> from;
    std::string input;
  };
  static constexpr std::size_t kSlots = 1 << 16;  // two moves that share one count as the same

  std::uint32_t fewest_visits(const Situation& situation) const;

  std::vector<Word> state_;
  Situation present_, next_;
  bool has_expired_ = false;  // a timer, in the last step
  std::vector<Leg> trail_;    // the steps of the test that have changed the state
  std::vector<std::uint32_t> times_ = std::vector<std::uint32_t>(kSlots);
  // By feature.
  std::vector<std::uint32_t> visits_;
  std::vector<std::vector<Leg>> ways_;
  std::vector<std::uint32_t> with_ways_;
};

}  // namespace trawl::online
