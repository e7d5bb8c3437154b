// What a constraint on one place costs. Each case explores a model whole and constrained, in turn,
// on one thread. `ratio` is the constrained time an edge over the whole model's, of the best runs.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <string>

#include <benchmark/benchmark.h>

#include "bench/nets.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/search/explore.hpp"
#include "formats/restrict.hpp"

namespace trawl {
namespace {

// Processor time, which other programs disturb less.
double nanoseconds_an_edge(const ModelPtr& model) {
  Job job({.threads = 1});
  const std::clock_t start = std::clock();
  const Exploration found = explore(model, job);
  const auto seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return 1e9 * seconds / static_cast<double>(found.edges + found.cut);
}

void compare(benchmark::State& state, const ModelPtr& whole, const std::string& constraint) {
  const ModelPtr constrained = restricted(whole, {.constraints = {constraint}});
  double plain = HUGE_VAL, cutting = HUGE_VAL;
  for ([[maybe_unused]] auto iteration : state) {
    plain = std::min(plain, nanoseconds_an_edge(whole));
    cutting = std::min(cutting, nanoseconds_an_edge(constrained));
  }
  state.counters["whole_ns"] = plain;
  state.counters["constrained_ns"] = cutting;
  state.counters["ratio"] = cutting / plain;
}

// The argument picks the place, which may hold at most `most` tokens.
void net(benchmark::State& state, const char* family, std::uint32_t size, unsigned most) {
  const petri::Net drawn = bench::scalable_net(family, size);
  const std::string& place = drawn.places[drawn.places.size() * state.range(0) / 4 + 1].name;
  state.SetLabel(place);
  compare(state, petri::make_model(drawn), place + " <= " + std::to_string(most));
}

// Six tokens, each of which counts to 12 on a place of its own.
void coloured_net(benchmark::State& state, const char* constraint) {
  using coloured::Net;
  Net drawn;
  drawn.declarations.push_back({"colset I = int; var n : I;"});
  for (std::uint32_t place = 0; place < 6; ++place) {
    const std::string number = std::to_string(place);
    drawn.places.push_back({.name = "p" + number, .colours = {"I"}, .initial = {"1`0"}});
    drawn.transitions.push_back({.name = "t" + number,
                                 .arcs = {{Net::Arc::Kind::input, place, {"n"}},
                                          {Net::Arc::Kind::output, place, {"(n+1) mod 12"}}}});
  }
  using enum coloured::Representation;
  const coloured::Settings settings{.representation = state.range(0) == 0 ? pooled : unfolded};
  compare(state, coloured::make_model(drawn, settings), constraint);
}

void places(benchmark::internal::Benchmark* cases) {
  cases->ArgName("place")->Arg(0)->Arg(2)->Iterations(5)->Unit(benchmark::kMillisecond);
}

void representations(benchmark::internal::Benchmark* cases) {
  cases->ArgName("unfolded")->Arg(0)->Arg(1)->Iterations(5)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(net, kanban_5, "kanban", 5, 4)->Apply(places);
BENCHMARK_CAPTURE(net, philosophers_13, "philosophers", 13, 1)->Apply(places);
BENCHMARK_CAPTURE(net, pipeline_21, "pipeline", 21, 1)->Apply(places);
BENCHMARK_CAPTURE(coloured_net, first_place, "{ms_to_col p0 <= 10}")->Apply(representations);
BENCHMARK_CAPTURE(coloured_net, last_place, "{ms_to_col p5 <= 10}")->Apply(representations);

}  // namespace
}  // namespace trawl
