#include "formats/machine/acceptor.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "engine/support/error.hpp"
#include "engine/support/memory.hpp"

namespace trawl {
namespace {

bool is_empty_word(const std::string& input) {
  return input == "ε" || input == "ϵ" || input == "&epsilon;";
}

bool is_deterministic(const Machine& machine) {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> arcs;
  arcs.reserve(machine.arcs.size());
  for (const Machine::Arc& arc : machine.arcs) arcs.emplace_back(arc.source, arc.input, arc.target);
  std::ranges::sort(arcs);
  const auto forks = [](const auto& a, const auto& b) {
    return a != b && std::get<0>(a) == std::get<0>(b) && std::get<1>(a) == std::get<1>(b);
  };
  return std::ranges::adjacent_find(arcs, forks) == arcs.end() &&
         std::ranges::none_of(machine.inputs, is_empty_word);
}

// Also makes `accepting` speak of the sets.
Machine machine_of_sets(const Machine& machine, std::vector<bool>& accepting,
                        const std::string& file) {
  constexpr std::size_t kMostSets = 1'000'000, kBytesForMember = 64;
  using Set = std::set<std::uint32_t>;
  Machine made;
  std::vector<std::vector<Machine::Arc>> leaving(machine.states.size());
  std::vector<std::vector<std::uint32_t>> unprompted(machine.states.size());
  std::vector<std::uint32_t> new_input;
  for (const std::string& input : machine.inputs) {
    new_input.push_back(made.inputs.size());
    if (!is_empty_word(input)) made.inputs.push_back(input);
  }
  for (const Machine::Arc& arc : machine.arcs) {
    is_empty_word(machine.inputs[arc.input]) ? unprompted[arc.source].push_back(arc.target)
                                             : leaving[arc.source].push_back(arc);
  }

  std::map<Set, std::uint32_t> numbers;
  std::vector<const Set*> sets;
  const auto number_for = [&](Set set) {
    for (std::vector open(set.begin(), set.end()); !open.empty();) {
      const std::uint32_t state = open.back();
      open.pop_back();
      for (const std::uint32_t next : unprompted[state]) {
        if (set.insert(next).second) open.push_back(next);
      }
    }
    const auto [entry, added] = numbers.try_emplace(std::move(set), sets.size());
    if (added) sets.push_back(&entry->first);
    return entry->second;
  };
  number_for({machine.initial});
  std::vector<bool> set_accepts;
  for (std::uint32_t source = 0; source < sets.size(); ++source) {
    if (sets.size() > kMostSets) {
      throw InputError({file}, fmt::format("to test the nondeterministic acceptor takes more than "
                                           "the limit of {} sets of its states",
                                           kMostSets));
    }
    if (source % 1024 == 0) require_memory(1024 * sets[source]->size() * kBytesForMember);
    std::map<std::uint32_t, Set> by_input;
    std::vector<std::string_view> names;
    for (const std::uint32_t state : *sets[source]) {
      names.push_back(machine.states[state]);
      for (const Machine::Arc& arc : leaving[state]) by_input[arc.input].insert(arc.target);
    }
    made.states.push_back(fmt::format("{{{}}}", fmt::join(names, ", ")));
    set_accepts.push_back(
        std::ranges::any_of(*sets[source], [&](std::uint32_t state) { return accepting[state]; }));
    for (auto& [input, targets] : by_input) {
      made.arcs.push_back({source, new_input[input], 0, number_for(std::move(targets))});
    }
  }
  accepting = std::move(set_accepts);
  return made;
}

}  // namespace

void note_acceptance(const std::vector<bool>& accepting, Machine& machine) {
  Machine::Variable& variable = machine.variables.emplace_back(Machine::Variable{"accepting"});
  for (std::uint32_t state = 0; state < accepting.size(); ++state) {
    variable.values.emplace_back(accepting[state] ? "true" : "false");
    if (accepting[state]) machine.final_states.push_back(state);
  }
}

Machine as_acceptor(Machine machine, std::vector<bool> accepting, const std::string& file,
                    const LoadOptions& options) {
  if (!is_deterministic(machine)) {
    if (!options.for_tests) {
      note_acceptance(accepting, machine);
      machine.why_untestable = "it is a nondeterministic acceptor";
      return machine;
    }
    machine = machine_of_sets(machine, accepting, file);
    options.warn(file + ": the acceptor is nondeterministic, so tests follow sets of its states");
  }
  note_acceptance(accepting, machine);
  machine.outputs = {"false", "true"};
  for (Machine::Arc& arc : machine.arcs) arc.output = accepting[arc.target] ? 1 : 0;
  machine.start_output = machine.variables.back().values[machine.initial];
  return machine;
}

}  // namespace trawl
