#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "formats/comparison/comparison.hpp"

namespace trawl::comparison {

inline double in_megabytes(std::size_t bytes) { return static_cast<double>(bytes) / 0x1p20; }

// Such as "160 states, 616 edges", or why there is no such result.
std::string result_text(const Summary& summary);

std::string table_of(const Comparison& comparison);
// With every single run.
nlohmann::ordered_json json_of(const Comparison& comparison);
// A row for each model and variant.
std::string csv_of(const Comparison& comparison);
// Bars for the time and the memory of each variant, as SVG.
std::string plot_of(const Comparison& comparison);

using Writer = std::string (*)(const Comparison&);
// Picks one by the extension. Throws InputError.
Writer writer_for(const std::filesystem::path& path);

}  // namespace trawl::comparison
