#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/graph/adjacency.hpp"

namespace trawl {

// Somewhere on the runs that explain a test so far. The start is 0.
using Point = std::uint32_t;

// A step of a run.
struct Move {
  StateId source = kNoState;
  std::uint32_t choice = 0;  // its position among the arrows of the source
  std::uint32_t label = 0;
};

struct BelievedState {
  StateId state = kNoState;
  Point point = 0;  // as the recorder has numbered it, if there is one
};

// Is told how the suspension automaton has come to each state that it believes in.
class RunRecorder {
 public:
  virtual ~RunRecorder() = default;
  // A new test begins.
  virtual void clear() = 0;
  // Returns a new point.
  virtual Point extend(Point from, const Move& move) = 0;
  // The new point, which is not extended yet, is the same as the known one.
  virtual void merge(Point fresh, Point known) = 0;
  // A Tracker tries a step from this belief. What it has tried since the last end_step() is void.
  virtual void begin_step(std::span<const BelievedState> /*belief*/) {}
  // The step stands, and leads to this belief. The states still have the numbers of its moves.
  virtual void end_step(std::span<const BelievedState> /*belief*/) {}
};

// A step between two points.
struct Branch {
  Point from = 0;
  std::uint32_t choice = 0, label = 0;
  Point to = 0;
};

// Records the runs themselves.
class Trail final : public RunRecorder {
 public:
  void clear() override { branches_.resize(1); }
  Point extend(Point from, const Move& move) override;
  void merge(Point fresh, Point known) override { branches_[fresh].to = known; }

  // One run to the point.
  std::vector<Branch> path_to(Point end) const;
  // All runs to the points, sorted by `from`. Points are numbered anew, and some branch leads to
  // each from a lower one.
  std::vector<Branch> branches_to(std::span<const Point> ends) const;

 private:
  std::vector<Branch> branches_{Branch{}};  // by the point that each has made
};

}  // namespace trawl
