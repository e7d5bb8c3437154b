#include "formats/pnml/place_transition.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "engine/support/setting.hpp"
#include "engine/support/suggestion.hpp"
#include "formats/io/text.hpp"
#include "formats/pnml/dialects.hpp"
#include "formats/pnml/nested_units.hpp"
#include "formats/pnml/net_elements.hpp"
#include "formats/pnml/stochastic_dialects.hpp"

namespace trawl {
namespace {

using petri::ArcKind;
using petri::Net;
using petri::Tokens;

template <class Number>
std::optional<Number> whole_number_in(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with(".0")) text.remove_suffix(2);
  return number_of<Number>(text);
}

class PlaceTransitionReader {
 public:
  PlaceTransitionReader(const XmlFile& file, const LoadOptions& options)
      : file_(file), options_(options) {}

  Net read(pugi::xml_node xml) {
    const NetElements elements = read_net_elements(file_, xml);
    refuse_unknown_labels(file_, elements);
    Net net;
    for (const NetElements::Node& node : elements.places) net.places.push_back(place(node));
    for (const NetElements::Node& node : elements.transitions) {
      net.transitions.push_back({.name = node.name, .id = node.id, .priority = priority(node.xml)});
    }
    for (const NetElements::Arc& arc : elements.arcs)
      add(arc, net.transitions[arc.transition].arcs);
    read_nested_units(elements, net);
    read_stochastic_labels(file_, xml, elements, net);
    try {
      net.final_markings = final_markings(elements);
    } catch (const InputError& error) {  // they change no step, so the net is still of use
      options_.warn(fmt::format("{}; so no final marking is read", error.what()));
    }
    return net;
  }

 private:
  Tokens number(pugi::xml_node node, const char* what, const std::string& text) const {
    const auto value = whole_number_in<Tokens>(text);
    if (!value) {
      file_.fail(node,
                 fmt::format("its {} '{}' is not a whole number from 0 to 2^64 - 1", what, text));
    }
    return *value;
  }

  // PIPE writes "Default,2", and more such pairs for a net with several classes of token.
  Tokens tokens(pugi::xml_node node, const char* what, const std::string& text, Tokens absent) {
    if (text.empty()) return absent;
    const bool digit_first = text[0] >= '0' && text[0] <= '9';
    if (digit_first || text.find(',') == std::string::npos) return number(node, what, text);
    std::optional<Tokens> total;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t comma = std::min(text.find(',', at), text.size() - 1);
      const std::size_t end = std::min(text.find(',', comma + 1), text.size());
      const Tokens count = number(node, what, text.substr(comma + 1, end - comma - 1));
      if (count != 0) {
        token_classes_.emplace(trimmed(text.substr(at, comma - at)));
        if (total || token_classes_.size() > 1) {
          file_.fail(node, "several token classes (PIPE's coloured tokens) are not supported");
        }
        total = count;
      }
      at = end + 1;
    }
    return total.value_or(0);
  }

  Net::Place place(const NetElements::Node& node) {
    Net::Place place{.name = node.name, .id = node.id};
    place.tokens =
        tokens(node.xml, "marking", label_of(node.xml, {"initialMarking", "marking"}), 0);
    // Editors write 0 for no limit.
    const Tokens capacity = tokens(node.xml, "capacity", label_of(node.xml, {"capacity"}), 0);
    if (capacity != 0) place.capacity = capacity;
    if (place.tokens > place.capacity) {
      file_.fail(node.xml, fmt::format("it starts with {} tokens, but its capacity is {}",
                                       place.tokens, capacity));
    }
    return place;
  }

