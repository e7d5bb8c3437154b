#include "formats/cpn/pages.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "formats/cpn/flatten.hpp"
#include "formats/io/text.hpp"

namespace trawl::cpn {
namespace {

using coloured::Net;
using pugi::xml_node;

std::string label_of(xml_node node, const char* label) {
  return std::string(trimmed(own_text(node.child(label).child("text"))));
}

// Hands out names as CPN Tools writes them. A missing or repeated one gets the element's id.
class UniqueNames {
 public:
  std::string take(std::string_view drawn, xml_node node) {
    std::string name = on_one_line(drawn, '_');
    while (name.empty() || !taken_.insert(name).second) {
      name += fmt::format("{}{}", name.empty() ? "" : "_", attribute_of(node, "id", "_"));
    }
    return name;
  }

 private:
  std::set<std::string> taken_;
};

class PageReader {
 public:
  PageReader(const XmlFile& xml, xml_node net, const Warn& warn)
      : xml_(xml), net_(net), warn_(warn) {}

  Document read() && {
    UniqueNames names;
    for (const xml_node page : net_.children("page")) {
      pages_.push_back({names.take(attribute_of(page.child("pageattr"), "name"), page)});
      add_id(page, {Element::Kind::page, pages_.size() - 1});
      name_nodes(page);
    }
    read_fusion_sets();
    rank_instances(net_.child("instances"));
    for (const xml_node page : net_.children("page")) read_page(page);
    if (net_.child("monitorblock").first_child()) number_instances();
    read_monitors(net_);
    return std::move(document_);
  }

 private:
  struct Element {
    enum class Kind { page, place, transition, substitution };
    Kind kind;
    std::size_t page = 0;
    std::uint32_t index = 0;
  };

  void add_id(xml_node node, Element element) {
    if (!elements_.emplace(attribute_of(node, "id"), element).second) {
      xml_.fail(node, "another page, place or transition has the same id");
    }
  }

  const Element& own_element(xml_node node) const { return elements_.at(attribute_of(node, "id")); }

  const Element* find(std::string_view id, Element::Kind kind) const {
    const auto found = elements_.find(trimmed(id));
    return found != elements_.end() && found->second.kind == kind ? &found->second : nullptr;
  }

  void name_nodes(xml_node node) {
    Page& page = pages_.back();
    const std::size_t number = pages_.size() - 1;
    UniqueNames places, transitions;
    for (const xml_node place : node.children("place")) {
      add_id(place, {Element::Kind::place, number, static_cast<std::uint32_t>(page.places.size())});
      page.places.push_back({{places.take(own_text(place.child("text")), place)}});
    }
    for (const xml_node transition : node.children("trans")) {
      if (transition.child("subst")) {
        add_id(transition, {Element::Kind::substitution, number});
        continue;
      }
      add_id(transition, {Element::Kind::transition, number,
                          static_cast<std::uint32_t>(page.transitions.size())});
      page.transitions.push_back(
          {transitions.take(own_text(transition.child("text")), transition)});
    }
  }

  void read_fusion_sets() {
    for (const xml_node set : net_.children("fusion")) {
      for (const xml_node member : set.children("fusion_elm")) {
        const Element* place = find(attribute_of(member, "idref"), Element::Kind::place);
        if (place == nullptr) xml_.fail(member, "this member of a fusion set is no place");
        pages_[place->page].places[place->index].fusion = document_.fusion_sets.size();
      }
      add_fusion_set(set);
    }
  }

  void add_fusion_set(xml_node set) {
    fusion_sets_.emplace(attribute_of(set, "name"), document_.fusion_sets.size());
    document_.fusion_sets.push_back(fusion_names_.take(attribute_of(set, "name"), set));
  }

  void rank_instances(xml_node parent) {
    std::set<std::string_view> top_pages;
    for (const xml_node instance : parent.children("instance")) {
      if (instance.attribute("page") && !top_pages.insert(attribute_of(instance, "page")).second) {
        xml_.fail(instance,
                  "a second instance of a top page is not supported; make it the subpage of two "
                  "substitution transitions");
      }
      instance_ranks_.emplace(attribute_of(instance, "trans"), instance_ranks_.size());
      rank_instances(instance);
    }
  }

  void read_page(xml_node node) {
    Page& page = pages_[own_element(node).page];
    page.where = xml_.locate(node, "page '" + page.name + "'");
    std::multimap<std::size_t, Page::Substitution> substitutions;
    for (const xml_node child : node.children()) {
      const std::string_view tag = child.name();
      if (tag == "place") {
        read_place(child, page);
      } else if (tag == "trans" && child.child("subst")) {
        const auto rank = instance_ranks_.find(attribute_of(child, "id"));
        substitutions.emplace(rank != instance_ranks_.end() ? rank->second : instance_ranks_.size(),
                              read_substitution(child, page));
      } else if (tag == "trans") {
        read_transition(child, page);
      } else if (tag == "arc") {
        read_arc(child, own_element(node).page);
      } else if (tag == "constraints" && child.first_child()) {
        xml_.fail(child, "Declare constraints need a simulator extension, and are not supported");
      }
    }
    for (auto& [rank, substitution] : substitutions) {
      page.substitutions.push_back(std::move(substitution));
    }
  }

