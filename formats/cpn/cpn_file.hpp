#pragma once

#include <filesystem>

#include "engine/model/model.hpp"
#include "formats/cpn/document.hpp"
#include "formats/load_options.hpp"

// All throw InputError.
namespace trawl {

// Reads a CPN Tools file.
ModelPtr read_cpn(const std::filesystem::path& path, const LoadOptions& options);

namespace cpn {

Document read_document(const std::filesystem::path& path, const LoadOptions& options);
// The document is that of the file at `path`, beside which its code finds further files.
ModelPtr model_of(const Document& document, const std::filesystem::path& path,
                  const LoadOptions& options);

}  // namespace cpn
}  // namespace trawl
