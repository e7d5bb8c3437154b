// Understands a DOT graph as a machine. DOT has no word for the kind of machine, so the reader
// tells it from the labels and shapes that LearnLib, AALpy and people use: see docs/machines.md.

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/support/error.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/acceptor.hpp"
#include "formats/machine/dot_graph.hpp"
#include "formats/machine/dot_odds.hpp"
#include "formats/machine/dot_states.hpp"
#include "formats/machine/entry.hpp"
#include "formats/machine/exact_labels.hpp"
#include "formats/machine/internal_actions.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/machine_builder.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

// As AALpy writes the steps of a pushdown automaton.
bool uses_stack(const Reaction& reaction) {
  const std::string_view output = reaction.output ? *reaction.output : std::string_view();
  return output.starts_with("push(") || output.starts_with("pop(") || output.starts_with("('");
}

bool is_one_character(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }) == 1;
}

class DrawnMachine {
 public:
  DrawnMachine(DotGraph graph, const std::filesystem::path& path, const LoadOptions& options)
      : graph_(std::move(graph)), file_(path.string()), options_(options) {}

  Machine build() {
    add_states();
    take_start_edges();
    accepting_ = accepting_states(graph_, nodes_, !marked_starts_.empty());
    read_labels();
    const DotOdds odds = tell_kind();
    make_room();
    for (const DotGraph::Edge& edge : graph_.edges) add_arcs(edge);
    Machine machine = built_.finish(0);
    for (std::uint32_t state = 0; state < nodes_.size(); ++state) {
      const std::optional<std::string_view>& name = graph_.nodes[nodes_[state]].exact_name;
      if (name) machine.states[state] = without_codes(*name);
    }
    machine.initial = choose_start(machine);
    has_entry_ = find_entry(machine.initial);
    machine.outputs_are_cubes = graph_.has_cubes;
    if (marked_starts_.contains(machine.initial))
      machine.start_output = without_codes(graph_.start_output);
    if (!odds.by_arc.empty() && !internal_.empty()) {
      throw InputError({file_}, fmt::format("{} does not go with probabilities", kInternal));
    }
    set_odds(machine, odds);
    describe_states(machine);
    return machine;
  }

  // After build(): whether the initial state is an entry.
  bool has_entry() const { return has_entry_; }

 private:
  static constexpr std::uint32_t kMarker = ~0U;

  struct Symbols {
    std::optional<std::uint32_t> input, output;
  };

  [[noreturn]] void fail(std::uint32_t node, const std::string& cause) const {
    throw InputError({file_, 0, fmt::format("node '{}'", graph_.names[node])}, cause);
  }

  void add_states() {
    const std::vector<bool> markers = start_markers(graph_);
    for (std::uint32_t id = 0; id < markers.size(); ++id) {
      states_.push_back(markers[id] ? kMarker : built_.states.intern(graph_.names[id]));
      if (!markers[id]) nodes_.push_back(id);
    }
    if (nodes_.empty()) throw InputError({file_}, "the graph has no states");
  }

  // Only the edges between states stay in the graph.
  void take_start_edges() {
    in_use_.resize(graph_.labels.size());
    std::erase_if(graph_.edges, [&](const DotGraph::Edge& edge) {
      if (states_[edge.target] == kMarker) fail(edge.target, "an edge leads to the start marker");
      if (states_[edge.source] == kMarker) {
        marked_starts_.insert(states_[edge.target]);
        has_tools_marker_ |= graph_.names[edge.source].starts_with(kStartMarker);
        return true;
      }
      if (graph_.labels[edge.label].text.empty() && is_invisible(graph_.nodes[edge.target].style)) {
        fail(edge.target,
             "an arrow without a label leads to this invisible node; give the arrow a label if it "
             "is a transition, or else style=invis");
      }
      in_use_[edge.label] = 1;
      return false;
    });
  }

