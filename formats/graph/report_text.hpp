#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/report/diagram_report.hpp"
#include "engine/graph/report/partial_report.hpp"
#include "engine/graph/report/report.hpp"

namespace trawl {

inline constexpr std::size_t kAllValues = std::numeric_limits<std::size_t>::max();

// One side of a part's multiset bounds, such as "2`a++1`b" or "empty", with at most `most` values.
std::string multiset_text(const PartBounds& bounds, std::uint64_t TokenRange::*side,
                          std::size_t most = kAllValues, std::string_view plus = "++");

// A variable's values, or the first and last of more than `most`.
std::string values_text(const PartBounds& bounds, std::size_t most);

std::vector<std::uint32_t> parts_of_kind(const Outline& outline, Part::Kind kind);

// Of the model's own states. A listed chain has labels instead, which need not hold anywhere.
std::vector<std::uint32_t> unreachable_states(const Model& model, const Report& report);

std::string_view name_of(Fairness fairness);

// The sections of the standard report from the bounds on. Long lists are cut, and say so.
std::string report_text(const Graph& graph, const Report& report);
std::string report_text(const Outline& outline, const PartialReport& report);
std::string report_text(const Outline& outline, const DiagramReport& report);

}  // namespace trawl
