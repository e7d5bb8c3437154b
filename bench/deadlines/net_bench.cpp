// What a deadline costs on a timed net of a million states. `ratio` is the time of the check over
// that of building the graph alone.

#include <cstdint>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "bench/timing.hpp"
#include "engine/graph/build.hpp"
#include "engine/logic/check.hpp"
#include "engine/models/coloured/model.hpp"
#include "formats/logic/formula_text.hpp"

namespace trawl {
namespace {

// Five workers, each busy and then idle for a time that it draws.
ModelPtr workers() {
  using coloured::Net;
  Net net;
  net.declarations.push_back({"colset U = unit timed;"});
  for (std::uint32_t worker = 0; worker < 5; ++worker) {
    const std::uint32_t idle = 2 * worker, busy = idle + 1;
    net.places.push_back({.name = fmt::format("Idle{}", worker), .colours = {"U"}, .initial = {"()"}});
    net.places.push_back({.name = fmt::format("Busy{}", worker), .colours = {"U"}});
    const auto move = [&](const char* name, std::uint32_t from, std::uint32_t to, std::uint32_t most) {
      net.transitions.push_back(
          {.name = fmt::format("{}{}", name, worker),
           .arcs = {{Net::Arc::Kind::input, from, {"()"}},
                    {Net::Arc::Kind::output, to, {fmt::format("()@+discrete(1,{})", most)}}}});
    };
    move("Start", idle, busy, 6 + worker);
    move("Stop", busy, idle, 4 + worker);
  }
  return coloured::make_model(std::move(net), {.time = TimeMode::relative});
}

void deadline(benchmark::State& state, const std::string& ltl) {
  const ModelPtr model = workers();
  Vocabulary names(model->outline());
  Job job;
  double checking = 0, building = 0;
  while (state.KeepRunning()) {
    const double taken = seconds_of([&] { check(model, {{ltl, parse_ltl(ltl, names)}}, job); });
    state.SetIterationTime(taken);
    checking += taken;
    building += seconds_of([&] { state.counters["states"] = build_graph(model, job).state_count(); });
  }
  state.counters["ratio"] = checking / building;
}

void once(benchmark::internal::Benchmark* one) {
  one->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}
BENCHMARK_CAPTURE(deadline, as_ctl, "G (Busy0 -> F<=10 Idle0)")->Apply(once);
BENCHMARK_CAPTURE(deadline, far_as_ctl, "G (Busy0 -> F<=1000000 Idle0)")->Apply(once);
BENCHMARK_CAPTURE(deadline, with_stopwatches, "G (Busy0 -> F<=10 Idle0 | F<=3 Idle1)")->Apply(once);

}  // namespace
}  // namespace trawl
