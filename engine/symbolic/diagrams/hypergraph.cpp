#include "engine/symbolic/diagrams/hypergraph.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

#include "engine/support/job.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::diagrams {
namespace {

constexpr int kUnseen = -1;

// Gives the waiting node with the highest priority, and of those the lowest number.
class Candidates {
 public:
  explicit Candidates(std::size_t nodes) : priority_(nodes), taken_(nodes) {}

  void raise(std::uint32_t node, double by) {
    if (!taken_[node]) waiting_.emplace(priority_[node] += by, ~node);
  }
  bool empty() {
    while (!waiting_.empty() && taken_[~waiting_.top().second]) waiting_.pop();
    return waiting_.empty();
  }
  // After empty() has said no.
  std::uint32_t take() {
    WorkingFor::check();
    const std::uint32_t node = ~waiting_.top().second;
    taken_[node] = true;
    return node;
  }

 private:
  std::vector<double> priority_;
  std::vector<bool> taken_;
  std::priority_queue<std::pair<double, std::uint32_t>> waiting_;
};

}  // namespace

std::vector<std::uint32_t> positions_in(const Row& row) {
  std::vector<std::uint32_t> positions(row.size());
  for (std::uint32_t at = 0; at < row.size(); ++at) positions[row[at]] = at;
  return positions;
}

Hypergraph::Hypergraph(std::size_t vertices, std::vector<Edge> edges)
    : vertices_(vertices), edges_(std::move(edges)), neighbours_(vertices) {
  for (Edge& edge : edges_) sort_unique(edge);
  std::erase_if(edges_, [](const Edge& edge) { return edge.size() < 2; });
  std::ranges::sort(edges_);
  edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
  for (const Edge& edge : edges_) {
    for (const std::uint32_t vertex : edge) neighbours_[vertex].push_back(nodes());
    neighbours_.push_back(edge);
    pins_ += edge.size();
  }
}

std::uint64_t Hypergraph::total_span(const Row& row) const {
  const std::vector<std::uint32_t> position = positions_in(row);
  std::uint64_t total = 0;
  for (const Edge& edge : edges_) {
    const auto [low, high] =
        std::ranges::minmax(edge, {}, [&](std::uint32_t vertex) { return position[vertex]; });
    total += position[high] - position[low];
  }
  return total;
}

std::vector<std::uint32_t> Hypergraph::spread(std::uint32_t start,
                                              std::vector<int>& distance) const {
  std::vector<std::uint32_t> reached{start};
  distance[start] = 0;
  for (std::size_t done = 0; done < reached.size(); ++done) {
    for (const std::uint32_t next : neighbours_[reached[done]]) {
      if (distance[next] != kUnseen) continue;
      distance[next] = distance[reached[done]] + 1;
      reached.push_back(next);
    }
  }
  return reached;
}

std::vector<std::uint32_t> Hypergraph::far_ends(std::vector<int>& distance) const {
  constexpr int kCrossings = 3;
  distance.assign(nodes(), kUnseen);
  std::vector<std::uint32_t> ends;
  for (std::uint32_t vertex = 0; vertex < vertices_; ++vertex) {
    if (distance[vertex] != kUnseen) continue;
    std::uint32_t end = vertex;
    std::vector<std::uint32_t> part;
    for (int crossing = 0; crossing < kCrossings; ++crossing) {
      for (const std::uint32_t node : part) distance[node] = kUnseen;
      part = spread(end, distance);
      end = std::ranges::min(part, {}, [&](std::uint32_t node) {
        return std::tuple(node >= vertices_, -distance[node], neighbours_[node].size());
      });
    }
    ends.push_back(end);
  }
  return ends;
}

Row Hypergraph::sloan(int front_weight) const {
  std::vector<int> distance;
  Candidates candidates(nodes());
  std::vector<bool> met(nodes());
  std::vector<bool> in_front(nodes());
  // A node's priority falls with each node that it would bring into the front.
  const auto relieve = [&](std::uint32_t node) {
    const auto degree = static_cast<double>(neighbours_[node].size());
    candidates.raise(node, met[node] ? front_weight : distance[node] - (front_weight * degree));
    met[node] = true;
  };
  const auto enter_front = [&](std::uint32_t node) {
    if (in_front[node]) return;
    in_front[node] = true;
    relieve(node);
    for (const std::uint32_t next : neighbours_[node]) relieve(next);
  };
  Row row;
  for (const std::uint32_t start : far_ends(distance)) {
    relieve(start);
    while (!candidates.empty()) {
      const std::uint32_t node = candidates.take();
      if (node < vertices_) row.push_back(node);
      enter_front(node);
      for (const std::uint32_t next : neighbours_[node]) enter_front(next);
    }
  }
  return row;
}

Row Hypergraph::greedy() const {
  // A large edge says little about which of its vertices should be next.
  constexpr std::size_t kMostPulls = 16;
  std::vector<int> distance;
  Candidates candidates(vertices_);
  std::vector<std::size_t> placed(nodes());
  Row row;
  for (const std::uint32_t start : far_ends(distance)) {
    candidates.raise(start, 0);
    while (!candidates.empty()) {
      row.push_back(candidates.take());
      for (const std::uint32_t edge : neighbours_[row.back()]) {
        if (++placed[edge] > kMostPulls) continue;
        const auto others = static_cast<double>(neighbours_[edge].size() - 1);
        for (const std::uint32_t vertex : neighbours_[edge]) {
          candidates.raise(vertex, 1 / (others * static_cast<double>(neighbours_[vertex].size())));
        }
      }
    }
  }
  return row;
}

Row Hypergraph::force(Row row) const {
  constexpr std::size_t kPinVisits = 3'000'000;
  constexpr std::size_t kPatience = 10;
  const std::size_t rounds = std::clamp<std::size_t>(kPinVisits / (pins_ + nodes() + 1), 4, 200);
  Row best = row;
  std::uint64_t least_span = total_span(row);
  std::vector<double> centre(nodes());
  const auto move_to_mean = [&](std::size_t node) {
    if (neighbours_[node].empty()) return;
    double sum = 0;
    for (const std::uint32_t next : neighbours_[node]) sum += centre[next];
    centre[node] = sum / static_cast<double>(neighbours_[node].size());
  };
  for (std::size_t round = 0, best_round = 0; round < std::min(rounds, best_round + kPatience);
       ++round) {
    WorkingFor::check();
    for (std::uint32_t at = 0; at < vertices_; ++at) centre[row[at]] = at;
    for (std::size_t edge = vertices_; edge < nodes(); ++edge) move_to_mean(edge);
    for (std::size_t vertex = 0; vertex < vertices_; ++vertex) move_to_mean(vertex);
    std::ranges::stable_sort(row, {}, [&](std::uint32_t vertex) { return centre[vertex]; });
    if (const std::uint64_t span = total_span(row); span < least_span) {
      least_span = span;
      best = row;
      best_round = round;
    }
  }
  return best;
}

}  // namespace trawl::diagrams
