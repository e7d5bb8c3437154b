#include "tests/support/runs.hpp"

#include <map>
#include <random>
#include <set>
#include <string>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "engine/model/walker.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/support/urgent_choice.hpp"
#include "formats/load.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

// The explorer is the oracle: each step of a run is one of its edges, with the same transitions
// enabled. Returns the number of steps.
int expect_explorers_steps(const ModelPtr& model, std::uint64_t seed, int most_steps) {
  const std::unique_ptr<RandomRun> run = model->run({});
  std::vector<Gauge> enabled;
  enabled.reserve(model->outline().transitions.size());
  for (std::uint32_t id = 0; id < model->outline().transitions.size(); ++id)
    enabled.push_back(run->condition({.op = Formula::Op::enabled, .transitions = {id}}));
  run->restart(seed + 1);
  for (int step = 0; step < 5; ++step) take_step(*run);
  run->restart(seed);
  Walker walker(model);
  for (int steps = 0; steps < most_steps; ++steps) {
    const Successors& edges = walker.edges();
    const std::string before = walker.model()->state_name(walker.state());
    EXPECT_EQ(run->state_name(), before);
    std::map<std::string, std::size_t> by_text;
    std::set<std::uint32_t> transitions;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const Step step = walker.model()->step(edges.labels()[edge]);
      by_text[step.input + step.output + walker.model()->state_name(edges.state(edge))] = edge;
      transitions.insert(step.transitions[0]);
    }
    for (std::uint32_t id = 0; id < enabled.size(); ++id)
      EXPECT_EQ(enabled[id]() != 0, transitions.contains(id)) << id << " in " << before;
    if (!take_step(*run)) return steps;
    const Step step = run->last_step();
    const auto edge = by_text.find(step.input + step.output + run->state_name());
    if (edge == by_text.end()) {
      ADD_FAILURE() << before << " has no " << step.input << " to " << run->state_name();
      return steps;
    }
    walker.take(edge->second);
  }
  return most_steps;
}

ModelPtr net_of(const std::string& lines, TimeMode time = TimeMode::absolute) {
  return coloured::make_model(coloured_net(lines),
                              {.time = time, .representation = coloured::Representation::pooled});
}

TEST(RandomRuns, OfRandomColouredNetsTakeTheExplorersSteps) {
  int steps = 0;
  for (std::uint64_t seed = 0; seed < scaled(150) && !HasFailure(); ++seed) {
    const std::string lines = random_coloured_net(seed);
    SCOPED_TRACE(lines);
    steps += expect_explorers_steps(net_of(lines, static_cast<TimeMode>(seed % 3)), seed, 40);
  }
  EXPECT_GT(steps, scaled(1500));
}

TEST(RandomRuns, OfTheExamplesTakeTheExplorersSteps) {
  for (const char* file : {"data/ecg-monitor.cpn", "data/kanban.pnml", "data/repair.pnpro"})
    EXPECT_GT(expect_explorers_steps(load_model(source_file(file)), 3, 200), 3) << file;
}

TEST(RandomRuns, JudgeAGuardAnewWhenItsClockOrReferenceChanges) {
  const ModelPtr model = net_of(R"(
    colset T = int timed; var t : T; globref r = 0;
    place Tick : T = 0
    place Late : T = 1`1 ++ 1`2@4
    transition Count
    take Tick t
    give Tick t@+3
    code action r := (!r + 1) mod 4
    transition Wait
    guard [time () > 7, !r = t]
    take Late t
    give Late t@+2)");
  for (std::uint64_t seed = 0; seed < 5; ++seed)
    EXPECT_EQ(expect_explorers_steps(model, seed, 60), 60);
}

TEST(RandomRuns, DrawAllBindingsAlike) {
  const ModelPtr model = net_of(R"(
    colset I = int; colset P = product I * I; var i, j, k : I;
    place A : I = 9`1 ++ 1`2 ++ 1`3
    place B : P = 1`(1,1) ++ 1`(1,2) ++ 1`(2,1) ++ 1`(4,1)
    place C : I = 1`5 ++ 1`6
    transition Join
    both A i
    both B (i, j)
    both C k
    transition Lone
    both C 5)");
  const auto run = run_after(model, 0);
  std::map<std::string, int> counts;
  for (int step = 0; step < 7000 && take_step(*run); ++step) ++counts[run->last_step().input];
  EXPECT_EQ(counts.size(), 7);
  for (const auto& [input, count] : counts) EXPECT_NEAR(count, 1000, 120) << input;
}

// Listed one by one, these bindings would be too many.
TEST(RandomRuns, NeedNotListIndependentBindings) {
  const ModelPtr model = net_of(R"(
    colset I = int; var i, j, k : I; val many = List.tabulate (3000, fn n => n);
    place Go : I
    place A : I = many
    place B : I = many
    place C : I = many
    transition X
    take A i
    take B j
    take C k
    inhibitor Go)");
  EXPECT_EQ(run_after(model, 3000)->state_name(), "empty");
}

TEST(RandomRuns, KeepTheirValuesThroughCollections) {
  const ModelPtr model = net_of(R"(
    colset S = string; colset L = list S; colset I = int; var l : L; var i : I; var s : S;
    val hidden = ref (fn () => "a"); globref names = ["first"];
    place A : L = ["x", "y"]
    place N : I = 0
    transition X
    take A s :: l
    take N i
    give A l ^^ [s]
    give N i + 1
    code input (i); action (List.tabulate (200, Int.toString); names := [!hidden (), hd (!names)]; let val n = Int.toString i in hidden := (fn () => n) end))");
  EXPECT_EQ(run_after(model, 1001)->state_name(),
            R"(A=1`["y","x"], N=1`1001, names=["999","998"])");
}

TEST(UrgentChoice, AgreesWithAPlainList) {
  std::mt19937 random(1);
  for (const std::size_t size : {1, 2, 7, 20}) {
    UrgentChoice choice(size);
    std::map<std::size_t, std::pair<int, int>> offers;  // rank and weight
    for (int change = 0; change < 300; ++change) {
      const std::size_t option = random() % size;
      if (random() % 3 == 0) {
        offers.erase(option);
        choice.withdraw(option);
      } else {
        offers[option] = {random() % 3, random() % 4};
        choice.offer(option, offers[option].first, offers[option].second);
      }
      int least = 3;
      for (const auto& [each, offer] : offers) least = std::min(least, offer.first);
      std::vector<std::size_t> tickets;
      for (const auto& [each, offer] : offers)
        tickets.insert(tickets.end(), offer.first == least ? offer.second : 0, each);
      ASSERT_EQ(choice.empty(), offers.empty());
      ASSERT_EQ(choice.total(), tickets.size());
      for (std::size_t at = 0; at < tickets.size(); ++at)
        ASSERT_EQ(choice.at((at + 0.5) / tickets.size()), tickets[at]);
    }
  }
}

}  // namespace
}  // namespace trawl::test
