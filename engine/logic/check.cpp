#include "engine/logic/check.hpp"

#include <algorithm>

#include "engine/graph/build.hpp"
#include "engine/graph/starts.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/deadlines/relative_check.hpp"
#include "engine/logic/deadlines/run_times.hpp"
#include "engine/logic/deadlines/timed_graph.hpp"
#include "engine/logic/graph_check.hpp"
#include "engine/logic/guessed_answers.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/logic/restriction/verdicts.hpp"
#include "engine/logic/safety.hpp"
#include "engine/logic/split_zones.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/search/cluster/ranks.hpp"

namespace trawl {
namespace {

// The safety search knows one start, and would take an entry for a state that holds nothing.
bool depends_on_starts(const Model& model, const Formula& formula) {
  return has_entry(model) || (start_is_open(model) && !formula.asks_for_bound());
}

[[noreturn]] void refuse_for_graph(const Question& question, const std::string& consequence) {
  throw InputError("'" + question.name.substr(0, 200) + "' needs the whole graph, so it " +
                   consequence +
                   "; deadlocks, bounds, and EF or AG of a condition on one state do");
}

// Returns whether every state has been seen. The fewest zones give the right verdicts, but a trace
// through them may be no run. Its question is then asked again of the model itself.
bool search_for_answers(const ModelPtr& model, std::vector<OpenQuestion> questions, Job& job,
                        Ranks& ranks, Archive* archive) {
  bool whole = false;
  if (const ModelPtr coarser = archive == nullptr ? model->with_fewest_zones(job) : nullptr) {
    whole = answer_safety_questions(remembering_for(coarser, questions), questions, job, ranks, {});
    std::erase_if(questions, [](const OpenQuestion& question) {
      const std::optional<Trace>& trace = question.answer->trace;
      return !trace || trace->moves.empty() || trace->moves[0].wait;
    });
    if (questions.empty()) return whole;
    for (const OpenQuestion& question : questions) *question.answer = {};
  }
  return answer_safety_questions(remembering_for(model, questions), questions, job, ranks,
                                 archive) ||
         whole;
}

Answers verdicts_on(const ModelPtr& model, const std::vector<Question>& questions, Job& job,
                    Ranks* ranks, Archive* archive) {
  const RestrictedQuestions asked(model, questions);
  Answers answers = check_as_given(model, asked.all(), job, ranks, archive);
  withdraw_guessed_answers(model, asked.all(), answers, job, ranks);
  return asked.conclude(std::move(answers), job);
}

}  // namespace

Trace trace_of(const Graph& graph, const Witness& witness, Job& job) {
  const WorkingFor working(job);
  TraceBuilder builder(*graph.model());
  for (const EdgeId edge : witness.path) {
    job.check();
    builder.add(graph.step_of(edge), graph.packed(graph.target(edge)));
  }
  Trace trace = std::move(builder).finish();
  trace.loop_start = witness.loop_start;
  trace.shortest = witness.shortest;
  add_times(graph, witness, trace, job);
  return trace;
}

void compile_predicates(const Model& model, const Formula& formula) {
  if (formula.has_deadlines()) require_time(model);
  for (const Formula::Node& node : formula.nodes()) {
    if (node.op == Formula::Op::predicate) model.predicate(node.text);
    for (const auto& [factor, quantity] : node.sum.terms) {
      if (quantity.kind == Quantity::Kind::expression) model.number(quantity.value);
    }
  }
}

Question deadlock_question() {
  Formula formula;
  formula.globally(Paths::all, formula.negation(formula.add({Formula::Op::deadlock})));
  return {"deadlock", formula};
}

bool needs_graph(const Model& model, const Formula& formula) {
  return !is_safety_question(formula) || depends_on_starts(model, formula) ||
         asks_about_points(model.outline(), formula);
}

Answers check(const ModelPtr& model, const std::vector<Question>& questions, Job& job, Ranks* ranks,
              Archive* archive) {
  const auto ask = [&](const ModelPtr& form, const std::vector<Question>& some) {
    Answers answers = verdicts_on(form, some, job, ranks, archive);
    check_premises(form, some, answers, job, ranks);
    return answers;
  };
  return in_relative_time(model, questions, ask, job);
}

void check_premises(const ModelPtr& model, const std::vector<Question>& questions, Answers& answers,
                    Job& job, Ranks* ranks) {
  find_unmet_premises(questions, answers, [&](const std::vector<Question>& premises) {
    const auto is_safety = [&](const Question& one) { return !needs_graph(*model, one.formula); };
    // If the ranks cannot share the search, each makes it alone.
    return verdicts_on(model, premises, job,
                       std::ranges::all_of(premises, is_safety) ? ranks : nullptr, nullptr);
  });
}

Answers check_as_given(const ModelPtr& model, const std::vector<Question>& questions, Job& job,
                       Ranks* given, Archive* archive) {
  Ranks alone;
  Ranks& ranks = given != nullptr ? *given : alone;
  const bool explored = dynamic_cast<const ExploredModel*>(model.get()) != nullptr;
  bool on_graph = ranks.size() == 1 && archive == nullptr && explored;
  Answers answers{.list = std::vector<Answer>(questions.size())};
  std::vector<OpenQuestion> safety;
  for (const Question& question : questions) {
    if (!needs_graph(*model, question.formula)) {
      safety.push_back({&question.formula, &answers.list[&question - questions.data()]});
      continue;
    }
    on_graph = true;
    if (archive != nullptr) refuse_for_graph(question, "does not resume from a checkpoint");
    // Each rank holds a whole listed chain, so each can answer alone.
    if (ranks.size() > 1 && !depends_on_starts(*model, question.formula)) {
      refuse_for_graph(question, "does not run distributed");
    }
  }
  if (on_graph) {
    return GraphCheck(explored ? model : remembering_for(model, safety), questions, job).finish();
  }

  for (const Question& question : questions) compile_predicates(*model, question.formula);
  bool whole = false;
  try {
    refuse_passed_states(model, questions, job);
    if (!safety.empty()) whole = search_for_answers(model, safety, job, ranks, archive);
  } catch (const LimitReached& limit) {
    answers.stopped = limit;
  }
  review_passed_states(model, questions, whole, answers, job, ranks);
  return answers;
}

}  // namespace trawl
