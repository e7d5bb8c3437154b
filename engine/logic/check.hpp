#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/logic/trace.hpp"
#include "engine/model/formula.hpp"
#include "engine/model/model.hpp"
#include "engine/support/job.hpp"

namespace trawl {

class Archive;
class Graph;
class Ranks;
struct Witness;

struct Question {
  std::string name;
  Formula formula;
};

// Holds when no reachable state is dead.
Question deadlock_question();

// Neither `holds` nor `bound` is set if a limit came first, if the answer would rest on a guess, or
// if it needs a witness that a restriction may have cut.
struct Answer {
  std::optional<bool> holds;
  std::optional<double> bound;
  // A witness, a counterexample, or the way to the bound. None if the verdict is about all paths.
  std::optional<Trace> trace;
  std::string method = {};  // for the user, unless a search of the model itself gave the answer
  // If not, the answer holds within the model's restrictions, and what they cut may change it.
  bool exact = true;
  // Set if the formula holds: its premises that are never true. Not set if a limit left one open.
  std::optional<std::vector<std::string>> unmet_premises = {};
  // A loop in which time stands still, if the verdict rests on that it breaks no deadline.
  std::optional<Trace> standstill = {};

  bool known() const { return holds || bound; }
  bool operator==(const Answer&) const = default;
};

struct Answers {
  std::vector<Answer> list;  // by question
  std::optional<LimitReached> stopped;
};

Trace trace_of(const Graph& graph, const Witness& witness, Job& job);

// Throws InputError for a fault in a predicate, which should show now and not
// after a long search.
void compile_predicates(const Model& model, const Formula& formula);

// Whether only the model's whole graph can answer the question.
bool needs_graph(const Model& model, const Formula& formula);

// Answers the questions about every initial state. Safety questions and bounds are answered by a
// search that stores no edge and ends as soon as it can. If another formula needs the graph, all
// are answered while that is built. With several ranks the call is collective. With an archive the
// search resumes and saves, and the caller sees to it that a checkpoint is of the same questions.
// Both refuse the other formulas. Throws InputError for a formula that names a state which steps
// only pass through.
Answers check(const ModelPtr& model, const std::vector<Question>& questions, Job& job,
              Ranks* ranks = nullptr, Archive* archive = nullptr);
// The last step of check(), which sets Answer::unmet_premises.
void check_premises(const ModelPtr& model, const std::vector<Question>& questions, Answers& answers,
                    Job& job, Ranks* ranks = nullptr);
// As check(), without the premises, and for just the steps that the model has, whatever was guessed
// about its inputs and whatever lies behind its cuts.
Answers check_as_given(const ModelPtr& model, const std::vector<Question>& questions, Job& job,
                       Ranks* ranks = nullptr, Archive* archive = nullptr);

}  // namespace trawl
