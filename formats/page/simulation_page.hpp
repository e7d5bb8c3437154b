#pragma once

#include <string>

#include "engine/simulation/estimates.hpp"
#include "formats/page/record.hpp"

namespace trawl::page {

// A page like that of page_text(), with each estimate and a plot of how it has settled. The two
// texts are as for figures_csv().
std::string simulation_page_text(const simulation::Summary& summary, std::string_view stopped,
                                 std::string_view within, const Record& record);

}  // namespace trawl::page
