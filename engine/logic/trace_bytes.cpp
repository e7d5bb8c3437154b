#include "engine/logic/trace_bytes.hpp"

#include <limits>
#include <string>
#include <vector>

namespace trawl {
namespace {

void write_edits(ByteWriter& out, const std::vector<Trace::Edit>& edits) {
  out.number(edits.size());
  for (const Trace::Edit& edit : edits) {
    out.number(edit.part).text(edit.name).number(static_cast<int>(edit.kind));
    out.number(edit.is_aside ? 1 : 0);
    for (const auto* tokens : {&edit.lost, &edit.gained}) {
      out.number(tokens->size());
      for (const auto& [value, count] : *tokens) out.text(value).number(count);
    }
  }
}

std::vector<Trace::Edit> read_edits(ByteReader& in) {
  std::vector<Trace::Edit> edits(in.count());
  for (Trace::Edit& edit : edits) {
    edit.part = in.number_below(std::numeric_limits<std::uint32_t>::max());
    edit.name = in.text();
    edit.kind =
        static_cast<Part::Kind>(in.number_below(static_cast<int>(Part::Kind::variable) + 1));
    edit.is_aside = in.number() != 0;
    for (auto* tokens : {&edit.lost, &edit.gained}) {
      tokens->resize(in.count());
      for (Trace::Tokens& some : *tokens) some = {std::string(in.text()), in.number()};
    }
  }
  return edits;
}

}  // namespace

void write_trace_texts(ByteWriter& out, const Trace& trace) {
  out.number(trace.moves.size());
  for (const Trace::Move& move : trace.moves) {
    out.number(move.changes.size());
    for (const std::string& change : move.changes) out.text(change);
    out.text(move.input).text(move.output).text(move.state);
  }
  out.text(trace.initial_state);
}

Trace read_trace_texts(ByteReader& in) {
  Trace trace;
  trace.moves.resize(in.count());
  for (Trace::Move& move : trace.moves) {
    move.changes.resize(in.count());
    for (std::string& change : move.changes) change = in.text();
    for (std::string* text : {&move.input, &move.output, &move.state}) *text = in.text();
  }
  trace.initial_state = in.text();
  return trace;
}

void write_trace_details(ByteWriter& out, const Trace& trace) {
  out.number(trace.shortest ? 1 : 0).number(trace.has_edits ? 1 : 0);
  write_edits(out, trace.start);
  for (const Trace::Move& move : trace.moves) {
    out.number(move.wait ? *move.wait + 1 : 0).real(move.elapsed).text(move.model);
    write_edits(out, move.edits);
  }
}

void read_trace_details(ByteReader& in, Trace& trace) {
  trace.shortest = in.number() != 0;
  trace.has_edits = in.number() != 0;
  trace.start = read_edits(in);
  for (Trace::Move& move : trace.moves) {
    const std::uint64_t wait = in.number_below(std::numeric_limits<Duration>::max());
    if (wait != 0) move.wait = wait - 1;
    move.elapsed = in.real();
    move.model = in.text();
    move.edits = read_edits(in);
  }
}

}  // namespace trawl
