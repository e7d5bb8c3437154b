#include "formats/corrections.hpp"

#include <algorithm>
#include <cstddef>

#include "engine/models/chart/statechart.hpp"
#include "engine/models/chart/walker_project.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/machine/machine.hpp"
#include "engine/models/script/tokens.hpp"
#include "formats/cpn/corrections.hpp"
#include "formats/io/files.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/dot_labels.hpp"
#include "formats/machine/scxml_corrections.hpp"

namespace trawl {
namespace {

template <class Test>
bool has_arc(const XmlFile& file, const Test& test) {
  return !file.root()
              .find_node([&](pugi::xml_node node) { return is_element(node, "arc") && test(node); })
              .empty();
}

Corrections corrections_of_pnpro(const XmlFile& file) {
  const auto missed = [](pugi::xml_node arc) {
    return attribute_of(arc, "multiplicity", "1") != attribute_of(arc, "mult", "1") &&
           !arc.attribute("multiplicity").empty();
  };
  if (!has_arc(file, missed)) return {};
  return {{1, "an arc's 'multiplicity' is now read as its weight, as in GreatSPN"}};
}

Corrections corrections_of_pnml(const XmlFile& file, bool coloured) {
  const auto weighted_twice = [](pugi::xml_node arc) {
    return attribute_of(arc, "weight", "1") != "1" &&
           (!arc.attribute("inscription").empty() || !arc.child("inscription").empty());
  };
  if (has_arc(file, weighted_twice)) {
    return {{1, "an arc's 'weight' now counts beside its inscription, as in TAPAAL"}};
  }
  const auto timed_yet_immediate = [](pugi::xml_node node) {
    return trimmed(node.child_value()) == "IMMEDIATE" &&
           child_named(node.parent().parent(), "timed");
  };
  if (file.root().find_node(timed_yet_immediate)) {
    return {{1, "a transition that ProM calls IMMEDIATE is now immediate, whatever <timed> says"}};
  }
  if (coloured && attribute_of(child_named(file.root(), "net"), "type").ends_with("ptnet")) {
    return {{1, "a net of the type ptnet that has colours is now read with them, as in TAPAAL"}};
  }
  return {};
}

// PRISM declares the label in the first line, whether or not a state has it.
bool may_mark_deadlocks(std::filesystem::path path) {
  if (extension_of(path) == ".drn") return read_text(path).find("deadlock") != std::string::npos;
  for (const char* extension : {".lab", ".LAB"}) {
    if (!exists(path.replace_extension(extension))) continue;
    const std::string labels = read_text(path);
    const std::size_t name = labels.find("deadlock");
    if (name == std::string::npos) return false;
    const bool declared_as_1 = name >= 3 && labels.compare(name - 3, 3, "1=\"") == 0;
    return !declared_as_1 || labels.find(" 1", labels.find('\n')) != std::string::npos;
  }
  return false;
}

// Whether the script has a word whose meaning, or the text of whose value, was corrected.
bool may_run_otherwise(const ScriptSource& script) {
  const ScriptTokens tokens(script.text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool may_leave_holes = tokens[at].is("]") && tokens[at + 1].is_assignment();
    if (may_leave_holes || (tokens[at].is("=") && tokens[at + 1].is("function")) ||
        tokens[at].is_one_of({"let", "const", "sort", "match", "exec", "delete", "freeze", "Array",
                              "constructor", "prototype", "toString", "valueOf", "console"})) {
      return true;
    }
  }
  return is_strict(tokens);
}

Corrections corrections_of_machine(const LoadedModel& loaded, bool is_dot) {
  const Outline& outline = loaded.model.outline();
  if (outline.outputs_are_cubes) return {{2, "a '-' in an output now stands for any value"}};
  if (!outline.own_roles.empty()) return {{2, "the actions 'i' and 'tau' are now internal"}};
  if (!is_dot) return {};
  const Machine* machine = machine_of(loaded.model);
  if (machine != nullptr && (!machine->variables.empty() || !machine->weights.empty() ||
                             !machine->probabilities.empty())) {
    return {{2, "the outputs of states, accepting states and probabilities are now read"}};
  }
  std::string text = lower_case(read_text(loaded.path));
  for (const std::string_view quoted : pieces_of(text, "\"")) {
    if (!listed_reactions(quoted).empty()) return {{2, "commas now part a label's transitions"}};
  }
  std::erase_if(text, [](char c) { return is_blank(c) || c == '"'; });
  if (text.find("headlabel") != text.npos || text.find("taillabel") != text.npos)
    return {{2, "a label at an edge's end is now read"}};
  for (const char* word : {"invis", "color=transparent", "color=none", "dir=back", "dir=both",
                           "label=start", "label=init"}) {
    if (text.find(word) == std::string::npos) continue;
    return {{2, "an invisible edge is now left out, and an edge's 'dir' is honoured"}};
  }
  return {};
}

Corrections corrections_of_format(const LoadedModel& loaded) {
  const std::string extension = extension_of(loaded.path);
  if (extension == ".tra" || extension == ".drn") {
    if (!may_mark_deadlocks(loaded.path)) return {};
    return {{1, "a state that is labelled 'deadlock' is now dead, without the loop of its list"}};
  }
  if (const Statechart* chart = chart_of(loaded.model); chart != nullptr && chart->walker_project) {
    const std::string& reason = chart->walker_project->correction;
    return reason.empty() ? Corrections() : Corrections{{2, reason}};
  }
  if (const bool is_dot = extension == ".dot" || extension == ".gv";
      is_dot || machine_of(loaded.model) != nullptr) {
    return corrections_of_machine(loaded, is_dot);
  }
  const std::string root = extension == ".xml" ? lower_case(root_name_of(loaded.path)) : "";
  const auto* coloured = dynamic_cast<const coloured::ColouredModel*>(&loaded.model);
  if (extension == ".scxml" || root == "scxml")
    return corrections_of_scxml(loaded.path, loaded.options);
  if (extension == ".pnpro" || root == "project") return corrections_of_pnpro(XmlFile(loaded.path));
  if (extension == ".pnml" || root == "pnml") {
    return corrections_of_pnml(XmlFile(loaded.path), coloured != nullptr);
  }
  if (coloured == nullptr) return {};
  return cpn::corrections_of(coloured->core()->net, loaded.code_files,
                             loaded.options.wide_integers);
}

}  // namespace

Corrections corrections_of(const LoadedModel& loaded) {
  Corrections found = corrections_of_format(loaded);
  if (const Statechart* chart = chart_of(loaded.model);
      chart != nullptr && std::ranges::any_of(chart->scripts, may_run_otherwise)) {
    found.push_back({2, "its scripts now run as in today's JavaScript"});
  }
  if (!loaded.options.net.empty() || !loaded.options.start.empty()) {
    found.push_back({1, "it was saved without --net and --start"});
  }
  return found;
}

}  // namespace trawl
