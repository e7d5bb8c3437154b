#pragma once

#include <string>

#include "engine/support/job.hpp"
#include "formats/cpn/document.hpp"

namespace trawl::cpn {

// The file in format 6, of CPN Tools 4, with each page laid out afresh. Throws InputError.
std::string cpn_text(Document document, Job& job);

}  // namespace trawl::cpn
