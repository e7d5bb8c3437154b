#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/model/model.hpp"
#include "engine/models/script/script.hpp"
#include "engine/support/texts.hpp"

namespace trawl {

struct WalkerProject;

// A statechart, or a flat machine with scripts, as its reader found it.
struct Statechart {
  static constexpr std::uint32_t kRoot = 0;

  struct Action;
  // A script that fails ends its block.
  using Block = std::vector<Action>;

  struct Run {
    ScriptId script = 0;
    bool is_setting = false;  // it holds a value that the user gave, so it may not fail
  };
  // Is evaluated only because it may fail.
  struct Log {
    ScriptId script = 0;
  };
  struct Text {
    std::string given;
    std::optional<ScriptId> script;  // computes it instead
  };
  // Where a generated id is stored. The id is the stem and a number.
  struct IdLocation {
    std::string stem;
    ScriptId store = 0;  // stores the placeholder, which the id then replaces

    std::string placeholder() const { return stem + '?'; }
  };
  // How long a send waits among a timer's pending sends. With a delay of 0 it is sent at once.
  struct Delay {
    std::uint32_t timer = 0;
    Duration duration = 0;
    std::optional<ScriptId> script;  // computes it, as a text for duration_of()
  };
  struct Send {
    enum class Route : std::uint8_t {
      internal,   // to the chart, before any other event
      self,       // to the chart, after the internal events; an output unless the chart awaits it
      outside,    // an output
      addressed,  // its type and target decide when it is sent: see addresses.hpp
    };
    Route route = Route::outside;
    std::string name;
    std::optional<ScriptId> name_script, payload;
    std::string id;
    std::optional<Delay> delay;
    std::optional<IdLocation> id_location;
    Text type, target;
    Location where;
  };
  struct Cancel {
    Text id;
  };
  struct Branch {
    std::optional<ScriptId> condition;
    Block block;
  };
  struct Choose {
    std::vector<Branch> branches;  // the first whose condition holds
  };
  struct ForEach {
    std::string item, index;  // names of variables; the index may be empty
    ScriptId array = 0;
    ScriptId clear = 0;  // makes both variables undefined
    ScriptId pick = 0;   // replaces a position in the item with the array's own object there
    Block block;
  };
  struct Action : std::variant<Run, Log, Send, Cancel, Choose, ForEach> {
    using variant::variant;
  };

  // A service of the host that runs while a state is active. Its start and its cancellation are
  // outputs, and what it returns are inputs.
  struct Invocation {
    std::string id;          // in the names of those outputs and inputs
    std::uint32_t mark = 0;  // holds the id that scripts see, while the service runs
    std::optional<IdLocation> id_location;
    std::optional<ScriptId> type_script;
    ScriptId arguments = 0;
    Block finalize;         // runs on each event that the service returns
    bool forwards = false;  // the service gets a copy of each external event
  };

  struct State {
    enum class Kind : std::uint8_t { plain, parallel, final, shallow_history, deep_history };
    Kind kind = Kind::plain;
    std::uint32_t parent = kRoot;
    // Where a state with children leads by default, and a history that has no record yet.
    std::vector<std::uint32_t> initial;
    Block on_initial;
    std::vector<Block> on_entry, on_exit;
    std::vector<ScriptId> done_data;  // one value, or objects whose fields are joined
    std::vector<Block> on_first_entry;
    std::uint32_t entered_mark = 0;  // is set once those have run
    std::vector<std::uint32_t> invocations;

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
    std::optional<std::uint32_t> via;  // a state that it passes, without that state's actions
  };

  // What can start a step.
  struct Input {
    std::string name;
    std::optional<std::uint32_t> event;
    std::optional<std::uint32_t> timer;  // it is offered while this is pending
    std::optional<double> rate;
    double chance = 0;  // those with none share what the others of their lot leave
    // The service that returns it. The name may then end in "@ID", which is no part of the event.
    std::optional<std::uint32_t> invocation;
    // Where chances count, one of the lots that have a step is drawn first, each as likely.
    std::uint32_t lot = 0;
    std::optional<std::uint32_t> model;  // one of `scopes`: see Step::model
    std::string data = {};  // as Sandbox writes it; the name then goes on with a blank and the data

