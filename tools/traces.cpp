#include "tools/traces.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "formats/logic/judgement_text.hpp"
#include "formats/logic/trace_text.hpp"

namespace trawl {

void add_trace(const Trace& trace, Json& result) {
  Json& moves = result["trace"] = Json::array();
  for (const Trace::Move& move : trace.moves) {
    moves.push_back({{"input", move.input},
                     {"output", move.output},
                     {"state", move.state},
                     {"changes", move.changes}});
    if (move.wait) moves.back()["wait"] = static_cast<double>(*move.wait) / kMillisecond;
  }
  result["initial_state"] = trace.initial_state;
  if (trace.loop_start) result["loop_start"] = *trace.loop_start;
}

void add_violations(std::span<const Violation> violations, Json& result, std::string& text) {
  Json& list = result["violations"] = Json::array();
  for (const auto& [id, counterexample] : violations) {
    add_trace(counterexample, list.emplace_back(Json{{"name", id}}));
    if (!text.ends_with('\n')) text += '\n';
    text += fmt::format("{}: violated\n{}", id, trace_text(counterexample));
  }
}

void add_vacuous(std::span<const Vacuity> vacuous, Json& result, std::string& text) {
  Json& list = result["vacuous"] = Json::array();
  for (const auto& [id, premises] : vacuous) {
    list.push_back({{"name", id}, {"unmet_premises", premises}});
    if (!text.ends_with('\n')) text += '\n';
    text += judgement_text({id, {.holds = true, .unmet_premises = premises}}, "");
  }
}

}  // namespace trawl
