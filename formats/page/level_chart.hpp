#pragma once

#include "formats/page/findings.hpp"
#include "formats/page/sheet.hpp"

namespace trawl::page {

// A bar chart of the states by their distance from the start, and of those that the tests visit.
void add_level_chart(const Structure& structure, const Reach* reach, Sheet& sheet);

}  // namespace trawl::page
