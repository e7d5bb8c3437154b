#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "formats/machine/dot_graph.hpp"
#include "formats/machine/exact_labels.hpp"
#include "formats/machine/machine_builder.hpp"

namespace trawl {
namespace {

// Those that a statement gives, of the attributes that bear on a machine.
struct DotAttributes {
  DotToken label, head_label, tail_label;
  std::optional<std::string_view> shape, style, colour, direction, head, tail;
  std::optional<std::string_view> exact;  // an edge's step, or a node's name
  std::optional<bool> entry, has_two_borders;
};

class DotParser {
 public:
  explicit DotParser(DotLexer& lexer) : lexer_(lexer) {}

  DotGraph parse() {
    if (lexer_.peek().is_keyword("strict")) lexer_.take();
    if (lexer_.peek().is_keyword("graph")) lexer_.fail("a machine must be a digraph, not a graph");
    if (!lexer_.peek().is_keyword("digraph")) lexer_.fail_expecting("'digraph'");
    lexer_.take();
    parse_block({}, 0);
    lexer_.accept(';');
    if (lexer_.peek().kind != DotToken::Kind::end) lexer_.fail_expecting("the end of the file");
    return std::move(graph_);
  }

 private:
  static constexpr int kMaxNesting = 200;

  struct Defaults {
    DotAttributes node, edge;
  };

  struct LabelIds {
    Texts texts;
    std::vector<std::uint32_t> by_text;
  };

  struct Arrowheads {
    bool forward = false, backward = false;
  };

  void parse_block(Defaults defaults, int depth) {
    if (depth > kMaxNesting) {
      lexer_.fail(fmt::format("subgraphs are nested more than {} deep", kMaxNesting));
    }
    if (lexer_.peek().is_name()) lexer_.take();
    lexer_.expect('{');
    std::vector<std::size_t> ends;
    while (!lexer_.accept('}')) {
      const DotToken& next = lexer_.peek();
      if (next.is(';')) {
        lexer_.take();
      } else if (next.is_keyword("node") || next.is_keyword("edge") || next.is_keyword("graph")) {
        const DotToken kind = lexer_.take();
        DotAttributes of_graph;
        parse_attributes(kind.is_keyword("node")   ? defaults.node
                         : kind.is_keyword("edge") ? defaults.edge
                                                   : of_graph);
      } else {
        parse_statement(defaults, depth, ends);
        if (depth == 0) named_.clear();
      }
    }
  }

  // Nodes, a subgraph, a chain of edges between such, or `name = value`. Each link of the chain is
  // a range of named_, and `ends` holds their bounds.
  void parse_statement(const Defaults& defaults, int depth, std::vector<std::size_t>& ends) {
    ends.assign(1, named_.size());
    const std::size_t nodes_before = graph_.nodes.size();
    do {
      if (lexer_.peek().is('{') || lexer_.peek().is_keyword("subgraph")) {
        parse_subgraph(defaults, depth);
      } else if (!parse_nodes(defaults)) {
        return;
      }
      ends.push_back(named_.size());
    } while (accept_arrow());

    DotAttributes given;
    parse_attributes(given);
    if (ends.size() == 2) {
      for (std::size_t i = ends[0]; i < ends[1]; ++i) overlay(graph_.nodes[named_[i]], given);
      return;
    }
    if (graph_.edges.empty()) graph_.nodes_before_edges = nodes_before;
    const std::optional<std::string_view>& style = given.style ? given.style : defaults.edge.style;
    if (style && is_invisible(*style)) return keep_start_edges(ends);
    const DotToken& label = label_of(given, defaults.edge);
    if (label.text.empty() && is_transparent(given.colour ? given.colour : defaults.edge.colour))
      return keep_start_edges(ends);
    const Arrowheads heads = given.direction || defaults.edge.direction
                                 ? arrowheads(given, defaults.edge)
                                 : Arrowheads{.forward = true};
    add_edges(ends, heads, given.exact ? exact_label_id(given) : label_id(label));
  }

