#pragma once

// Packaged builds of Duktape cannot interrupt a script, so trawl compiles Duktape's source with
// this file in front of it.

#include <stdexcept>

#include <duktape.h>

namespace trawl {
// Each charges the running script's budget, and says whether it is spent.
bool charge_instructions(void* budget);
bool charge_native_step(void* budget);
}  // namespace trawl

#define DUK_USE_CPP_EXCEPTIONS
#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(budget) trawl::charge_instructions(budget)
// Reached by every call and by every step of a regular expression's backtracking.
#define DUK_USE_NATIVE_STACK_CHECK() trawl::charge_native_step(thr->heap->heap_udata)
// Two departures from the standard.
#undef DUK_USE_NONSTD_STRING_FROMCHARCODE_32BIT
#undef DUK_USE_NONSTD_JSON_ESC_U2028_U2029
