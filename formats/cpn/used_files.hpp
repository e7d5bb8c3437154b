#pragma once

#include <filesystem>
#include <set>

#include "formats/cpn/document.hpp"
#include "formats/load_options.hpp"

namespace trawl::cpn {

struct UsedFiles {
  std::set<std::filesystem::path> files;  // with links followed
  bool may_be_more = false;               // a step may compute the name of another
};

// Those that the declarations of the net in `model` read. If its code opens any file, also those
// that one of its strings names.
UsedFiles files_used_by(const Document& document, const std::filesystem::path& model,
                        LoadOptions options);

}  // namespace trawl::cpn
