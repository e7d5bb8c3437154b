#include "engine/testing/editing/suite_update.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "engine/model/named_input.hpp"
#include "engine/model/short_names.hpp"
#include "engine/support/bytes.hpp"
#include "engine/testing/conformance/input_names.hpp"
#include "engine/testing/conformance/replay.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "engine/testing/conformance/test_reader.hpp"
#include "engine/testing/conformance/tracker.hpp"

namespace trawl {
namespace {

// Follows one test at a time, and tells each step as the model now has it.
class Respeller {
 public:
  Respeller(const ModelPtr& model, const Roles& roles, NameMatch match, const Job& job)
      : model_(model, roles, {.asks = true}, job), match_(match), job_(job) {}

  void start() {
    texts_.clear();
    belief_ = {{graph_.initial()}};
  }

  // Gives the step the input that it means, if the model takes that here.
  bool find_input(TestStep& step) {
    job_.check();
    automaton_.bound_memory(belief_);
    if (graph_.marked()) automaton_.after_outputs(belief_, "", nullptr);
    if (automaton_.allows(belief_, graph_.input_id(step.input))) return true;
    return find_among(true, step.input);
  }

  // Takes the step's input, if it has one, and then its outputs. If the model has others, it stays
  // where it is and returns false, unless the step is to get those.
  bool follow(TestStep& step, bool renews_outputs) {
    return graph_.marked() ? follow_marked(step, renews_outputs)
                           : follow_plain(step, renews_outputs);
  }

 private:
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

  bool find_among(bool inputs, std::string_view& text) {
    std::set<std::string> all;
    for (const BelievedState one : belief_) {
      for (const Arrow& arrow : graph_.arrows(one.state)) {
        if (inputs ? arrow.is_input() : arrow.is_output())
          all.insert(graph_.texts()[inputs ? arrow.input : arrow.output]);
      }
    }
    const std::vector<std::string> possible(all.begin(), all.end());
    const std::vector<std::size_t> meant = steps_meant_by(text, possible, match_);
    if (meant.size() > 1 && match_ == NameMatch::shortened) {
      throw InputError(fmt::format("'{}' can mean '{:.200}' or '{:.200}'; say which", text,
                                   possible[meant[0]], possible[meant[1]]));
    }
    if (!meant.empty()) text = keep(possible[meant[0]]);
    return !meant.empty();
  }

  bool follow_plain(TestStep& step, bool renews_outputs) {
    const StateId state = belief_[0].state;
    const TextId input = graph_.input_id(step.input);
    StateId source = graph_.asked(state, input, kNoText).value_or(state);
    if (const auto explained =
            step.output ? graph_.asked(state, input, graph_.output_id(*step.output)) : std::nullopt;
        explained && !graph_.arrows(*explained).empty())
      source = *explained;
    std::vector<const Arrow*> ways;
    for (const Arrow& arrow : graph_.arrows(source)) {
      if (arrow.input != input) continue;
      graph_.target(source, arrow);
      ways.push_back(&arrow);
    }
    const auto model_of = [&](const Arrow* way) {
      return graph_.model_name(graph_.model_of_arrow(*way));
    };
    const Arrow* best = std::ranges::max(ways, {}, [&](const Arrow* way) {
      return std::tuple(step.model == model_of(way), step.output == graph_.output_text(way->output),
                        ways.size() > 1 && step.state == graph_.state_name(way->target));
    });
    const Arrow taken = *best;
    belief_ = {{taken.target}};
    if (!renews_outputs) return true;
    if (!step.model.empty()) step.model = model_of(best);
    if (step.output || ways.size() > 1) step.output = keep(graph_.texts()[taken.output]);
    if (step.state || ways.size() > 1) step.state = keep(graph_.state_name(taken.target));
    return true;
  }

