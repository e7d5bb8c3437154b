#pragma once

#include <string>
#include <vector>

#include "formats/cpn/document.hpp"
#include "formats/cpn/model_files.hpp"

namespace trawl::cpn {

// For a net that moves to another folder: puts the code of each file in place of the `use` that
// names it. Returns whether the code may still read a file.
bool take_in_used_files(Document& document, const ModelFiles& files);

}  // namespace trawl::cpn
