#include <algorithm>
#include <initializer_list>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/graphwalker.hpp"

namespace trawl {
namespace {

// The fields of a label, such as `name [guard] / action; REQTAG=a,b weight=0.3`, in any order.
class YedLabel {
 public:
  YedLabel(std::string_view text, Location where, bool of_edge) : rest_(text), of_edge_(of_edge) {
    element.where = std::move(where);
    while (!(rest_ = trimmed(rest_)).empty()) read_field();
  }

  WalkerModel::Element element;
  std::string guard, shared;
  double weight = 0;

 private:
  static constexpr std::string_view kKeywords[] = {"BLOCKED", "SHARED", "INIT",
                                                   "REQTAG",  "weight", "dependency"};

  // The length of a keyword at the text's start, with its ':' or '='; 0 if it is not there.
  static std::size_t keyword_length(std::string_view text, std::string_view keyword) {
    if (!boost::istarts_with(text, keyword)) return 0;
    if (keyword == "BLOCKED") {
      const bool whole = text.size() == keyword.size() || is_blank(text[keyword.size()]);
      return whole && text.starts_with(keyword) ? keyword.size() : 0;
    }
    const std::size_t sign = text.find_first_not_of(" \t\n", keyword.size());
    return sign != text.npos && (text[sign] == ':' || text[sign] == '=') ? sign + 1 : 0;
  }

  bool accept(std::string_view keyword) {
    const std::size_t length = keyword_length(rest_, keyword);
    rest_ = trimmed(rest_.substr(length));
    return length != 0;
  }

  std::string take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return std::string(trimmed(taken));
  }

  std::string take_word() { return take(rest_.find_first_of(" \t\n[/", 1)); }

  std::size_t next_keyword(std::size_t from) const {
    for (std::size_t at = from; at < rest_.size(); ++at) {
      const auto starts = [&](std::string_view keyword) {
        return keyword_length(rest_.substr(at), keyword) != 0;
      };
      if (at > 0 && (at == from || is_blank(rest_[at - 1])) &&
          std::ranges::any_of(kKeywords, starts))
        return at;
    }
    return rest_.size();
  }

  // Code runs to the last semicolon, and on to the next field if a statement lacks one.
  std::string take_code() {
    const std::size_t end = rest_.rfind(';') + 1;
    return take(end > 0 && trimmed(rest_.substr(end)).starts_with('[') ? end : next_keyword(end));
  }

  std::string take_guard() {
    for (std::size_t at = 0, depth = 0; at < rest_.size(); ++at) {
      if (rest_[at] == '[') ++depth;
      if (rest_[at] == ']' && --depth == 0) return take(at + 1).substr(1, at - 1);
    }
    throw InputError(element.where, "the guard's '[' is never closed");
  }

  double take_number() {
    const std::string word = take_word();
    const auto number = number_of<double>(word);
    if (!number) throw InputError(element.where, fmt::format("'{}' is not a number", word));
    return *number;
  }

  // GraphWalker's grammar has other fields for a vertex than for an edge.
  void require_owner(bool edge, std::string_view fault) const {
    if (of_edge_ != edge) throw InputError(element.where, std::string(fault));
  }

  void read_field() {
    if (rest_.starts_with("/*") || rest_.starts_with("//")) {
      const std::string_view closer = rest_[1] == '*' ? "*/" : "\n";
      take(std::min(rest_.find(closer, 2), rest_.size()) + closer.size());
    } else if (rest_.starts_with('[') && guard.empty()) {
      require_owner(true, "a vertex has no guard");
      guard = take_guard();
    } else if (rest_.starts_with('/')) {
      require_owner(true,
                    "GraphWalker allows no action after '/' on a yEd vertex; put it on the edges "
                    "that enter the vertex, or write INIT: for code that runs once at the start");
      take(1);
      element.actions.push_back(take_code());
    } else if (accept("INIT")) {
      require_owner(false, "INIT: belongs on a vertex; an edge's action follows '/'");
      element.actions.push_back(take_code());
    } else if (accept("REQTAG")) {
      const std::string tags = take(std::min(next_keyword(0), rest_.find('\n')));
      for (const std::string_view tag : pieces_of(tags, ","))
        element.requirements.emplace_back(tag);
      if (tags.ends_with(','))
        throw InputError(element.where, "a REQTAG's list must be on one line");
    } else if (accept("BLOCKED")) {
      element.blocked = true;
    } else if (accept("SHARED")) {
      require_owner(false, "SHARED: belongs on a vertex");
      shared = take_word();
    } else if (accept("weight")) {
      require_owner(true, "a weight belongs on an edge");
      weight = take_number();
    } else if (accept("dependency")) {
      take_number();
    } else if (element.name.empty()) {
      element.name = take_word();
    } else {
      throw InputError(element.where,
                       fmt::format("cannot understand '{:.40}' in the label", rest_));
    }
  }