  bool follow_outputs(TestStep& step) {
    std::string said;
    for (std::string_view rest = *step.output; !rest.empty();) {
      const std::size_t gap = std::min(rest.find(Roles::kBetweenOutputs), rest.size());
      std::string_view word = rest.substr(0, gap);
      rest.remove_prefix(std::min(gap + Roles::kBetweenOutputs.size(), rest.size()));
      automaton_.after_outputs(belief_, "", nullptr);
      find_among(false, word);
      automaton_.after_outputs(belief_, word, nullptr);
      Roles::append_output(said, word);
    }
    automaton_.after_outputs(belief_, "", nullptr);
    step.output = keep(std::move(said));
    return !belief_.empty();
  }

  bool follow_marked(TestStep& step, bool renews_outputs) {
    Belief after = belief_;
    if (!is_opening(step))
      automaton_.after_input(belief_, graph_.input_id(step.input), kNoText, after, nullptr);
    belief_ = after;
    if (!step.output) return automaton_.after_outputs(belief_, std::nullopt, nullptr), true;
    const bool is_allowed = follow_outputs(step);
    if (!renews_outputs) return is_allowed;
    step.state.reset();
    automaton_.after_silence(belief_);
    if (!belief_.empty()) return true;
    Random random(job_.seed());
    const auto [outputs, end, hurried] = automaton_.draw_answer(after[0].state, random);
    step.output = keep(outputs);
    if (hurried) step.state = keep(graph_.state_name(end));
    belief_ = {{end}};
    return true;
  }

  ObservedModel model_;
  ModelGraph& graph_ = model_.graph;
  SuspensionAutomaton& automaton_ = model_.automaton;
  NameMatch match_;
  const Job& job_;
  Belief belief_;
  std::deque<std::string> texts_;  // of the present test
};

std::vector<TestStep> steps_of(const Suite& suite, std::size_t test) {
  std::vector<TestStep> steps(suite.test(test).size());
  for (std::size_t at = 0; at < steps.size(); ++at) steps[at] = suite.step_of(test, at);
  return steps;
}

void add_test(Suite& suite, std::string_view name, std::optional<std::string_view> start_output,
              const std::vector<TestStep>& steps) {
  suite.begin_test(name);
  if (start_output) suite.add_start_output(*start_output);
  for (const TestStep& step : steps) suite.add_step(step);
  suite.end_test();
}

bool has_short_names(const Outline& outline, const Suite& suite) {
  if (!outline.inputs_name_transitions()) return false;
  std::set<std::string_view> shorter;
  for (const Transition& transition : outline.transitions) {
    if (const auto forms = short_names_of(transition.name))
      shorter.insert({forms->own, forms->without_page, forms->without_instance});
  }
  const auto is_short = [&](const std::string& text) { return shorter.contains(name_in(text)); };
  return std::ranges::any_of(suite.inputs().list(), is_short) ||
         std::ranges::any_of(suite.outputs().list(), is_short);
}

struct Changes {
  std::string text() const {
    std::vector<std::string> parts;
    const auto add = [&](const std::vector<std::size_t>& steps, std::string_view what) {
      if (steps.size() == 1) parts.push_back(fmt::format("step {} {}", steps[0], what));
      if (steps.size() > 1)
        parts.push_back(fmt::format("step {} {}, as do {} more", steps[0], what, steps.size() - 1));
    };
    add(renamed, "gets a new name");
    add(answered, "gets a new output");
    add(lost, "goes, since it is not possible");
    add(taken, "goes, since it is no longer refused");
    return parts.empty() ? "its start or its waits" : fmt::to_string(fmt::join(parts, "; "));
  }

