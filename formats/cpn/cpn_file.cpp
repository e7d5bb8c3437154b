#include "formats/cpn/cpn_file.hpp"

#include <utility>

#include "engine/coloured/model.hpp"
#include "formats/cpn/declarations.hpp"
#include "formats/cpn/flatten.hpp"
#include "formats/cpn/model_files.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

// CPN Tools 4 gives a place without a colour set the standard UNIT.
void default_to_unit(coloured::Net& net) {
  bool needed = false;
  for (coloured::Net::Place& place : net.places) {
    if (!place.colours.text.empty()) continue;
    place.colours.text = "UNIT";
    needed = true;
  }
  if (needed) net.declarations.insert(net.declarations.begin(), {"colset UNIT = unit"});
}

}  // namespace

coloured::Net read_cpn_net(const std::filesystem::path& path) {
  const XmlFile xml(path);
  if (local_name(xml.root()) != "workspaceElements") {
    xml.fail(xml.root(), "this is no CPN Tools file, whose root is <workspaceElements>");
  }
  const pugi::xml_node source = xml.root().child("cpnet");
  if (!source.child("page")) xml.fail(xml.root(), "it holds no <cpnet> with a <page>");
  if (const pugi::xml_node second = source.next_sibling("cpnet")) {
    xml.fail(second, "a file can hold only one net");
  }
  coloured::Net net = cpn::flatten(cpn::read_pages(xml, source));
  net.declarations = cpn::read_declarations(xml, source.child("globbox"));
  default_to_unit(net);
  const pugi::xml_node real_time =
      source.child("options").find_child_by_attribute("option", "name", "realtimestamp");
  net.real_time = trimmed(real_time.child("value").child_value("boolean")) == "true";
  return net;
}

ModelPtr read_cpn(const std::filesystem::path& path, const LoadOptions& options) {
  coloured::Net net = read_cpn_net(path);
  coloured::Settings settings = coloured_settings(options);
  settings.read_file = ModelFiles(path, options);
  return coloured::make_model(std::move(net), std::move(settings));
}

}  // namespace trawl
