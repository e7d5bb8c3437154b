#include "formats/cpn/monitors.hpp"

#include <map>
#include <set>
#include <string>

#include <fmt/core.h>

#include "engine/support/sorted.hpp"
#include "formats/io/text.hpp"

namespace trawl::cpn {
namespace {

using coloured::Net;

// By name: the places with all their aliases, and the transitions.
struct NodeNumbers {
  explicit NodeNumbers(const Net& net) {
    for (std::uint32_t place = 0; place < net.places.size(); ++place) {
      for (const std::string& alias : net.places[place].aliases) places.emplace(alias, place);
    }
    for (std::uint32_t id = 0; id < net.transitions.size(); ++id)
      transitions.emplace(net.transitions[id].name, id);
  }

  std::map<std::string, std::uint32_t> places, transitions;
};

void add_nodes(const Document& document, const NodeNumbers& numbers, const Monitor& monitor,
               Net::Monitor& flat) {
  for (const auto& [is_place, page_number, index, instance] : monitor.nodes) {
    const Page& page = document.pages[page_number];
    const std::string name = fmt::format(
        "{}'{} {}", page.name,
        is_place ? page.places[index].place.name : page.transitions[index].name, instance);
    const auto& known = is_place ? numbers.places : numbers.transitions;
    const auto found = known.find(name);
    if (found == known.end()) {
      flat.fault = fmt::format("it watches {}, but the page has no such instance", name);
    } else if (is_place) {
      flat.places.push_back({found->second, name});
    } else {
      insert_sorted(flat.transitions, found->second);
    }
  }
}

coloured::Text& function_for(const std::string& role, Net::Monitor& flat) {
  if (role.starts_with("init")) return flat.init;
  if (role.starts_with("pred")) return flat.predicate;
  if (role.starts_with("obs")) return flat.observer;
  if (role.starts_with("stop")) return flat.stop;
  return role.starts_with("action") ? flat.action : flat.auxiliary;
}

}  // namespace

std::vector<Net::Monitor> flat_monitors(const Document& document, const Net& net) {
  std::vector<Net::Monitor> all;
  if (document.monitors.empty()) return all;
  const NodeNumbers numbers(net);
  std::set<std::string> names;
  for (const Monitor& monitor : document.monitors) {
    Net::Monitor& flat = all.emplace_back(
        Net::Monitor{monitor.name, monitor.kind, monitor.where, monitor.is_disabled});
    for (int number = 2; !names.insert(flat.name).second; ++number)
      flat.name = fmt::format("{} ({})", monitor.name, number);
    flat.fault = monitor.fault;
    add_nodes(document, numbers, monitor, flat);
    for (const auto& [role, code] : monitor.functions) {
      coloured::Text& function = function_for(lower_case(role), flat);
      if (!function.is_blank()) flat.fault = fmt::format("it has a second function '{}'", role);
      function = code;
    }
    for (const auto& [option, value] : monitor.options) {
      if (lower_case(option) == "timed") flat.is_timed = lower_case(value) == "true";
      if (lower_case(option).starts_with("if ")) flat.is_inverted = lower_case(value) == "false";
    }
  }
  return all;
}

}  // namespace trawl::cpn
