#pragma once

// A coloured net as text. docs/cnet.md describes the language.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "engine/model/model.hpp"
#include "formats/cpn/document.hpp"
#include "formats/load_options.hpp"

// All throw InputError.
namespace trawl::cnet {

inline constexpr std::size_t kMaxBytes = std::size_t{16} << 20;

struct File {
  cpn::Document document;
  std::shared_ptr<const Interface> interface;  // null unless the file declares one
};

// `for_editor` gives a net that CPN Tools can take. It has no replies, since their types are
// inferred.
File parse_cnet(std::string_view text, const std::string& file, bool for_editor = false);

// Gives the options the file's interface, if they take it.
ModelPtr read_cnet(const std::filesystem::path& path, LoadOptions& options);

// For a document from a .cpn file.
std::string cnet_text(const cpn::Document& document);

}  // namespace trawl::cnet
