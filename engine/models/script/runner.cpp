#include "engine/models/script/runner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

namespace trawl {

ScriptRunner::Result ScriptRunner::run(const Script& script, const Surroundings& around) {
  constexpr std::size_t kMostWords = 2 << 20;
  if (event_is_ambiguous_ && script.compares_whole_event) {
    throw InputError(
        script.where,
        "trawl cannot tell _event from an equal event before it; compare their fields instead");
  }
  key_.clear();
  for (const Script::Variable& variable : script.variables) {
    key_.push_back(around.variables[variable.id]);
  }
  for (const std::uint32_t state : script.states) {
    key_.push_back(std::ranges::binary_search(around.active, state) ? kTrue : kFalse);
  }
  if (script.reads_event) key_.push_back(around.event);

  if (used_ > kMostWords) {
    memories_.clear();
    used_ = 0;
  }
  if (script.id >= memories_.size()) memories_.resize(script.id + 1);
  std::unique_ptr<Memory>& memory = memories_[script.id];
  if (!memory) memory = std::make_unique<Memory>(key_.size(), used_);
  const std::span<const Word> known =
      memory->results.find(key_.data(), [&](std::vector<Word>& list) { evaluate(script, list); });

  const std::size_t changed = script.use == ScriptUse::action ? script.variables.size() : 0;
  for (std::size_t i = 0; i < changed; ++i) around.variables[script.variables[i].id] = known[1 + i];
  const std::span<const Word> notes = known.subspan(1 + changed);
  const std::size_t end = notes.size() - (comparison_count_ > 0 ? 1 : 0);
  const std::size_t compared = comparison_count_ > 0 ? 3 * notes.back() : 0;
  return {static_cast<ValueId>(known[0]), static_cast<ValueId>(known[0] >> 32),
          notes.first(end - compared), notes.subspan(end - compared, compared)};
}

void ScriptRunner::Result::add_readings_to(CodeReadings& readings) const {
  for (std::size_t at = 0; at < compared.size(); at += 3) {
    readings.push_back({CodeReading::Kind::comparison, static_cast<std::uint32_t>(compared[at]),
                        std::bit_cast<double>(compared[at + 1]),
                        std::bit_cast<double>(compared[at + 2])});
  }
}

void ScriptRunner::evaluate(const Script& script, std::vector<Word>& list) {
  bindings_.clear();
  const auto bind = [&](std::string name) {
    bindings_.push_back({std::move(name), values_[key_[bindings_.size()]]});
  };
  for (const Script::Variable& variable : script.variables) bind(variable.spelling);
  for (const std::uint32_t state : script.states) bind(state_flag(state));
  if (script.reads_event) bind("_event");

  // A sandbox that throws is left in disorder, so it is kept only if it does not.
  std::unique_ptr<Sandbox> sandbox =
      sandbox_ ? std::move(sandbox_) : std::make_unique<Sandbox>(branch_count_, comparison_count_);
  const Sandbox::Result result = sandbox->run(script, bindings_);
  sandbox_ = std::move(sandbox);

  list.push_back(Word{values_.intern(result.error)} << 32 | values_.intern(result.value));
  for (std::size_t i = 0; i < script.variables.size(); ++i) {
    const Script::Variable& variable = script.variables[i];
    const bool same = script.inert || result.variables[i] == bindings_[i].value;
    if (script.use == ScriptUse::action) {
      list.push_back(same ? key_[i] : values_.intern_for(variable.id, result.variables[i]));
    } else if (!same) {
      throw InputError(script.where, fmt::format("only an action may change the variable '{}'",
                                                 variable.spelling));
    }
  }
  list.insert(list.end(), result.branches.begin(), result.branches.end());
  for (const CodeReading& one : result.readings)
    list.insert(list.end(),
                {one.site, std::bit_cast<Word>(one.left), std::bit_cast<Word>(one.right)});
  if (comparison_count_ > 0) list.push_back(result.readings.size());
}

}  // namespace trawl
