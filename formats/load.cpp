#include "formats/load.hpp"

#include <set>
#include <string_view>

#include <fmt/format.h>

#include "engine/support/error.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/cpn/cpn_file.hpp"
#include "formats/graph/trawl_file.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/readers.hpp"
#include "formats/markov/readers.hpp"
#include "formats/pnml/pnml.hpp"

namespace trawl {
namespace {

struct ModelFormat {
  std::string_view extension;
  std::string_view xml_root;  // tells the formats of ".xml" apart; empty for one that is not XML
  ModelPtr (*read)(const std::filesystem::path&, const LoadOptions&);
};

constexpr ModelFormat kModelFormats[]{
    {".pnml", "pnml", read_pnml},
    {".cpn", "workspaceElements", read_cpn},
    {".pnpro", "project", read_pnpro},
    {".aut", "", load_without_variables<read_aut>},
    {".dot", "", load_without_variables<read_dot>},
    {".gv", "", load_without_variables<read_dot>},
    {".kiss", "", load_without_variables<read_kiss2>},
    {".kiss2", "", load_without_variables<read_kiss2>},
    {".mfee", "MFEE", load_without_variables<read_mfee>},
    {".pcml", "PcML", load_without_variables<read_pcml>},
    {".scxml", "scxml", load_scripted<read_scxml>},
    {".json", "", load_scripted<read_graphwalker_json>},
    {".graphml", "graphml", load_scripted<read_graphwalker_yed>},
    {".tra", "", read_tra},
    {".drn", "", read_drn},
    {".trawl", "", read_trawl},
};

ModelPtr load_by_xml_root(const std::filesystem::path& path, const LoadOptions& options) {
  const std::string root = root_name_of(path);
  for (const ModelFormat& format : kModelFormats) {
    if (!root.empty() && same_but_for_case(format.xml_root, root))
      return format.read(path, options);
  }
  const XmlFile xml(path);
  xml.fail(xml.root(), "no supported format has this root element");
}

}  // namespace

ModelPtr load_model(const std::filesystem::path& path, const LoadOptions& options) {
  if (std::error_code unknown; is_directory(path, unknown)) {
    throw InputError({path.string()}, "this is a folder, and a model is a file");
  }
  const std::string extension = extension_of(path);
  if (extension == ".xml") return load_by_xml_root(path, options);
  std::set<std::string_view> known{".xml"};
  for (const ModelFormat& format : kModelFormats) {
    if (format.extension == extension) return format.read(path, options);
    known.insert(format.extension);
  }
  throw InputError({path.string()},
                   fmt::format("the extension '{}' names no supported format; these do: {}{}",
                               extension, fmt::join(known, " "), suggestion(extension, known)));
}

}  // namespace trawl
