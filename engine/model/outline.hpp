#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/model/restrictions.hpp"

namespace trawl {

// Something that a state assigns tokens or a value to.
struct Part {
  enum class Kind : std::uint8_t {
    place,     // holds a multiset of tokens
    state,     // of a machine or statechart: holds one plain token while it is active
    variable,  // holds one value; so do a clock and a statechart's history
  };
  std::string name;
  Kind kind = Kind::place;
  std::string id;  // in the file, if that is not its name; formulas may use either
  // It is active exactly when an earlier part is, as the vertices of GraphWalker's shared states
  // are. So the names of states leave it out.
  bool is_partner = false;
};

// A transition as the user drew it.
struct Transition {
  std::string name;
  std::vector<std::string> requirements;
  // The parts that decide whether it fires and those that it changes, sorted. Two transitions are
  // independent if neither writes what the other touches. Both empty: it may touch anything.
  std::vector<std::uint32_t> reads, writes;
  std::string id;  // as for a Part
  // Set if the file gives the transition odds that no rate or weight expresses, such as a delay
  // that is not exponential. Its steps are possible, but have no probability.
  std::string why_no_odds = {};
};

// A named piece of a hierarchical model: an instance of a subpage.
struct Module {
  std::string name;
  std::vector<std::uint32_t> transitions;                // nested modules' too
  std::vector<std::uint32_t> entry_places, exit_places;  // its ports, as parts
};

// The label of an edge.
struct Step {
  std::string input;   // an event, or a transition with its binding: `Send {n = 1}`
  std::string output;  // for a net, the tokens that it produces
  std::vector<std::uint32_t> transitions;  // those that fire: one, or any number in a statechart
  std::vector<std::pair<std::string, std::string>> binding;
  std::optional<double> rate;           // of an exponential delay
  std::optional<double> weight;         // against the other steps of its state
  double probability = 1;               // of this outcome of the step's random draws
  std::vector<std::uint32_t> branches;  // those of the outline that it takes
  // The parts of kind `state` that it enters, if only in passing, sorted. See
  // Outline::notes_entered.
  std::vector<std::uint32_t> entered = {};
  std::vector<std::uint32_t> limits = {};  // goal_of() each comparison that is at its limit
  std::string timing = {};  // how it starts and ends timers: see engine/model/timing.hpp
  std::optional<std::uint32_t> model = {};  // which of Outline::models the input is for

  bool operator==(const Step&) const = default;
};

// Something that a chart's file does not say about its inputs, and that its reader had to guess.
// The model's steps are real, but it may lack some. guesses.hpp says what follows from that.
struct Guess {
  enum class Kind : std::uint8_t {
    withheld,  // the chart raises the event itself, so it is taken not to come from outside
    data,      // the chart looks at the event's data, and only some values are tried
    name,      // the chart looks at the event's full name, and only some names are tried
  };
  Kind kind = Kind::withheld;
  std::string event;
  std::vector<std::uint32_t> parts;  // if there are any, steps are lacking only where one is active
};

// A state in which the model's file says that it may stop, such as a chart's final state. These
// parts hold so many tokens there. A net's other places are empty.
using ProperEnd = std::vector<std::pair<std::uint32_t, std::uint64_t>>;

// What a tester sees of a transition.
enum class Role : std::uint8_t { internal, output, input };

// Code that watches a simulation. A saved graph has none.
struct ListedMonitor {
  std::string name;
  bool has_figures = false;
  bool steers = false;  // it may change what the model does
};

// What a model is made of, whatever state it is in.
struct Outline {
  // A saved graph stores the kind, from which the properties below follow. Ask for those.
  enum class Kind : std::uint8_t {
    net,      // place/transition or coloured
    machine,  // one state per node, so that its states have the user's names
    chart,    // any other, such as a statechart, a listed chain or a model in C++
  };
  Kind kind = Kind::net;
  std::vector<Part> parts;
  std::vector<Transition> transitions;
  std::vector<Module> modules;
  std::vector<std::string> branches;  // of the model's code, if it was loaded to note them
  std::vector<std::string> inputs;    // all that a step can have; empty if they are not known
  // The parts of kind `state` only label states, as in a listed chain, so one that is never active
  // is no fault. A saved graph does not keep this.
  bool state_parts_are_labels = false;
  // What the model does on the way to its initial state: the transitions that it fires, the states
  // that it enters and its output. Every run begins with it. It has no input, and is no edge.
  Step start = {};
  // Whether the steps and `start` list the states that they enter. Machines and statecharts do.
  bool notes_entered = false;
  std::vector<Guess> guesses = {};
  std::vector<std::string> outside_events = {};  // those that are inputs, if there are guesses
  // An input is an event's name, and may go on with a blank and the event's data: `set {level:3}`.
  bool inputs_carry_data = false;
  // An output is a string of bits, in which `-` stands for any value: see cubes.hpp.
  bool outputs_are_cubes = false;
  // By transition, if the file itself has internal actions. Tests follow these where the user gives
  // no marks.
  std::vector<Role> own_roles = {};
  // Set if tests need the model in another form, which LoadOptions::for_tests gives.
  std::string why_untestable = {};
  // The models of a GraphWalker project, if it has several. They may have inputs of one name.
  std::vector<std::string> models = {};
  // The file names no start, and any state may be the true one: see engine/graph/starts.hpp.
  bool start_is_open = false;
  // The steps that are left out: see engine/logic/restriction/restricted_model.hpp.
  Restrictions restrictions = {};
  std::vector<ProperEnd> proper_ends = {};
  CodeMap code = {};  // if the model was loaded to note its branches
  // Set if the steps are the commands of an interface: see engine/interface/interfaced_model.hpp.
  bool is_interfaced = false;
  std::vector<ListedMonitor> monitors = {};  // those that are enabled

  // Empty if the step has none.
  std::string_view model_of(const Step& step) const {
    return step.model ? models[*step.model] : std::string_view();
  }

  // A state is a marking: the parts are places, and their tokens have bounds.
  bool has_places() const { return kind == Kind::net; }
  // A step's output lists the tokens that it produces, and is no answer to a tester.
  bool outputs_are_tokens() const { return kind == Kind::net; }
  // A step fires one transition, and its input is that transition's name with a binding.
  bool inputs_name_transitions() const { return kind == Kind::net; }
  // Unless `inputs` lists them, the names of the transitions tell nothing about the inputs.
  bool inputs_are_free_text() const { return kind == Kind::chart; }
  // A flat machine: each state is one part, so the state space is finite and as large as the file.
  bool is_flat() const { return kind == Kind::machine; }
  // Each state has a short name that the user gave it, which needs no number beside it.
  bool has_named_states() const { return kind == Kind::machine; }
};

}  // namespace trawl
