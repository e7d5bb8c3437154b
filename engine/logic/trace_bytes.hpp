#pragma once

// How a checkpoint holds a trace. The texts come first. The details lie further on in the same
// record, and an older checkpoint lacks them. Both readers throw DamagedBytes.

#include "engine/logic/trace.hpp"
#include "engine/support/bytes.hpp"

namespace trawl {

void write_trace_texts(ByteWriter& out, const Trace& trace);
Trace read_trace_texts(ByteReader& in);

void write_trace_details(ByteWriter& out, const Trace& trace);
// The trace has its texts.
void read_trace_details(ByteReader& in, Trace& trace);

}  // namespace trawl
