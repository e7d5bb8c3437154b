#include "formats/cpn/cpn_writer.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include <fmt/core.h>

#include "formats/cpn/code_text.hpp"
#include "formats/cpn/declarations.hpp"
#include "formats/cpn/flatten.hpp"
#include "formats/cpn/own_variables.hpp"
#include "formats/cpn/page_layout.hpp"

namespace trawl::cpn {
namespace {

using coloured::Net;
using pugi::xml_node;
using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

xml_node add_element(xml_node parent, const char* tag, Attributes attributes = {}) {
  xml_node node = parent.append_child(tag);
  for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
  return node;
}

std::string coordinate(double value) { return std::to_string(std::lround(value)); }

// A place or transition. Its inscriptions stand in a column, the first of them above its shape.
struct Figure {
  struct Label {
    const char* tag;
    std::string text;
    const char* attribute = nullptr;  // that holds the text, for a tag such as a port's
  };

  Point shape() const { return {std::max(60.0, size_of(name).x + 24), 36}; }
  double above() const { return size_of(labels.front().text).y; }
  Point size() const {
    Point size = shape();
    for (const Label& label : labels) {
      const Point own = size_of(label.text);
      size = {std::max(size.x, own.x), size.y + own.y};
    }
    return size;
  }

  std::string name;
  std::vector<Label> labels;
};

class FileWriter {
 public:
  FileWriter(const Document& document, Job& job)
      : document_(document), job_(job), instances_(instances_of(document.pages)) {}

  std::string write() && {
    xml_node root = xml_.append_child("workspaceElements");
    add_element(root, "generator", {{"tool", "CPN Tools"}, {"version", "4.0.1"}, {"format", "6"}});
    net_ = root.append_child("cpnet");
    const xml_node box = net_.append_child("globbox");
    for (const coloured::Text& declaration : document_.declarations)
      append_declaration(box, declaration.text).prepend_attribute("id") = new_id().c_str();
    for (std::size_t page = 0; page < document_.pages.size(); ++page) write_page(page);
    write_fusion_sets();
    write_instances();
    add_element(net_.append_child("options"), "option", {{"name", "realtimestamp"}})
        .append_child("value")
        .append_child("boolean")
        .text() = document_.real_time;
    write_window();
    const xml_node monitors = add_element(net_, "monitorblock", {{"name", "Monitors"}});
    for (const Monitor& monitor : document_.monitors) write_monitor(monitors, monitor);
    std::ostringstream text;
    text << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE workspaceElements PUBLIC "
            "\"-//CPN//DTD CPNXML 1.0//EN\" \"http://cpntools.org/DTD/6/cpn.dtd\">\n";
    xml_.save(text, "  ", pugi::format_default | pugi::format_no_declaration);
    return std::move(text).str();
  }

 private:
  enum Kind : char {
    kPage = 'g',
    kPlace = 'p',
    kTransition = 't',
    kSubstitution = 's',
    kInstance = 'i'
  };

  static std::string id_of(Kind kind, std::size_t page, std::size_t index = 0) {
    return fmt::format("ID{}{}x{}", static_cast<char>(kind), page, index);
  }
  std::string new_id() { return fmt::format("ID{}", ++ids_); }

  static void add_looks(xml_node node, Point at, const char* thickness) {
    add_element(node, "posattr", {{"x", coordinate(at.x)}, {"y", coordinate(at.y)}});
    add_element(node, "fillattr", {{"colour", "White"}, {"pattern", ""}, {"filled", "false"}});
    add_element(node, "lineattr", {{"colour", "Black"}, {"thick", thickness}, {"type", "Solid"}});
    add_element(node, "textattr", {{"colour", "Black"}, {"bold", "false"}});
  }

  xml_node add_label(xml_node parent, const char* tag, Point at) {
    const xml_node label = add_element(parent, tag, {{"id", new_id()}});
    add_looks(label, at, "0");
    return label;
  }

  xml_node add_figure(xml_node page, const char* tag, const std::string& id, const Figure& figure,
                      Point centre) {
    const Point shape = figure.shape();
    double top = centre.y + (figure.size().y / 2);
    xml_node node = add_element(page, tag, {{"id", id}});
    add_looks(node, {centre.x, top - figure.above() - (shape.y / 2)}, "1");
    node.append_child("text").text() = figure.name.c_str();
    add_element(node, tag == std::string_view("place") ? "ellipse" : "box",
                {{"w", coordinate(shape.x)}, {"h", coordinate(shape.y)}});
    for (const auto& [label_tag, text, attribute] : figure.labels) {
      const double height = size_of(text).y;
      xml_node label = add_label(node, label_tag, {centre.x, top - (height / 2)});
      top -= height + (label_tag == figure.labels.front().tag ? shape.y : 0);
      if (attribute != nullptr) label.append_attribute(attribute) = text.c_str();
      if (attribute == nullptr) label.append_child("text").text() = text.c_str();
    }
    return node;
  }

