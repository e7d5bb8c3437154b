#include "formats/cpn/cpn_file.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "engine/models/coloured/model.hpp"
#include "engine/models/ml/syntax/lexer.hpp"
#include "formats/cpn/declarations.hpp"
#include "formats/cpn/flatten.hpp"
#include "formats/cpn/model_files.hpp"
#include "formats/cpn/monitors.hpp"
#include "formats/cpn/pages.hpp"
#include "formats/cpn/steering_monitors.hpp"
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

bool has_delay(const coloured::Text& inscription) {
  return std::ranges::any_of(ml::split_lexemes(inscription.text), [](const ml::Lexeme& lexeme) {
    return lexeme.is("@+") || lexeme.is("@++");
  });
}

// Once any arc takes tokens from a place early, CPN Tools' inhibitor arcs on that place also count
// some tokens that are not ready. Which ones depends on how the delays are spelt.
void refuse_inhibitors_beside_early_arcs(const coloured::Net& net) {
  using enum coloured::Net::Arc::Kind;
  std::set<std::uint32_t> inhibiting;
  for (const coloured::Net::Transition& transition : net.transitions) {
    for (const auto& arc : transition.arcs) {
      if (arc.kind == inhibitor) inhibiting.insert(arc.place);
    }
  }
  for (const coloured::Net::Transition& transition : net.transitions) {
    for (const auto& [kind, place, inscription] : transition.arcs) {
      if ((kind != input && kind != both) || !inhibiting.contains(place) || !has_delay(inscription))
        continue;
      throw InputError(inscription.where,
                       "a delay on an input or double arc is not supported where the place also "
                       "has an inhibitor arc; put the delay on an output arc");
    }
  }
}

}  // namespace

cpn::Document cpn::read_document(const std::filesystem::path& path, const LoadOptions& options) {
  const XmlFile xml(path);
  if (local_name(xml.root()) != "workspaceElements") {
    xml.fail(xml.root(), "this is no CPN Tools file, whose root is <workspaceElements>");
  }
  const pugi::xml_node source = xml.root().child("cpnet");
  if (!source.child("page")) xml.fail(xml.root(), "it holds no <cpnet> with a <page>");
  if (const pugi::xml_node second = source.next_sibling("cpnet")) {
    xml.fail(second, "a file can hold only one net");
  }
  Document document = read_pages(xml, source, options.warn);
  document.declarations = read_declarations(xml, source.child("globbox"));
  const pugi::xml_node real_time =
      source.child("options").find_child_by_attribute("option", "name", "realtimestamp");
  document.real_time = trimmed(real_time.child("value").child_value("boolean")) == "true";
  for (const auto& [tag, words] : {std::pair{"posattr", "the layout"},
                                   {"Aux", "the notes and shapes on the pages"},
                                   {"ssnode", "the drawn parts of the state space"},
                                   {"block", "the blocks that group declarations"},
                                   {"options", "the options for CPN Tools' reports"}}) {
    if (source.find_node([tag = tag](pugi::xml_node node) { return local_name(node) == tag; }))
      document.left_out.emplace_back(words);
  }
  return document;
}

ModelPtr cpn::model_of(const Document& document, const std::filesystem::path& path,
                       const LoadOptions& options) {
  coloured::Settings settings = coloured_settings(options);
  settings.read_file = ModelFiles(path, options);
  settings.note_written = [warn = options.warn,
                           once = std::make_shared<std::once_flag>()](const std::string& file) {
    std::call_once(*once, warn,
                   "the model writes files, such as '" + file + "'; that has no effect here");
  };
  coloured::Net net = flatten(document.pages);
  net.declarations = document.declarations;
  net.real_time = document.real_time;
  default_to_unit(net);
  if (settings.time != TimeMode::ignore) refuse_inhibitors_beside_early_arcs(net);
  net.monitors = flat_monitors(document, net);
  find_steering_monitors(net, settings, options.runs_monitors);
  settings.narrow_integers = !options.wide_integers;
  return coloured::make_model(std::move(net), std::move(settings));
}

ModelPtr read_cpn(const std::filesystem::path& path, const LoadOptions& options) {
  return cpn::model_of(cpn::read_document(path, options), path, options);
}

}  // namespace trawl
