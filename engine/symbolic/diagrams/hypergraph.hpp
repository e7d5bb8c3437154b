#pragma once

// Heuristics that put the vertices of a hypergraph in a row so that its edges are short. Amparore,
// Donatelli, Beccuti, Garbi and Miner (2018) compare them on Petri nets.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trawl::diagrams {

using Row = std::vector<std::uint32_t>;  // each vertex once

// For each vertex, where it is in the row.
std::vector<std::uint32_t> positions_in(const Row& row);

class Hypergraph {
 public:
  using Edge = std::vector<std::uint32_t>;

  // Keeps each distinct edge of several vertices once.
  Hypergraph(std::size_t vertices, std::vector<Edge> edges);

  const std::vector<Edge>& edges() const { return edges_; }
  // The sum of the distances between the two ends of each edge.
  std::uint64_t total_span(const Row& row) const;

  // Sloan (1986): from one end of the graph to the other, the next is the vertex that widens the
  // front least. `front_weight` says how much more that counts than the distance to the far end.
  Row sloan(int front_weight) const;
  // After Noack (1999): the next is the vertex whose edges are nearest to complete.
  Row greedy() const;
  // FORCE (Aloul, Markov and Sakallah 2003): moves each vertex to the mean centre of its edges,
  // again and again, and gives the row with the least total span.
  Row force(Row row) const;

 private:
  // Seen as a graph, the vertices are followed by one node for each edge.
  std::size_t nodes() const { return neighbours_.size(); }
  // The nodes that are connected to `start`, nearest first. Sets their distances.
  std::vector<std::uint32_t> spread(std::uint32_t start, std::vector<int>& distance) const;
  // A node at one end of each connected part. Sets the distances to the other end.
  std::vector<std::uint32_t> far_ends(std::vector<int>& distance) const;

  std::size_t vertices_, pins_ = 0;
  std::vector<Edge> edges_;
  std::vector<std::vector<std::uint32_t>> neighbours_;
};

}  // namespace trawl::diagrams
