#include <map>

#include <fmt/core.h>

#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/markov/readers.hpp"
#include "formats/pnml/arithmetic_text.hpp"
#include "formats/pnml/place_transition.hpp"

namespace trawl {
namespace {

using petri::ArcKind;
using petri::Net;

class GreatSpnReader {
 public:
  GreatSpnReader(const XmlFile& file, pugi::xml_node page)
      : file_(file), nodes_(child_named(page, "nodes")), edges_(child_named(page, "edges")) {}

  Net read(const LoadOptions& options) {
    for (const pugi::xml_node node : elements_of(nodes_)) list(node);
    ArithmeticReader numbers(file_, net_.places);
    for (const pugi::xml_node node : constants_) {
      numbers.define(std::string(attribute_of(node, "name")),
                     std::string(attribute_of(node, "value", attribute_of(node, "last-binding"))));
    }
    for (const auto& [name, value] : options.overrides) {
      if (numbers.defines(name)) numbers.define(name, value);
    }
    for (std::size_t i = 0; i < places_.size(); ++i) {
      net_.places[i].tokens =
          numbers.count(places_[i], "marking", attribute_of(places_[i], "marking", "0"));
    }
    for (const auto& [name, value] : options.overrides) {
      if (numbers.defines(name)) continue;
      if (!place_index_.contains(name)) refuse_override(name);
      override_marking(net_, name, value);
    }
    for (std::size_t i = 0; i < transitions_.size(); ++i)
      time(transitions_[i], numbers, net_.transitions[i]);
    for (const pugi::xml_node arc : elements_of(edges_)) add_arc(arc, numbers);
    return std::move(net_);
  }

 private:
  using Index = std::map<std::string_view, std::uint32_t>;

  void list(pugi::xml_node node) {
    if (is_element(node, "text-box")) return;
    const std::string name(attribute_of(node, "name"));
    if (is_element(node, "constant") || is_element(node, "template")) {
      constants_.push_back(node);
    } else if (is_element(node, "place")) {
      if (!attribute_of(node, "domain").empty())
        file_.fail(node, "coloured places are not supported");
      if (!same_but_for_case(attribute_of(node, "type", "DISCRETE"), "DISCRETE")) {
        file_.fail(node, "fluid places are not supported");
      }
      enter(node, place_index_, places_);
      net_.places.push_back({.name = name});
    } else if (is_element(node, "transition")) {
      if (!same_but_for_case(attribute_of(node, "guard", "True"), "True")) {
        file_.fail(node, "guards are not supported");
      }
      enter(node, transition_index_, transitions_);
      net_.transitions.push_back({.name = name});
    } else {
      file_.fail(node, "this element is not supported");
    }
  }

  [[noreturn]] void refuse_override(const std::string& name) const {
    std::vector<pugi::xml_node> settable = constants_;
    settable.insert(settable.end(), places_.begin(), places_.end());
    const auto name_of = [](pugi::xml_node node) { return attribute_of(node, "name"); };
    throw InputError(
        fmt::format("--set {}: the net has no place, constant or template of that name{}", name,
                    suggestion(name, settable, name_of)));
  }

  void enter(pugi::xml_node node, Index& index, std::vector<pugi::xml_node>& nodes) const {
    const std::string_view name = attribute_of(node, "name");
    if (name.empty()) file_.fail(node, "it has no name");
    if (!index.emplace(name, nodes.size()).second) {
      file_.fail(node, fmt::format("the name '{}' is used twice", name));
    }
    nodes.push_back(node);
  }

  void time(pugi::xml_node node, const ArithmeticReader& numbers,
            Net::Transition& transition) const {
    const std::string_view type = attribute_of(node, "type");
    if (same_but_for_case(type, "IMM")) {
      transition.priority = numbers.count(node, "priority", attribute_of(node, "priority", "1"));
      transition.timing = {true, numbers.amount(node, "weight", attribute_of(node, "weight", "1"))};
      return;
    }
    if (!same_but_for_case(type, "EXP")) {
      file_.fail(node, fmt::format("the type '{}' is not supported; EXP and IMM are", type));
    }
    Net::Timing timing{.amount = numbers.amount(node, "rate", attribute_of(node, "delay", "1"))};
    // A rate that depends on the marking is the whole rate: GreatSPN gives it one server.
    if (timing.amount.is_constant()) {
      const std::string_view servers = attribute_of(node, "nservers", "Infinite");
      timing.servers = same_but_for_case(servers, "Infinite")
                           ? petri::kUnlimited
                           : numbers.count(node, "number of servers", servers);
    }
    if (timing.servers == 0) file_.fail(node, "it has no server");
    transition.priority = Net::Timing::kTimedPriority;
    transition.timing = timing;
  }

  void add_arc(pugi::xml_node arc, const ArithmeticReader& numbers) {
    const std::string_view sort = attribute_of(arc, "kind", attribute_of(arc, "type"));
    const bool output = same_but_for_case(sort, "OUTPUT"), input = same_but_for_case(sort, "INPUT");
    if (!output && !input && !same_but_for_case(sort, "INHIBITOR")) {
      file_.fail(arc, fmt::format("arcs of the kind '{}' are not supported", sort));
    }
    const auto end = [&](const char* which, const Index& index, const char* noun) {
      const auto found = index.find(attribute_of(arc, which));
      if (found != index.end()) return found->second;
      file_.fail(arc, fmt::format("its {} '{}' is no {}", which, attribute_of(arc, which), noun));
    };
    const std::uint32_t place = end(output ? "head" : "tail", place_index_, "place");
    const std::uint32_t transition = end(output ? "tail" : "head", transition_index_, "transition");
    const ArcKind other = input ? ArcKind::input : ArcKind::inhibitor;
    net_.transitions[transition].arcs.push_back(
        {place, output ? ArcKind::output : other,
         numbers.count(arc, "multiplicity", attribute_of(arc, "mult", "1"))});
  }

  const XmlFile& file_;
  pugi::xml_node nodes_, edges_;
  std::vector<pugi::xml_node> places_, transitions_, constants_;
  Index place_index_, transition_index_;
  Net net_;
};

}  // namespace

ModelPtr read_pnpro(const std::filesystem::path& path, const LoadOptions& options) {
  const XmlFile file(path);
  const pugi::xml_node page = child_named(file.root(), "gspn");
  if (!page) file.fail(file.root(), "the project holds no net (<gspn>)");
  for (const pugi::xml_node other : file.root().children()) {
    if (is_element(other, "multinet")) file.fail(other, "composed nets are not supported");
    if (other == page || !is_element(other, "gspn")) continue;
    options.warn(fmt::format("{}: the project's first net, '{}', is used, and not '{}'",
                             path.string(), attribute_of(page, "name"),
                             attribute_of(other, "name")));
  }
  return petri::make_model(GreatSpnReader(file, page).read(options));
}

}  // namespace trawl
