#include "engine/machine/script/runner.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace trawl {

ScriptRunner::Result ScriptRunner::run(const Script& script, const Surroundings& around) {
  constexpr std::size_t kMaxRemembered = 1 << 18;
  key_.assign(1, script.id);
  for (const Script::Variable& variable : script.variables)
    key_.push_back(around.variables[variable.id]);
  for (const std::uint32_t state : script.states) {
    key_.push_back(std::ranges::binary_search(around.active, state) ? kTrue : kFalse);
  }
  if (script.reads_event) key_.push_back(around.event);

  auto known = remembered_.find(key_);
  if (known == remembered_.end()) {
    if (remembered_.size() == kMaxRemembered) remembered_.clear();
    known = remembered_.emplace(key_, evaluate(script)).first;
  }
  const Ids& ids = known->second;
  for (std::size_t i = 0; i < script.variables.size(); ++i) {
    around.variables[script.variables[i].id] = ids[2 + i];
  }
  return {ids[0], ids[1], std::u32string_view(ids).substr(2 + script.variables.size())};
}

ScriptRunner::Ids ScriptRunner::evaluate(const Script& script) {
  std::vector<Sandbox::Binding> bindings;
  const auto bind = [&](std::string name) {
    bindings.push_back({std::move(name), values_[key_[1 + bindings.size()]]});
  };
  for (const Script::Variable& variable : script.variables) bind(variable.spelling);
  for (const std::uint32_t state : script.states) bind(state_flag(state));
  if (script.reads_event) bind("_event");

  // A sandbox that throws is left in disorder, so it is kept only if it does not.
  std::unique_ptr<Sandbox> sandbox =
      sandbox_ ? std::move(sandbox_) : std::make_unique<Sandbox>(branch_count_);
  const Sandbox::Result result = sandbox->run(script, bindings);
  sandbox_ = std::move(sandbox);

  Ids ids{values_.intern(result.value), values_.intern(result.error)};
  for (std::size_t i = 0; i < script.variables.size(); ++i) {
    ids.push_back(values_.intern_for(script.variables[i].id, result.variables[i]));
    if (script.use != ScriptUse::action && ids.back() != key_[1 + i]) {
      throw InputError(script.where, fmt::format("only an action may change the variable '{}'",
                                                 script.variables[i].spelling));
    }
  }
  return ids.append(result.branches.begin(), result.branches.end());
}

}  // namespace trawl
