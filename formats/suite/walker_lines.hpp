#pragma once

// Turns GraphWalker's walks into tests and back. A walk lists each vertex and edge that it visits,
// while a test's step is an edge together with its target. The two do not simply pair up: a jump
// between models puts two vertices in a row, and elements may have no name or the same name. So
// both directions follow the project's graph. They ask no guard; replaying the test does that.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/models/chart/walker_project.hpp"
#include "engine/testing/test_sink.hpp"

namespace trawl {

// One vertex or edge of a walk. What the file does not say is empty.
struct WalkerLine {
  std::string name;
  std::string input = {};  // trawl's name for an edge that has none
  std::string model = {}, id = {};
};

// Sends the lines two at a time: an input, and the output or state that follows it.
void send_line_pairs(std::span<const WalkerLine> lines, bool as_outputs, TestSink& sink);

// Adds the walk's steps to the test that has begun. `next_test` ends that test and begins another,
// where the walk goes on to a further model's start. From where the project has no such walk, the
// lines are sent as pairs, so that the test fails there. A walk that `skips_jumps` may take a
// partner's edge without listing the partner.
void send_walk(const WalkerProject& project, std::vector<WalkerLine> lines, bool skips_jumps,
               TestSink& sink, const std::function<void()>& next_test);

// Makes the walk of one test at a time.
class WalkMaker {
 public:
  explicit WalkMaker(const WalkerProject& project);

  void begin();
  void add(const TestStep& step);
  // Each named vertex of the shared states that the test visits is in the walk at least once, since
  // each has an assertion of its own.
  void finish(const std::function<void(const WalkerLine&)>& write);

 private:
  using ElementId = std::uint32_t;

  const WalkerProject::Element& at(ElementId id) const { return project_.elements[id]; }
  ElementId edge_for(const TestStep& step) const;
  ElementId jump_for(const TestStep& step) const;
  const WalkerProject::Start* later_start_for(ElementId edge) const;
  void jump(ElementId from, ElementId to, std::vector<ElementId>& walk) const;
  std::vector<ElementId> with_all_partners() const;

  const WalkerProject& project_;
  std::unordered_map<std::string_view, std::vector<ElementId>> edges_by_input_;
  // The numbers past the project's elements stand for `strays_`: steps that the project lacks.
  std::vector<ElementId> walk_;
  std::vector<WalkerLine> strays_;
  ElementId here_ = WalkerProject::kOutside;
};

}  // namespace trawl
