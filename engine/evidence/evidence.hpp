#pragma once

// The evidence about a model and a suite: all that a report's page shows, as data. The model's
// graph is built once, and the standard report, the properties, the requirements, the coverage and
// the chain are all read from it. A part that cannot be worked out says why, and the other parts go
// on.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/graph/components.hpp"
#include "engine/graph/report/partial_report.hpp"
#include "engine/graph/report/report.hpp"
#include "engine/logic/check.hpp"
#include "engine/logic/pump_trace.hpp"
#include "engine/markov/long_run.hpp"
#include "engine/mutation/campaign/account.hpp"
#include "engine/mutation/campaign/campaign.hpp"
#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/traceability.hpp"
#include "engine/testing/violations.hpp"

namespace trawl::evidence {

struct Request {
  std::vector<Question> questions;
  std::optional<Suite> suite;
  TestOptions tests;
  markov::ChainOptions chain;
  bool mutants = true;
  std::uint64_t sample = 0;  // of the mutants; 0: as many as are quickly judged
};

// A result, or why there is none. With neither, the result does not apply or was not tried.
template <class Result>
struct Attempt : std::optional<Result> {
  std::string why_not;
};

// A shortest run to a state. Of a long one, the trace has only the two ends.
struct Route {
  static constexpr std::size_t kMovesAtEachEnd = 40;

  Trace trace;
  std::uint64_t steps = 0;
};

struct Structure {
  std::vector<StateId> level_starts;  // and then the number of states
  // To the nearest and the farthest dead state, or if there is none to the farthest state.
  std::vector<Route> routes;
  std::optional<Components> components;  // if a picture of them tells something
};

// What the steps that passed have covered of the graph.
struct Reach {
  Measured states, edges;
  Runs runs;
  std::vector<bool> visited, taken;  // by state and edge
};

struct MutantScores {
  struct Survivor {
    mutation::Fate fate;
    mutation::Account account;
    std::vector<std::string> killer;  // the last inputs of a test that would kill it
    std::uint64_t killer_steps = 0;
  };

  mutation::Counts total;
  std::vector<std::pair<std::string, mutation::Counts>> by_operator;
  std::vector<Survivor> survivors;
  bool sampled = false;
};

// Why no mutants were judged, where the request could change that.
enum class MutantsSkipped { no, not_wanted, large_state_space, large_suite };

struct LongRunShares {
  bool continuous = false;
  std::string basis;
  markov::Quality quality;
  double error = 0;
  std::uint64_t states = 0;                           // with a probability above 0
  std::vector<std::pair<StateId, double>> likeliest;  // the first of those
  double at_dead_ends = 0;
  std::optional<double> visited;  // the probability of the states that the suite visits
  std::vector<markov::Figure> throughputs;
  std::vector<std::optional<markov::Figure>> means;
};

struct Evidence {
  const Request& request;
  ModelPtr model;
  Exploration figures;
  std::optional<Graph> graph;
  Attempt<Report> report;
  std::optional<PartialReport> partial;  // in place of the report, after a limit
  std::optional<Pump> pump;              // if the model is proved infinite
  Attempt<Structure> structure;
  Answers answers;
  Attempt<std::vector<Violation>> violations;
  std::vector<Vacuity> vacuous;

  Attempt<Replayed> replayed;
  std::uint64_t failed_tests = 0;
  std::vector<bool> fired;  // by transition
  CutOff cut_off;
  Attempt<std::vector<bool>> nodes;  // by part: whether the tests mark or enter it
  Attempt<Reach> reach;
  Attempt<std::vector<TracedRequirement>> requirements;
  Attempt<LongRunShares> long_run;
  Attempt<MutantScores> mutants;
  MutantsSkipped mutants_skipped = MutantsSkipped::no;

  std::optional<LimitReached> stopped;  // the first limit that cut something short

  std::span<const Violation> known_violations() const;
  bool something_fails() const;
};

// Goes on past a limit with whatever can still be done. An interrupt that stops the search leaves a
// partial report, and any other throws LimitReached.
// The evidence refers to the request.
Evidence gather(const ModelPtr& model, const Request& request, Job& job);

}  // namespace trawl::evidence
