#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "engine/logic/reward.hpp"
#include "engine/model/model.hpp"
#include "engine/model/random_run.hpp"

namespace trawl::simulation {

// How far a run goes, and what is measured on it.
struct RunPlan {
  static constexpr std::uint64_t kAnySteps = std::numeric_limits<std::uint64_t>::max();
  struct Goal {
    std::string name;
    Formula condition;
  };

  bool is_bounded() const { return steps != kAnySteps || until_time != kNoStep; }

  std::uint64_t steps = kAnySteps;
  double until_time = kNoStep;
  double warm_up = 0;  // the time before which monitors and rewards do not count
  std::vector<Goal> goals = {};
  std::vector<Reward> rewards = {};
  bool breakpoints = true;
  // Otherwise a run ends when it has reached all goals, and so do those of a plan without a bound.
  bool measures_past_goals = false;
};

enum class RunEnd : std::uint8_t { steps, time, goal, breakpoint, deadlock, cut, no_weight, loop };
inline constexpr std::size_t kRunEnds = 8;

// One number that each run gives.
struct Measure {
  enum class Kind : std::uint8_t {
    steps,
    time,
    probability_to_reach,
    time_to_reach,
    reward_to_reach,
    accumulated_reward,
    reward,  // in a unit of time
    monitor_mean,
    monitor_count,
    monitor_sum,
    monitor_least,
    monitor_most,
  };
  Kind kind = Kind::steps;
  std::string name = {};    // of the goal, the reward or the monitor
  std::string reward = {};  // for reward_to_reach
};

// Carries out the runs of a plan, one after another.
class Experiment {
 public:
  // A run that has no bound, or in which no time passes, is given up after so many steps.
  static constexpr std::uint64_t kMostIdleSteps = 10'000'000;

  // The plan must outlive it. Throws InputError.
  Experiment(ModelPtr model, const RunPlan& plan);
  Experiment(const Experiment&) = delete;
  Experiment& operator=(const Experiment&) = delete;

  void start(std::uint64_t seed);
  // Takes steps until the run ends, and calls `on_step` after each. After LimitReached, the run can
  // still be read as far as it has come.
  RunEnd go_on(Job& job, const std::function<void()>& on_step = {});

  const Model& model() const { return *model_; }
  RandomRun& run() const { return *run_; }
  std::uint64_t steps() const { return steps_; }
  std::vector<Measure> measures() const;
  // Of the present run, in that order. NaN where it has none.
  void read(const std::function<void(double)>& take) const;
  // For each of Outline::monitors. Empty if it is run.
  const std::string& why_not_run(std::size_t monitor) const;

 private:
  struct Account {
    GaugedReward reward;
    std::vector<double> amounts = {};  // of its terms, in the present state
    double total = 0, in_warm_up = 0;
  };
  struct Arrival {
    Gauge condition;
    double time = 0;  // NaN until the run is there
    std::vector<double> earned = {};
  };

  template <class Visit>
  void for_each_measure(const Visit& visit) const;
  void require_time() const;
  RunEnd take_steps(Job& job, const std::function<void()>& on_step);
  RunEnd stand_still();
  void look_at_state();
  bool is_past(double step_time, double bound) const;
  void pass_to(double time);
  void earn_until(double time);
  void earn(Account& account, double amount, double times);

  ModelPtr model_;
  const RunPlan& plan_;
  std::unique_ptr<RandomRun> run_;
  std::vector<Account> accounts_;
  std::vector<Arrival> arrivals_;
  bool ends_at_goals_ = false, ends_in_loops_ = false;
  std::string no_monitors_;  // why the run has none of the model's

  std::uint64_t steps_ = 0;
  std::size_t open_goals_ = 0;
  double end_ = 0, warm_up_ = 0;  // of the plan, in whole steps if the clock counts those
  double earned_until_ = 0;
  bool monitors_are_warm_ = false;
};

}  // namespace trawl::simulation