  // Beside a label, one at an end is a remark. Alone, it says what the edge does.
  const DotToken& label_of(const DotAttributes& given, const DotAttributes& defaults) const {
    const auto of_edge = [&](DotToken DotAttributes::*attribute) -> const DotToken& {
      return (given.*attribute).is_name() ? given.*attribute : defaults.*attribute;
    };
    const DotToken& label = of_edge(&DotAttributes::label);
    if (!label.text.empty()) return label;
    const DotToken &head = of_edge(&DotAttributes::head_label),
                   &tail = of_edge(&DotAttributes::tail_label);
    if (head.text.empty()) return tail.text.empty() ? label : tail;
    if (tail.text.empty()) return head;
    lexer_.fail(
        "the edge before this has both a headlabel and a taillabel; give its input as its label");
  }

  static bool is_transparent(std::optional<std::string_view> colour) {
    return colour == "transparent" || colour == "none" || colour == "invis";
  }

  // Where the two ends differ, the tail's is taken for an ornament.
  Arrowheads arrowheads(const DotAttributes& given, const DotAttributes& defaults) const {
    const auto of_edge = [&](std::optional<std::string_view> DotAttributes::*attribute) {
      return (given.*attribute ? given.*attribute : defaults.*attribute).value_or("");
    };
    const std::string_view direction = of_edge(&DotAttributes::direction),
                           head = of_edge(&DotAttributes::head),
                           tail = of_edge(&DotAttributes::tail);
    if (direction == "none") {
      lexer_.fail(
          "the edge before this has dir=none, so its direction is unknown; write dir=forward, "
          "dir=back or dir=both, or style=invis if it is no transition");
    }
    if (direction == "back" || (direction == "both" && head == "none")) return {.backward = true};
    return {true, direction == "both" && (tail.empty() || tail == "normal" || tail == head)};
  }

  // An invisible edge is layout, but one from a tool's start marker still names the start.
  void keep_start_edges(const std::vector<std::size_t>& ends) {
    if (ends.size() != 3 || ends[1] - ends[0] != 1) return;
    if (graph_.names[named_[ends[0]]].starts_with(kStartMarker))
      add_edges(ends, {true}, label_id({}));
  }

  void parse_subgraph(const Defaults& defaults, int depth) {
    const auto first = static_cast<std::ptrdiff_t>(named_.size());
    if (!lexer_.peek().is('{')) lexer_.take();
    parse_block(defaults, depth + 1);
    std::sort(named_.begin() + first, named_.end());
    named_.erase(std::unique(named_.begin() + first, named_.end()), named_.end());
  }

  // False if it was the graph's own `name = value` instead.
  bool parse_nodes(const Defaults& defaults) {
    do {
      const DotToken name = lexer_.take_name();
      if (lexer_.accept('=')) {
        note_unusual(name.text, lexer_.take_name().text);
        return false;
      }
      while (lexer_.accept(':')) lexer_.take_name();  // a port
      const bool plain = name.kind == DotToken::Kind::word;
      named_.push_back(plain ? graph_.names.intern(name.text)
                             : graph_.names.intern(drawn_text(name)));
      if (named_.back() < graph_.nodes.size()) continue;
      // Graphviz takes it for a letter, so an indent pasted from a page would make a new node.
      if (plain && name.text.find("\u00A0") != name.text.npos) {
        lexer_.fail(
            fmt::format("'{:.40}' holds a no-break space; use a blank, or quotes", name.text));
      }
      overlay(graph_.nodes.emplace_back(), defaults.node);
    } while (lexer_.accept(','));
    return true;
  }

  bool accept_arrow() {
    if (!lexer_.peek().is('-')) return false;
    if (lexer_.peek().text != "->") lexer_.fail_expecting("'->'");
    lexer_.take();
    return true;
  }

  void parse_attributes(DotAttributes& attributes) {
    while (lexer_.accept('[')) {
      while (!lexer_.accept(']')) {
        const std::string_view key = lexer_.take_name().text;
        lexer_.expect('=');
        const DotToken value = lexer_.take_name();
        if (key == "label") {
          attributes.label = value;
        } else {
          note_attribute(key, value, attributes);
        }
        if (!lexer_.accept(',')) lexer_.accept(';');
      }
    }
  }

