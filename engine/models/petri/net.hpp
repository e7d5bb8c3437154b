#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/model.hpp"
#include "engine/model/net_rules.hpp"
#include "engine/models/petri/arithmetic.hpp"

namespace trawl::petri {

enum class ArcKind : std::uint8_t {
  input,
  output,
  read,       // needs its weight in tokens and takes none
  inhibitor,  // needs fewer tokens than its weight
  reset,      // empties the place, before the outputs arrive
};

// A place/transition net as it was drawn.
struct Net {
  struct Place {
    std::string name, id;
    Tokens tokens = 0;
    Tokens capacity = kUnlimited;  // no firing may leave more
    std::uint32_t unit = 0;        // as in PlainNet::groupings
  };
  struct Arc {
    std::uint32_t place = 0;
    ArcKind kind = ArcKind::input;
    Tokens weight = 1;
  };
  // Of a transition of a stochastic net.
  struct Timing {
    // Every immediate transition comes before every timed one.
    static constexpr std::int64_t kTimedPriority = std::numeric_limits<std::int64_t>::min();

    bool immediate = false;
    Arithmetic amount = Arithmetic::of(1);  // its weight, or the rate of each server
    Tokens servers = 1;
  };
  struct Transition {
    std::string name, id;
    std::vector<Arc> arcs;
    std::int64_t priority = 0;  // it fires only while none with a higher one can
    std::optional<Timing> timing = {};
    std::string why_no_odds = {};  // as in the Outline
  };

  std::vector<Place> places;
  std::vector<Transition> transitions;
  std::vector<ProperEnd> final_markings = {};
};

// Parts are the places and StepIds the transitions, in the net's order. Only a transition whose
// rate depends on the marking has further StepIds. Throws InputError.
ModelPtr make_model(Net net);

// The net that make_model() was given, or null for any other model.
const Net* net_of(const Model& model);

// With the rate of one server, and with none if that depends on the marking.
Step step_of(const Net& net, std::uint32_t transition);

}  // namespace trawl::petri