  Figure figure_of(const Page::Place& drawn) const {
    const Net::Place& place = drawn.place;
    Figure figure{place.name,
                  {{"initmark", indented(place.initial.text, 2)}, {"type", place.colours.text}}};
    if (drawn.is_entry || drawn.is_exit)
      figure.labels.push_back({"port",
                               !drawn.is_exit   ? "In"
                               : drawn.is_entry ? "I/O"
                                                : "Out",
                               "type"});
    if (drawn.fusion)
      figure.labels.push_back({"fusioninfo", document_.fusion_sets[*drawn.fusion], "name"});
    return figure;
  }

  static Figure figure_of(const Net::Transition& transition) {
    return {transition.name,
            {{"cond", indented(transition.guard.text, 1)},
             {"time", indented(transition.delay.text, 2)},
             {"code", indented(transition.code.text, 0)},
             {"priority", indented(transition.priority.text, 2)}}};
  }

  struct Arc {
    Net::Arc::Kind kind;
    std::string transition;
    std::uint32_t place;
    std::string inscription;
  };

  // The figures are the places, then the transitions, then the substitutions.
  void write_page(std::size_t number) {
    using enum Net::Arc::Kind;
    const Page& page = document_.pages[number];
    std::vector<Figure> figures;
    std::vector<Arc> arcs;
    PageLayout layout;
    const auto connect = [&](Arc arc) {
      const bool leaves = arc.kind == output;
      layout.arcs.push_back({leaves ? figures.size() : arc.place,
                             leaves ? arc.place : figures.size(), size_of(arc.inscription)});
      arcs.push_back(std::move(arc));
    };
    for (const Page::Place& place : page.places) figures.push_back(figure_of(place));
    for (std::size_t at = 0; at < page.transitions.size(); ++at) {
      for (const auto& [kind, place, inscription] : page.transitions[at].arcs)
        connect({kind, id_of(kTransition, number, at), place, indented(inscription.text, 2)});
      figures.push_back(figure_of(page.transitions[at]));
    }
    for (std::size_t at = 0; at < page.substitutions.size(); ++at) {
      const Page::Substitution& substitution = page.substitutions[at];
      const Page& subpage = document_.pages[substitution.subpage];
      for (const auto [port, socket] : substitution.assignments) {
        const Page::Place& drawn = subpage.places[port];
        connect({drawn.is_entry == drawn.is_exit ? both
                 : drawn.is_entry                ? input
                                                 : output,
                 id_of(kSubstitution, number, at), socket, ""});
      }
      figures.push_back({substitution.name, {{"cond", ""}, {"subpageinfo", subpage.name, "name"}}});
    }
    for (const Figure& figure : figures) layout.sizes.push_back(figure.size());
    layout.arrange(job_);

    const xml_node node = add_element(net_, "page", {{"id", id_of(kPage, number)}});
    add_element(node, "pageattr", {{"name", page.name}});
    std::size_t next = 0;
    const auto add_figures = [&](const char* tag, Kind kind, std::size_t count) {
      for (std::size_t at = 0; at < count; ++at, ++next) {
        const xml_node made =
            add_figure(node, tag, id_of(kind, number, at), figures[next], layout.centres[next]);
        if (kind == kSubstitution) link_subpage(made, number, page.substitutions[at]);
      }
    };
    add_figures("place", kPlace, page.places.size());
    add_figures("trans", kTransition, page.transitions.size());
    add_figures("trans", kSubstitution, page.substitutions.size());
    for (std::size_t at = 0; at < arcs.size(); ++at)
      write_arc(node, number, arcs[at], layout.arcs[at]);
    if (number == instances_[0].page && !layout.centres.empty()) first_centre_ = layout.centres[0];
  }

  static void link_subpage(xml_node node, std::size_t page,
                           const Page::Substitution& substitution) {
    std::string pairs;
    for (const auto [port, socket] : substitution.assignments) {
      pairs += fmt::format("({},{})", id_of(kPlace, substitution.subpage, port),
                           id_of(kPlace, page, socket));
    }
    xml_node link = node.insert_child_after("subst", node.child("box"));
    link.append_attribute("subpage") = id_of(kPage, substitution.subpage).c_str();
    link.append_attribute("portsock") = pairs.c_str();
    link.append_move(node.child("subpageinfo"));
  }

