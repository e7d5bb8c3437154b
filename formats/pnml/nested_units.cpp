#include "formats/pnml/nested_units.hpp"

#include <cstdint>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace trawl {
namespace {

std::vector<std::string> ids_in(pugi::xml_node unit, const char* list) {
  std::istringstream text(own_text(child_named(unit, list)));
  return {std::istream_iterator<std::string>(text), {}};
}

void read_units_of(pugi::xml_node structure, const NetElements& elements, petri::Net& net) {
  std::unordered_map<std::string_view, std::uint32_t> places;
  for (std::uint32_t place = 0; place < elements.places.size(); ++place)
    places[elements.places[place].id] = place;
  std::unordered_map<std::string_view, pugi::xml_node> unread;
  for (const pugi::xml_node unit : elements_of(structure)) unread[attribute_of(unit, "id")] = unit;

  std::vector<std::string> waiting{std::string(attribute_of(structure, "root"))};
  for (std::uint32_t number = 0; !waiting.empty();) {
    const auto unit = unread.extract(waiting.back());
    waiting.pop_back();
    if (!unit) continue;
    for (const std::string& id : ids_in(unit.mapped(), "places")) {
      if (const auto place = places.find(id); place != places.end())
        net.places[place->second].unit = number;
    }
    ++number;
    const std::vector<std::string> below = ids_in(unit.mapped(), "subunits");
    waiting.insert(waiting.end(), below.rbegin(), below.rend());
  }
}

}  // namespace

void read_nested_units(const NetElements& elements, petri::Net& net) {
  for (const pugi::xml_node other : elements.others) {
    if (is_element(other, "toolspecific") && attribute_of(other, "tool") == "nupn")
      read_units_of(child_named(other, "structure"), elements, net);
  }
}

}  // namespace trawl
