#include "engine/mutation/judge/transcript.hpp"

#include <algorithm>
#include <functional>

#include "engine/graph/path_search.hpp"
#include "engine/support/assertion.hpp"

namespace trawl::mutation {
namespace {

bool has_output(Arrows arrows, TextId output) {
  return std::ranges::find(arrows, output, &Arrow::output) != arrows.end();
}

// The fewest outputs after which silence may follow, unless they leave what has been explored.
std::optional<std::vector<Arrow>> way_to_silence(const Reference& reference, StateId start) {
  const auto unprompted = [&](StateId state) {
    return reference.is_expanded(state) ? reference.arrows(state, kNoText) : Arrows();
  };
  const auto outputs = [&](StateId state, const auto& follow) {
    for (const Arrow& arrow : unprompted(state)) {
      if (is_said(arrow)) follow(arrow, arrow.target);
    }
  };
  return PathSearch<Arrow>().nearest(
      start, outputs, [&](StateId state) { return has_output(unprompted(state), kSilence); });
}

// A test goes on until the model may be silent. Where the run gives an input without waiting for a
// silence that the model may keep, the step before names its state, which says that it hurries.
void write_marked_steps(Subject& subject, std::span<const Arrow> run, TestSink& sink) {
  const Reference& reference = subject.reference();
  std::vector<Arrow> whole(run.begin(), run.end());
  const bool is_over = run.back().output == kRefused || run.back().output == kSilence;
  const auto rest = is_over ? std::vector<Arrow>() : way_to_silence(reference, run.back().target);
  if (rest) whole.insert(whole.end(), rest->begin(), rest->end());

  TestStep step;
  std::string outputs;
  StateId state = reference.initial;
  const auto end_step = [&](bool hurries) {
    const std::string name = hurries ? subject.state_name(state) : "";
    if (!step.refused) step.output = outputs;
    if (hurries) step.state = name;
    sink.add_step(step);
    outputs.clear();
  };
  for (bool opening = true; const Arrow& arrow : whole) {
    if (is_said(arrow)) Roles::append_output(outputs, reference.outputs[arrow.output]);
    if (arrow.is_input()) {
      const Arrows unprompted = reference.arrows(state, kNoText);
      const bool hurries =
          has_output(unprompted, kSilence) && std::ranges::any_of(unprompted, is_said);
      // An opening step that lists no output is implied, but not before a refusal.
      if (!opening || hurries || !outputs.empty() || arrow.output == kRefused) end_step(hurries);
      opening = false;
      step = {.input = reference.inputs[arrow.input], .refused = arrow.output == kRefused};
    }
    state = arrow.target;
  }
  end_step(!rest);
}

}  // namespace

Transcriber::Transcriber(Subject& subject, const Suite& suite, const Job& job)
    : subject_(subject), suite_(suite), job_(job), picker_(subject, suite) {
  if (subject.automaton() != nullptr) marked_reader_.emplace(*subject.automaton(), suite, &trail_);
}

std::optional<Misfit> Transcriber::read(std::span<const SuiteStep> test, std::vector<Arrow>& run) {
  run.clear();
  if (marked_reader_) {
    const Reading& reading = marked_reader_->as_tested(test);
    if (is_failure(reading.verdict)) {
      return Misfit{reading.verdict, reading.steps_passed,
                    subject_.automaton()->system().state_name(reading.belief.front().state)};
    }
    observe(reading, test, run);
    return std::nullopt;
  }
  for (StateId state = subject_.initial(); const SuiteStep& step : test) {
    job_.check();
    const Verdict verdict = picker_.pick(state, step);
    if (is_failure(verdict)) return Misfit{verdict, run.size(), subject_.state_name(state)};
    run.push_back(step.refused ? Arrow{picker_.input_of(step), kRefused, state}
                               : *picker_.picked()[0]);
    state = run.back().target;
  }
  return std::nullopt;
}

// A step may leave its outputs out, so they are taken from one run that explains the test.
void Transcriber::observe(const Reading& reading, std::span<const SuiteStep> test,
                          std::vector<Arrow>& run) {
  TransitionSystem& model = subject_.automaton()->system();
  std::vector<Arrow> taken;
  for (const Branch& branch : trail_.path_to(reading.belief.front().point)) {
    const StateId source = taken.empty() ? model.initial() : taken.back().target;
    taken.push_back(model.arrows(source)[branch.choice]);
  }

  // An input that no state of the belief has is refused without an arrow.
  const auto see = [&](TextId input, TextId output) {
    const StateId belief = run.empty() ? subject_.initial() : run.back().target;
    const Arrows ways = subject_.arrows_for(belief, input);
    const auto way = std::ranges::find(ways, output, &Arrow::output);
    TRAWL_ASSERT(way != ways.end() || output == kRefused);
    run.push_back(way != ways.end() ? *way : Arrow{input, kRefused, belief});
  };
  auto next = taken.begin();
  const auto listen = [&](bool hurries) {
    for (; next != taken.end() && !next->is_input(); ++next) {
      if (next->is_output()) see(kNoText, next->output);
    }
    see(kNoText, hurries ? kHurry : kSilence);
  };
  for (std::size_t at = 0; at < test.size(); ++at) {
    const bool opening = at == 0 && is_opening(suite_.texts_of(test[0]));
    if (at == 0 && !opening) listen(reading.hurries_at_start);
    if (!opening) see(picker_.input_of(test[at]), test[at].refused ? kRefused : kNoText);
    if (test[at].refused) continue;
    // Only internal steps lie between a refusal and the next input.
    if (!opening) next = std::find_if(next, taken.end(), std::mem_fn(&Arrow::is_input)) + 1;
    listen(reading.hurries[at]);
  }
}

void write_steps(Subject& subject, std::span<const Arrow> run, TestSink& sink) {
  const Reference& reference = subject.reference();
  if (reference.marked) return write_marked_steps(subject, run, sink);
  for (const Arrow& step : run) {
    const std::string& input = reference.inputs[step.input];
    if (step.output == kRefused) {
      sink.add_step({.input = input, .refused = true});
    } else {
      sink.add_step({input, reference.outputs[step.output], subject.state_name(step.target)});
    }
  }
}

Suite test_of(Subject& subject, std::span<const Arrow> run) {
  Suite suite;
  begin_model_test(suite, "", subject.reference().start_output);
  write_steps(subject, run, suite);
  suite.end_test();
  return suite;
}

}  // namespace trawl::mutation
