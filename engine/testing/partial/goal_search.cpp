#include "engine/testing/partial/goal_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>

#include <xxhash.h>

#include "engine/logic/last_step.hpp"
#include "engine/support/random.hpp"
#include "engine/testing/partial/goal_graph.hpp"

namespace trawl {
namespace {

class GoalSearch {
 public:
  GoalSearch(const ModelPtr& model, const Aims& aims, Job& job)
      : graph_(model, aims, job), random_(job.seed()), max_states_(job.max_states()) {
    constexpr std::uint64_t kBudget = 20'000'000, kForState = 4,
                            kMostStates = std::uint64_t{1} << 40;
    budget_ = max_states_ == kUnlimited
                  ? kBudget
                  : std::max(kBudget, kForState * std::min(max_states_, kMostStates));
  }

  // Returns the goals that are still to be settled.
  std::vector<bool> follow(std::span<const Choices> known, std::size_t goals) {
    for (const Choices& choices : known) graph_.follow(choices);
    std::vector<bool> unmet(goals);
    for (Goal goal = 0; goal < goals; ++goal) unmet[goal] = graph_.is_unmet(goal);
    return unmet;
  }

  std::vector<std::optional<Choices>> run(const SettledGoals& settled, std::size_t goals) {
    for (const Choices& choices : settled.runs) graph_.follow(choices);
    for (const Goal goal : settled.unreachable) graph_.rule_out(goal);
    std::vector<std::optional<Choices>> runs(goals);
    for (Goal goal = 0; goal < goals; ++goal) runs[goal] = graph_.run_to(goal);
    search();
    std::vector<Goal> found;
    for (Goal goal = 0; goal < goals; ++goal) {
      if (!runs[goal] && graph_.run_to(goal)) found.push_back(goal);
    }
    const std::uint64_t end = graph_.work() + budget_ / 2;
    for (std::size_t left = found.size(); const Goal goal : found) {
      const std::uint64_t now = graph_.work();
      runs[goal] = shortened(goal, now + (std::max(end, now) - now) / left--);
    }
    return runs;
  }

 private:
  enum class Policy { even, least_taken, swarm };

  // A limit on the states is shared out as the budget is.
  std::uint64_t spent() const {
    return std::max(graph_.work(),
                    graph_.expanded().size() * (budget_ / std::max<std::uint64_t>(max_states_, 1)));
  }
  bool goes_on(std::uint64_t until) const { return spent() < until && graph_.has_unmet_goals(); }

  void search() {
    constexpr std::uint64_t kTurn = 20'000, kSimulation = 10'000, kShortestWalk = 16;
    constexpr int kScales = 6;  // each has walks four times as long, and a quarter as many
    std::uint64_t end = graph_.work() + budget_;
    const auto turn = [&](std::uint64_t work) { return std::min(end, spent() + work); };
    const auto search_best_first = [&](std::uint64_t until) {
      bool more = true;
      while (more && goes_on(until)) more = graph_.open_rarest();
      return more;
    };
    if (!search_best_first(turn(kTurn))) return;
    // A plain simulation comes early, so that the suite has at least what that would find. Where
    // states are dear, it may overrun the budget.
    const bool limited = max_states_ != kUnlimited;
    const std::uint64_t simulated = limited ? turn(budget_ / 3) : spent() + 2 * budget_;
    for (std::uint64_t steps = 0; steps < kSimulation && goes_on(simulated);)
      steps += walk(kInitialState, kSimulation - steps, Policy::even, simulated) + 1;
    if (!limited) end = std::max(end, spent() + budget_ / 2);

    for (std::uint64_t walked = 0;
         goes_on(end) && search_best_first(turn(std::max(kTurn, walked)));) {
      const std::uint64_t before = spent();
      for (const std::uint64_t until = turn(kTurn); goes_on(until);) {
        const int scale = std::min(std::countr_zero(random_.bits()) / 2, kScales - 1);
        const auto policy = static_cast<Policy>(std::min<std::size_t>(random_.below(4), 2));
        walk(start_of_walk(), kShortestWalk << 2 * scale, policy, turn(budget_ / 8));
      }
      walked = spent() - before;
    }
  }

  StateId start_of_walk() {
    const std::size_t kind = random_.below(3);
    const std::span<const StateId> states = kind == 0 ? graph_.expanded() : graph_.landmarks();
    return kind == 2 || states.empty() ? kInitialState : states[random_.below(states.size())];
  }

