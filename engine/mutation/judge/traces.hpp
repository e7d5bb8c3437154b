#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/mutation/subject.hpp"
#include "engine/testing/suite.hpp"

namespace trawl::mutation {

using Position = std::uint32_t;
inline constexpr Position kNowhere = ~Position{0};

// A suite as the original runs it: one row of steps, in which those at one site are chained.
class Traces {
 public:
  // After each test comes a step without a target.
  struct Visit : Arrow {
    Position next = kNowhere;  // at the same site
  };

  // Throws InputError if a test fails on the original. May explore the subject further.
  Traces(Subject& subject, const Suite& suite, Job& job, const std::string& file = {});

  std::uint32_t size() const { return starts_.size() - 1; }
  std::uint64_t steps() const { return visits_.size() - size(); }
  // The tests that have steps. An empty one never passes, and kills only by the start's output.
  std::uint32_t runs() const { return runs_; }
  Position start(std::uint32_t test) const { return starts_[test]; }
  std::span<const Visit> test(std::uint32_t test) const {
    return {visits_.data() + starts_[test], visits_.data() + starts_[test + 1] - 1};
  }
  std::uint32_t test_at(Position position) const;
  const Visit* visits() const { return visits_.data(); }
  Position first_at(Site site) const;
  // The original's state after the last test.
  StateId last_state() const { return last_state_; }

  void begin_test();
  // Adds a step of the original, or a refusal, to the last test.
  void append(const Arrow& step);

 private:
  static constexpr Position kMilestone = 16;

  struct Chain {
    Position first = kNowhere, last = kNowhere;
  };

  void end_with_mark();

  const Reference& reference_;
  std::vector<Visit> visits_;
  std::vector<Position> starts_{0};
  std::vector<std::uint32_t> milestones_;  // the test at every kMilestone-th position
  std::uint32_t runs_ = 0;
  StateId last_state_ = kNoState;
  std::vector<Chain> by_arrow_;  // the first of its site
  std::unordered_map<Word, Chain> by_refusal_;
};

}  // namespace trawl::mutation
