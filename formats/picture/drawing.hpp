#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trawl {

// Nodes and arrows with their texts, before any layout. Node 0 is where the eye should start.
struct Drawing {
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  enum class Shape : std::uint8_t { state, place, transition, point };
  enum class Head : std::uint8_t { arrow, both_ends, circle, double_arrow };
  // Drawn in black, green, yellow, red and grey.
  enum class Mark : std::uint8_t { plain, good, mixed, bad, faint };

  struct Node {
    std::string label;
    Shape shape = Shape::state;
    std::uint32_t subject = kNone;  // the part, transition or state that it stands for
    std::string key;                // by which it is known in a mutant too
    std::uint32_t parent = kNone;   // the state that holds it
    Mark mark = Mark::plain;
    bool final = false;
    bool continued = false;  // it has arrows that are not drawn
  };
  struct Edge {
    std::uint32_t from = 0, to = 0;
    std::string label;
    std::uint32_t subject = kNone;  // the transition, or the position among its state's edges
    Head head = Head::arrow;
    Mark mark = Mark::plain;
    std::uint32_t arcs = 1;  // that share it
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

// Lets the edges between the same two nodes share an arrow, with a line of its label for each of
// the first. An arrow of good and bad edges is mixed.
void merge_parallel_edges(Drawing& drawing);

// The given nodes, the given edges and their ends.
Drawing excerpt(const Drawing& whole, std::span<const std::uint32_t> nodes,
                std::span<const std::uint32_t> edges);

enum class Centre { start, marks };

// At most `most` edges near the centre, and about as many nodes.
Drawing neighbourhood(const Drawing& whole, Centre centre, std::size_t most);

}  // namespace trawl
