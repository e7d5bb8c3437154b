#include "engine/testing/complete/criteria.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include <fmt/core.h>

#include "engine/model/timing.hpp"
#include "engine/testing/complete/forecast.hpp"
#include "engine/testing/complete/methods.hpp"
#include "engine/testing/complete/state_counting.hpp"
#include "engine/testing/counts.hpp"
#include "engine/testing/test_graph.hpp"

namespace trawl {
namespace complete {
namespace {

// Each extra state multiplies a suite by the number of inputs, so no real use comes near this.
constexpr std::uint64_t kMostExtraStates = 100;

std::string minimisation_note(const Graph& graph, const Equivalence& equivalence) {
  std::vector<StateId> first(equivalence.classes(), kNoState);
  StateId state = 0;
  for (; first[equivalence.class_of[state]] == kNoState; ++state) {
    first[equivalence.class_of[state]] = state;
  }
  return fmt::format(
      "The model was minimised from {} states to {}: no test can tell '{}' from '{}', for one. "
      "Extra states count from {}.",
      graph.state_count(), equivalence.classes(), graph.state_name(state),
      graph.state_name(first[equivalence.class_of[state]]), equivalence.classes());
}

bool is_cut(const Graph& graph, StateId state, std::string_view input) {
  return std::ranges::any_of(graph.cuts(state),
                             [&](LabelId cut) { return graph.cut_steps()[cut].input == input; });
}

// Whether a restriction cuts an input in one state that another state takes. Throws InputError if
// one state does both, and so has two steps for the input.
bool has_cut_inputs(const Graph& graph, const InputGraph& inputs) {
  const Cuts& cuts = graph.all_cuts();
  if (cuts.sources.empty()) return false;
  std::map<std::string_view, Input> numbers;
  for (Input input = 0; input < inputs.inputs(); ++input) numbers[inputs.input_name(input)] = input;
  bool any = false;
  for (std::size_t at = 0; at < cuts.sources.size(); ++at) {
    const auto input = numbers.find(cuts.steps[cuts.labels[at]].input);
    if (input == numbers.end()) continue;
    any = true;
    if (inputs.find(cuts.sources[at], input->second) == nullptr) continue;
    throw InputError(fmt::format(
        "this criterion needs a deterministic model, but '{}' has two steps in '{}', of which the "
        "restriction cuts only one",
        input->first, graph.state_name(cuts.sources[at])));
  }
  return any;
}

Achieved guarantee(const Graph& graph, const Equivalence& equivalence, const Task& task,
                   bool has_cuts) {
  const Mealy& machine = task.machine;
  Achieved achieved;
  achieved.covered = achieved.required = machine.transitions();
  if (has_cuts) {
    achieved.notes.emplace_back(
        "The suite guarantees nothing: it does not try an input where the restriction cuts it, "
        "and may need that to tell states apart. Cut an input everywhere or nowhere to keep the "
        "guarantee.");
    return achieved;
  }
  if (machine.states() < graph.state_count()) {
    achieved.notes.push_back(minimisation_note(graph, equivalence));
  }
  achieved.notes.push_back(fmt::format(
      "Every deterministic system of at most {} that differs from the model on its {} fails this "
      "suite.",
      counted(machine.states() + task.demand.extra, "state"), counted(machine.inputs(), "input")));
  if (achieved.required < std::uint64_t{machine.states()} * machine.inputs()) {
    achieved.notes.emplace_back(
        "The model is partial. A system differs too if it accepts an input that the model refuses, "
        "or the reverse. Refusing an input must leave its state as it is.");
  }
  if (has_timers(graph.outline())) {
    achieved.notes.emplace_back(
        "A timer's expiry counts as an input, which the model refuses where no timing allows it. "
        "So a system differs by the order of its events, and not by the length of a delay.");
  }
  return achieved;
}

// Leaves room for the steps that the sink adds to reach the ending that the user wants.
std::uint64_t length_before_ending(const Graph& graph, const TestOptions& options, Job& job) {
  if (options.max_length == kUnlimited || options.ending == Ending::anywhere)
    return options.max_length;
  const TestGraph test_graph(graph, ends_of(graph, options.ending), kUnlimited, job);
  std::uint64_t longest = 0;
  for (StateId state = 0; state < graph.state_count(); ++state) {
    if (test_graph.can_end(state))
      longest = std::max<std::uint64_t>(longest, test_graph.to_end(state));
  }
  return options.max_length - std::min(options.max_length, longest);
}

// Follows the tests through the graph itself, whose states are not merged.
void deliver(const TestLog& log, const Graph& graph, const InputGraph& inputs, WalkSink& sink,
             Job& job) {
  sink.expect_steps(log.steps());
  Sequence sequence;
  Path walk;
  std::vector<Refusal> refusals;
  for (TestId test = 0; test < log.tests(); ++test) {
    job.check();
    log.read(test, sequence);
    walk.clear();
    refusals.clear();
    StateId state = kInitialState;
    for (const Input input : sequence) {
      if (const InputGraph::Arc* arc = inputs.find(state, input)) {
        walk.push_back(graph.edges(state).first + arc->edge);
        state = arc->target;
      } else if (!is_cut(graph, state, inputs.input_name(input))) {
        refusals.push_back({walk.size(), inputs.input_name(input)});
      }
    }
    if (sequence.empty() || !walk.empty() || !refusals.empty()) sink.add(walk, refusals);
  }
}

Achieved generate(Method method, const Graph& graph, const TestOptions& options, WalkSink& sink,
                  Job& job) {
  if (options.extra_states > kMostExtraStates) {
    throw InputError(fmt::format("a suite can allow for at most {} extra states, not {}",
                                 kMostExtraStates, options.extra_states));
  }
  const InputGraph inputs(graph, job);
  const bool has_cuts = has_cut_inputs(graph, inputs);
  const SizeGuard guard(options);
  forecast_size(inputs, guard, job);
  const Equivalence equivalence = find_equivalence(inputs, Predecessors(graph, job), job);
  guard.check_least(static_cast<double>(equivalence.classes()) * inputs.inputs());
  const Mealy machine(inputs, equivalence);
  const Demand demand(machine, options.extra_states, job);
  guard.check_least(demand.least_steps);

  const Task task{machine, demand, guard, length_before_ending(graph, options, job), job};
  Achieved achieved = guarantee(graph, equivalence, task, has_cuts);
  if (graph.outline().outputs_are_cubes) {
    achieved.notes.emplace_back("A system does not differ by a bit that the model leaves open.");
    if (has_overlapping_outputs(machine, inputs)) method = state_counting_method;
  }
  deliver(method(task, {graph, inputs, achieved.notes}), graph, inputs, sink, job);
  return achieved;
}

}  // namespace
}  // namespace complete

Achieved uio_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::uio_method, graph, options, sink, job);
}

Achieved ds_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::ds_method, graph, options, sink, job);
}

Achieved w_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::w_method, graph, options, sink, job);
}

Achieved wp_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::wp_method, graph, options, sink, job);
}

Achieved hsi_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::hsi_method, graph, options, sink, job);
}

Achieved complete_tests(const Graph& graph, const TestOptions& options, WalkSink& sink, Job& job) {
  return complete::generate(complete::complete_method, graph, options, sink, job);
}

}  // namespace trawl
