#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/interface/interface.hpp"
#include "engine/model/controls.hpp"
#include "engine/model/roles.hpp"

namespace trawl {

// What a tester can ask of a system.
struct Operation {
  struct Parameter {
    Domain domain;  // it has the parameter's name
    std::string variable;
    bool is_free = false;      // as in a Trigger; otherwise the state says which values are taken
    bool is_narrowed = false;  // by the interface
  };

  std::string name;
  std::vector<Parameter> parameters = {};
  std::vector<std::uint32_t> triggers = {};  // none for a wait
  bool is_wait = false;
};

// An interface, with its names looked up in one model's controls.
struct Wiring {
  // What a trigger or a chart's event adds to the answer.
  struct Signal {
    std::string source;  // the name of the trigger or event
    std::string event;   // empty for a reply
    std::optional<std::vector<Interface::Field>> fields;
  };
  struct Wire {
    std::vector<Signal> signals;
    // The open variables that are no parameters. The system makes their values up.
    std::vector<Domain> made_up;
  };
  struct Observation {
    Interface::Observation asked;
    std::vector<std::uint32_t> parts;
  };

  // Throws InputError if the interface does not fit. Names of steps that the model lacks are passed
  // over, since a mutant may have lost them.
  Wiring(const Interface& interface, const Outline& outline, Controls& controls);
  // For a model without an interface: each input is an operation, with its free variables as
  // parameters.
  Wiring(const Roles& roles, Controls& controls);

  std::vector<Operation> operations;
  std::vector<Wire> wires;  // by trigger
  std::vector<Stimulus> hidden, optional, expiries;
  std::vector<Signal> sent;  // a chart's
  std::vector<Observation> observed;
};

}  // namespace trawl
