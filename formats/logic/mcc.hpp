#pragma once

#include <filesystem>
#include <vector>

#include "engine/logic/check.hpp"
#include "formats/logic/formula_text.hpp"

namespace trawl {

// Reads a formula file of the Model Checking Contest: reachability, bounds, CTL or LTL. Throws
// InputError.
std::vector<Question> read_mcc_formulas(const std::filesystem::path& path, Vocabulary& vocabulary);

}  // namespace trawl