  void read_labels() {
    reactions_.resize(graph_.labels.size());
    symbols_.resize(reactions_.size());
    for (std::uint32_t label = 0; label < reactions_.size(); ++label) {
      if (in_use_[label] != 0) reactions_[label] = reactions_of(graph_.labels[label]);
    }
    for (const auto& [label, step] : graph_.exact_steps) reactions_[label] = {step};
    split_lists_of_reactions();
  }

  std::set<std::string, std::less<>> inputs_so_far() const {
    std::set<std::string, std::less<>> inputs;
    for (const std::vector<Reaction>& of_label : reactions_) {
      for (const Reaction& reaction : of_label) inputs.insert(reaction.input);
    }
    return inputs;
  }

  // People write "0/1, 1/0" for two arrows. An output may have a comma and a slash too, so the
  // inputs must all be one character, or all begin a label.
  void split_lists_of_reactions() {
    std::optional<std::set<std::string, std::less<>>> known;
    for (std::uint32_t label = 0; label < reactions_.size(); ++label) {
      if (reactions_[label].size() != 1 || reactions_[label][0].exact) continue;
      if (graph_.labels[label].text.find(',') == std::string_view::npos) continue;
      std::vector<Reaction> listed = listed_reactions(drawn_text(graph_.labels[label]));
      if (listed.empty()) continue;
      if (!known) known = inputs_so_far();
      const auto is_known = [&](const std::string& input) { return known->contains(input); };
      if (std::ranges::all_of(listed, is_one_character, &Reaction::input) ||
          std::ranges::all_of(listed, is_known, &Reaction::input)) {
        reactions_[label] = std::move(listed);
      }
    }
  }

  template <class Test>
  bool any_reaction(const Test& test) const {
    return std::ranges::any_of(reactions_, [&](const std::vector<Reaction>& of_label) {
      return std::ranges::any_of(of_label, test);
    });
  }

  // Settles where the outputs are, and takes any probabilities off the labels.
  DotOdds tell_kind() {
    const bool some_answer = any_reaction([](const Reaction& one) {
      return !one.input.empty() && one.output && !(one.exact && one.output->empty());
    });
    const bool all_answer = some_answer && !any_reaction([](const Reaction& one) {
                              return !one.input.empty() && !one.output;
                            });
    if (!accepting_.empty() && any_reaction(uses_stack)) {
      throw InputError({file_}, "a pushdown automaton is not supported, since it is not finite");
    }
    if (!all_answer) state_outputs_ = outputs_after_bar(graph_, nodes_);
    if (state_outputs_.empty() && (!all_answer || is_learnlib_moore())) {
      state_outputs_ = outputs_after_slash(graph_, nodes_);
    }
    const bool is_moore = !state_outputs_.empty();
    const bool may_accept = !accepting_.empty() && !is_moore && !some_answer;
    if (is_moore || may_accept || (some_answer && !all_answer && has_odds_and_own_labels())) {
      keep_slashes_in_inputs();
    }

    DotOdds odds = take_odds(graph_, graph_.edges, reactions_, is_moore || may_accept, file_);
    const bool has_odds = !odds.by_arc.empty();
    is_acceptor_ = may_accept && !has_odds;
    if (is_acceptor_) {
      split_lists_of_inputs();
    } else if (!is_moore && has_odds && !any_reaction(&Reaction::has_output)) {
      state_outputs_ = whole_labels(graph_, nodes_);
    } else if (!is_moore && !some_answer && has_tools_marker_) {
      take_shared_labels_for_outputs();
    }
    return odds;
  }

  // Each edge has a slash. If each state is LearnLib's "number / output", those slashes are part of
  // the inputs, unless they too are LearnLib's own.
  bool is_learnlib_moore() const {
    const auto is_numbered = [&](std::uint32_t node) {
      const Reaction label = split_at_slash(graph_.nodes[node].label.text);
      return label.output && number_of<std::uint32_t>(label.input);
    };
    if (!std::ranges::all_of(nodes_, is_numbered)) return false;
    for (std::uint32_t label = 0; label < reactions_.size(); ++label) {
      if (in_use_[label] != 0 && graph_.labels[label].text.find(" / ") == std::string::npos)
        return true;
    }
    throw InputError({file_},
                     "both states and edges have outputs, as in a subsequential transducer, which "
                     "is not supported; remove the outputs of one of them");
  }

