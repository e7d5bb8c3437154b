#include "engine/testing/complete/state_counting.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "engine/model/cubes.hpp"
#include "engine/support/memory.hpp"

namespace trawl::complete {
namespace {

bool outputs_conflict(const InputGraph& graph, Output one, Output other) {
  if (one == other) return false;
  return one == kRefusal || other == kRefusal ||
         !cubes_overlap(graph.output_name(one), graph.output_name(other));
}

// For each two states, a shortest sequence that ends in conflicting outputs, if there is one.
class Conflicts {
 public:
  Conflicts(const Mealy& machine, const InputGraph& graph, Job& job)
      : machine_(machine), graph_(graph) {
    using Pair = std::pair<StateId, StateId>;
    const std::size_t pairs = place(machine.states(), 0);
    require_memory(pairs * (sizeof(Input) + 2 * sizeof(Pair)));
    first_inputs_.assign(pairs, kNone);
    std::vector<Pair> open;
    open.reserve(pairs);
    for (StateId one = 0; one < machine.states(); ++one) {
      for (StateId other = 0; other < one; ++other) open.emplace_back(one, other);
    }
    // Round d finds the sequences of length d. Inputs that have served before are tried first,
    // which keeps the identifiers small.
    Sequence inputs(machine.inputs());
    std::iota(inputs.begin(), inputs.end(), 0);
    std::vector<std::pair<std::size_t, Input>> found;
    do {
      found.clear();
      std::erase_if(open, [&](const Pair& pair) {
        job.check();
        const auto input = std::ranges::find_if(inputs, [&](Input tried) {
          const Mealy::Move a = machine.move(pair.first, tried),
                            b = machine.move(pair.second, tried);
          return outputs_conflict(graph, a.output, b.output) || tell_apart(a.next, b.next);
        });
        if (input == inputs.end()) return false;
        found.emplace_back(place(pair.first, pair.second), *input);
        if (input != inputs.begin()) std::iter_swap(input, input - 1);
        return true;
      });
      for (const auto& [at, input] : found) first_inputs_[at] = input;
    } while (!found.empty());
    if (!open.empty()) alike = open.front();
  }

  bool tell_apart(StateId one, StateId other) const {
    return one != other && first_inputs_[place(one, other)] != kNone;
  }

  std::set<Sequence> identifier(StateId state) const {
    std::set<Sequence> sequences;
    for (StateId other = 0; other < machine_.states(); ++other) {
      if (tell_apart(state, other)) sequences.insert(separator(state, other));
    }
    return sequences;
  }

  std::optional<std::pair<StateId, StateId>> alike;  // two states that nothing tells apart

 private:
  static std::size_t place(StateId one, StateId other) {
    const std::size_t high = std::max(one, other);
    return high * (high - 1) / 2 + std::min(one, other);
  }

  Sequence separator(StateId one, StateId other) const {
    for (Sequence sequence;;) {
      const Input input = sequence.emplace_back(first_inputs_[place(one, other)]);
      const Mealy::Move a = machine_.move(one, input), b = machine_.move(other, input);
      if (outputs_conflict(graph_, a.output, b.output)) return sequence;
      one = a.next;
      other = b.next;
    }
  }

  const Mealy& machine_;
  const InputGraph& graph_;
  Sequence first_inputs_;  // by place()
};

class StateCounter {
 public:
  StateCounter(const Task& task, const Conflicts& conflicts)
      : task_(task),
        machine_(task.machine),
        sets_of_(machine_.states()),
        log_(machine_.arrivals()) {
    for (StateId state = 0; state < machine_.states(); ++state) {
      task.job.check();
      identifiers_.push_back(conflicts.identifier(state));
      if (sets_of_[state].empty()) add_set_around(state, conflicts);
    }
  }

  // Every sequence is followed at least so far.
  std::uint32_t least_depth() const { return std::ranges::min(visits_needed_); }

  // The tests are the leaves of a tree, which is walked depth first and never stored.
  TestLog run() {
    require_room_for_sequences();
    open_.push_back({.place = Place::on_path});
    while (!open_.empty()) {
      task_.job.check();
      Visit visit = std::move(open_.back());
      open_.pop_back();
      inputs_.resize(visit.depth);
      if (visit.depth > 0) inputs_.back() = visit.input;
      branch(std::move(visit));
    }
    return std::move(log_);
  }

 private:
  enum class Place {
    on_path,   // the shortest one to its state
    counting,  // beyond such a path
    counted,   // the last of those; only its identifier follows
    in_identifier,
  };

  struct Visit {
    Place place = Place::in_identifier;
    std::uint32_t depth = 0;
    Input input = 0;  // the last
    StateId state = 0;
    std::vector<std::uint32_t> visits_left = {};           // by set
    std::vector<std::span<const Input>> identifiers = {};  // what remains of them
  };

  // A set of states that can all be told apart. Each state is in some set, so every sequence ends.
  void add_set_around(StateId first, const Conflicts& conflicts) {
    std::vector<StateId> set{first};
    for (StateId state = 0; state < machine_.states(); ++state) {
      const auto differs = [&](StateId member) { return conflicts.tell_apart(state, member); };
      if (std::ranges::all_of(set, differs)) set.push_back(state);
    }
    for (const StateId member : set) sets_of_[member].push_back(visits_needed_.size());
    visits_needed_.push_back(machine_.states() + task_.demand.extra + 1 - set.size());
  }

