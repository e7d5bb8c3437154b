#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/outline.hpp"
#include "engine/support/error.hpp"

namespace trawl::coloured {

// CPN ML as the user wrote it. Blank where there is none.
struct Text {
  std::string text;
  Location where;
};

// A flat coloured net, as plain data: no hierarchy, and nothing compiled.
struct Net {
  struct Place {
    std::string name, id;  // as in an Outline
    // What else a user may call it, such as the names of its ports. Places can share an alias.
    std::vector<std::string> aliases;
    Text colours;  // the name of a colour set
    Text initial;
    std::int64_t instance = 1;  // of its page
    bool is_variable = false;   // it always holds one token, for whose value its name stands
  };

  struct Arc {
    // An inhibitor arc counts, and a reset arc removes, only the tokens that are ready. The reset
    // comes after the outputs.
    enum class Kind : std::uint8_t { input, output, both, inhibitor, reset };
    Kind kind = Kind::input;
    std::uint32_t place = 0;
    Text inscription;  // blank: the one token of a unit place
  };

  // One that a single transition declares for itself.
  struct Variable {
    std::string name;
    Text colours;       // the name of a colour set
    Text example = {};  // without that, an expression of the variable's type
  };

  struct Transition {
    std::string name, id;
    Location where;
    Text guard, delay, code, priority;
    std::vector<Arc> arcs;
    std::int64_t instance = 1;
    std::vector<Variable> variables = {};
  };

  std::vector<Text> declarations;
  std::vector<Place> places;
  std::vector<Transition> transitions;
  std::vector<Module> modules;
  bool real_time = false;                // the clock is a real, and not an integer
  std::vector<std::string> breakpoints;  // the names of the monitors that can stop a simulation
  // The transition by which a tester waits, and those that wait with it: see waiting_tester.hpp.
  std::optional<std::uint32_t> waiting = {};
  std::vector<std::uint32_t> patient = {};  // sorted
};

}  // namespace trawl::coloured