  // The states of a Markov decision process show outputs, and those of a Mealy machine their IDs.
  bool has_odds_and_own_labels() const {
    const auto lacks_odds = [](const Reaction& one) {
      return !trailing_number(one.output.value_or(one.input));
    };
    return !any_reaction(lacks_odds) && std::ranges::all_of(nodes_, [&](std::uint32_t node) {
      const DotToken& label = graph_.nodes[node].label;
      return label.is_name() && label.text != graph_.names[node];
    });
  }

  void keep_slashes_in_inputs() {
    for (std::uint32_t label = 0; label < reactions_.size(); ++label) {
      if (reactions_[label].empty() || !reactions_[label][0].has_output()) continue;
      if (reactions_[label][0].exact) continue;
      reactions_[label] = {{std::string(trimmed(drawn_text(graph_.labels[label])))}};
    }
  }

  // People write "a, b" for two arrows. A comma may also be part of an input, so each piece must be
  // one character, or a whole label elsewhere.
  void split_lists_of_inputs() {
    const auto whole = inputs_so_far();
    const auto is_input = [&](std::string_view piece) {
      return is_one_character(piece) || whole.contains(piece);
    };
    for (std::uint32_t label = 0; label < reactions_.size(); ++label) {
      if (reactions_[label].size() != 1 || reactions_[label][0].exact) continue;
      std::string text = drawn_text(graph_.labels[label]);
      std::ranges::replace(text, '\n', ',');
      const std::vector<std::string_view> pieces = pieces_of(text, ",");
      if (pieces.size() < 2 || !std::ranges::all_of(pieces, is_input)) continue;
      reactions_[label].clear();
      for (const std::string_view piece : pieces) reactions_[label].push_back({std::string(piece)});
    }
  }

  // AALpy also reads a Moore machine whose labels are just outputs.
  void take_shared_labels_for_outputs() {
    state_outputs_ = shared_labels(graph_, nodes_);
    if (state_outputs_.empty()) return;
    options_.warn(file_ + ": several states have the same label, so labels are read as outputs");
    keep_slashes_in_inputs();
  }

  // An edge stands for an arc for each line of its label, and one with no input is named after its
  // ends.
  void make_room() {
    std::size_t arcs = 0, name_bytes = 0;
    for (const auto& [source, target, label] : graph_.edges) {
      arcs += reactions_[label].size();
      if (!reactions_[label][0].input.empty()) continue;
      name_bytes +=
          2 * sizeof(std::string) + graph_.names[source].size() + graph_.names[target].size();
    }
    MachineBuilder::require_room(arcs, name_bytes, file_);
    built_.arcs.reserve(arcs);
  }

