#pragma once

#include <filesystem>

#include "engine/models/chart/statechart.hpp"
#include "engine/models/machine/machine.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Each throws InputError.
Machine read_aut(const std::filesystem::path& path, const LoadOptions& options);
Machine read_kiss2(const std::filesystem::path& path, const LoadOptions& options);
Machine read_mfee(const std::filesystem::path& path, const LoadOptions& options);
Statechart read_pcml(const std::filesystem::path& path, const LoadOptions& options);

ModelPtr load_dot(const std::filesystem::path& path, const LoadOptions& options);
Statechart read_scxml(const std::filesystem::path& path, const LoadOptions& options);
Statechart read_graphwalker(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace trawl
