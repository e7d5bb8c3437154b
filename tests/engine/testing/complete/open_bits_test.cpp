#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <set>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "engine/models/machine/machine.hpp"
#include "engine/testing/complete/criteria.hpp"
#include "tests/support/small_machines.hpp"

namespace trawl::test {
namespace {

// A model's output n is the n-th cube. A system's output is two bits, and the mask has those
// allowed.
constexpr std::array<std::pair<const char*, int>, 6> kCubesAndMasks{{{"00", 0b0001},
                                                                     {"0-", 0b0011},
                                                                     {"11", 0b1000},
                                                                     {"--", 0b1111},
                                                                     {"-1", 0b1010},
                                                                     {"10", 0b0100}}};

constexpr int kRefusalMask = 0b10000, kAnyAnswer = 0b11111;

int mask_of(Cell cell) {
  return cell.output == kRefused ? kRefusalMask : kCubesAndMasks[cell.output].second;
}

Graph graph_with_cubes(const Table& table) {
  Machine machine{.inputs = {"a", "b", "c"}, .outputs_are_cubes = true};
  for (const auto& [cube, mask] : kCubesAndMasks) machine.outputs.emplace_back(cube);
  for (std::uint32_t state = 0; state < table.size(); ++state) {
    machine.states.push_back("s" + std::to_string(state));
    for (std::uint32_t input = 0; input < table[state].size(); ++input) {
      const Cell cell = table[state][input];
      if (cell.output == kRefused) continue;
      machine.arcs.push_back({state, input, static_cast<std::uint32_t>(cell.output),
                              static_cast<std::uint32_t>(cell.next)});
    }
  }
  return graph_of(make_model(std::move(machine)));
}

// Goes through the systems that pass the tests, by choosing each cell's target when a test first
// needs it. A cell's output is the mask of the answers that the tests so far allow.
class FaultySystemSearch {
 public:
  FaultySystemSearch(const Table& model, std::vector<Inputs> tests)
      : model_(model), tests_(std::move(tests)) {
    std::ranges::stable_sort(tests_, {}, &Inputs::size);
  }

  bool finds_one(int states) const {
    return search(Table(states, std::vector(model_[0].size(), Cell{kOpen, kAnyAnswer})), 0, 1);
  }

 private:
  static constexpr int kOpen = -1;

  bool search(Table system, std::size_t first_test, int states_used) const {
    for (std::size_t test = first_test; test < tests_.size(); ++test) {
      for (int own = 0, modelled = 0; const int input : tests_[test]) {
        Cell& cell = system[own][input];
        const Cell expected = model_[modelled][input];
        if ((cell.output &= mask_of(expected)) == 0) return false;
        if (cell.output == kRefusalMask) cell.next = own;
        if (cell.next == kOpen) {
          for (cell.next = 0; cell.next <= states_used && cell.next < std::ssize(system);
               ++cell.next) {
            if (search(system, test, std::max(states_used, cell.next + 1))) return true;
          }
          return false;
        }
        own = cell.next;
        modelled = expected.next;
      }
      // Further tests only narrow the masks, so a system that is right stays so.
      if (std::has_single_bit(test) && !can_be_faulty(system)) return false;
    }
    return can_be_faulty(system);
  }

  bool can_be_faulty(const Table& system) const {
    std::set<std::pair<int, int>> seen{{0, 0}};
    for (std::vector open{std::pair(0, 0)}; !open.empty();) {
      const auto [own, modelled] = open.back();
      open.pop_back();
      for (std::size_t input = 0; input < model_[0].size(); ++input) {
        const Cell cell = system[own][input], expected = model_[modelled][input];
        if ((cell.output & ~mask_of(expected)) != 0) return true;
        const std::pair next(cell.next, expected.next);
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return false;
  }

  const Table& model_;
  std::vector<Inputs> tests_;
};

TEST(OpenBits, NoSmallSystemPassesButGivesABitThatTheModelRulesOut) {
  std::mt19937 random(1);
  int with_states_alike = 0, counted = 0, fooled_by_plain_suites = 0;
  for (int round = 0; round < 300; ++round) {
    const unsigned extra = round % 4 == 0 ? 1 : 0;
    const int states = (round % 50 < 3 ? 4 : 3) - static_cast<int>(extra);
    const Table table = random_table(random, states, 2, 2 + round % 7 % 5, round % 3 == 0 ? 25 : 0);
    const int bound = minimal_states(table) + extra;
    const Collected suite(round % 2 == 0 ? hsi_tests : wp_tests, graph_with_cubes(table),
                          {.extra_states = extra});
    ASSERT_FALSE(FaultySystemSearch(table, suite.tests).finds_one(bound)) << "round " << round;
    counted += suite.notes().find("counting states") != std::string::npos;
    with_states_alike += suite.notes().find("no outputs tell") != std::string::npos;
    const Collected plain(hsi_tests, graph_of_table(table), {.extra_states = extra});
    fooled_by_plain_suites += FaultySystemSearch(table, plain.tests).finds_one(bound);
  }
  EXPECT_GT(with_states_alike, 50);
  EXPECT_GT(counted, with_states_alike + 30);
  EXPECT_GT(fooled_by_plain_suites, 50);
}

}  // namespace
}  // namespace trawl::test
