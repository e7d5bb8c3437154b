#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "formats/io/text.hpp"
#include "formats/io/xml.hpp"
#include "formats/machine/graphwalker.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

// The fields of a label, such as `name [guard] / action; REQTAG=a,b weight=0.3`, in any order.
class YedLabel {
 public:
  YedLabel(std::string_view text, Location where) : rest_(text) {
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

  void read_field() {
    if (rest_.starts_with("/*") || rest_.starts_with("//")) {
      const std::string_view closer = rest_[1] == '*' ? "*/" : "\n";
      take(std::min(rest_.find(closer, 2), rest_.size()) + closer.size());
    } else if (rest_.starts_with('[') && guard.empty()) {
      guard = take_guard();
    } else if (rest_.starts_with('/')) {
      take(1);
      element.actions.push_back(take_code());
    } else if (accept("INIT")) {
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
      shared = take_word();
    } else if (accept("weight")) {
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
};

class YedReader {
 public:
  explicit YedReader(const std::filesystem::path& path) : xml_(path) {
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
    YedLabel label(text, xml_.locate(owner));
    label.element.id = attribute_of(owner, "id");
    if (!label.element.name.empty()) {
      label.element.where.element = fmt::format("{} '{}'", local_name(owner), label.element.name);
    }
    return label;
  }

  void add_vertex(pugi::xml_node node) {
    if (node.find_node([](pugi::xml_node inside) { return is_element(inside, "UMLNoteNode"); })) {
      notes_.emplace(attribute_of(node, "id"));
      return;
    }
    YedLabel fields = label(node, "NodeLabel");
    if (!fields.guard.empty()) xml_.fail(node, "a vertex has no guard");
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
    YedLabel fields = label(node, "EdgeLabel");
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
  WalkerModel model_;
  std::vector<pugi::xml_node> edges_;
  std::set<std::string> notes_;
  std::string start_;
};

}  // namespace

Statechart read_graphwalker_yed(const std::filesystem::path& path, const LoadOptions& options) {
  return join_walker_models({YedReader(path).read()}, path.string(), options);
}

}  // namespace trawl
