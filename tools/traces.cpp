#include "tools/traces.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/logic/answer_text.hpp"
#include "formats/logic/trace_text.hpp"

namespace trawl {

void add_trace(const Trace& trace, const TraceView& view, Json& result) {
  Json& moves = result["trace"] = Json::array();
  for (const Trace::Move& move : trace.moves) {
    moves.push_back({{"input", move.input},
                     {"output", move.output},
                     {"state", move.state},
                     {"changes", move.changes}});
    if (view.watches()) moves.back()["watched"] = view.watched_changes(move);
    if (move.wait) moves.back()["wait"] = static_cast<double>(*move.wait) / kMillisecond;
    if (move.elapsed > 0) moves.back()["wait"] = move.elapsed;
  }
  result["initial_state"] = trace.initial_state;
  result["shortest"] = trace.shortest;
  if (trace.loop_start) result["loop_start"] = *trace.loop_start;
  if (trace.overrun) result["deadline_start"] = trace.overrun->from;
}

void add_violations(std::span<const Violation> violations, const TraceView& view, Json& result,
                    std::string& text) {
  Json& list = result["violations"] = Json::array();
  for (const auto& [id, counterexample] : violations) {
    add_trace(counterexample, view, list.emplace_back(Json{{"name", id}}));
    if (!text.ends_with('\n')) text += '\n';
    text += fmt::format("{}: violated\n{}", id, trace_text(counterexample, view));
  }
}

void add_vacuous(std::span<const Vacuity> vacuous, Json& result, std::string& text) {
  Json& list = result["vacuous"] = Json::array();
  for (const auto& [id, premises] : vacuous) {
    list.push_back({{"name", id}, {"unmet_premises", premises}});
    if (!text.ends_with('\n')) text += '\n';
    text += fmt::format("{}: vacuous\n{}", id, premises_text(premises));
  }
}

}  // namespace trawl
