#include "formats/cpn/page_layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "formats/io/columns.hpp"
#include "formats/io/text.hpp"
#include "formats/picture/graphviz.hpp"

namespace trawl::cpn {
namespace {

constexpr double kPointsInInch = 72;

std::string dot_of(const PageLayout& page) {
  std::string dot =
      "digraph { splines=polyline; mclimit=0.3; nodesep=0.25; ranksep=0.3\n"
      "node [shape=box, fixedsize=true, label=\"\"]; edge [arrowhead=none]\n";
  for (std::size_t node = 0; node < page.sizes.size(); ++node) {
    dot += fmt::format("{} [width={:.2f}, height={:.2f}]\n", node,
                       page.sizes[node].x / kPointsInInch, page.sizes[node].y / kPointsInInch);
  }
  // Graphviz lists the edges in its own order, so each has its number for a colour.
  for (std::size_t at = 0; at < page.arcs.size(); ++at) {
    constexpr double kLargestLabel = 10'000;
    const PageLayout::Arc& arc = page.arcs[at];
    dot += fmt::format(
        R"({} -> {} [color="#{:06}", label=<<table border="0" fixedsize="true" width="{:.0f}" height="{:.0f}"><tr><td></td></tr></table>>])"
        "\n",
        arc.from, arc.to, at, std::clamp(arc.label_size.x, 12.0, kLargestLabel),
        std::clamp(arc.label_size.y, 12.0, kLargestLabel));
  }
  return dot + '}';
}

// Without Graphviz, which would take minutes: rows of nodes, and each label half way along its arc.
void arrange_in_rows(PageLayout& page) {
  constexpr double kGap = 80;
  const auto in_row = static_cast<std::size_t>(std::ceil(std::sqrt(page.sizes.size())));
  Point corner;
  double tallest = 0;
  for (std::size_t node = 0; node < page.sizes.size(); ++node) {
    if (node % in_row == 0) corner = {0, corner.y - std::exchange(tallest, 0) - kGap};
    const Point size = page.sizes[node];
    page.centres[node] = {corner.x + (size.x / 2), corner.y - (size.y / 2)};
    corner.x += size.x + kGap;
    tallest = std::max(tallest, size.y);
  }
  for (PageLayout::Arc& arc : page.arcs) {
    const Point from = page.centres[arc.from], to = page.centres[arc.to];
    arc.label = {((2 * from.x) + to.x) / 3, ((2 * from.y) + to.y) / 3};
  }
}

}  // namespace

Point size_of(std::string_view text) {
  constexpr double kLetterWidth = 6, kLineHeight = 13;
  Point size;
  for (std::size_t start = 0; start < text.size(); size.y += kLineHeight) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    size.x = std::max(size.x, kLetterWidth * static_cast<double>(columns_of(line)));
    start += line.size() + 1;
  }
  return size;
}

void PageLayout::arrange(Job& job) {
  constexpr std::size_t kMostElements = 600;
  centres.resize(sizes.size());
  if (arcs.empty() || sizes.size() + arcs.size() > kMostElements) return arrange_in_rows(*this);
  LineReader lines(plain_layout(dot_of(*this), job), {});
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = words_of(*line);
    const auto point_at = [&](std::size_t at) {
      return Point{kPointsInInch * number_of<double>(words.at(at)).value(),
                   kPointsInInch * number_of<double>(words.at(at + 1)).value()};
    };
    if (words[0] == "node") centres.at(number_of<std::size_t>(words[1]).value()) = point_at(2);
    if (words[0] != "edge") continue;
    Arc& arc = arcs.at(number_of<std::size_t>(words.back().substr(1)).value());
    arc.label = point_at(words.size() - 4);
    // Each third point of a spline lies on it.
    for (std::size_t knot = 3; knot + 1 < number_of<std::size_t>(words[3]).value(); knot += 3)
      arc.bends.push_back(point_at(4 + (2 * knot)));
  }
}

}  // namespace trawl::cpn