  std::vector<std::size_t> renamed, answered, lost, taken;  // the old steps, from 1
};

std::vector<TestStep> renewed(std::vector<TestStep> old, bool is_marked, Respeller& model,
                              Changes& changes) {
  const bool lacks_opening = is_marked && (old.empty() || !is_opening(old[0]));
  if (lacks_opening)
    old.insert(old.begin(),
               {.output = old.empty() || old[0].output ? std::optional("") : std::nullopt});
  std::vector<TestStep> steps;
  model.start();
  for (std::size_t at = 0; at < old.size(); ++at) {
    const std::size_t number = lacks_opening ? std::max<std::size_t>(at, 1) : at + 1;
    TestStep step = old[at];
    step.wait.reset();
    const bool opens = is_marked && at == 0;
    if (!opens && model.find_input(step) == step.refused) {
      (step.refused ? changes.taken : changes.lost).push_back(number);
      continue;
    }
    if (!step.refused) model.follow(step, true);
    if (step.input != old[at].input) changes.renamed.push_back(number);
    if (old[at].output && step.output != old[at].output) changes.answered.push_back(number);
    if (!opens || !step.output.value_or("").empty()) steps.push_back(step);
  }
  return steps;
}

std::string key_of(const std::vector<TestStep>& steps) {
  ByteWriter key;
  for (const TestStep& step : steps)
    key.text(step.input).text(step.output.value_or("")).number(step.refused ? 1 : 0);
  return std::move(key.bytes);
}

}  // namespace

Suite with_full_names(const ModelPtr& model, Suite suite, const Roles& roles, Job& job) {
  if (!has_short_names(model->outline(), suite)) return suite;
  Respeller respeller(judging_model(model), roles, NameMatch::shortened, job);
  Suite full = suite.without_tests();
  for (std::size_t test = 0; test < suite.size(); ++test) {
    std::vector<TestStep> steps = steps_of(suite, test);
    respeller.start();
    try {
      for (TestStep& step : steps) {
        const bool opens = roles.marked() && &step == steps.data() && is_opening(step);
        if (!opens && respeller.find_input(step) == step.refused) break;
        if (!step.refused && !respeller.follow(step, false)) break;
      }
    } catch (const InputError& error) {
      throw InputError({.element = "test '" + suite.name(test) + "'"}, error.what());
    }
    add_test(full, suite.name(test), suite.start_output(test), steps);
  }
  return full;
}

UpdatedSuite update_suite(const ModelPtr& model, const Suite& suite, const Roles& roles, Job& job) {
  using enum TestUpdate::Fate;
  const std::vector<TestRun> runs = replay(model, suite, roles, job, Explanations::none).runs;
  Respeller respeller(model, roles, NameMatch::renamed, job);
  UpdatedSuite made{suite.without_tests(), std::vector<TestUpdate>(suite.size())};
  std::map<std::string, std::size_t> known;  // the first test with these steps
  for (std::size_t test = 0; test < suite.size(); ++test) {
    if (!runs[test].failed()) known.emplace(key_of(steps_of(suite, test)), test);
  }
  const std::string start_output(roles.start_output(model->outline()));
  for (std::size_t test = 0; test < suite.size(); ++test) {
    if (!runs[test].failed()) {
      suite.send(test, made.suite);
      continue;
    }
    Changes changes;
    const auto steps = renewed(steps_of(suite, test), roles.marked(), respeller, changes);
    const auto start = suite.start_output(test) ? std::optional(start_output) : std::nullopt;
    const auto is_refusal = [](const TestStep& step) { return step.refused; };
    const auto [twin, is_new] = known.emplace(key_of(steps), test);
    if (!changes.lost.empty() && std::ranges::all_of(steps, is_refusal)) {
      made.tests[test] = {dropped, "none of its steps is possible"};
    } else if (steps.empty() && !start) {
      made.tests[test] = {dropped, changes.text()};
    } else if (!is_new) {
      made.tests[test] = {
          dropped, fmt::format("{}; it then repeats {}", changes.text(), suite.name(twin->second))};
    } else {
      made.tests[test] = {changed, changes.text()};
      add_test(made.suite, suite.name(test), start, steps);
    }
  }
  return made;
}

}  // namespace trawl