    std::string_view event_name() const {
      return std::string_view(name).substr(0, data.empty() ? name.size() : name.find(' '));
    }
  };

  // What the chart would gain if an event that it raises came from outside too.
  struct Withheld {
    std::vector<Input> inputs;
    std::vector<Guess> guesses;
  };

  // The delayed sends of one event. Each is an input while it is pending: see agenda.hpp.
  struct Timer {
    std::string event;  // "*" for the sends whose name is computed
    // All its sends have this id and route, unless they vary.
    std::string id;
    Send::Route route = Send::Route::self;
    bool varies = false;
  };

  // A further name of a state: see Part::is_partner.
  struct Partner {
    std::string name;
    std::uint32_t state = kRoot;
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
  std::vector<Guess> guesses;  // these two as in an Outline
  std::vector<std::string> outside_events;
  std::map<std::string, Withheld> withheld;  // by event
  std::vector<Timer> timers;
  bool ignores_delays = false;  // pending sends expire in any order
  std::vector<Watch> watches;
  std::vector<Invocation> invocations;
  Texts marks;  // what a state must hold besides variables, timers and histories
  std::optional<std::uint32_t> clock_mark;  // holds a ChartClock, if the chart has one
  Texts host;  // the targets and types of sends that are outputs, though SCXML lacks them
  std::vector<Partner> partners;                        // sorted by state
  std::shared_ptr<const WalkerProject> walker_project;  // null for the other formats
  std::vector<ScriptSource> scripts;
  std::vector<ScriptId>
      auxiliary;  // sorted: the scripts that have no branches to cover and no mutants
  ScriptDialect dialect;
  std::vector<std::string> scopes;    // see ScriptSet
  std::vector<std::string> declared;  // variables that exist from the start, as undefined
  std::vector<Block> set_up;          // run before the first state is entered
  // Whether each of a state's enabled transitions for an event makes a step, or only the first.
  bool nondeterministic = false;
  // Whether a transition between the regions of a parallel state leaves that state, as in SCXML.
  bool leaves_parallel = false;
  // The event that a failing script raises. Without one, that is a fault of the model.
  std::string error_event;
  // Takes what is legal but most likely a slip. It is called from any thread, and again and again.
  std::function<void(const Location&, std::string_view)> warn = [](const auto&, auto) {};
  bool note_branches = false;  // in its outline and its steps; the model then has Controls
};

// Calls `visit` with each action of the block, those inside branches and loops too.
template <class Visit>
void for_each_action(const Statechart::Block& block, const Visit& visit) {
  for (const Statechart::Action& action : block) {
    visit(action);
    if (const auto* choose = std::get_if<Statechart::Choose>(&action)) {
      for (const Statechart::Branch& branch : choose->branches)
        for_each_action(branch.block, visit);
    } else if (const auto* loop = std::get_if<Statechart::ForEach>(&action)) {
      for_each_action(loop->block, visit);
    }
  }
}

// The same for all actions that a step can carry out.
template <class Visit>
void for_each_action(const Statechart& chart, const Visit& visit) {
  for (const auto& transition : chart.transitions) for_each_action(transition.actions, visit);
  for (const auto& invocation : chart.invocations) for_each_action(invocation.finalize, visit);
  for (const Statechart::State& state : chart.states) {
    for_each_action(state.on_initial, visit);
    for (const auto* blocks : {&state.on_first_entry, &state.on_entry, &state.on_exit}) {
      for (const Statechart::Block& block : *blocks) for_each_action(block, visit);
    }
  }
}

// The model's parts are the chart's states and histories in their order, then its variables, then
// its timers and their deadlines, then its marks, then its partners. Throws InputError.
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