  std::string_view rest_;
  bool of_edge_;
};

bool holds_any(pugi::xml_node owner, std::initializer_list<std::string_view> tags) {
  return !owner
              .find_node([&](pugi::xml_node node) {
                return std::ranges::any_of(tags, [&](auto tag) { return is_element(node, tag); });
              })
              .empty();
}

class YedReader {
 public:
  YedReader(const std::filesystem::path& path, const LoadOptions& options)
      : xml_(path), options_(options) {
    model_.name = path.stem().string();
    model_.where = {path.string(), 0, "an INIT"};
  }

  WalkerModel read() {
    if (!is_element(xml_.root(), "graphml")) xml_.fail(xml_.root(), "expected <graphml>");
    read_graphs(xml_.root());
    for (const pugi::xml_node edge : edges_) add_edge(edge);
    return std::move(model_);
  }

 private:
  // A node that holds a graph is only a frame around it.
  bool read_graphs(pugi::xml_node parent) {
    bool found = false;
    for (const pugi::xml_node graph : parent) {
      if (!is_element(graph, "graph")) continue;
      found = true;
      for (const pugi::xml_node node : graph) {
        if (is_element(node, "edge")) edges_.push_back(node);
        if (is_element(node, "node") && !read_graphs(node)) add_vertex(node);
      }
    }
    return found;
  }

  YedLabel label(pugi::xml_node owner, std::string_view tag) const {
    std::string text;
    owner.find_node([&](pugi::xml_node node) {
      if (is_element(node, tag)) text.append(own_text(node)).append("\n");
      return false;
    });
    YedLabel label(text, xml_.locate(owner), is_element(owner, "edge"));
    label.element.id = attribute_of(owner, "id");
    if (!label.element.name.empty()) {
      label.element.where.element = fmt::format("{} '{}'", local_name(owner), label.element.name);
    }
    return label;
  }

  // Other editors keep names and guards under keys of their own choice, which GraphWalker ignores.
  [[noreturn]] void refuse_without_graphics(pugi::xml_node node) const {
    xml_.fail(
        node,
        "it lacks the graphics of the yEd desktop editor, and GraphWalker reads names, guards "
        "and actions only from their labels; save the model with yEd, or write it as "
        "GraphWalker's JSON");
  }

  void add_vertex(pugi::xml_node node) {
    const bool is_picture = holds_any(node, {"SVGNode", "UMLClassNode"});
    if (is_picture) {
      options_.warn(InputError(xml_.locate(node),
                               "left out with its edges, as in GraphWalker, which does not take "
                               "this kind of shape for a vertex")
                        .what());
    }
    if (is_picture || holds_any(node, {"UMLNoteNode"})) {
      notes_.emplace(attribute_of(node, "id"));
      return;
    }
    if (!holds_any(node, {"NodeLabel", "GenericNode", "ShapeNode", "ImageNode"}))
      refuse_without_graphics(node);
    YedLabel fields = label(node, "NodeLabel");
    ids_.insert(fields.element.id);
    // A vertex's INIT runs once, before the first step.
    std::ranges::move(std::exchange(fields.element.actions, {}),
                      std::back_inserter(model_.actions));
    if (!same_but_for_case(fields.element.name, "Start")) {
      model_.vertices.push_back({std::move(fields.element), fields.shared});
    } else if (!std::exchange(start_, fields.element.id).empty()) {
      xml_.fail(node, "the model has another Start");
    }
  }

  void add_edge(pugi::xml_node node) {
    std::string source(xml_.required(node, "source"));
    const std::string target(xml_.required(node, "target"));
    if (notes_.contains(source) || notes_.contains(target)) return;
    if (!holds_any(node, {"EdgeLabel", "PolyLineEdge", "GenericEdge", "ArcEdge", "QuadCurveEdge",
                          "SplineEdge", "BezierEdge"})) {
      refuse_without_graphics(node);
    }
    YedLabel fields = label(node, "EdgeLabel");
    // GraphML needs no id for an edge, and lets a node have the same one.
    if (!ids_.insert(fields.element.id).second)
      fields.element.id = fmt::format("edge {}", model_.edges.size());
    if (target == start_) xml_.fail(node, "no edge may lead to Start");
    if (source == start_) {
      if (!std::exchange(model_.start, fields.element.id).empty())
        xml_.fail(node, "only one edge may leave Start");
      source.clear();
    }
    model_.edges.push_back(
        {std::move(fields.element), source, target, fields.guard, fields.weight});
  }

  XmlFile xml_;
  const LoadOptions& options_;
  WalkerModel model_;
  std::vector<pugi::xml_node> edges_;
  std::set<std::string> notes_, ids_{""};
  std::string start_;
};

}  // namespace

void read_yed_model(const std::filesystem::path& path, const LoadOptions& options,
                    WalkerModels& models) {
  models.push_back(YedReader(path, options).read());
}

}  // namespace trawl
