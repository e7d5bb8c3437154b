#include "formats/page/pictures.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "formats/io/text.hpp"
#include "formats/picture/dot_text.hpp"
#include "formats/picture/graphviz.hpp"

namespace trawl::page {
namespace {

// Past the first, a picture is unreadable and its layout slow. The second is the size of a part.
constexpr std::size_t kMostDrawnWhole = 140, kDrawnOfMore = 60;
constexpr unsigned kLayoutSeconds = 5;

// To the layout, a label is a further node.
std::size_t bulk_of(const Drawing& drawing) {
  const auto is_labelled = [](const Drawing::Edge& edge) { return !edge.label.empty(); };
  const std::size_t labels = std::ranges::count_if(drawing.edges, is_labelled);
  return std::max(drawing.nodes.size(), (drawing.edges.size() + labels) / 2);
}

// The margin keeps the lines clear of their arrow.
std::string abbreviated(std::string_view label, std::uint32_t arcs, std::string_view margin) {
  constexpr std::size_t kMostLines = 4, kLongestLine = 36;
  std::vector<std::string_view> lines = pieces_of(label, "\n");
  const bool cut = std::max<std::size_t>(lines.size(), arcs) > kMostLines;
  lines.resize(std::min(lines.size(), kMostLines - (cut ? 1 : 0)));
  std::string text;
  for (const std::string_view line : lines) {
    text += fmt::format("{0}{1}{2}{1}", text.empty() ? "" : "\n", margin,
                        shortened(line, kLongestLine));
  }
  if (!cut) return text;
  return text + (arcs > 1 ? fmt::format("\nand {} more", arcs - lines.size()) : "\n\u2026");
}

// A drawing as Graphviz has laid it out.
class Layout {
 public:
  Layout(const Drawing& drawing, const char* direction, Job& job) {
    const std::string settings = fmt::format(
        "rankdir={}; nodesep=0.25; ranksep=0.3; node [height=0.3, width=0.4]; edge "
        "[arrowsize=0.7];",
        direction);
    const std::string svg = render_svg(dot_text(drawing, settings), job, kLayoutSeconds);
    if (!document_.load_string(svg.c_str())) throw InputError("Graphviz gave no picture");
  }

  // By which the page shrinks it, if this is below 1.
  double scale() const {
    constexpr double kPageWidth = 780, kPageHeight = 900;  // in points
    return std::min(kPageWidth / root().attribute("width").as_double(),
                    kPageHeight / root().attribute("height").as_double());
  }

  // The drawing has the whole labels.
  Html markup(const Drawing& drawing) {
    pugi::xml_node all = root().child("g");
    all.remove_child("polygon");  // the background
    for (const pugi::xpath_node& group : root().select_nodes("//g")) adapt(group.node(), drawing);
    std::ostringstream svg;
    all.print(svg, "", pugi::format_raw);
    return html(
        "{}<div class=\"picture\"><svg width=\"{}\" height=\"{}\" viewBox=\"{}\">{}</svg></div>",
        scale() < 1 ? html("<label class=\"zoom\"><input type=\"checkbox\"> full size</label>")
                    : Html(),
        root().attribute("width").value(), root().attribute("height").value(),
        root().attribute("viewBox").value(), Html::trusted(svg.str()));
  }

 private:
  pugi::xml_node root() const { return document_.document_element(); }

  // Ids would clash between the pictures of a page. Each gives way to the label as a tooltip.
  static void adapt(pugi::xml_node group, const Drawing& drawing) {
    const std::string id = group.attribute("id").value();
    group.remove_attribute("id");
    group.remove_child("title");
    const bool is_edge = id.starts_with("edge");
    if (!is_edge && !id.starts_with("node")) return;
    const std::uint32_t number = std::stoul(id.substr(4)) - 1;
    const std::string& label =
        is_edge ? drawing.edges.at(number).label : drawing.nodes.at(number).label;
    if (!label.empty()) {
      group.prepend_child("title").text() = shortened(label, Html::kLongestText).c_str();
    }
    if (is_edge) return;
    std::string classes = group.attribute("class").value();
    if (drawing.nodes[number].shape == Drawing::Shape::point) classes += " point";
    if (std::ranges::count(drawing.nodes, number, &Drawing::Node::parent) != 0)
      classes += " holder";
    group.attribute("class") = classes.c_str();
  }

  pugi::xml_document document_;
};

// From top to bottom, unless it comes out much larger from left to right.
Html laid_out(const Drawing& drawing, Job& job) {
  constexpr double kReadableScale = 0.7, kWorthwhileGain = 1.15;
  Drawing brief = drawing;
  for (Drawing::Node& node : brief.nodes) node.label = abbreviated(node.label, 1, "");
  for (Drawing::Edge& edge : brief.edges) edge.label = abbreviated(edge.label, edge.arcs, " ");
  Layout down(brief, "TB", job);
  if (down.scale() >= kReadableScale) return down.markup(drawing);
  Layout across(brief, "LR", job);
  return (across.scale() > down.scale() * kWorthwhileGain ? across : down).markup(drawing);
}

Html key_to(const Drawing& drawing) {
  Html key;
  const auto explain = [&](bool occurs, const char* style, const char* meaning) {
    if (occurs) key += html("<span class=\"key {}\">{}</span> ", style, meaning);
  };
  const auto marked = [&](Drawing::Mark mark) {
    return std::ranges::count(drawing.nodes, mark, &Drawing::Node::mark) +
               std::ranges::count(drawing.edges, mark, &Drawing::Edge::mark) >
           0;
  };
  explain(marked(Drawing::Mark::good), "good", "covered");
  explain(marked(Drawing::Mark::mixed), "mixed", "partly covered");
  explain(marked(Drawing::Mark::bad), "bad", "not covered");
  explain(marked(Drawing::Mark::faint), "faint", "never reached");
  explain(std::ranges::any_of(drawing.nodes, &Drawing::Node::final), "final", "an end");
  explain(std::ranges::any_of(drawing.nodes, &Drawing::Node::continued), "continued",
          "has further arrows");
  return key;
}

}  // namespace

void add_pictures(std::vector<Picture> pictures, Sheet& sheet, Job& job) {
  struct Outcome {
    Html svg, shortfall;
  };
  std::vector<Outcome> outcomes(pictures.size());
  job.for_each_block(pictures.size(), 1, [&](std::size_t i, std::size_t, unsigned) {
    Drawing& drawing = pictures[i].drawing;
    const std::size_t nodes = drawing.nodes.size(), arrows = drawing.edges.size();
    if (bulk_of(drawing) > kMostDrawnWhole) {
      drawing = neighbourhood(drawing, Centre::start, kDrawnOfMore);
      outcomes[i].shortfall = html("only {} of {} nodes and {} of {} arrows are drawn",
                                   drawing.nodes.size(), nodes, drawing.edges.size(), arrows);
    }
    try {
      outcomes[i].svg = laid_out(drawing, job);
    } catch (const InputError& error) {
      outcomes[i].shortfall = trimmed(error.what());
    }
  });
  sheet.side_by_side([&] {
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      const auto& [title, drawing, caption] = pictures[i];
      if (outcomes[i].svg.empty()) continue;
      sheet.figure(title, outcomes[i].svg, html("{}{}", key_to(drawing), caption));
    }
  });
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (!outcomes[i].shortfall.empty()) sheet.left_out(pictures[i].title, outcomes[i].shortfall);
  }
}

}  // namespace trawl::page
