#include "formats/load.hpp"

#include <set>
#include <string_view>

#include <fmt/format.h>

#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/code/code_tests.hpp"
#include "formats/cnet/cnet_file.hpp"
#include "formats/cpn/cpn_file.hpp"
#include "formats/graph/trawl_file.hpp"
#include "formats/interface.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/readers.hpp"
#include "formats/markov/readers.hpp"
#include "formats/pnml/pnml.hpp"
#include "formats/restrict.hpp"

namespace trawl {
namespace {

// What a format makes of the options that change a model's meaning. Each reader judges the names of
// --set. An option passes in silence only where the model has nothing that it could change, as with
// --time on a model without time.
enum FormatTraits : unsigned {
  kHasNets = 1,           // honours --net
  kHasOpenStart = 2,      // honours --start
  kHasFixedTime = 4,      // has delays or rates, on which --time has no effect
  kHasFixedInts = 8,      // may stem from a .cpn file, whose code has already run
  kHasFurtherFiles = 16,  // honours --with
};

struct ModelFormat {
  std::string_view extension;
  std::string_view xml_root;  // tells the formats of ".xml" apart; empty for one that is not XML
  ModelPtr (*read)(const std::filesystem::path&, const LoadOptions&);
  unsigned traits = 0;
  // In place of `read`, for a file that can declare its own interface.
  ModelPtr (*read_with_interface)(const std::filesystem::path&, LoadOptions&) = nullptr;
};

constexpr ModelFormat kModelFormats[]{
    {".pnml", "pnml", read_pnml},
    {".cpn", "workspaceElements", read_cpn},
    {".cnet", "", nullptr, 0, cnet::read_cnet},
    {".pnpro", "project", read_pnpro, kHasNets | kHasFixedTime},
    {".aut", "", load_without_variables<read_aut>, kHasOpenStart},
    {".dot", "", load_dot, kHasOpenStart},
    {".gv", "", load_dot, kHasOpenStart},
    {".kiss", "", load_without_variables<read_kiss2>, kHasOpenStart},
    {".kiss2", "", load_without_variables<read_kiss2>, kHasOpenStart},
    {".mfee", "MFEE", load_without_variables<read_mfee>, kHasOpenStart},
    {".pcml", "PcML", load_without_variables<read_pcml>, kHasOpenStart | kHasFixedTime},
    {".scxml", "scxml", load_scripted<read_scxml>},
    {".json", "", load_scripted<read_graphwalker>, kHasOpenStart | kHasFurtherFiles},
    {".graphml", "graphml", load_scripted<read_graphwalker>, kHasOpenStart | kHasFurtherFiles},
    {".tra", "", read_tra, kHasOpenStart | kHasFixedTime},
    {".drn", "", read_drn, kHasOpenStart | kHasFixedTime},
    {".trawl", "", read_trawl, kHasFixedTime | kHasFixedInts},
};

ModelPtr load_as(const ModelFormat& format, const std::filesystem::path& path,
                 const LoadOptions& options) {
  const auto has = [&](FormatTraits trait) { return (format.traits & trait) != 0; };
  const auto refuse_if = [&](bool dropped, std::string_view option, std::string_view served) {
    if (!dropped) return;
    throw InputError({path.string()}, fmt::format("{} has no effect on a {} file; it is for {}",
                                                  option, format.extension, served));
  };
  refuse_if(!options.net.empty() && !has(kHasNets), spelled(Setting::net), "a GreatSPN project");
  refuse_if(!options.further_files.empty() && !has(kHasFurtherFiles),
            spelled(Setting::further_files), "a GraphWalker project");
  refuse_if(!options.start.empty() && !has(kHasOpenStart), spelled(Setting::start),
            "a flat machine, a .tra or .drn file, or a GraphWalker project");
  refuse_if(options.time != TimeMode::absolute && has(kHasFixedTime), spelled(Setting::time_mode),
            "a .cpn, .cnet or .scxml file");
  refuse_if(options.time == TimeMode::relative && format.extension == ".scxml",
            fmt::format("{} relative", spelled(Setting::time_mode)),
            "a .cpn or .cnet file, as a chart has no clock");
  refuse_if(options.wide_integers && has(kHasFixedInts), spelled(Setting::wide_integers),
            "a .cpn or .cnet file");
  refuse_if(!options.host.empty() && format.xml_root != "scxml", spelled(Setting::host),
            "an .scxml file");
  refuse_if(!options.data.empty() && format.xml_root != "scxml", spelled(Setting::data),
            "an .scxml file");
  if (options.time == TimeMode::relative && !options.restrictions.horizon.empty()) {
    LoadOptions with_clock = options;
    with_clock.time = TimeMode::absolute;
    ModelPtr model = load_as(format, path, with_clock);
    options.warn(fmt::format("{} needs the clock, so {} is 'absolute' here, and not 'relative'",
                             spelled(Setting::horizon), spelled(Setting::time_mode)));
    return model;
  }
  LoadOptions reading = options;
  reading.inspect_code |= options.interface && options.for_tests;
  ModelPtr model = format.read != nullptr ? format.read(path, reading)
                                          : format.read_with_interface(path, reading);
  if (options.seeks_samples) model = with_telling_samples(model, options.seed);
  if (reading.interface) model = through_interface(model, reading);
  return restricted(std::move(model), options.restrictions);
}

ModelPtr load_by_xml_root(const std::filesystem::path& path, const LoadOptions& options) {
  const std::string root = root_name_of(path);
  for (const ModelFormat& format : kModelFormats) {
    if (!root.empty() && same_but_for_case(format.xml_root, root))
      return load_as(format, path, options);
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
    if (format.extension == extension) return load_as(format, path, options);
    known.insert(format.extension);
  }
  throw InputError({path.string()},
                   fmt::format("the extension '{}' names no supported format; these do: {}{}",
                               extension, fmt::join(known, " "), suggestion(extension, known)));
}

}  // namespace trawl
