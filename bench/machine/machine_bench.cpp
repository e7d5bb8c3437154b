#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <unistd.h>

#include "bench/timing.hpp"
#include "engine/logic/check.hpp"
#include "engine/models/petri/net.hpp"
#include "engine/search/explore.hpp"
#include "formats/io/files.hpp"
#include "formats/load.hpp"
#include "formats/logic/formula_text.hpp"

namespace trawl {
namespace {

class ModelFile {
 public:
  ModelFile(std::string_view extension, std::string_view text)
      : path(std::filesystem::temp_directory_path() /
             fmt::format("trawl-bench-{}{}", getpid(), extension)) {
    OutputFile file(path);
    file.write(text);
    file.commit();
  }
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;
  ~ModelFile() { std::remove(path.c_str()); }

  const std::filesystem::path path;
};

// Times `ours`, and reports how many times as long as `peer` it takes.
template <class Ours, class Peer>
void race(benchmark::State& state, const Ours& ours, const Peer& peer) {
  double our_total = 0, peer_total = 0;
  while (state.KeepRunning()) {
    const double taken = seconds_of(ours);
    state.SetIterationTime(taken);
    our_total += taken;
    peer_total += seconds_of(peer);
  }
  state.counters["ratio"] = our_total / peer_total;
}

void DotAgainstGraphviz(benchmark::State& state) {
  constexpr int kInputs = 78, kOutputs = 150;
  std::mt19937 random(1);
  std::string text = "digraph {\n";
  for (int arc = 0; arc < state.range(0) * kInputs; ++arc) {
    text += fmt::format("s{} -> s{} [label=\"i{}/o{}\"];\n", arc / kInputs,
                        random() % state.range(0), arc % kInputs, random() % kOutputs);
  }
  const ModelFile file(".dot", text + "}\n");
  const std::string command = fmt::format("gc '{}' >/dev/null", file.path.string());
  race(
      state, [&] { load_model(file.path)->outline(); },
      [&] {
        if (std::system(command.c_str()) != 0) state.SkipWithError("gc failed");
      });
}
BENCHMARK(DotAgainstGraphviz)
    ->Arg(3410)
    ->UseManualTime()
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

// Parallel regions that each go round three states, and perhaps one event that resets them all.
void RegionsAgainstNet(benchmark::State& state) {
  constexpr std::uint32_t kLength = 3;
  const std::uint32_t states = state.range(0) * kLength;
  petri::Net net;
  std::string text = "<scxml><parallel id='all'>";
  if (state.range(1) != 0) text += "<transition event='reset' target='all'/>";
  petri::Net::Transition reset{"reset"};
  for (std::uint32_t id = 0; id < states; ++id) {
    const bool first = id % kLength == 0;
    const std::uint32_t next = id - id % kLength + (id + 1) % kLength;
    text +=
        fmt::format("{}<state id='s{}'><transition event='e{}' target='s{}'/></state>{}",
                    first ? "<state>" : "", id, id / kLength, next, next < id ? "</state>" : "");
    net.places.push_back({fmt::format("s{}", id), "", first ? 1U : 0U});
    net.transitions.push_back({fmt::format("t{}", id), "", {{id}, {next, petri::ArcKind::output}}});
    reset.arcs.push_back({id, petri::ArcKind::reset});
    if (first) reset.arcs.push_back({id, petri::ArcKind::output});
  }
  if (state.range(1) != 0) net.transitions.push_back(reset);
  const ModelFile file(".scxml", text + "</parallel></scxml>");
  Job job;
  Exploration of_chart, of_net;
  race(
      state, [&] { of_chart = explore(load_model(file.path), job); },
      [&] { of_net = explore(petri::make_model(net), job); });
  if (of_chart.states != of_net.states || of_chart.edges != of_net.edges)
    state.SkipWithError("the sizes differ");
  state.counters["states"] = static_cast<double>(of_chart.states);
}
BENCHMARK(RegionsAgainstNet)
    ->ArgNames({"regions", "reset"})
    ->Args({14, 0})
    ->Args({14, 1})
    ->UseManualTime()
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

// Ten timers that inputs start one after another. With the longest first, each can end at any place
// among the others. The baseline is the same chart with no measuring of time.
void TenTimers(benchmark::State& state) {
  std::vector delays{10, 30, 70, 150, 400, 1000, 2500, 7000, 20'000, 60'000};
  if (state.range(0) != 0) std::ranges::reverse(delays);
  std::string starts, regions;
  for (std::size_t i = 0; i < delays.size(); ++i) {
    starts += fmt::format(R"(<state id="s{0}"><transition event="next" target="s{1}">)"
                          R"(<send event="t{0}" delay="{2}ms"/></transition></state>)",
                          i, i + 1, delays[i]);
    regions += fmt::format(R"(<state><state id="a{0}"><transition event="t{0}" target="b{0}"/>)"
                           R"(</state><state id="b{0}"/></state>)",
                           i);
  }
  const ModelFile file(".scxml",
                       fmt::format(R"(<scxml><parallel><state>{}<state id="s10"/></state>)"
                                   "{}</parallel></scxml>",
                                   starts, regions));
  Job job;
  Exploration timed;
  race(
      state, [&] { timed = explore(load_model(file.path)->with_fewest_zones(job), job); },
      [&] { explore(load_model(file.path, {.time = TimeMode::ignore}), job); });
  state.counters["states"] = static_cast<double>(timed.states);
}
BENCHMARK(TenTimers)
    ->ArgName("longest_first")
    ->DenseRange(0, 1)
    ->UseManualTime()
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond);

// A sensor is polled every so many milliseconds, and confirms an occlusion after 20 s, beside a
// light with a timer of its own. The baseline is the same response without its deadline.
void Deadline(benchmark::State& state) {
  const ModelFile file(".scxml", fmt::format(R"xml(<scxml><parallel>
      <state><state id="ok"><transition event="occlude" target="occluded"/></state>
        <state id="occluded"><transition event="free" target="ok"/></state></state>
      <state><onentry><send event="poll" delay="{0}ms"/></onentry>
        <transition event="poll"><send event="poll" delay="{0}ms"/></transition></state>
      <state><state id="calm"><transition event="poll" cond="In('occluded')" target="suspect"/></state>
        <state id="suspect"><onentry><send id="c" event="confirm" delay="20s"/></onentry>
          <onexit><cancel sendid="c"/></onexit><transition event="confirm" target="alarm"/>
          <transition event="poll" cond="In('ok')" target="calm"/></state>
        <state id="alarm"><transition event="ack" target="calm"/></state></state>
      <state><state id="off"><transition event="press" target="on"/></state>
        <state id="on"><onentry><send id="l" event="dark" delay="7s"/></onentry>
          <onexit><cancel sendid="l"/></onexit><transition event="dark" target="off"/>
          <transition event="press" target="on"/></state></state></parallel></scxml>)xml",
                                             state.range(0)));
  const ModelPtr model = load_model(file.path);
  Vocabulary names(model->outline());
  Job job;
  const auto ask = [&](const char* deadline) {
    const std::string text = fmt::format("AG (occluded -> AF{} (alarm | ok))", deadline);
    check(model, {{text, parse_formula(text, names)}}, job);
  };
  race(
      state, [&] { ask("<=30s"); }, [&] { ask(""); });
  state.counters["states"] = static_cast<double>(explore(model, job).states);
}
BENCHMARK(Deadline)->ArgName("poll_ms")->Arg(1000)->Arg(100)->UseManualTime()->Iterations(3)->Unit(
    benchmark::kMillisecond);

}  // namespace
}  // namespace trawl