  // Returns how many steps it took.
  std::uint64_t walk(StateId state, std::uint64_t length, Policy policy, std::uint64_t until) {
    const std::uint64_t seed = random_.bits();
    const auto weight = [&](GoalGraph::Kind kind) -> double {
      constexpr int kRanks = 4, kBitsBetweenRanks = 8;
      if (kind >= taken_.size()) taken_.resize(kind + 1);
      if (policy == Policy::even) return 1;
      if (policy == Policy::least_taken) return 1 / ((taken_[kind] + 1) * (taken_[kind] + 1));
      const auto rank = static_cast<int>(XXH3_64bits_withSeed(&kind, sizeof kind, seed) % kRanks);
      return std::ldexp(1, kBitsBetweenRanks * rank);
    };
    std::uint64_t steps = 0;
    for (; steps < length && goes_on(until); ++steps) {
      const Arrows arrows = graph_.arrows(state);
      if (arrows.empty()) break;
      choice_.clear();
      for (const Arrow& arrow : arrows) choice_.add(weight(graph_.kind_of(arrow)));
      const auto chosen = static_cast<std::uint32_t>(choice_.at(random_.fraction()));
      ++taken_[graph_.kind_of(arrows[chosen])];
      state = graph_.take(state, chosen);
    }
    return steps;
  }

  // A step of a run, in terms that may fit another state too.
  struct Wish {
    TextId input, output;
    GoalGraph::Kind kind;
    std::uint32_t choice;
  };
  using Wishes = std::vector<Wish>;

  Wish wish_for(Arrows arrows, std::uint32_t choice) const {
    return {arrows[choice].input, arrows[choice].output, graph_.kind_of(arrows[choice]), choice};
  }

  // Takes the likest step for each wish that has one, until the goal is met.
  std::optional<Wishes> attempt(const Wishes& wishes, Goal goal) {
    Wishes taken;
    StateId state = kInitialState;
    for (auto wish = wishes.begin(); !graph_.is_met_in(state, goal);) {
      const Arrows arrows = graph_.arrows(state);
      for (std::uint32_t choice = 0; choice < arrows.size(); ++choice) {
        if (!graph_.is_met_along(arrows[choice], goal)) continue;
        taken.push_back(wish_for(arrows, choice));
        return taken;
      }
      const auto likeness = [&](const Arrow& arrow) {
        const bool same_input = arrow.input == wish->input;
        return (graph_.kind_of(arrow) == wish->kind ? 2 : 0) + (same_input ? 1 : 0) +
               (same_input && arrow.output == wish->output ? 1 : 0);
      };
      const auto fits = [&](const Arrow& arrow) { return likeness(arrow) > 0; };
      while (wish != wishes.end() && std::ranges::none_of(arrows, fits)) ++wish;
      if (wish == wishes.end()) return std::nullopt;
      taken.push_back(
          wish_for(arrows, std::ranges::max_element(arrows, {}, likeness) - arrows.begin()));
      state = graph_.take(state, taken.back().choice);
      ++wish;
    }
    return taken;
  }

  Choices shortened(Goal goal, std::uint64_t until) {
    Choices run = graph_.run_to(goal).value_or(Choices());
    Wishes best;
    for (StateId state = kInitialState; const std::uint32_t choice : run) {
      best.push_back(wish_for(graph_.arrows(state), choice));
      state = graph_.take(state, choice);
    }
    const auto improves = [&](const Wishes& fewer) {
      std::optional<Wishes> taken = attempt(fewer, goal);
      if (!taken || taken->size() >= best.size()) return false;
      best = std::move(*taken);
      return true;
    };
    // Much of a walk is one kind of step that has no bearing on the goal.
    std::set<GoalGraph::Kind> kinds;
    for (const Wish& wish : best) kinds.insert(wish.kind);
    for (const GoalGraph::Kind kind : kinds) {
      Wishes fewer = best;
      const auto erased = std::erase_if(fewer, [&](const Wish& wish) { return wish.kind == kind; });
      if (erased > 1 && graph_.work() < until) improves(fewer);
    }
    for (std::size_t size = best.size() / 2; size > 0; size = std::min(size, best.size()) / 2) {
      for (std::size_t at = 0; at + size <= best.size() && graph_.work() < until;) {
        Wishes fewer = best;
        fewer.erase(fewer.begin() + at, fewer.begin() + at + size);
        if (!improves(fewer)) at += size;
      }
    }
    run.resize(best.size());
    std::ranges::transform(best, run.begin(), &Wish::choice);
    return run;
  }

  GoalGraph graph_;
  Random random_;
  std::uint64_t max_states_, budget_ = 0;
  std::vector<double> taken_;  // by kind: how often the walks have chosen it
  WeightedChoice choice_;
};

}  // namespace

FoundGoals search_goals(const ModelPtr& model, const Aims& aims, std::span<const Choices> known,
                        Job& job) {
  StepEvents events;
  for (const Aims::Condition& condition : aims.conditions)
    add_untold_events(*model, condition.formula, events);
  GoalSearch search(remembering(model, std::move(events)), aims, job);
  SettledGoals settled = settle_in_net(model, aims, search.follow(known, aims.size()), job);
  return {search.run(settled, aims.size()), std::move(settled)};
}

}  // namespace trawl
