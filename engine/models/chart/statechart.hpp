#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/model/model.hpp"
#include "engine/models/script/script.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

// A statechart, or a flat machine with scripts, as its reader found it.
struct Statechart {
  static constexpr std::uint32_t kRoot = 0;

  struct Action;
  // A script that fails ends its block.
  using Block = std::vector<Action>;

  struct Run {
    ScriptId script = 0;
  };
  // How long a send waits among a timer's pending sends. With a delay of 0 it is sent at once.
  struct Delay {
    std::uint32_t timer = 0;
    Duration duration = 0;
    std::optional<ScriptId> script;  // computes it, as a text for duration_of()
  };
  struct Send {
    enum class Route : std::uint8_t {
      internal,  // to the chart, before any other event
      self,      // to the chart, after the internal events; an output unless the chart awaits it
      outside,   // an output
    };
    Route route = Route::outside;
    std::string name;
    std::optional<ScriptId> name_script, payload;
    std::string id;
    std::optional<Delay> delay;
  };
  struct Cancel {
    std::string id;
  };
  struct Branch {
    std::optional<ScriptId> condition;
    Block block;
  };
  struct Choose {
    std::vector<Branch> branches;  // the first whose condition holds
  };
  struct Action : std::variant<Run, Send, Cancel, Choose> {
    using variant::variant;
  };

  struct State {
    enum class Kind : std::uint8_t { plain, parallel, final, shallow_history, deep_history };
    Kind kind = Kind::plain;
    std::uint32_t parent = kRoot;
    // Where a state with children leads by default, and a history that has no record yet.
    std::vector<std::uint32_t> initial;
    Block on_initial;
    std::vector<Block> on_entry, on_exit;
    std::optional<ScriptId> done_data;

    bool is_history() const { return kind >= Kind::shallow_history; }
  };

  struct Transition {
    std::string name;
    std::uint32_t source = kRoot;
    std::vector<std::uint32_t> events;  // sorted; with none, it is taken as soon as it is enabled
    std::optional<ScriptId> guard;
    std::vector<std::uint32_t> targets;
    bool internal = false;  // it does not leave a source that holds its targets
    Block actions;
    double probability = 1;  // scales the rate of a step that takes it
    std::vector<std::string> requirements;
    // To the user it is that transition. Copies come after all others.
    std::optional<std::uint32_t> copy_of;
    // How many of the last actions belong to the target, as those of a GraphWalker vertex do.
    std::uint32_t arrival_actions = 0;
  };

  // What can start a step.
  struct Input {
    std::string name;
    std::optional<std::uint32_t> event;
    std::optional<std::uint32_t> timer;  // it is offered while this is pending
    std::optional<double> rate;
    double chance = 0;  // those with none share what the others of their state leave
  };

  // The delayed sends of one event. Each is an input while it is pending: see agenda.hpp.
  struct Timer {
    std::string event;  // "*" for the sends whose name is computed
    // All its sends have this id and route, unless they vary.
    std::string id;
    Send::Route route = Send::Route::self;
    bool varies = false;
  };

  // Raises an internal event whenever a condition turns true.
  struct Watch {
    ScriptId condition = 0;
    std::string event;
  };

  explicit Statechart(std::string file_name) : file(std::move(file_name)) {
    state_names.intern("");
  }

  // The event with the longest name that is `name` or, up to a dot, its start; else the one "*".
  std::optional<std::uint32_t> event_for(std::string_view name) const;
  // Whether a transition names the event, other than by "*".
  bool awaits(std::string_view name) const;
  std::string done_event(std::uint32_t state) const { return "done.state." + state_names[state]; }
  ScriptId add_script(ScriptSource source);
  // The timer for a delayed send, with its input. It is made if it is new.
  std::uint32_t timer_for(const Send& send);
  bool measures_time() const { return !ignores_delays && !timers.empty(); }

  std::string file;
  std::vector<State> states{1};  // each before its children, in the document's order
  Texts state_names;
  std::vector<Transition> transitions;
  Texts events;
  std::vector<Input> inputs;
  std::vector<Timer> timers;
  bool ignores_delays = false;  // pending sends expire in any order
  std::vector<Watch> watches;
  std::vector<ScriptSource> scripts;
  std::vector<std::string> scopes;  // see ScriptSet
  std::vector<Block> set_up;        // run before the first state is entered
  // Whether each of a state's enabled transitions for an event makes a step, or only the first.
  bool nondeterministic = false;
  // The event that a failing script raises. Without one, that is a fault of the model.
  std::string error_event;
  bool note_branches = false;  // of its scripts and choices, in its outline and its steps
};

// Calls `visit` with each action of the block, those inside branches too.
template <class Visit>
void for_each_action(const Statechart::Block& block, const Visit& visit) {
  for (const Statechart::Action& action : block) {
    visit(action);
    if (const auto* choose = std::get_if<Statechart::Choose>(&action)) {
      for (const Statechart::Branch& branch : choose->branches)
        for_each_action(branch.block, visit);
    }
  }
}

// The model's parts are the chart's states and histories in their order, then its variables, then
// its timers and their deadlines. Throws InputError.
ModelPtr make_model(Statechart chart);

// The chart that make_model() was given, or null for any other model.
const Statechart* chart_of(const Model& model);

struct Unvisited {
  std::vector<std::string> states, transitions;
};

// What no step that the model has made so far involves, leaving out the states that no transitions
// lead to at all, and what leaves those. After a whole search, that is what guards and priorities
// rule out. Empty unless the model is a chart.
Unvisited unvisited_in(const Model& model);

}  // namespace trawl
