#pragma once

#include <string>

#include "engine/logic/trace.hpp"
#include "formats/logic/trace_view.hpp"

namespace trawl {

// Its input, and how long it is waited for.
std::string move_text(const Trace::Move& move);

// The first state, each step with what it changed, and the last state, in lines that fit the
// view's width. What would flood them is abridged, and so is the middle of a long trace.
std::string trace_text(const Trace& trace, const TraceView& view);

}  // namespace trawl
