#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/support/sorted.hpp"
#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/machine_builder.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

// Declares the states, and returns the initial one. A name may come twice, as initial and as final.
std::uint32_t read_mfee_states(const XmlFile& xml, Texts& states, std::vector<std::uint32_t>& ends,
                               const std::string& file, const LoadOptions& options) {
  std::set<std::uint32_t> initial;
  for (const pugi::xml_node node : section_of(xml.root(), "STATES")) {
    if (!is_element(node, "STATE")) xml.fail(node, "expected a STATE");
    const std::uint32_t state = states.intern(xml.required(node, "NAME"));
    const std::string type = lower_case(attribute_of(node, "TYPE"));
    if (type == "inicial" || type == "initial") initial.insert(state);
    if (type == "final") insert_sorted(ends, state);
  }
  if (const auto given = given_start(states.list(), file, options)) return *given;
  if (initial.size() == 1) return *initial.begin();
  if (initial.empty()) ask_for_initial_state(file, "no STATE has the TYPE 'inicial'");
  ask_for_initial_state(file, fmt::format("both '{}' and '{}' have the TYPE 'inicial'",
                                          states[*initial.begin()], states[*initial.rbegin()]));
}

}  // namespace

Machine read_mfee(const std::filesystem::path& path, const LoadOptions& options) {
  const XmlFile xml(path);
  MachineBuilder built;
  std::vector<std::uint32_t> ends;
  const std::uint32_t initial = read_mfee_states(xml, built.states, ends, path.string(), options);
  for (const pugi::xml_node node : section_of(xml.root(), "TRANSITIONS")) {
    if (!is_element(node, "TRANSITION")) xml.fail(node, "expected a TRANSITION");
    const auto state = [&](std::string_view end) {
      const std::string_view name = xml.required(node, end);
      const TextId id = built.states.find(name);
      if (id == kNoText) xml.fail(node, fmt::format("the state '{}' is not declared", name));
      return id;
    };
    std::string input, output;
    for (const pugi::xml_node child : elements_of(node)) {
      const bool is_input = is_element(child, "INPUT");
      if (!is_input && !is_element(child, "OUTPUT"))
        xml.fail(child, "expected an INPUT or an OUTPUT");
      const std::string symbol(trimmed(own_text(child)));
      if (symbol.empty() || same_but_for_case(symbol, "null")) continue;
      if (is_input && !input.empty()) xml.fail(child, "a transition takes one INPUT");
      std::string& text = is_input ? input : output;
      text.append(text.empty() ? "" : ", ").append(symbol);
    }
    built.add_arc(state("SOURCE"), input, output, state("DESTINATION"));
  }
  Machine machine = built.finish(initial);
  machine.final_states = std::move(ends);
  return machine;
}

}  // namespace trawl