  void add_arcs(const DotGraph::Edge& edge) {
    const std::uint32_t source = states_[edge.source], target = states_[edge.target];
    const std::vector<Reaction>& reactions = reactions_[edge.label];
    std::vector<Symbols>& known = symbols_[edge.label];
    if (known.empty()) {
      for (const auto& [input, output, exact] : reactions) {
        Symbols& symbols = known.emplace_back();
        if (exact || !input.empty()) symbols.input = built_.inputs.intern(input);
        if (output || (state_outputs_.empty() && !graph_.has_internal_actions)) {
          symbols.output = built_.outputs.intern(output ? *output : std::string_view());
        }
      }
    }
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (const auto [input, output] = known[i]; input && output) {
        built_.arcs.push_back({source, *input, *output, target});
        continue;
      }
      const Reaction& reaction = reactions[i];
      if (graph_.has_internal_actions && is_internal_action(reaction.input)) {
        internal_.push_back(built_.arcs.size());
      }
      const std::string_view of_state =
          state_outputs_.empty() ? std::string_view() : state_outputs_[target];
      built_.add_arc(source, reaction.input, reaction.output ? *reaction.output : of_state, target);
    }
  }

  std::uint32_t choose_start(const Machine& machine) const {
    if (const auto given = given_start(machine.states, file_, options_)) return *given;
    if (marked_starts_.size() == 1) return *marked_starts_.begin();
    if (marked_starts_.size() > 1) {
      ask_for_initial_state(file_, fmt::format("both '{}' and '{}' are marked as initial",
                                               machine.states[*marked_starts_.begin()],
                                               machine.states[*std::next(marked_starts_.begin())]));
    }
    if (starts_with_first_named(graph_, nodes_, machine)) return 0;
    ask_for_initial_state(
        file_, fmt::format("no edge such as '__start0 -> STATE' marks the initial state, and "
                           "'{}', which is named first, need not be it",
                           machine.states[0]));
  }

  // With another start, an entry is a state that nothing leads to.
  bool find_entry(std::uint32_t initial) const {
    for (const std::uint32_t node : nodes_) {
      if (!graph_.nodes[node].entry || states_[node] == initial || !options_.start.empty())
        continue;
      fail(node, fmt::format("only the initial state may have {}; remove that attribute", kEntry));
    }
    return graph_.nodes[nodes_[initial]].entry;
  }

  // Gives formulas the variables `output` and `accepting`.
  void describe_states(Machine& machine) {
    if (!state_outputs_.empty()) {
      machine.start_output = state_outputs_[machine.initial];
      Machine::Variable& variable = machine.variables.emplace_back(Machine::Variable{"output"});
      for (const std::string& output : state_outputs_) {
        variable.values.push_back(number_of<long>(output) ? output : '"' + output + '"');
      }
    }
    if (is_acceptor_ && internal_.empty()) {
      machine = as_acceptor(std::move(machine), accepting_, file_, options_);
    } else if (!accepting_.empty()) {
      note_acceptance(accepting_, machine);
      // Where nothing else marks the start, a double circle may mean only that.
      if (!is_acceptor_ && marked_starts_.empty()) machine.final_states.clear();
    }
    if (!internal_.empty()) machine.variables.clear();  // tests may add states
    hide_arcs(machine, internal_, options_);
    for (Machine::Variable& variable : machine.variables) {
      while (std::ranges::count(machine.states, variable.name) > 0) variable.name += '_';
    }
  }

  DotGraph graph_;
  std::string file_;
  const LoadOptions& options_;
  MachineBuilder built_;
  std::vector<std::uint32_t> states_;  // by node
  std::vector<std::uint32_t> nodes_;   // by state
  std::set<std::uint32_t> marked_starts_;
  std::vector<std::string> state_outputs_;     // by state, or empty
  std::vector<bool> accepting_;                // likewise
  std::vector<char> in_use_;                   // by label
  LabelReactions reactions_;                   // by label; none unless it is in use
  std::vector<std::vector<Symbols>> symbols_;  // likewise, once an arc has used it
  std::vector<std::uint32_t> internal_;        // arcs
  bool has_tools_marker_ = false, is_acceptor_ = false, has_entry_ = false;
};

// The machine, and whether its initial state is an entry.
std::pair<Machine, bool> read_dot(const std::filesystem::path& path, const LoadOptions& options) {
  DotLexer lexer(path);
  DrawnMachine drawn(parse_dot(lexer), path, options);
  Machine machine = drawn.build();
  return {std::move(machine), drawn.has_entry()};
}

}  // namespace

ModelPtr load_dot(const std::filesystem::path& path, const LoadOptions& options) {
  refuse_overrides(path, options);
  auto [machine, entered] = read_dot(path, options);
  return entered ? model_with_entry(std::move(machine), path, options)
                 : model_of(std::move(machine), path, options);
}

}  // namespace trawl
