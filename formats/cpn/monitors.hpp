#pragma once

#include <vector>

#include "formats/cpn/document.hpp"

namespace trawl::cpn {

// The document's monitors, on the net that flatten() has made of its pages.
std::vector<coloured::Net::Monitor> flat_monitors(const Document& document,
                                                  const coloured::Net& net);

}  // namespace trawl::cpn