  void write_arc(xml_node page, std::size_t number, const Arc& arc, PageLayout::Arc laid) {
    constexpr const char* kOrientations[]{"PtoT", "TtoP", "BOTHDIR", "Inhibitor", "Reset"};
    const xml_node node = add_element(page, "arc",
                                      {{"id", new_id()},
                                       {"orientation", kOrientations[static_cast<int>(arc.kind)]},
                                       {"order", "1"}});
    add_looks(node, {}, "1");
    add_element(node, "arrowattr", {{"headsize", "1.2"}, {"currentcyckle", "2"}});
    add_element(node, "transend", {{"idref", arc.transition}});
    add_element(node, "placeend", {{"idref", id_of(kPlace, number, arc.place)}});
    // CPN Tools lists them from the transition on.
    if (arc.kind != Net::Arc::Kind::output) std::ranges::reverse(laid.bends);
    for (std::size_t at = 0; at < laid.bends.size(); ++at)
      add_label(node, "bendpoint", laid.bends[at]).append_attribute("serial") = at + 1;
    add_label(node, "annot", laid.label).append_child("text").text() = arc.inscription.c_str();
  }

  void write_fusion_sets() {
    std::vector<xml_node> sets;
    sets.reserve(document_.fusion_sets.size());
    for (const std::string& name : document_.fusion_sets)
      sets.push_back(add_element(net_, "fusion", {{"id", new_id()}, {"name", name}}));
    for (std::size_t page = 0; page < document_.pages.size(); ++page) {
      const std::vector<Page::Place>& places = document_.pages[page].places;
      for (std::size_t at = 0; at < places.size(); ++at) {
        if (const auto set = places[at].fusion)
          add_element(sets[*set], "fusion_elm", {{"idref", id_of(kPlace, page, at)}});
      }
    }
  }

  void write_instances() {
    const xml_node list = net_.append_child("instances");
    std::vector<xml_node> made;
    made.reserve(instances_.size());
    for (const auto& [page, number, parent, substitution] : instances_) {
      made.push_back(
          add_element(parent ? made[*parent] : list, "instance",
                      {{"id", id_of(kInstance, page, number)},
                       {parent ? "trans" : "page",
                        parent ? id_of(kSubstitution, instances_[*parent].page, substitution)
                               : id_of(kPage, page)}}));
    }
  }

  // CPN Tools opens the first page.
  void write_window() {
    xml_node binder = add_element(
        net_.append_child("binders"), "cpnbinder",
        {{"id", new_id()}, {"x", "260"}, {"y", "30"}, {"width", "1000"}, {"height", "700"}});
    xml_node sheet = add_element(binder.append_child("sheets"), "cpnsheet",
                                 {{"id", new_id()},
                                  {"panx", coordinate(-first_centre_.x)},
                                  {"pany", coordinate(first_centre_.y)},
                                  {"zoom", "1"},
                                  {"instance", id_of(kInstance, instances_[0].page, 1)}});
    for (xml_node node : {sheet, binder})
      add_element(node.append_child("zorder"), "position", {{"value", "0"}});
  }

  void write_monitor(xml_node block, const Monitor& monitor) {
    const xml_node node = add_element(block, "monitor",
                                      {{"id", new_id()},
                                       {"name", monitor.name},
                                       {"type", std::to_string(static_cast<int>(monitor.kind))},
                                       {"disabled", monitor.is_disabled ? "true" : "false"}});
    for (const auto& [is_place, page, index, instance] : monitor.nodes) {
      add_element(node, "node",
                  {{"idref", id_of(is_place ? kPlace : kTransition, page, index)},
                   {"pageinstanceidref", id_of(kInstance, page, instance)}});
    }
    for (const auto& [role, code] : monitor.functions) {
      xml_node ml =
          add_element(add_element(node, "declaration", {{"name", role}}), "ml", {{"id", new_id()}});
      ml.text() = indented(code.text, 2).c_str();
      ml.append_child("layout").text() = ml.text().get();
    }
    for (const auto& [name, value] : monitor.options)
      add_element(node, "option", {{"name", name}, {"value", value}});
  }

  const Document& document_;
  Job& job_;
  std::vector<Instance> instances_;
  pugi::xml_document xml_;
  xml_node net_;
  std::size_t ids_ = 0;
  Point first_centre_;
};

}  // namespace

std::string cpn_text(Document document, Job& job) {
  declare_own_variables(document);
  return FileWriter(document, job).write();
}

}  // namespace trawl::cpn
