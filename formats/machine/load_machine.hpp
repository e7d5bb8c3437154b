#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/models/chart/statechart.hpp"
#include "engine/models/machine/machine.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// The model of what a reader found in a file, after a warning about its unreachable parts.
ModelPtr model_of(Machine machine, const std::filesystem::path& path, const LoadOptions& options);
ModelPtr model_of(Statechart chart, const std::filesystem::path& path, const LoadOptions& options);

void refuse_overrides(const std::filesystem::path& path, const LoadOptions& options);

// The state that LoadOptions::start names, if it is set. Throws InputError for an unknown name.
std::optional<std::uint32_t> given_start(const std::vector<std::string>& states,
                                         const std::string& file, const LoadOptions& options);
// Throws the InputError that asks for that option. `doubt` says why.
[[noreturn]] void ask_for_initial_state(const std::string& file, const std::string& doubt);

template <auto read>
ModelPtr load_without_variables(const std::filesystem::path& path, const LoadOptions& options) {
  refuse_overrides(path, options);
  return model_of(read(path, options), path, options);
}

template <auto read>
ModelPtr load_scripted(const std::filesystem::path& path, const LoadOptions& options) {
  return model_of(read(path, options), path, options);
}

}  // namespace trawl
