#include <random>
#include <string>
#include <vector>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

using Fraction = boost::multiprecision::cpp_rational;
using Fractions = std::vector<Fraction>;

nlohmann::json solved(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"markov", "--json"});
  const Outcome outcome = run_trawl(arguments);
  EXPECT_EQ(outcome.exit, 0) << outcome.err;
  return outcome.json();
}

// Each row ends with its right side.
Fractions solution_of(std::vector<Fractions> rows) {
  for (std::size_t at = 0; at < rows.size(); ++at) {
    for (std::size_t below = at + 1; rows[at][at] == 0; ++below) rows[at].swap(rows[below]);
    for (std::size_t other = 0; other < rows.size(); ++other) {
      const Fraction factor = other == at ? Fraction(0) : Fraction(rows[other][at] / rows[at][at]);
      for (std::size_t column = 0; column <= rows.size(); ++column)
        rows[other][column] -= factor * rows[at][column];
    }
  }
  Fractions solution;
  solution.reserve(rows.size());
  for (std::size_t at = 0; at < rows.size(); ++at)
    solution.emplace_back(rows[at].back() / rows[at][at]);
  return solution;
}

// A ring with further edges. The last state is the goal. In a discrete chain, each state's values
// add up to 1, and all that follows is the same.
struct RandomChain {
  RandomChain(unsigned seed, bool is_discrete) {
    std::mt19937 random(seed);
    size = 2 + random() % 5;
    drn = fmt::format("@type: {}\n@parameters\n\n@reward_models\ncost\n@nr_states\n{}\n@model\n",
                      is_discrete ? "DTMC" : "CTMC", size);
    for (std::size_t from = 0; from < size; ++from) {
      Fractions& row = rates.emplace_back(size);
      Fraction total;
      for (std::size_t to = 0; to < size; ++to)
        total += row[to] = to == (from + 1) % size || random() % 2 == 0 ? 1 + random() % 50 : 0;
      const unsigned of_state = random() % 10, of_step = random() % 4;
      earned.emplace_back(of_state + of_step * (is_discrete ? 1 : total));
      drn += fmt::format("state {} [{}] {}\n action 0 [{}]\n", from, of_state,
                         from == 0          ? "init"
                         : from + 1 == size ? "goal"
                                            : "",
                         of_step);
      for (std::size_t to = 0; to < size; ++to) {
        if (is_discrete) row[to] /= total;
        if (row[to] != 0) drn += fmt::format("  {} : {}\n", to, row[to].str());
      }
    }
  }

  // The generator's rows, with a right side of 0.
  std::vector<Fractions> generator() const {
    std::vector<Fractions> rows = rates;
    for (std::size_t from = 0; from < size; ++from) {
      for (const Fraction& rate : rates[from]) rows[from][from] -= rate;
      rows[from].emplace_back(0);
    }
    return rows;
  }

  Fraction until_goal(const Fractions& amounts) const {
    std::vector<Fractions> rows = generator();
    for (std::size_t from = 0; from < size; ++from) rows[from].back() = -amounts[from];
    rows.back().assign(size + 1, 0);
    rows.back()[size - 1] = 1;
    return solution_of(rows)[0];
  }

  Fraction in_long_run() const {
    std::vector<Fractions> rows = generator();
    for (std::size_t from = 0; from < size; ++from) {
      for (std::size_t to = 0; to < from; ++to) rows[from][to].swap(rows[to][from]);
    }
    rows.back().assign(size + 1, 1);
    Fraction mean;
    for (std::size_t at = 0; const Fraction& share : solution_of(rows))
      mean += share * earned[at++];
    return mean;
  }

  Fraction in_steps(int steps) const {
    Fractions total(size);
    for (; steps > 0; --steps) {
      Fractions more = earned;
      for (std::size_t from = 0; from < size; ++from) {
        for (std::size_t to = 0; to < size; ++to) more[from] += rates[from][to] * total[to];
      }
      total = more;
    }
    return total[0];
  }

  std::size_t size;
  std::string drn;
  std::vector<Fractions> rates;
  Fractions earned;  // by state, in a unit of time
};

void expect_exact(const nlohmann::json& found, const Fraction& exact) {
  const auto expected = exact.convert_to<double>();
  EXPECT_NEAR(found.get<double>(), expected, 1e-10 * expected);
}

