#pragma once

#include <filesystem>

#include "formats/checkpoint/correction.hpp"
#include "formats/load_options.hpp"

namespace trawl {

// Those that can bear on the chart in an SCXML file. What an earlier release refused needs
// none.
Corrections corrections_of_scxml(const std::filesystem::path& path, LoadOptions options);

}  // namespace trawl
