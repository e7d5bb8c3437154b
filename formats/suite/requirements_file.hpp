#pragma once

#include <filesystem>
#include <vector>

#include "engine/testing/criterion.hpp"
#include "formats/logic/formula_text.hpp"

namespace trawl {

// Reads lines such as `R1: transition Alarm*`; docs/requirements.md has the format.
std::vector<Requirement> read_requirements(const std::filesystem::path& path,
                                           Vocabulary& vocabulary);

}  // namespace trawl
