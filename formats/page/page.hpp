#pragma once

#include <string>

#include "engine/evidence/evidence.hpp"
#include "engine/support/job.hpp"
#include "formats/page/record.hpp"
#include "formats/page/sheet.hpp"

namespace trawl::page {

// One HTML file of less than 5 MB that needs no other, and no script. The job lays the pictures
// out.
std::string page_text(const evidence::Evidence& found, const Record& record, Job& job);

// Ends any page with its record, and puts the model's name, its subject, its restrictions and why
// it is incomplete at the top. The last two may be empty.
std::string finish_page(Sheet& sheet, const Record& record, const Html& subject,
                        std::string_view within, std::string_view stopped);

}  // namespace trawl::page
