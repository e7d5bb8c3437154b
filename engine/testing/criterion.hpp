#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/graph.hpp"
#include "engine/model/formula.hpp"
#include "engine/model/roles.hpp"
#include "engine/support/job.hpp"

namespace trawl {

inline constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// Where a test may end.
enum class Ending { anywhere, initial, dead, initial_or_dead };

// Its transitions and formulas are alternatives: a test covers it by firing any of the first or by
// showing any of the others.
struct Requirement {
  std::string id;
  std::vector<std::uint32_t> transitions;
  std::vector<Formula> formulas;
};

// A requirement that holds only because these premises are never true.
struct Vacuity {
  std::string id;
  std::vector<std::string> premises;
};

// The part of the graph from the states where one formula holds to those where another does.
struct Scenario {
  Formula entry, exit;
};

struct TestOptions {
  std::uint64_t max_length = kUnlimited;  // steps of one test
  std::uint64_t max_steps = 100'000'000;  // of the whole suite
  Ending ending = Ending::anywhere;
  Roles roles;
  bool count_only = false;

  // Each of these serves one kind of criterion.
  std::uint64_t extra_states = 0;
  std::uint64_t chain = 2;                // adjacent edges, for `switch`
  std::vector<Requirement> requirements;  // besides those that the model's transitions carry
  std::vector<std::uint32_t> outcome_parts;
  std::vector<Scenario> scenarios;
  std::uint64_t uses = 100;
  std::map<std::string, double> weights;  // by transition or event
};

// A test as the edges that it takes from the initial state.
using Walk = std::span<const EdgeId>;

// A step that must not be possible after that many edges of a walk. It leaves the state as it is.
struct Refusal {
  std::size_t after = 0;
  std::string_view input;
};

// Where a criterion puts its tests, from one thread and in their final order. The sink names them,
// leads each on to the ending that the user wants, counts, and enforces the limits.
class WalkSink {
 public:
  virtual ~WalkSink() = default;

  // Call it as soon as a lower bound on the suite's steps is known, and again when that rises.
  // Throws LimitReached if it is over the size limit.
  virtual void expect_steps(std::uint64_t at_least) = 0;
  // The refusals are sorted by their place in the walk.
  virtual void add(Walk walk, std::span<const Refusal> refusals = {}) = 0;
};

// The size of a suite that may be far too large to make, in decimal.
struct SuiteSize {
  std::string tests, steps;
  bool exact = true;  // otherwise both are lower bounds
};

// What a suite achieves: required = covered + infeasible + open, unless its tests are drawn at
// random.
struct Achieved {
  std::uint64_t required = 0, covered = 0, infeasible = 0;
  std::vector<std::string> infeasible_names;  // all of them, or the first of very many
  std::optional<std::uint64_t> least_cost;    // no suite that meets the criterion costs less
  std::vector<std::string> notes;             // sentences for the user, such as what is guaranteed
  std::optional<SuiteSize> counted;  // set by a criterion that counts its tests without making them
  // What is neither covered nor proved infeasible. The reason completes "stopped: ...", and names
  // the way on.
  std::uint64_t open = 0;
  std::vector<std::string> open_names = {};  // all of them, or the first of very many
  std::string why_open = {};
  std::vector<Vacuity> vacuous = {};  // for `requirements`; they count as infeasible
  std::string method = {};            // for the user, if the tests come from no graph
};

// Throws InputError for a model that the criterion does not apply to.
using Criterion = Achieved (*)(const Graph&, const TestOptions&, WalkSink&, Job&);

}  // namespace trawl
