#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace trawl {

// The vertices and edges behind a chart that was made from GraphWalker's models. The chart has one
// state for the vertices of a shared state, and one step for an edge with its target. GraphWalker's
// own walks list every vertex and edge, so reading and writing them needs this finer view.
struct WalkerProject {
  // The element at which every walk stands before it has started.
  static constexpr std::uint32_t kOutside = 0;

  struct Element {
    std::string model, name, id;  // as in the file
    bool is_edge = false;
    // For an edge, its input in the chart. For a vertex, the name of its state.
    std::string in_chart;
    // A vertex's edges, or the target of an edge.
    std::vector<std::uint32_t> next;
    // The vertices, of other models too, that share a state with this vertex.
    std::vector<std::uint32_t> partners;
    std::uint32_t source = kOutside;  // of an edge
  };

  struct Start {
    std::uint32_t element = kOutside;
    // For a start after the first: the states in which the chart offers it, and whether the way to
    // its vertex is a step of its own.
    std::vector<std::string> offered_in;
    bool is_step = false;
  };

  // The input of an edge without a name, and of a step that follows no edge.
  static std::string way_between(const std::string& from, const std::string& to) {
    return from + "->" + to;
  }

  std::vector<Element> elements{1};
  std::vector<Start> starts;   // never empty
  bool start_is_open = false;  // as in an Outline
  // Why a checkpoint of revision 1 may hold other states or steps. Empty if it cannot.
  std::string correction;
};

}  // namespace trawl
