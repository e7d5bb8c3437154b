#pragma once

#include <string>

#include "engine/logic/trace.hpp"

namespace trawl {

// Its input, and how long it is waited for.
std::string move_text(const Trace::Move& move);

// A line for each step, with what it changed. The middle of a long trace is left out.
std::string trace_text(const Trace& trace);

}  // namespace trawl