  void note_attribute(std::string_view key, const DotToken& value, DotAttributes& attributes) {
    if (key == "xlabel" && !attributes.label.is_name()) attributes.label = value;
    if (key == "headlabel") attributes.head_label = value;
    if (key == "taillabel") attributes.tail_label = value;
    if (key == "color") attributes.colour = value.text;
    if (key == kExactStep || key == kExactName) attributes.exact = value.text;
    if (key == kEntry) attributes.entry = value.text != "false";
    if (key == "peripheries") attributes.has_two_borders = value.text == "2";
    if (key == "shape") attributes.shape = value.text;
    if (key == "style") attributes.style = value.text;
    if (key == "dir") attributes.direction = value.text;
    if (key == "arrowhead") attributes.head = value.text;
    if (key == "arrowtail") attributes.tail = value.text;
    note_unusual(key, value.text);
  }

  // The attributes of the whole graph, and those by which LearnLib writes other kinds of automata.
  void note_unusual(std::string_view key, std::string_view value) {
    if (key == kCubes) graph_.has_cubes = value != "false";
    if (key == kInternal) graph_.has_internal_actions = value != "false";
    if (key == kStartOutput) graph_.start_output = value;
    if (key == kOdds) graph_.may_have_odds = value != "false";
    if (key == "modality" && value != "MUST") {
      lexer_.fail(
          "a modal transition system is not supported; remove 'modality' if a system must "
          "have this transition too");
    }
    if (key == "timers") lexer_.fail("a Mealy machine with timers is not supported; use SCXML");
  }

  static void overlay(DotGraph::Node& node, const DotAttributes& given) {
    if (given.label.is_name()) node.label = given.label;
    if (given.exact) node.exact_name = given.exact;
    node.entry = given.entry.value_or(node.entry);
    node.has_two_borders = given.has_two_borders.value_or(node.has_two_borders);
    node.shape = given.shape.value_or(node.shape);
    node.style = given.style.value_or(node.style);
  }

  std::uint32_t label_id(const DotToken& label) {
    LabelIds& ids = label.kind == DotToken::Kind::html ? html_labels_ : plain_labels_;
    const TextId text = ids.texts.intern(label.text);
    if (text == ids.by_text.size()) {
      ids.by_text.push_back(graph_.labels.size());
      graph_.labels.push_back(label);
    }
    return ids.by_text[text];
  }

  // The attribute must not overrule a label that someone has edited since the export.
  std::uint32_t exact_label_id(const DotAttributes& edge) {
    auto [input, output] = input_and_output(*edge.exact);
    if (drawn_text(edge.label) != drawn_step(input, output)) {
      lexer_.fail(
          fmt::format("the label '{:.40}' differs from its edge's {}; remove that attribute",
                      edge.label.text, kExactStep));
    }
    const auto [entry, added] = exact_labels_.try_emplace(*edge.exact, graph_.labels.size());
    if (added) {
      graph_.labels.push_back(edge.label);
      graph_.exact_steps[entry->second] = {std::move(input), std::move(output), true};
    }
    return entry->second;
  }

  void add_edges(const std::vector<std::size_t>& ends, Arrowheads heads, std::uint32_t label) {
    for (std::size_t link = 2; link < ends.size(); ++link) {
      const std::size_t first = ends[link - 2], middle = ends[link - 1], last = ends[link];
      const std::size_t more =
          (middle - first) * (last - middle) * (heads.forward && heads.backward ? 2 : 1);
      if (graph_.edges.size() + more >
          std::min(graph_.edges.capacity(), MachineBuilder::kMaxArcs)) {
        MachineBuilder::require_room(graph_.edges.size() + more, 0, lexer_.file());
      }
      for (std::size_t from = first; from < middle; ++from) {
        for (std::size_t to = middle; to < last; ++to) {
          if (heads.forward) graph_.edges.push_back({named_[from], named_[to], label});
          if (heads.backward && !(heads.forward && named_[from] == named_[to])) {
            graph_.edges.push_back({named_[to], named_[from], label});
          }
        }
      }
    }
  }

  DotLexer& lexer_;
  DotGraph graph_;
  std::vector<std::uint32_t> named_;  // the nodes of the outermost statement so far
  LabelIds plain_labels_, html_labels_;
  std::unordered_map<std::string_view, std::uint32_t> exact_labels_;
};

}  // namespace

DotGraph parse_dot(DotLexer& lexer) { return DotParser(lexer).parse(); }

}  // namespace trawl
