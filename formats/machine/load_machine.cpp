#include "formats/machine/load_machine.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "engine/models/chart/structure.hpp"
#include "engine/support/error.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/machine/unreachable.hpp"

namespace trawl {
namespace {

Warn warn_about(const std::filesystem::path& path, const LoadOptions& options) {
  return [&](const std::string& text) { options.warn(path.string() + ": " + text); };
}

}  // namespace

ModelPtr model_of(Machine machine, const std::filesystem::path& path, const LoadOptions& options) {
  // The outline, which commands ask for, takes many times the memory of the machine.
  constexpr std::size_t kNameAndPartsBytes = 112;
  require_memory(machine.states.size() * sizeof(Part) +
                 machine.arcs.size() * (sizeof(Transition) + kNameAndPartsBytes));
  warn_of_unreachable(machine, warn_about(path, options));
  return make_model(std::move(machine));
}

ModelPtr model_of(Statechart chart, const std::filesystem::path& path, const LoadOptions& options) {
  if (auto flat = as_flat_machine(chart)) {
    flat->initial = given_start(flat->states, path.string(), options).value_or(flat->initial);
    return model_of(std::move(*flat), path, options);
  }
  warn_of_unreachable(chart, warn_about(path, options));
  chart.note_branches = options.note_branches || options.inspect_code;
  return make_model(std::move(chart));
}

std::optional<std::uint32_t> given_start(const std::vector<std::string>& states,
                                         const std::string& file, const LoadOptions& options) {
  if (options.start.empty()) return std::nullopt;
  const auto found = std::ranges::find(states, options.start);
  if (found != states.end()) return found - states.begin();
  throw InputError({file}, fmt::format("cannot start in '{}': the machine has no such state{}",
                                       options.start, suggestion(options.start, states)));
}

void ask_for_initial_state(const std::string& file, const std::string& doubt) {
  throw InputError({file},
                   fmt::format("{}; name the start with {}", doubt, spelled(Setting::start)));
}

void refuse_overrides(const std::filesystem::path& path, const LoadOptions& options) {
  if (options.overrides.empty()) return;
  throw InputError({path.string()}, fmt::format("the machine has no variable '{}' to set",
                                                options.overrides.begin()->first));
}

}  // namespace trawl
