#include "engine/logic/passed_states.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/reached.hpp"
#include "engine/logic/safety.hpp"
#include "engine/model/passing_states.hpp"
#include "engine/model/state_codec.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/search/cluster/ranks.hpp"

namespace trawl {
namespace {

using Stay = PassingStates::Stay;

const PassingStates* passing_states_of(const Model& model) {
  const auto* wrapper = dynamic_cast<const Wrapper*>(&model);
  return wrapper != nullptr ? passing_states_of(wrapper->inner())
                            : dynamic_cast<const PassingStates*>(&model);
}

// What it can do to a formula that a state is active more often.
struct Sway {
  void add(Sway other) { *this = {helps || other.helps, harms || other.harms}; }

  bool helps = false, harms = false;
};

// By part: the states that the formula names, but for those that are known to be active at rest.
std::map<std::uint32_t, Sway> doubtful_states(const Model& model, const Formula& formula) {
  if (!formula.is_users) return {};
  const PassingStates* chart = passing_states_of(model);
  std::map<std::uint32_t, Sway> states;
  const auto note = [&](std::uint32_t part, Sway sway) {
    if (model.outline().parts[part].kind != Part::Kind::state) return;
    if (chart == nullptr || chart->stay_in(part) != Stay::rested) states[part].add(sway);
  };
  const auto note_script = [&](std::string_view text) {
    if (chart == nullptr) return;
    for (const std::uint32_t part : chart->states_in(text)) note(part, {true, true});
  };
  std::vector<Sway> sways(formula.nodes().size());
  sways.back().helps = true;
  for (Formula::NodeId id = sways.size(); id-- > 0;) {
    const Formula::Node& node = formula[id];
    const Sway same = sways[id], opposite{same.harms, same.helps}, either{true, true};
    for (const Formula::NodeId operand : node.operands)
      sways[operand].add(node.op == Formula::Op::negation ? opposite : same);
    const bool is_limit = node.op == Formula::Op::less || node.op == Formula::Op::at_most;
    for (const auto& [factor, quantity] : node.sum.terms) {
      if (quantity.kind == Quantity::Kind::expression) {
        note_script(quantity.value);
      } else {
        note(quantity.part, !is_limit ? either : factor < 0 ? same : opposite);
      }
    }
    if (node.op == Formula::Op::predicate) note_script(node.text);
  }
  return states;
}

[[noreturn]] void refuse_passed(const Model& model, std::uint32_t part) {
  throw InputError(fmt::format(
      "the state '{0}' is never active at rest, since each step that enters it also leaves it; "
      "ask whether a step passes through it with entered({0})",
      model.outline().parts[part].name));
}

// Lets the chart note what its first states do. Returns whether those were all. So a small chart
// gets the same refusals however early a search ends.
bool probe_first_states(const ModelPtr& model) try {
  constexpr std::uint64_t kProbedStates = 5'000;
  Job probe({.threads = 1, .max_states = kProbedStates}, Job::SharingMemory{});
  return !explore(model, probe).stopped;
} catch (const InputError&) {
  return false;  // a fault that lies beyond the answers does not bear on them
}

void share_notes(const Model& model, Ranks& ranks) {
  if (ranks.size() == 1) return;
  const std::unique_ptr<StateCodec> codec = model.codec();
  for (const std::string& notes : ranks.gather(codec->notes())) codec->add_notes(notes);
}

// Searches until the state is active at rest. Throws LimitReached.
bool comes_to_rest_in(const ModelPtr& model, std::uint32_t part, Job& job, Ranks& ranks) {
  Formula rests;
  rests.finally(Paths::some, rests.compare({{{1, {.part = part}}}}, Relation::greater, {}));
  Answer answer;
  answer_safety_questions(model, {{&rests, &answer}}, job, ranks, nullptr);
  share_notes(*model, ranks);
  return answer.holds == true;
}

}  // namespace

void refuse_passed_states(const Graph& graph, const Formula& formula, Job& job) {
  const Outline& outline = graph.outline();
  if (!outline.notes_entered || outline.is_flat() || graph.figures().stopped ||
      graph.figures().cut != 0)
    return;
  std::vector<std::uint32_t> named;
  for (const auto& [part, sway] : doubtful_states(*graph.model(), formula)) named.push_back(part);
  if (named.empty()) return;
  const std::vector<bool> entered = entered_parts(graph);
  std::erase_if(named, [&](std::uint32_t part) { return !entered[part]; });
  const std::vector<std::uint32_t> passed = never_held(graph, named, job);
  if (!passed.empty()) refuse_passed(*graph.model(), passed[0]);
}

void refuse_passed_states(const ModelPtr& model, const std::vector<Question>& questions, Job& job) {
  if (const auto* saved = dynamic_cast<const ExploredModel*>(model.get())) {
    for (const Question& question : questions)
      refuse_passed_states(saved->graph(), question.formula, job);
  }
  const PassingStates* chart = passing_states_of(*model);
  if (chart == nullptr) return;
  bool probed = false;
  for (const Question& question : questions) {
    for (const auto& [part, sway] : doubtful_states(*model, question.formula)) {
      if (!chart->cannot_rest_in(part)) continue;
      if (!std::exchange(probed, true)) probe_first_states(model);
      if (chart->stay_in(part) == Stay::only_passed) refuse_passed(*model, part);
    }
  }
}

void review_passed_states(const ModelPtr& model, const std::vector<Question>& questions, bool whole,
                          Answers& answers, Job& job, Ranks& ranks) {
  const PassingStates* chart = passing_states_of(*model);
  // Behind a cut, the chart may come to rest in any state.
  if (chart == nullptr || model->is_restricted()) return;
  share_notes(*model, ranks);
  const auto has_doubts = [&](const Question& one) {
    return !doubtful_states(*model, one.formula).empty();
  };
  if (std::ranges::none_of(questions, has_doubts)) return;
  whole = whole || probe_first_states(model);

  std::optional<std::uint32_t> in_doubt;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    Answer& answer = answers.list[i];
    for (const auto& [part, sway] : doubtful_states(*model, questions[i].formula)) {
      if (chart->stay_in(part) != Stay::only_passed) continue;
      if (whole || chart->cannot_rest_in(part)) refuse_passed(*model, part);
      if (answer.holds && !(*answer.holds ? sway.harms : sway.helps)) continue;
      try {
        if (answer.known()) {
          if (comes_to_rest_in(model, part, job, ranks)) continue;
          refuse_passed(*model, part);
        }
      } catch (const LimitReached& limit) {
        answer = {};
        if (!answers.stopped) answers.stopped = limit;
      }
      if (!in_doubt) in_doubt = part;
    }
  }
  if (!in_doubt || !answers.stopped) return;
  answers.stopped =
      LimitReached(answers.stopped->limit(),
                   fmt::format("{0}; so far, steps have only passed through the state '{1}', which "
                               "entered({1}) asks about",
                               answers.stopped->what(), model->outline().parts[*in_doubt].name));
}

}  // namespace trawl
