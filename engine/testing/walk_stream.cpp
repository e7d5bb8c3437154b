#include "engine/testing/walk_stream.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/support/memory.hpp"
#include "engine/support/setting.hpp"

namespace trawl {

WalkStream::WalkStream(const Graph& graph, const TestOptions& options, TestStream& tests, Job& job)
    : graph_(graph),
      options_(options),
      tests_(tests),
      job_(job),
      ends_(ends_of(graph, options.ending)),
      names_(tests.wants_states() ? graph.state_count() : 0) {
  if (!options.roles.marked()) return;
  automaton_.emplace(system_.emplace(graph, options.roles), job, kUnlimited);
  if (ModelPtr whole = whole_of(*graph.model()); whole && options.ending == Ending::anywhere)
    crossing_.emplace(std::move(whole), options.roles, job);
}

void WalkStream::expect_steps(std::uint64_t at_least) {
  tests_.expect_steps(at_least);
  if (at_least >= names_.size() && !options_.roles.marked()) name_all_states();
}

void WalkStream::add(Walk walk, std::span<const Refusal> refusals) {
  constexpr std::size_t kBetweenChecks = 1 << 12;
  walk = completed(walk);
  if (options_.roles.marked()) return add_observed(walk);
  tests_.add(walk.size() + refusals.size(), [&](TestSink& sink) {
    for (std::size_t taken = 0;; ++taken) {
      for (; !refusals.empty() && refusals[0].after == taken; refusals = refusals.subspan(1)) {
        sink.add_step({.input = refusals[0].input, .refused = true});
      }
      if (taken == walk.size()) return;
      if (taken % kBetweenChecks == 0) job_.check();
      const Step& step = graph_.step_of(walk[taken]);
      TestStep texts{step.input, step.output};
      texts.model = graph_.outline().model_of(step);
      if (!names_.empty()) texts.state = name_of(graph_.target(walk[taken]));
      sink.add_step(texts);
    }
  });
}

// A test stops at the user's ending. With none, it takes the outputs that its last input causes.
Walk WalkStream::completed(Walk walk) {
  const StateId last = walk.empty() ? kInitialState : graph_.target(walk.back());
  const bool settling = options_.roles.marked() && options_.ending == Ending::anywhere;
  if (settling ? is_stable(last) : ends_[last]) return walk;
  if (!test_graph_) scout_.emplace(test_graph_.emplace(graph_, ends_, kUnlimited, job_));
  longer_.assign(walk.begin(), walk.end());
  if (settling) {
    // Internal steps may circle for ever, and then silence has to do.
    const auto is_settled = [&](EdgeId /*edge*/, StateId target) { return is_stable(target); };
    const auto is_silent = [&](EdgeId /*edge*/, StateId target) {
      return automaton_->is_silent(target);
    };
    const auto is_unprompted = [&](EdgeId edge, StateId /*target*/) {
      return !system_->seen(graph_.label(edge)).is_input();
    };
    if (!scout_->extend(longer_, is_settled, is_unprompted) && !automaton_->is_silent(last)) {
      scout_->extend(longer_, is_silent, is_unprompted);
    }
  } else if (test_graph_->can_end(last)) {
    test_graph_->lead_out(longer_);
  } else {
    throw InputError(
        fmt::format("this criterion needs a test that reaches '{}', from where it "
                    "cannot end as {} asks",
                    graph_.state_name(last), spelled(Setting::ending)));
  }
  return longer_;
}

bool WalkStream::is_stable(StateId state) {
  return automaton_->is_stable(state) && std::ranges::all_of(graph_.cuts(state), [&](LabelId cut) {
           return options_.roles.of(graph_.cut_steps()[cut]) == Role::input;
         });
}

// Where this is not possible, the test names a last state that is not silent, and so does not wait
// for silence.
bool WalkStream::add_across_cuts(Walk walk) {
  if (!crossing_ || is_stable(walk.empty() ? kInitialState : graph_.target(walk.back())))
    return false;
  const std::optional<CutCrossing::Run> run = crossing_->settled(graph_, walk);
  if (!run) return false;
  const std::vector<ObservedStep> steps = observe(run->steps, options_.roles);
  std::vector<std::string> names(run->steps.size() + 1);
  std::string states;
  for (const ObservedStep& step : steps)
    states += names[step.end] = crossing_->state_name(run->targets[step.end - 1]);
  tests_.add_observed(steps, std::move(states),
                      [&](std::size_t taken) -> std::string_view { return names[taken]; });
  return true;
}

void WalkStream::add_observed(Walk walk) {
  if (add_across_cuts(walk)) return;
  std::vector<const Step*> run;
  for (const EdgeId edge : walk) run.push_back(&graph_.step_of(edge));
  const std::vector<ObservedStep> steps = observe(run, options_.roles);
  const auto state_after = [&](std::size_t taken) { return graph_.target(walk[taken - 1]); };
  std::string states;
  for (const ObservedStep& step : steps) (states += std::to_string(state_after(step.end))) += ' ';
  tests_.add_observed(steps, std::move(states), [&](std::size_t taken) -> std::string_view {
    return name_of(state_after(taken));
  });
}

void WalkStream::name_all_states() {
  constexpr std::size_t kGrain = 1024;
  if (names_.empty() || std::exchange(all_named_, true)) return;
  require_memory(names_.size() * name_of(names_.size() - 1).size());
  job_.for_each_block(names_.size(), kGrain, [&](std::size_t begin, std::size_t end, unsigned) {
    graph_.for_each_state(begin, end, [&](StateId state, StateView packed) {
      names_[state] = graph_.model()->state_name(packed);
    });
  });
}

const std::string& WalkStream::name_of(StateId state) {
  if (names_[state].empty()) names_[state] = graph_.state_name(state);
  return names_[state];
}

}  // namespace trawl