  Location locate(xml_node node, const Page& page, std::string_view element) const {
    return xml_.locate(node, fmt::format("page '{}', {}", page.name, element));
  }

  void read_place(xml_node node, Page& page) {
    auto& [place, fusion, is_entry, is_exit] = page.places[own_element(node).index];
    place.colours = {label_of(node, "type"), locate(node, page, "place '" + place.name + "'")};
    place.initial = {label_of(node, "initmark"),
                     locate(node, page, "initial marking of '" + place.name + "'")};
    if (const xml_node port = node.child("port")) {
      is_entry = !same_but_for_case(attribute_of(port, "type"), "Out");
      is_exit = !same_but_for_case(attribute_of(port, "type"), "In");
    }
    if (const xml_node tag = node.child("fusioninfo"); tag && !fusion) {
      if (!fusion_sets_.contains(attribute_of(tag, "name"))) add_fusion_set(tag);
      fusion = fusion_sets_.at(attribute_of(tag, "name"));
    }
  }

  void read_transition(xml_node node, Page& page) const {
    Net::Transition& transition = page.transitions[own_element(node).index];
    transition.where = locate(node, page, "transition '" + transition.name + "'");
    const auto text = [&](const char* label, const char* role) {
      return coloured::Text{label_of(node, label),
                            locate(node, page, fmt::format("{} of '{}'", role, transition.name))};
    };
    transition.guard = text("cond", "guard");
    transition.delay = text("time", "delay");
    transition.code = text("code", "code segment");
    transition.priority = text("priority", "priority");
    if (!label_of(node, "channel").empty()) {
      throw InputError(transition.where, "synchronous channels are not supported");
    }
  }

  Page::Substitution read_substitution(xml_node node, const Page& page) const {
    const std::string name(trimmed(own_text(node.child("text"))));
    Page::Substitution substitution{.where = locate(node, page, "substitution '" + name + "'"),
                                    .name = on_one_line(name, '_'),
                                    .id = std::string(attribute_of(node, "id"))};
    const xml_node link = node.child("subst");
    const Element* subpage = find(attribute_of(link, "subpage"), Element::Kind::page);
    if (subpage == nullptr) throw InputError(substitution.where, "its subpage is not in the file");
    substitution.subpage = subpage->page;
    for (std::string_view pair : pieces_of(attribute_of(link, "portsock"), ")")) {
      if (pair.starts_with('(')) pair.remove_prefix(1);
      const std::size_t comma = pair.find(',');
      const Element* port = find(pair.substr(0, comma), Element::Kind::place);
      const Element* socket = find(pair.substr(comma + 1), Element::Kind::place);
      if (port != nullptr && port->page != subpage->page) std::swap(port, socket);
      if (port == nullptr || socket == nullptr || port->page != subpage->page ||
          socket->page != own_element(node).page) {
        throw InputError(
            substitution.where,
            fmt::format("({}) is not a place of its subpage and one of its page", pair));
      }
      const auto elsewhere = [&](const Page::Substitution::Assignment& earlier) {
        return earlier.port == port->index && earlier.socket != socket->index;
      };
      if (std::ranges::any_of(substitution.assignments, elsewhere)) {
        throw InputError(substitution.where,
                         fmt::format("the port '{}' is assigned to two sockets",
                                     pages_[port->page].places[port->index].place.name));
      }
      substitution.assignments.push_back({port->index, socket->index});
    }
    return substitution;
  }

  Net::Arc::Kind kind_of(xml_node arc) const {
    using enum Net::Arc::Kind;
    static constexpr std::pair<std::string_view, Net::Arc::Kind> kKinds[] = {
        {"PtoT", input},
        {"TtoP", output},
        {"BOTHDIR", both},
        {"Inhibitor", inhibitor},
        {"Reset", reset}};
    const std::string_view orientation = attribute_of(arc, "orientation");
    for (const auto& [name, kind] : kKinds) {
      if (same_but_for_case(name, orientation)) return kind;
    }
    xml_.fail(arc, fmt::format("'{}' is not the orientation of an arc", orientation));
  }

