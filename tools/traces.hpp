#pragma once

#include <span>
#include <string>

#include "engine/testing/violations.hpp"
#include "formats/logic/trace_view.hpp"
#include "tools/json.hpp"

namespace trawl {

// Sets the keys `trace`, `initial_state`, `shortest` and `loop_start` of a result.
void add_trace(const Trace& trace, const TraceView& view, Json& result);

// Sets the key `violations` of a result, and adds each violation with its counterexample to the
// text.
void add_violations(std::span<const Violation> violations, const TraceView& view, Json& result,
                    std::string& text);

// Likewise the key `vacuous`, with the premises that are never true.
void add_vacuous(std::span<const Vacuity> vacuous, Json& result, std::string& text);

}  // namespace trawl