  bool is_on_path(StateId source, Input input) const {
    const Mealy::Arrival& arrival = machine_.arrivals()[machine_.move(source, input).next];
    return arrival.source == source && arrival.input == input;
  }

  void require_room_for_sequences() const {
    std::vector<double> ending(machine_.states()), next;
    for (StateId state = 0; state < machine_.states(); ++state) {
      for (const Input input : machine_.accepted(state)) {
        if (!is_on_path(state, input)) ++ending[machine_.move(state, input).next];
      }
    }
    for (std::uint32_t depth = 2; depth <= least_depth(); ++depth) {
      task_.job.check();
      next.assign(machine_.states(), 0);
      for (StateId state = 0; state < machine_.states(); ++state) {
        for (const Input input : machine_.accepted(state)) {
          next[machine_.move(state, input).next] += ending[state];
        }
      }
      ending.swap(next);
    }
    double steps = 0;
    for (StateId state = 0; state < machine_.states(); ++state) {
      std::set<Input> firsts;  // identifiers that begin differently are in different tests
      for (const Sequence& sequence : identifiers_[state]) {
        if (!machine_.refuses(state, sequence[0])) firsts.insert(sequence[0]);
      }
      steps += ending[state] * least_depth() * std::max<std::size_t>(firsts.size(), 1);
    }
    task_.guard.check_least(steps);
  }

  void branch(Visit visit) {
    if (visit.place != Place::in_identifier) {
      const std::set<Sequence>& own = identifiers_[visit.state];
      visit.identifiers.insert(visit.identifiers.end(), own.begin(), own.end());
    }
    std::map<Input, Visit> children;
    for (const std::span<const Input> rest : visit.identifiers) {
      if (!rest.empty()) children[rest[0]].identifiers.push_back(rest.subspan(1));
    }
    const bool tries_all = visit.place == Place::on_path || visit.place == Place::counting;
    for (Input input = 0; tries_all && input < machine_.inputs(); ++input) {
      count_on(visit, input, children[input]);
    }
    // A refusal leaves the state as it is, so one test holds all, and no shortest way to a fault
    // and no separator goes on after one.
    Sequence refused;
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      auto& [input, next] = *child;
      if (machine_.refuses(visit.state, input)) {
        refused.push_back(input);
        continue;
      }
      next.depth = visit.depth + 1;
      next.input = input;
      next.state = machine_.move(visit.state, input).next;
      open_.push_back(std::move(next));
    }
    if (children.empty() || !refused.empty()) add_test(refused);
  }

  void count_on(const Visit& visit, Input input, Visit& next) const {
    if (visit.place == Place::on_path && is_on_path(visit.state, input)) {
      next.place = Place::on_path;
      return;
    }
    next.place = Place::counting;
    next.visits_left = visit.place == Place::on_path ? visits_needed_ : visit.visits_left;
    for (const std::uint32_t set : sets_of_[machine_.move(visit.state, input).next]) {
      if (--next.visits_left[set] == 0) next.place = Place::counted;
    }
  }

  void add_test(const Sequence& refused) {
    if (inputs_.empty() && refused.empty()) return;
    const TestId test = log_.begin_test(0, 0);
    for (const Input input : inputs_) log_.append(test, input);
    for (const Input input : refused) log_.append(test, input);
    task_.guard.check_least(log_.steps());
    task_.job.show_progress("steps", log_.steps());
  }

  const Task& task_;
  const Mealy& machine_;
  std::vector<std::set<Sequence>> identifiers_;      // by state
  std::vector<std::vector<std::uint32_t>> sets_of_;  // by state
  std::vector<std::uint32_t> visits_needed_;         // by set
  std::vector<Visit> open_;
  Sequence inputs_;  // that lead to the present visit
  TestLog log_;
};

}  // namespace

bool has_overlapping_outputs(const Mealy& machine, const InputGraph& graph) {
  for (Input input = 0; input < machine.inputs(); ++input) {
    std::set<Output> outputs;
    for (StateId state = 0; state < machine.states(); ++state) {
      const Output output = machine.move(state, input).output;
      if (outputs.contains(output)) continue;
      const auto conflicts = [&](Output other) { return outputs_conflict(graph, output, other); };
      if (!std::ranges::all_of(outputs, conflicts)) return true;
      outputs.insert(output);
    }
  }
  return false;
}

TestLog state_counting_method(const Task& task, const Commentary& commentary) {
  const Conflicts conflicts(task.machine, commentary.inputs, task.job);
  StateCounter counter(task, conflicts);
  commentary.notes.emplace_back(
      "Only outputs that conflict tell states apart, so the suite is made by counting states.");
  if (!conflicts.alike) return counter.run();

  const auto name = [&](StateId state) {
    return commentary.graph.state_name(task.machine.original(state));
  };
  const std::string cause = fmt::format(
      "no outputs tell '{}' from '{}', for one, so the suite tries every sequence of "
      "{} or more inputs from each state",
      name(conflicts.alike->second), name(conflicts.alike->first), counter.least_depth());
  try {
    TestLog log = counter.run();
    commentary.notes.push_back(fmt::format("It is long, because {}.", cause));
    return log;
  } catch (const LimitReached& limit) {
    if (limit.limit() != Limit::size) throw;
    throw LimitReached(Limit::size, fmt::format("{}: {}", limit.what(), cause));
  }
}

}  // namespace trawl::complete
