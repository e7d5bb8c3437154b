#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/testing/conformance/measure.hpp"
#include "engine/testing/requirements/status.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/engine/testing/examples.hpp"

namespace trawl::test {
namespace {

// A test must visit these states in this order. A capital stands for the very next state.
using Visits = std::string;

struct ClaimForm {
  const char* text;  // over the states {0}, {1} and {2}, which the visits call p, q and r
  // For each exercise: with the response, and with the premise alone.
  std::vector<std::pair<Visits, Visits>> exercises;
};

const ClaimForm kClaimForms[] = {
    {"AG ({0} -> AF {1})", {{"pq", "p"}}},
    {"G ({0} -> F {1})", {{"pq", "p"}}},
    {"AG ({0} -> EF {1})", {{"pq", "p"}}},
    {"AG ({0} -> AX {1})", {{"pQ", "p"}}},
    {"G ({0} -> !{2} W {1})", {{"pq", "p"}}},
    {"AG ({0} -> !deadlock)", {{"p", "p"}}},
    {"G ({0} -> G ({1} -> F {2}))", {{"pqr", "pq"}}},
    {"G ({0} & X {1} -> F {2})", {{"pQr", "pQ"}}},
    {"AG ({0} -> EF {2}) & AG ({1} -> EF {2})", {{"pr", "p"}, {"qr", "q"}}},
    {"F {1}", {{"q", ""}}},
    {"!{2} W {1}", {{"q", ""}}},
};

bool has_visits(std::span<const std::string> states, std::string_view visits,
                const std::vector<std::string>& names) {
  if (visits.empty()) return true;
  const bool is_next = visits[0] < 'a';
  const std::string& wanted = names[visits[0] - (is_next ? 'P' : 'p')];
  for (std::size_t at = is_next ? 1 : 0; at < states.size() && (!is_next || at == 1); ++at) {
    if (states[at] == wanted && has_visits(states.subspan(at), visits.substr(1), names))
      return true;
  }
  return false;
}

bool path_has_visits(const Graph& graph, const Path& path, const Visits& visits,
                     const std::vector<std::string>& names) {
  std::vector<std::string> states{graph.state_name(kInitialState)};
  for (const EdgeId edge : path) states.push_back(graph.state_name(graph.target(edge)));
  return has_visits(states, visits, names);
}

// Breadth first over pairs of a state and the number of visits that have been made.
bool some_run_has_visits(const Graph& graph, const Visits& visits,
                         const std::vector<std::string>& names) {
  std::set<std::pair<StateId, std::size_t>> reached{{kInitialState, 0}};
  for (std::vector waiting(reached.begin(), reached.end()); !waiting.empty();) {
    const auto [state, made] = waiting.back();
    waiting.pop_back();
    if (made == visits.size()) return true;
    const auto reach = [&](StateId to, std::size_t count) {
      if (reached.emplace(to, count).second) waiting.emplace_back(to, count);
    };
    const bool is_next = visits[made] < 'a';
    const std::string& wanted = names[visits[made] - (is_next ? 'P' : 'p')];
    if (!is_next && graph.state_name(state) == wanted) reach(state, made + 1);
    for (const StateId target : graph.successors(state)) {
      if (!is_next || graph.state_name(target) == wanted) reach(target, made + (is_next ? 1 : 0));
    }
  }
  return false;
}

TEST(Exercises, AClaimThatIsProvedGetsTestsThatPassItsPremisesAndResponses) {
  Job job({.threads = 1});
  std::map<Status, int> statuses;
  std::map<const char*, int> covered;
  for (std::uint64_t seed = 0; seed < 550; ++seed) {
    std::vector<Arc> arcs = small_machine(seed, 5, 4 + seed % 5);
    arcs.push_back({"lost", "a", "s0"});
    const ModelPtr model = machine_of(arcs);
    std::mt19937_64 random(seed);
    std::vector<std::string> names(3);
    for (std::string& name : names)
      name = model->outline().parts[random() % model->outline().parts.size()].name;
    const ClaimForm& form = kClaimForms[seed % std::size(kClaimForms)];
    const std::string text = fmt::format(fmt::runtime(form.text), names[0], names[1], names[2]);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, text));
    Vocabulary vocabulary(model->outline());
    const Formula formula = (text[0] == 'A' ? parse_formula : parse_ltl)(text, vocabulary);
    const TestOptions options{.requirements = {{.id = "R", .formulas = {formula}}}};
    const Status status = status_of(check(model, {{"R", formula}}, job).list[0]);
    ++statuses[status];

    const Trial trial(model, "requirements", options, job);
    bool is_feasible = status == Status::proved;
    for (const auto& [with_response, premise_alone] : form.exercises) {
      const Visits& visits =
          some_run_has_visits(trial.graph, with_response, names) ? with_response : premise_alone;
      is_feasible = is_feasible && some_run_has_visits(trial.graph, visits, names);
      const auto has_them = [&](const Path& path) {
        return path_has_visits(trial.graph, path, visits, names);
      };
      ASSERT_TRUE(!is_feasible || std::ranges::any_of(trial.paths, has_them));
    }
    ASSERT_EQ(trial.made.achieved.covered, is_feasible);
    ASSERT_EQ(trial.made.achieved.vacuous.size(), status == Status::vacuous);
    const Measured measured = measure_coverage(model, trial.replayed, "requirements", options, job);
    ASSERT_EQ(measured.covered, is_feasible);
    ASSERT_EQ(measured.vacuous.size(), status == Status::vacuous);
    covered[form.text] += is_feasible ? 1 : 0;
  }
  for (const Status status : {Status::proved, Status::violated, Status::vacuous})
    EXPECT_GT(statuses[status], 30);
  for (const auto& [text, count] : covered) EXPECT_GT(count, 0) << text;
}

}  // namespace
}  // namespace trawl::test
