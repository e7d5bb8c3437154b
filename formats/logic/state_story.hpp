#pragma once

// Follows the state along a trace, and puts into words what it holds and what each step changes.
//
// A step of a coloured net takes whole tokens and gives whole tokens, but its reader thinks of one
// token that changes or moves. So each token that a step takes is paired with the given one that is
// most like it: first on its own place, and then, if it is long, on any other. A pair is told by
// its differences. In a timed net, a stamp counts only while it lies in the future.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/logic/trace.hpp"
#include "formats/logic/trace_view.hpp"

namespace trawl {

class StateStory {
 public:
  // The view must outlive it.
  StateStory(const TraceView& view, const std::vector<Trace::Edit>& start);

  void follow(const Trace::Move& move);

  // In both lists, a value is abridged to `room` columns.
  // An item for each part that holds something.
  std::vector<std::string> contents(std::size_t room, bool only_changed = false) const;
  // Of the move that was followed last.
  std::vector<std::string> changes(const Trace::Move& move, std::size_t room) const;

  // Of a timed net: " at 50" if that move has advanced the clock, or " after 50" if there is none.
  std::string time_text(const Trace::Move& move) const;

 private:
  class StepWords;

  // Where stamps are relative, it stays 0.
  double now() const;

  const TraceView& view_;
  std::optional<std::uint32_t> clock_;  // of a net
  // By part: all that it has gained from nothing.
  std::map<std::uint32_t, Trace::Edit> first_, present_;
};

}  // namespace trawl
