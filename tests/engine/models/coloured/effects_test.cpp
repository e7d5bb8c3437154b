#include <map>
#include <random>
#include <span>
#include <string>
#include <utility>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/model/walker.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/search/explore.hpp"
#include "tests/support/coloured_nets.hpp"
#include "tests/support/naive_search.hpp"

namespace trawl::test {
namespace {

ModelPtr net_with_integers(const std::string& lines, const coloured::Settings& settings = {}) {
  const std::string common =
      "colset U = unit; colset I = int; colset T = int timed; var i, j, x, y : I; var t : T;\n";
  return coloured::make_model(coloured_net(common + lines), settings);
}

Sizes explored_sizes(const ModelPtr& model) {
  Job job({.threads = 3});
  const Exploration found = explore(model, job);
  return {found.states, found.edges, found.deadlocks, found.depth};
}

std::string exploration_fault(const std::string& lines, const coloured::Settings& settings = {}) {
  try {
    naive_search(net_with_integers(lines, settings));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "none";
}

// The ways in which code can hold, read and assign two numbers.
struct Storage {
  const char *declaration, *read_x, *read_y, *assign_x, *assign_y;
};
constexpr Storage kStorages[] = {
    {"globref a = 0; globref b = 0;", "!a", "!b", "a := {}", "b := {}"},
    {"val a = ref 0 and b = ref 0; fun get r = !r; fun put r v = r := v;", "get a", "get b",
     "put a ({})", "put b ({})"},
    {"val v = Array.array (2, 0);", "Array.sub (v, 0)", "Array.sub (v, 1)",
     "Array.update (v, 0, {})", "Array.update (v, 1, {})"},
    {"val p = ref (0, 0);", "#1 (!p)", "#2 (!p)", "p := ({}, #2 (!p))", "p := (#1 (!p), {})"},
    {"val c = {one = ref 0, two = [ref 0]};", "!(#one c)", "!(hd (#two c))", "#one c := {}",
     "hd (#two c) := {}"},
    {"local val a = ref 0 and b = ref [] in fun getA () = !a fun getB () = length (!b) "
     "fun setA v = a := v fun setB v = b := List.tabulate (v, Int.toString) end",
     "getA ()", "getB ()", "setA ({})", "setB ({})"}};

// A net that keeps two numbers in references, and its twin, which keeps them on places.
std::pair<std::string, std::string> twin_nets(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const Storage& storage = kStorages[seed % std::size(kStorages)];
  const std::string places = "place A : I = 0 \n place B : I = 1`0 ++ 1`1 \n";
  std::string with = fmt::format("{}\n{}", storage.declaration, places);
  std::string twin = places + "place X : I = 0 \n place Y : I = 0 \n";
  const auto both_spellings = [&] {
    constexpr const char* kSums[] = {"{0} + 1",     "{1} + 1", "{0} + {1}", "{0} + i",
                                     "{1} * 2 + i", "i + 1",   "1"};
    const auto sum = fmt::format("({}) mod 3", kSums[random() % std::size(kSums)]);
    return std::pair(fmt::format(fmt::runtime(sum), storage.read_x, storage.read_y),
                     fmt::format(fmt::runtime(sum), "x", "y"));
  };
  for (int transition = 0; transition < 4; ++transition) {
    const char* place = random() % 2 == 0 ? "A" : "B";
    const std::string head = fmt::format("transition S{} \n take {} i \n", transition, place);
    const auto [guard, twin_guard] = both_spellings();
    const auto [token, twin_token] = both_spellings();
    const auto [value, twin_value] = both_spellings();
    const auto target = random() % 3;  // x, y or neither
    const auto limit = 1 + random() % 3;
    const std::string assignment =
        target == 2
            ? "()"
            : fmt::format(fmt::runtime(target == 0 ? storage.assign_x : storage.assign_y), value);
    with += fmt::format(
        "{}guard {} < {} \n give {} j \n"
        "code input (i); output (j); action let val made = {} in ({}; made) end \n",
        head, guard, limit, place, token, assignment);
    twin += fmt::format("{}guard {} < {} \n give {} {} \n take X x \n take Y y \n", head,
                        twin_guard, limit, place, twin_token);
    twin += fmt::format("give X {} \n give Y {} \n", target == 0 ? twin_value : "x",
                        target == 1 ? twin_value : "y");
  }
  return {with, twin};
}

TEST(References, GiveTheGraphOfANetThatKeepsTheirValuesOnPlaces) {
  std::uint64_t states = 0;
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    const auto [with, twin] = twin_nets(seed);
    SCOPED_TRACE(with);
    const Sizes expected = naive_search(net_with_integers(twin));
    const ModelPtr model = net_with_integers(with);
    EXPECT_EQ(explored_sizes(model), expected);
    EXPECT_EQ(naive_search(model), expected);
    states += expected.states;
  }
  EXPECT_GT(states, 1000U);
}

TEST(References, PartTheOutcomesOfADrawThatOnlyTheyKeep) {
  const ModelPtr model = net_with_integers(
      "globref r = 0 \n place A : U = () \n transition X \n take A \n code action r := discrete "
      "(1, 3)");
  EXPECT_EQ(explored_sizes(model), (Sizes{4, 3, 3, 1}));
}

TEST(References, MayBeAssignedByTheOneOutputThatUsesThem) {
  const std::string net =
      "globref r = 0 \n fun next () = (r := !r + 1; !r) \n place A : U = 2`() \n place B : I \n"
      "place C : I \n transition X \n take A \n give B next () \n";
  EXPECT_EQ(explored_sizes(net_with_integers(net)), (Sizes{3, 2, 1, 2}));
  for (const char* rival : {"give C !r", "give C next ()", "guard next () > 0"})
    EXPECT_THAT(exploration_fault(net + rival), testing::HasSubstr("order of evaluation")) << rival;
}

TEST(UniformDraws, BranchWithTheOddsOfEachComparison) {
  const std::string net = R"(
    fun kind r = if r < 2.0 then 1 else if 8.0 >= r then 2 else if r < 5.0 then 3 else 4
    place A : U = ()
    place B : I
    transition X
    take A
    give B kind (uniform (1.0, 11.0)))";
  Walker walker(net_with_integers(net));
  std::map<std::string, double> odds;
  const Successors& edges = walker.edges();
  for (const StepId id : std::span(edges.labels(), edges.size())) {
    const Step step = walker.model()->step(id);
    odds[step.output] = step.probability;
  }
  using testing::DoubleEq;
  using testing::Pair;
  EXPECT_THAT(odds, testing::ElementsAre(Pair("B=1`1", DoubleEq(0.1)), Pair("B=1`2", DoubleEq(0.6)),
                                         Pair("B=1`4", DoubleEq(0.3))));
}

TEST(UniformDraws, AreRefusedInAnyOtherUse) {
  const std::string common =
      "colset R = real; var r : R; globref kept = 0.0; fun draw () = uniform (0.0, 1.0);\n"
      "place A : U = () \n place B : R \n transition X \n take A \n";
  for (const char* lines : {"give B draw ()", "give B 2.0 * draw ()", "code action kept := draw ()",
                            "give B r \n code output (r); action draw ()",
                            "give B if draw () < draw () then 1.0 else 2.0",
                            "give B if draw () = 0.5 then 1.0 else 2.0"}) {
    EXPECT_THAT(exploration_fault(common + lines), testing::HasSubstr("than to compare it"))
        << lines;
  }
}

TEST(RandomDelays, DoNotMatterWithoutTime) {
  const std::string common =
      "fun wait () = round (exponential 0.1) \n fun later v = 1`v @+ wait () \n"
      "place A : T = 0 \n transition X \n take A t \n";
  const coloured::Settings untimed{.time = TimeMode::ignore};
  for (const char* lines :
       {"give A (t + 1) mod 3 @+ wait ()", "give A (t + 1) mod 3 \n delay @+ wait ()",
        "give A ((t + 1) mod 3) @ IntInf.fromInt (wait ())", "give A later ((t + 1) mod 3)",
        "give A (t + 1) mod 3 @+ i \n code output (i); action wait ()",
        "give A j @+ i \n code input (t); output (i, j); action (wait (), (t + 1) mod 3)"}) {
    SCOPED_TRACE(lines);
    EXPECT_EQ(explored_sizes(net_with_integers(common + lines, untimed)), (Sizes{3, 3, 0, 2}));
    EXPECT_THAT(exploration_fault(common + lines), testing::HasSubstr("leaves out its delays"));
  }
}

TEST(RandomDelays, StillMatterWhereATokenOrAReferenceKeepsThem) {
  const std::string common =
      "globref r = 0 \n fun wait () = round (exponential 0.1) \n"
      "place A : T = 0 \n transition X \n take A t \n";
  const coloured::Settings untimed{.time = TimeMode::ignore};
  EXPECT_THAT(
      exploration_fault(common + "give A i @+ i \n code output (i); action wait ()", untimed),
      testing::HasSubstr("simulated but not explored"));
  EXPECT_THAT(exploration_fault(common + "give A !r \n delay @+ (r := 1; 2)", untimed),
              testing::HasSubstr("this one can assign 'r'"));
}

}  // namespace
}  // namespace trawl::test
