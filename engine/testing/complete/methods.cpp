#include "engine/testing/complete/methods.hpp"

#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "engine/testing/complete/classic.hpp"
#include "engine/testing/complete/distinguishing.hpp"
#include "engine/testing/complete/smallest.hpp"

namespace trawl::complete {
namespace {

Family usual_family(const Task& task) {
  std::uint64_t work = 0;
  return short_family(task, {.seed = task.job.seed()}, work);
}

// Such as "'a', 'b' and 12 more".
template <class Name>
std::string listing(std::span<const std::uint32_t> items, const Name& name) {
  constexpr std::size_t kEnough = 300;  // characters; one marking's name can pass that
  std::string text;
  for (; !items.empty() && text.size() < kEnough; items = items.subspan(1)) {
    text += fmt::format("{}'{}'", text.empty() ? "" : ", ", name(items.front()));
  }
  return items.empty() ? text : fmt::format("{} and {} more", text, items.size());
}

void note_separated(const Task& task, const Commentary& commentary, std::string_view why,
                    std::span<const StateId> states) {
  if (states.empty()) return;
  const auto name = [&](StateId state) {
    return commentary.graph.state_name(task.machine.original(state));
  };
  commentary.notes.push_back(
      fmt::format("{}, so several separating sequences identify {} of the {} states: {}.", why,
                  states.size(), task.machine.states(), listing(states, name)));
}

std::vector<StateId> states_with_several(const Family& family) {
  std::vector<StateId> states;
  for (StateId state = 0; state < family.size(); ++state) {
    if (family[state].size() > 1) states.push_back(state);
  }
  return states;
}

}  // namespace

TestLog uio_method(const Task& task, const Commentary& commentary) {
  if (task.machine.states() == 1) return smallest_suite(task);
  const Family family = usual_family(task);
  Family identifiers = family;
  std::vector<StateId> without, undecided;
  std::vector<Sought> unique = unique_sequences(task.machine, family, task.job);
  for (StateId state = 0; state < task.machine.states(); ++state) {
    if (std::optional<Sequence>& sequence = unique[state].sequence) {
      identifiers[state] = {std::move(*sequence)};
    } else {
      (unique[state].none_exists ? without : undecided).push_back(state);
    }
  }
  note_separated(task, commentary, "Some states have no unique input/output sequence", without);
  note_separated(task, commentary,
                 "A bounded search found no unique input/output sequence for some states",
                 undecided);
  return smallest_suite(task, family, identifiers);
}

TestLog ds_method(const Task& task, const Commentary& commentary) {
  if (task.machine.states() == 1) return smallest_suite(task);
  // A greedy family that happens to be one experiment is shorter than the exact method's.
  Family family = usual_family(task);
  if (const std::vector<StateId> several = states_with_several(family); !several.empty()) {
    std::optional<Family> adaptive = adaptive_sequence(task.machine, task.job);
    if (!adaptive) {
      note_separated(task, commentary,
                     "The model has no distinguishing sequence, preset or adaptive", several);
      return smallest_suite(task, family, family);
    }
    family = std::move(*adaptive);
  }

  if (const Sought preset = preset_sequence(task.machine, task.job); preset.sequence) {
    family.assign(task.machine.states(), {*preset.sequence});
    const auto name = [&](Input input) { return commentary.inputs.input_name(input); };
    commentary.notes.push_back(
        fmt::format("The preset distinguishing sequence is {}.", listing(*preset.sequence, name)));
  } else {
    commentary.notes.push_back(
        fmt::format("{} no preset distinguishing sequence, so the suite uses an adaptive one.",
                    preset.none_exists ? "The model has" : "A bounded search found"));
  }
  return smallest_suite(task, family, family);
}

TestLog w_method(const Task& task, const Commentary&) {
  const Characterisation set = characterise(task.machine, usual_family(task), task.job);
  return classic_suite(task, [&](StateId, bool) -> const Identifier& { return set.all; });
}

TestLog wp_method(const Task& task, const Commentary&) {
  const Characterisation set = characterise(task.machine, usual_family(task), task.job);
  return classic_suite(task, [&](StateId state, bool deepest) -> const Identifier& {
    return deepest ? set.needed[state] : set.all;
  });
}

TestLog hsi_method(const Task& task, const Commentary&) {
  const Family family = usual_family(task);
  return classic_suite(task,
                       [&](StateId state, bool) -> const Identifier& { return family[state]; });
}

TestLog complete_method(const Task& task, const Commentary&) { return smallest_suite(task); }

}  // namespace trawl::complete
