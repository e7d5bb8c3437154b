#pragma once

// The oracle for a campaign: each mutant is a model of its own, every test runs on it from the
// start, and its whole product with the original is searched. All is compared as text.

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "engine/model/walker.hpp"
#include "engine/mutation/campaign/campaign.hpp"

namespace trawl::test {

struct Way {
  std::string output, target;
};
using Ways = std::map<std::string, std::vector<Way>>;  // by input

class NamedModel {
 public:
  explicit NamedModel(const ModelPtr& model) : walker_(model), initial(note(walker_.state())) {}

  const std::string& start_output() const { return walker_.model()->outline().start.output; }

  // Null where the model's code fails.
  const Ways* ways(const std::string& state) {
    const auto [known, fresh] = ways_.emplace(state, std::nullopt);
    if (!fresh) return known->second ? &*known->second : nullptr;
    const auto& [model, words] = states_.at(state);
    walker_.go_to(*model, words);
    try {
      const Successors& edges = walker_.edges();
      Ways& ways = known->second.emplace();
      for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        const Step step = walker_.model()->step(edges.labels()[edge]);
        ways[step.input].push_back({step.output, note(edges.state(edge))});
      }
      return &ways;
    } catch (const InputError&) {
      return nullptr;
    }
  }

 private:
  std::string note(StateView state) {
    std::string name = walker_.model()->state_name(state);
    states_.try_emplace(name, walker_.model(), std::vector(state.begin(), state.end()));
    return name;
  }

  Walker walker_;
  std::map<std::string, std::pair<ModelPtr, std::vector<Word>>> states_;
  std::map<std::string, std::optional<Ways>> ways_;

 public:
  const std::string initial;
};

// Random walks, with a refusal now and then.
inline Suite random_suite(NamedModel& model, std::mt19937& random, int tests, int most_steps) {
  Suite suite;
  std::vector<std::string> inputs;
  for (int test = 0; test < tests; ++test) {
    suite.begin_test("t" + std::to_string(test));
    std::string state = model.initial;
    for (int left = 1 + random() % most_steps; left > 0; --left) {
      const Ways& ways = *model.ways(state);
      for (const auto& [input, unused] : ways) inputs.push_back(input);
      if (inputs.empty()) break;
      const std::string& tried = inputs[random() % inputs.size()];
      if (!ways.contains(tried) && random() % 2 == 0)
        suite.add_step({.input = tried, .refused = true});
      if (ways.empty()) break;
      const auto& [input, choices] = *std::next(ways.begin(), random() % ways.size());
      const Way& way = choices[random() % choices.size()];
      suite.add_step({input, way.output, way.target});
      state = way.target;
    }
    suite.end_test();
  }
  return suite;
}

// The mutant's state after the step, if it passes.
inline std::optional<std::string> naive_step(const Ways& own, const Ways* mutant,
                                             const std::string& input, const Way& way) {
  if (mutant == nullptr || !mutant->contains(input)) return std::nullopt;
  if (mutant->at(input).size() > own.at(input).size()) return std::nullopt;
  std::set<std::string> targets;
  for (const Way& answer : mutant->at(input)) {
    if (std::ranges::count(own.at(input), answer.output, &Way::output) == 0) return std::nullopt;
    if (answer.output == way.output) targets.insert(answer.target);
  }
  if (targets.contains(way.target)) return way.target;
  return targets.size() == 1 ? std::optional(*targets.begin()) : std::nullopt;
}

inline bool naive_passes(NamedModel& original, NamedModel& mutant, const Suite& suite,
                         std::size_t test) {
  std::string own = original.initial, state = mutant.initial;
  for (const SuiteStep& held : suite.test(test)) {
    const TestStep step = suite.texts_of(held);
    const std::string input(step.input);
    const Ways* ways = mutant.ways(state);
    if (step.refused) {
      if (ways == nullptr || ways->contains(input)) return false;
      continue;
    }
    const Way way{std::string(step.output.value_or("")), std::string(step.state.value_or(""))};
    const auto next = naive_step(*original.ways(own), ways, input, way);
    if (!next) return false;
    own = way.target, state = *next;
  }
  return true;
}

struct NaiveVerdict {
  mutation::Fate fate = mutation::Fate::killed;
  std::vector<std::uint32_t> killers;
  std::size_t shortest = 0;  // steps that kill a live one
};

inline NaiveVerdict naive_verdict(NamedModel& original, const ModelPtr& built, const Suite& suite,
                                  std::size_t max_pairs) {
  NamedModel mutant(built);
  NaiveVerdict verdict;
  const bool starts_alike = mutant.start_output() == original.start_output();
  for (std::uint32_t test = 0; test < suite.size(); ++test) {
    if (!starts_alike || !naive_passes(original, mutant, suite, test))
      verdict.killers.push_back(test);
  }
  if (!verdict.killers.empty()) return verdict;

  using Pair = std::pair<std::string, std::string>;
  std::map<Pair, std::size_t> depths{{{original.initial, mutant.initial}, 0}};
  for (std::deque queue{depths.begin()->first}; !queue.empty(); queue.pop_front()) {
    if (depths.size() > max_pairs) return {mutation::Fate::undecided};
    const Ways *own = original.ways(queue[0].first), *ways = mutant.ways(queue[0].second);
    NaiveVerdict alive{mutation::Fate::alive, {}, depths[queue[0]] + 1};
    if (ways == nullptr || ways->size() > own->size()) return alive;
    for (const auto& [input, choices] : *own) {
      for (const Way& way : choices) {
        const auto next = naive_step(*own, ways, input, way);
        if (!next) return alive;
        if (depths.emplace(Pair(way.target, *next), alive.shortest).second)
          queue.emplace_back(way.target, *next);
      }
    }
  }
  return {mutation::Fate::equivalent};
}

}  // namespace trawl::test
