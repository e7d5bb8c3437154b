#include "formats/suite/result_traces.hpp"

#include <nlohmann/json.hpp>

#include "engine/model/datum.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

std::optional<std::string_view> text_at(const Datum& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) return std::nullopt;
  return found->get_ref<const std::string&>();
}

void add_trace(const Datum& result, ResultTraces& out) {
  const auto trace = result.find("trace");
  if (trace == result.end() || !trace->is_array()) return;
  const std::string number = std::to_string(out.traces.size() + 1);
  out.traces.begin_test(text_at(result, "name").value_or(number));
  for (const Datum& move : *trace) {
    TestStep step{text_at(move, "input").value_or(""), text_at(move, "output"),
                  text_at(move, "state")};
    step.refused = move.contains("refused");
    // A difference has its outputs as they were compared, and its last may be the other model's.
    if (out.are_tests) step.output.reset();
    out.traces.add_step(step);
  }
  out.traces.end_test();
}

}  // namespace

std::optional<ResultTraces> read_result_traces(const std::filesystem::path& path) {
  if (extension_of(path) != ".json") return std::nullopt;
  const Datum result = Datum::parse(read_text(path), nullptr, false);
  if (!result.is_object() || !result.contains("complete")) return std::nullopt;
  ResultTraces read{.are_tests = result.contains("differences")};
  add_trace(result, read);
  if (result.contains("pump")) add_trace(result["pump"], read);
  for (const char* key : {"results", "violations", "differences"}) {
    if (!result.contains(key)) continue;
    for (const Datum& one : result[key]) add_trace(one, read);
  }
  return read;
}

}  // namespace trawl
