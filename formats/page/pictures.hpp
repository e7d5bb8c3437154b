#pragma once

#include <vector>

#include "engine/support/job.hpp"
#include "formats/page/sheet.hpp"
#include "formats/picture/drawing.hpp"

namespace trawl::page {

struct Picture {
  Html title;
  Drawing drawing;  // good: covered; mixed: partly; bad: not; faint: never reached
  Html caption;
};

// Lays the pictures out and adds them, each with a key to its marks. Long labels are cut, and of a
// large drawing it takes the part around the start.
void add_pictures(std::vector<Picture> pictures, Sheet& sheet, Job& job);

}  // namespace trawl::page