  void read_arc(xml_node node, std::size_t page_number) {
    const std::string_view end = attribute_of(node.child("transend"), "idref");
    if (find(end, Element::Kind::substitution) != nullptr) return;
    const Element* at_transition = find(end, Element::Kind::transition);
    const std::string_view place_end = attribute_of(node.child("placeend"), "idref");
    const Element* at_place = find(place_end, Element::Kind::place);
    if (!elements_.contains(trimmed(end)) && !elements_.contains(trimmed(place_end))) {
      return warn_(InputError(locate(node, pages_[page_number], "arc"),
                              "its place and its transition were deleted, so it is left out")
                       .what());
    }
    if (at_transition == nullptr || at_place == nullptr || at_transition->page != page_number ||
        at_place->page != page_number) {
      xml_.fail(node,
                "it does not join a place and a transition of its page; delete the arc, or draw it "
                "again");
    }
    Page& page = pages_[page_number];
    Net::Transition& transition = page.transitions[at_transition->index];
    const Net::Arc::Kind kind = kind_of(node);
    std::pair<std::string_view, std::string_view> ends(page.places[at_place->index].place.name,
                                                       transition.name);
    if (kind == Net::Arc::Kind::output) std::swap(ends.first, ends.second);
    const std::string element = fmt::format("arc from '{}' to '{}'", ends.first, ends.second);
    transition.arcs.push_back(
        {kind, at_place->index, {label_of(node, "annot"), locate(node, page, element)}});
  }

  void number_instances() {
    const std::vector<Instance> all = instances_of(pages_);
    std::vector<xml_node> listed;
    for (const auto& [page, number, parent, substitution] : all) {
      const auto is_it = [&, page = page](xml_node one) {
        const Element* top = find(attribute_of(one, "page"), Element::Kind::page);
        return top != nullptr && top->page == page;
      };
      listed.push_back(
          parent ? listed[*parent].find_child_by_attribute(
                       "trans", pages_[all[*parent].page].substitutions[substitution].id.c_str())
                 : net_.child("instances").find_child(is_it));
      instance_numbers_.emplace(attribute_of(listed.back(), "id"), number);
    }
  }

  void read_monitors(xml_node block) {
    for (const xml_node node : block.children()) {
      if (local_name(node) == "monitorblock") read_monitors(node);
      if (local_name(node) == "monitor") document_.monitors.push_back(read_monitor(node));
    }
  }

  Monitor read_monitor(xml_node node) const {
    const std::string name(attribute_of(node, "name"));
    const unsigned type = node.attribute("type").as_uint();
    const bool is_known = type <= static_cast<unsigned>(Monitor::Kind::transition_breakpoint);
    Monitor monitor{name, is_known ? static_cast<Monitor::Kind>(type) : Monitor::Kind::user_defined,
                    xml_.locate(node, "monitor '" + name + "'"),
                    node.attribute("disabled").as_bool()};
    if (!is_known) monitor.fault = fmt::format("CPN Tools has no monitor of the type {}", type);
    for (const xml_node option : node.children("option")) {
      if (attribute_of(option, "name") == "Disabled") {
        monitor.is_disabled |= option.attribute("value").as_bool();
      } else {
        monitor.options.emplace_back(attribute_of(option, "name"), attribute_of(option, "value"));
      }
    }
    for (const xml_node watched : node.children("node")) {
      const Element* place = find(attribute_of(watched, "idref"), Element::Kind::place);
      const Element* element =
          place != nullptr ? place
                           : find(attribute_of(watched, "idref"), Element::Kind::transition);
      const auto instance = instance_numbers_.find(attribute_of(watched, "pageinstanceidref"));
      if (element == nullptr) {
        monitor.fault = "it watches a node that is no place or ordinary transition of the net";
        continue;
      }
      monitor.nodes.push_back({place != nullptr, element->page, element->index,
                               instance != instance_numbers_.end() ? instance->second : 1});
    }
    for (const xml_node function : node.children("declaration")) {
      const std::string role(attribute_of(function, "name"));
      std::string code = own_text(function.child("ml"));
      if (trimmed(code).empty()) code = own_text(function.child("ml").child("layout"));
      monitor.functions.emplace_back(
          role, coloured::Text{code, xml_.locate(function, monitor.where.element + ", " + role)});
    }
    return monitor;
  }

  const XmlFile& xml_;
  xml_node net_;
  const Warn& warn_;
  Document document_;
  std::vector<Page>& pages_ = document_.pages;
  UniqueNames fusion_names_;
  std::unordered_map<std::string_view, std::int64_t> instance_numbers_;
  std::unordered_map<std::string_view, Element> elements_;
  std::unordered_map<std::string_view, std::size_t> fusion_sets_, instance_ranks_;
};

}  // namespace

Document read_pages(const XmlFile& xml, xml_node net, const Warn& warn) {
  return PageReader(xml, net, warn).read();
}

}  // namespace trawl::cpn
