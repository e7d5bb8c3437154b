#include "engine/logic/deadlines/timed_graph.hpp"

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/logic/deadlines/timed_chart.hpp"
#include "engine/logic/deadlines/timed_net.hpp"
#include "engine/model/timing.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/support/setting.hpp"

namespace trawl {
namespace {

bool is_saved_graph(const Model& model) {
  const auto* wrapper = dynamic_cast<const Wrapper*>(&model);
  return wrapper != nullptr ? is_saved_graph(wrapper->inner())
                            : dynamic_cast<const ExploredModel*>(&model) != nullptr;
}

}  // namespace

void refuse_deadline_without_time() {
  throw InputError(
      fmt::format("the model has no clock, which a deadline needs. A timed .cpn file and a chart "
                  "with delays have one, unless {} is 'ignore'",
                  spelled(Setting::time_mode)));
}

void require_time(const Model& model) {
  if (model.outline().is_interfaced)
    throw InputError(
        "tests through an interface cannot aim at a deadline; `check` proves it on the model, and "
        "any test checks the model's own delays");
  if (has_timers(model.outline()) || model.waiting_time()) return;
  if (!is_saved_graph(model)) refuse_deadline_without_time();
  if (clock_of(model.outline())) return;
  throw InputError(
      "a deadline needs the times of the steps, and this saved graph has none: check the model "
      "itself. The graph of a timed net has them only if it was saved with its clock");
}

std::shared_ptr<const TimedGraph> timed_graph_of(const Graph& graph, Job& job) {
  require_time(*graph.model());
  if (has_timers(graph.outline())) return std::make_shared<TimedChart>(graph, job);
  return std::make_shared<TimedNet>(graph, job);
}

}  // namespace trawl
