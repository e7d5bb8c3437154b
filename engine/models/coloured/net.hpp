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

  bool is_blank() const { return text.find_first_not_of(" \t\r\n") == std::string::npos; }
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

  // It watches a simulation: see run/monitors.hpp.
  struct Monitor {
    // In the order of the numbers that a .cpn file gives them.
    enum class Kind : std::uint8_t {
      marking_size,
      breakpoint,
      user_defined,
      collector,
      file_writer,
      list_length,
      occurrences,
      place_breakpoint,
      transition_breakpoint,
    };
    struct Place {
      std::uint32_t place = 0;
      std::string name;  // on the page where it is watched, as in `Page'Name 1`
    };

    bool has_figures() const {
      return kind == Kind::marking_size || kind == Kind::collector || kind == Kind::list_length ||
             kind == Kind::occurrences;
    }

    std::string name;
    Kind kind = Kind::collector;
    Location where;
    bool is_disabled = false;
    bool is_timed = false;     // a collector weighs its observations by time
    bool is_inverted = false;  // it stops if its place is not empty, or its transition not enabled
    bool steers = false;       // it may assign a reference that an inscription uses
    bool tells_monitors = false;  // or one that another monitor uses
    std::vector<Place> places = {};
    std::vector<std::uint32_t> transitions = {};
    Text auxiliary = {}, init = {}, predicate = {}, observer = {}, stop = {}, action = {};
    std::string fault = {};  // why its description is of no use
  };

  std::vector<Text> declarations;
  std::vector<Place> places;
  std::vector<Transition> transitions;
  std::vector<Module> modules;
  bool real_time = false;  // the clock is a real, and not an integer
  std::vector<Monitor> monitors;
  // The transition by which a tester waits, and those that wait with it: see waiting_tester.hpp.
  std::optional<std::uint32_t> waiting = {};
  std::vector<std::uint32_t> patient = {};  // sorted
};

}  // namespace trawl::coloured
