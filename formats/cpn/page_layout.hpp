#pragma once

// Places the nodes and inscriptions of a page so that they do not overlap. Graphviz is given only
// their sizes, and none of the user's text.

#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/support/job.hpp"

namespace trawl::cpn {

// In points, with y upwards, as in a .cpn file.
struct Point {
  double x = 0, y = 0;
};

// The width and height of the text, as CPN Tools draws it.
Point size_of(std::string_view text);

struct PageLayout {
  struct Arc {
    std::size_t from = 0, to = 0;
    Point label_size;
    Point label = {};
    std::vector<Point> bends = {};
  };

  // Fills in the centres, labels and bends. Throws InputError.
  void arrange(Job& job);

  std::vector<Point> sizes;  // of the nodes, with their inscriptions
  std::vector<Arc> arcs;
  std::vector<Point> centres = {};
};

}  // namespace trawl::cpn
