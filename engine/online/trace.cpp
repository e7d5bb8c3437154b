#include "engine/online/trace.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "engine/testing/conformance/test_reader.hpp"

namespace trawl::online {
namespace {

std::unordered_map<std::uint64_t, std::size_t> last_visits(std::span<const HistoryStep> steps) {
  std::unordered_map<std::uint64_t, std::size_t> last;
  for (std::size_t at = 0; at < steps.size(); ++at) last[steps[at].place] = at;
  return last;
}

}  // namespace

History history_of(const Suite& suite, std::size_t test, ObservedModel& model) {
  Texts& texts = model.graph.texts();
  const bool marked = model.graph.marked();
  // A sampled model answers otherwise each time, so its tests cannot be read in advance.
  const Reading reading =
      marked && !model.graph.samples()
          ? MarkedTestReader(model.automaton, suite, nullptr).as_tested(suite.test(test))
          : Reading();
  History trace;
  for (std::size_t at = 0; const SuiteStep& held : suite.test(test)) {
    const TestStep step = suite.texts_of(held);
    if (at == 0 && reading.hurries_at_start) {
      trace.push_back({.output = step.output ? texts.intern("") : kNoText, .hurried = true});
    }
    const bool opening = marked && at == 0 && is_opening(step);
    const bool hurried = at < reading.hurries.size() && reading.hurries[at];
    trace.push_back({opening ? kNoText : texts.intern(step.input),
                     step.output ? texts.intern(*step.output) : kNoText, step.refused, hurried});
    trace.back().model = model.graph.model_id(step.model);
    ++at;
  }
  return trace;
}

std::vector<Loop> loops_in(std::span<const HistoryStep> steps) {
  const auto last = last_visits(steps);
  std::unordered_map<std::uint64_t, std::size_t> previous;
  std::vector<Loop> loops;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const auto [before, first] = previous.try_emplace(steps[at].place, at);
    if (first) continue;
    loops.push_back({before->second, at});
    if (const std::size_t end = last.at(steps[at].place); end != at) {
      loops.push_back({before->second, end});
    }
    before->second = at;
  }
  return loops;
}

History without_loops(std::span<const HistoryStep> steps) {
  const auto last = last_visits(steps);
  History cut;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    at = last.at(steps[at].place);
    cut.push_back(steps[at]);
  }
  return cut;
}

bool Retracer::take(const HistoryStep& step) {
  if (step.refused) return tracker_.refuse(step.input);
  return step.input != kNoText && step.output != kNoText &&
         tracker_.follow(step.input, {graph_.texts()[step.output], true}, {step.model});
}

StateId Retracer::state_after(std::span<const HistoryStep> steps) {
  tracker_.open({std::nullopt, true});
  for (const HistoryStep& step : steps) take(step);
  return tracker_.belief().back().state;
}

std::map<std::size_t, std::string> Retracer::names_at_forks(const History& trace) {
  std::map<std::size_t, std::string> names;
  std::vector<bool> moves;  // by step
  tracker_.open({});
  for (const HistoryStep& step : trace) {
    const bool from_several = tracker_.belief().size() > 1, allowed = take(step);
    if (allowed && (from_several || tracker_.belief().size() > 1)) names[moves.size()];
    moves.push_back(allowed && !step.refused);
  }
  if (names.empty() || graph_.samples()) return {};

  const std::vector<Branch> run = trail_.path_to(tracker_.belief().front().point);
  StateId state = graph_.initial();
  for (std::size_t at = 0, taken = 0; at < moves.size(); ++at) {
    if (graph_.is_large()) graph_.forget({&state, 1});
    if (moves[at]) state = graph_.target(state, graph_.arrows(state)[run[taken++].choice]);
    if (const auto fork = names.find(at); fork != names.end())
      fork->second = graph_.state_name(state);
  }
  return names;
}

void Retracer::send(std::string_view name, const History& trace, bool name_states, TestSink& sink) {
  const auto names = name_states && !graph_.marked() && sink.wants_states()
                         ? names_at_forks(trace)
                         : std::map<std::size_t, std::string>();
  const Texts& texts = graph_.texts();
  begin_model_test(sink, name, graph_.roles().start_output(graph_.model()->outline()));
  for (std::size_t at = 0; at < trace.size(); ++at) {
    TestStep step{.refused = trace[at].refused};
    if (trace[at].input != kNoText) step.input = texts[trace[at].input];
    if (trace[at].output != kNoText) step.output = texts[trace[at].output];
    step.model = graph_.model_name(trace[at].model);
    if (const auto fork = names.find(at); fork != names.end()) step.state = fork->second;
    sink.add_step(step);
  }
  sink.end_test();
}

}  // namespace trawl::online