TEST(Rewards, AgreeWithExactFractionsOnRandomChains) {
  const Scratch folder;
  for (unsigned seed = 0; seed < scaled(30); ++seed) {
    const bool is_discrete = seed % 2 == 0;
    const RandomChain chain(seed, is_discrete);
    SCOPED_TRACE(chain.drn);
    const std::string file = folder.write("chain.drn", chain.drn);
    const nlohmann::json found = solved({file, "--until", "goal", "--visits", "init"});
    expect_exact(found["reward"]["cost"], chain.in_long_run());
    expect_exact(found["reward_to_reach"]["goal"]["cost"], chain.until_goal(chain.earned));
    Fractions returns;
    for (const Fractions& row : chain.rates) returns.push_back(row[0]);
    expect_exact(found["visits_to_reach"]["goal"]["init"], 1 + chain.until_goal(returns));
    if (is_discrete)
      expect_exact(solved({file, "--at", "9"})["accumulated_reward"]["cost"], chain.in_steps(9));
  }
}

// It fails at the rate 2 and is mended at the rate 3, so it is up with 0.6 + 0.4 exp(-5t).
TEST(Rewards, AreReadFromPrismsFilesAndAccumulateUpToATime) {
  const Scratch folder;
  const std::string chain = folder.write("m.tra", "2 2\n0 1 2\n1 0 3\n");
  folder.write("m.srew", "# Reward structure \"r\"\n# State rewards\n2 1\n0 10\n");
  folder.write("m.trew", "2 1\n1 0 7\n");
  for (const double time : {0.3, 1e7}) {
    const double up = 0.6 * time + 0.08 * (1 - std::exp(-5 * time));
    const double expected = 10 * up + 7 * 3 * (time - up);
    EXPECT_NEAR(
        solved({chain, "--start", "0", "--at", std::to_string(time)})["accumulated_reward"]["r"],
        expected, 1e-9 * expected);
  }
  EXPECT_THAT(run_trawl({"markov", chain, "--reward", "r = 1"}).err,
              testing::HasSubstr("two rewards have the name 'r'"));
  folder.write("m.trew", "2 1\n1 1 7\n");
  EXPECT_EQ(run_trawl({"markov", chain}).exit, 2);
}

TEST(Rewards, OnTheStepsOfADrnFileAreLeftOutIfPrismWroteIt) {
  const Scratch folder;
  const std::string chain = folder.write(
      "m.drn",
      "// Exported by prism\n@type: CTMC\n@reward_models\nsteps time\n@nr_states\n2\n@model\n"
      "state 0 [0, 4] init\naction 0 [1, 0]\n1 : 1\nstate 1 [0, 0]\naction 0 [0, 0]\n0 : 1\n");
  const Outcome outcome = run_trawl({"markov", chain, "--json"});
  EXPECT_EQ(outcome.json()["reward"], nlohmann::json({{"time", 2}}));
  EXPECT_THAT(outcome.err, testing::HasSubstr("'steps' is left out"));
}

TEST(Rewards, AreExpressionsOverPlacesAndTransitionsAlsoImmediateOnes) {
  const nlohmann::json found = solved({source_file("data/repair.pnpro"), "--means", "--reward",
                                       "cost = 2 * Broken + 5 * fired(reject) - Working / 4"});
  const double expected = 2 * found["mean"]["Broken"].get<double>() +
                          5 * found["throughput"]["reject"].get<double>() -
                          found["mean"]["Working"].get<double>() / 4;
  EXPECT_NEAR(found["reward"]["cost"], expected, 1e-9);
  EXPECT_TRUE(found["accumulated_reward"]["cost"].is_null());
}

TEST(Rewards, OfASimulationAgreeWithTheSolvedOnes) {
  const Scratch folder;
  const std::vector<std::vector<std::string>> models{
      {source_file("data/repair.pnpro"), "--reward", "cost = Broken * Broken + 5 * fired(reject)",
       "--until", "Broken == 3 && enabled(repair)"},
      {folder.write("a.drn", RandomChain(1, false).drn), "--until", "goal"},
      {folder.write("b.drn", RandomChain(2, true).drn), "--until", "goal"}};
  for (std::vector<std::string> arguments : models) {
    const std::string goal = arguments.back();
    arguments.insert(arguments.end(), {"--at", "4"});
    const nlohmann::json exact = solved(arguments);
    arguments.end()[-2] = "--until-time";
    arguments.insert(arguments.begin(), {"simulate", "--json", "--replications", "600"});
    const nlohmann::json drawn = run_trawl(arguments).json();
    for (const auto& [key, name] :
         {std::pair("accumulated_reward", std::string("cost")), {"probability_to_reach", goal}}) {
      EXPECT_NEAR(drawn[key][name]["mean"], exact[key][name],
                  2 * drawn[key][name]["half_width"].get<double>())
          << arguments[4] << ' ' << key;
    }
  }
}

}  // namespace
}  // namespace trawl::test
