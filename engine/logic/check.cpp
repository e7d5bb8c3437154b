#include "engine/logic/check.hpp"

#include "engine/cluster/ranks.hpp"
#include "engine/graph/build.hpp"
#include "engine/logic/ctl.hpp"
#include "engine/logic/safety.hpp"

namespace trawl {
namespace {

Trace trace_of(const Graph& graph, const Witness& witness, Job& job) {
  TraceBuilder builder(*graph.model());
  for (const EdgeId edge : witness.path) {
    job.check();
    builder.add(graph.step_of(edge), graph.packed(graph.target(edge)));
  }
  Trace trace = std::move(builder).finish();
  trace.loop_start = witness.loop_start;
  return trace;
}

void answer_on_graph(const Graph& graph, const std::vector<OpenQuestion>& questions, Job& job) {
  CtlChecker checker(graph, job);
  for (const auto [formula, answer] : questions) {
    const Labelling labelling = checker.check(*formula);
    const std::optional<Witness> witness = checker.witness(labelling);
    if (witness) answer->trace = trace_of(graph, *witness, job);
    answer->holds = labelling.holds();
  }
}

// A fault in a predicate should show now, and not after a long search.
void compile_predicates(const Model& model, const Formula& formula) {
  for (const Formula::Node& node : formula.nodes()) {
    if (node.op == Formula::Op::predicate) model.predicate(node.text);
  }
}

}  // namespace

Question deadlock_question() {
  Formula formula;
  formula.globally(Paths::all, formula.negation(formula.add({Formula::Op::deadlock})));
  return {"deadlock", formula};
}

Answers check(const ModelPtr& model, const std::vector<Question>& questions, Job& job,
              Ranks* given) {
  Ranks alone;
  Ranks& ranks = given != nullptr ? *given : alone;
  Answers answers{.list = std::vector<Answer>(questions.size())};
  const bool explored =
      ranks.size() == 1 && dynamic_cast<const ExploredModel*>(model.get()) != nullptr;
  std::vector<OpenQuestion> by_search, on_graph;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Formula& formula = questions[i].formula;
    compile_predicates(*model, formula);
    const bool searchable = explored ? formula.asks_for_bound() : is_safety_question(formula);
    if (!searchable && ranks.size() > 1) {
      throw InputError(
          "'" + questions[i].name.substr(0, 200) +
          "' needs the whole graph, so it does not run distributed; deadlocks, bounds, "
          "and EF or AG of a condition on one state do");
    }
    (searchable ? by_search : on_graph).push_back({&formula, &answers.list[i]});
  }
  try {
    if (!by_search.empty()) {
      ranks.together([&] { answer_safety_questions(model, by_search, job, ranks); });
    }
    if (!on_graph.empty()) answer_on_graph(build_graph(model, job), on_graph, job);
  } catch (const LimitReached& limit) {
    answers.stopped = limit;
  }
  return answers;
}

}  // namespace trawl
