#include "engine/testing/complete/smallest.hpp"

#include <algorithm>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "engine/testing/complete/prover.hpp"

namespace trawl::complete {
namespace {

// The work that the attempts on a small machine share.
constexpr double kBudget = 16e6;
// A larger machine's search for identifiers gets this much for each step that cannot be avoided.
constexpr double kEffortPerStep = 150;
constexpr std::uint64_t kSetUpWork = 20'000;
constexpr std::size_t kMostAttempts = 400;

struct Plan {
  FamilyStyle style;
  Tactics tactics;
};

// No choice suits every machine, so plans after the first two are drawn: as attempts go on, more
// and more of each is taken from the best so far.
class Planner {
 public:
  explicit Planner(const Task& task) : task_(task), random_(task.job.seed()) {}

  Plan first() {
    Plan plan{{.seed = random_()}, {.tree_seed = random_()}};
    plan.tactics.effort_for_states = kBudget * 0.2 + kEffortPerStep * task_.demand.least_steps;
    plan.tactics.effort_for_nodes = kBudget * 0.1;
    // With few inputs, telling the basis apart is much of the suite.
    if (task_.machine.inputs() <= 5) plan.tactics.basis = Tactics::Basis::sparing;
    return plan;
  }

  // `effort` is what an attempt has taken on average.
  Plan next(Plan plan, double effort) {
    // The second keeps to the harmonised family, which a search does not always beat.
    if (++drawn_ == 1) return {plan.style, {.basis = plan.tactics.basis, .tree_seed = random_()}};
    const double change = std::max(0.25, 4.0 / (drawn_ + 6));
    const auto vary = [&](auto& choice, auto fresh) {
      if (between(0, 1) < change) choice = fresh;
    };
    Tactics& tactics = plan.tactics;
    vary(plan.style.seed, random_());
    vary(plan.style.restart, between(0.3, 2.5));
    vary(plan.style.overlap, std::max(0.0, between(-0.3, 0.95)));
    vary(tactics.basis, static_cast<Tactics::Basis>(random_() % 3));
    vary(tactics.effort_for_states, random_() % 4 == 0 ? 0 : effort);
    vary(tactics.effort_for_nodes, random_() % 4 == 0 ? 0 : effort);
    vary(tactics.salvage, between(0.3, 1.5));
    vary(tactics.unobserved, between(0.1, 1.2));
    vary(tactics.width, 1 + random_() % 4);
    vary(tactics.tree_seed, random_());
    vary(tactics.search_seed, random_());
    tactics.order_seed = random_();
    return plan;
  }

 private:
  double between(double low, double high) { return low + (high - low) * (random_() % 1024) / 1024; }

  const Task& task_;
  std::mt19937 random_;
  std::uint64_t drawn_ = 0;
};

TestLog best_of_attempts(const Task& task, const std::function<Attempt(Plan)>& attempt) {
  constexpr double kWidestWave = 8;
  const auto demerit = [&](const Attempt& made) {
    return std::pair(std::max<std::uint64_t>(made.tests.longest(), task.max_length),
                     made.tests.cost());
  };
  Planner planner(task);
  Plan best_plan = planner.first();
  Attempt best = attempt(best_plan);
  double spent = best.work + kSetUpWork;
  // Waves let the earlier attempts decide what follows, in the same way for any number of threads.
  for (std::size_t made = 1; made < kMostAttempts && spent < kBudget;) {
    const double each = spent / made;
    std::vector<Plan> plans(
        std::clamp((kBudget - spent) / each, 1.0, std::min<double>(kWidestWave, 2.0 * made)));
    for (Plan& plan : plans) plan = planner.next(best_plan, each);
    std::vector<Attempt> wave(plans.size());
    task.job.for_each_block(plans.size(), 1, [&](std::size_t begin, std::size_t end, unsigned) {
      for (std::size_t i = begin; i < end; ++i) wave[i] = attempt(plans[i]);
    });
    for (std::size_t i = 0; i < wave.size(); ++i, ++made) {
      spent += wave[i].work + kSetUpWork;
      if (demerit(wave[i]) > demerit(best)) continue;
      best = std::move(wave[i]);
      best_plan = plans[i];
    }
  }
  return std::move(best.tests);
}

}  // namespace

TestLog smallest_suite(const Task& task) {
  return best_of_attempts(task, [&](const Plan& plan) {
    std::uint64_t work = 0;
    const Family family = short_family(task, plan.style, work);
    Attempt made = prove_transitions(task, family, plan.tactics);
    made.work += work;
    return made;
  });
}

TestLog smallest_suite(const Task& task, const Family& harmonised, const Family& prescribed) {
  return best_of_attempts(task, [&](Plan plan) {
    Tactics& tactics = plan.tactics;
    tactics.prescribed = &prescribed;
    tactics.effort_for_states = tactics.effort_for_nodes = 0;
    if (tactics.basis == Tactics::Basis::sparing) tactics.basis = Tactics::Basis::usual;
    return prove_transitions(task, harmonised, tactics);
  });
}

}  // namespace trawl::complete