  // ProM and pm4py list them after the net. ProM's data nets also label the places of one.
  std::vector<ProperEnd> final_markings(const NetElements& elements) const {
    std::map<std::string_view, std::uint32_t> by_id;
    std::vector<std::map<std::uint32_t, Tokens>> markings;
    for (std::uint32_t place = 0; place < elements.places.size(); ++place) {
      const NetElements::Node& node = elements.places[place];
      by_id[node.id] = place;
      const pugi::xml_node label = child_named(node.xml, "finalMarking");
      if (!label) continue;
      markings.resize(1);
      markings[0][place] = number(node.xml, "final marking", label_text(label));
    }
    for (const pugi::xml_node list : elements.others) {
      if (!is_element(list, "finalmarkings")) continue;
      for (const pugi::xml_node marking : elements_of(list)) {
        if (!is_element(marking, "marking")) file_.fail(marking, "expected a <marking>");
        auto& counts = markings.emplace_back();
        for (const pugi::xml_node entry : elements_of(marking)) {
          const std::string_view id = file_.required(entry, "idref");
          if (!by_id.contains(id)) file_.fail(entry, fmt::format("its idref '{}' is no place", id));
          if (!counts.emplace(by_id[id], number(entry, "final marking", label_text(entry))).second)
            file_.fail(entry, fmt::format("the marking has the place '{}' twice", id));
        }
      }
    }
    std::vector<ProperEnd> ends;
    for (auto& counts : markings) {
      std::erase_if(counts, [](const auto& held) { return held.second == 0; });
      ends.emplace_back(counts.begin(), counts.end());
    }
    return ends;
  }

  std::int64_t priority(pugi::xml_node node) const {
    const std::string text = label_of(node, {"priority"});
    const auto priority = text.empty() ? 0 : whole_number_in<std::int32_t>(text);
    if (!priority) file_.fail(node, fmt::format("its priority '{}' is not a whole number", text));
    return *priority;
  }

  // TAPAAL writes the inscription 1 beside an arc's weight.
  Tokens weight_of(pugi::xml_node arc) {
    const Tokens inscribed = tokens(arc, "weight", label_of(arc, {"inscription"}), 1);
    const Tokens weight = tokens(arc, "weight", label_of(arc, {"weight"}), inscribed);
    if (inscribed == 1 || inscribed == weight) return weight;
    file_.fail(arc, fmt::format("its inscription is {}, but its weight {}", inscribed, weight));
  }

  void add(const NetElements::Arc& arc, std::vector<Net::Arc>& arcs) {
    static const std::map<std::string, ArcKind> special{{"inhibitor", ArcKind::inhibitor},
                                                        {"inhibit", ArcKind::inhibitor},
                                                        {"inhibition", ArcKind::inhibitor},
                                                        {"read", ArcKind::read},
                                                        {"test", ArcKind::read},
                                                        {"reset", ArcKind::reset}};
    const std::string type = lower_case(label_of(arc.xml, {"type", "arctype"}));
    const Tokens weight = weight_of(arc.xml);
    if (type.empty() || type == "normal" || type == "regular") {
      arcs.push_back({arc.place, arc.from_place ? ArcKind::input : ArcKind::output, weight});
    } else if (type == "biflow") {  // Yasper's arc in both directions
      arcs.push_back({arc.place, ArcKind::input, weight});
      arcs.push_back({arc.place, ArcKind::output, weight});
    } else if (const auto kind = special.find(type); kind != special.end()) {
      // PIPE saves a plain inhibitor arc with the weight 0.
      const bool plain = kind->second == ArcKind::inhibitor && weight == 0;
      arcs.push_back({arc.place, kind->second, plain ? 1 : weight});
    } else {
      file_.fail(arc.xml, fmt::format("arcs of type '{}' are not supported", type));
    }
  }

  const XmlFile& file_;
  const LoadOptions& options_;
  std::set<std::string> token_classes_;
};

}  // namespace

void override_marking(Net& net, const std::string& name, const std::string& value) {
  const auto named = [&](const Net::Place& place) {
    return place.name == name || place.id == name;
  };
  const auto place = std::ranges::find_if(net.places, named);
  if (place == net.places.end()) {
    throw InputError(fmt::format("{} {}: the net has no place of that name{}",
                                 spelled(Setting::overrides), name,
                                 suggestion(name, net.places, &Net::Place::name)));
  }
  const auto tokens = whole_number_in<Tokens>(value);
  if (!tokens)
    throw InputError(fmt::format("{} {}: '{}' is not a number of tokens",
                                 spelled(Setting::overrides), name, value));
  place->tokens = *tokens;
}

Net read_place_transition_net(const XmlFile& file, pugi::xml_node xml, const LoadOptions& options) {
  Net net = PlaceTransitionReader(file, options).read(xml);
  for (const auto& [name, value] : options.overrides) override_marking(net, name, value);
  return net;
}

}  // namespace trawl
