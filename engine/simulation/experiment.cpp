#include "engine/simulation/experiment.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "engine/simulation/gauges.hpp"
#include "engine/simulation/walked_run.hpp"
#include "engine/support/job.hpp"

namespace trawl::simulation {

Experiment::Experiment(ModelPtr model, const RunPlan& plan)
    : model_(std::move(model)), plan_(plan), run_(make_run(model_, {plan.breakpoints})) {
  const GaugeMaker gauges(*model_, *run_, steps_);
  for (GaugedReward& reward : run_->own_rewards()) accounts_.push_back({std::move(reward)});
  for (const Reward& reward : plan.rewards) {
    require_new_name(reward, accounts_, [](const Account& each) { return each.reward.name; });
    accounts_.push_back({gauges.of_reward(reward)});
  }
  for (const RunPlan::Goal& goal : plan.goals)
    arrivals_.push_back({gauges.of_condition(goal.condition)});

  const Outline& outline = model_->outline();
  if (run_->monitors().size() != outline.monitors.size()) {
    no_monitors_ = model_->is_restricted()
                       ? "no monitor is run within " + outline.restrictions.text()
                       : "no monitor is run in a net with unbound variables";
  }
  for (const ListedMonitor& monitor : outline.monitors) {
    if (!monitor.steers || no_monitors_.empty()) continue;
    throw InputError(
        fmt::format("the monitor '{}' can assign a reference that the net uses, but {}",
                    monitor.name, no_monitors_));
  }
  const bool measures_more =
      !accounts_.empty() || std::ranges::any_of(outline.monitors, &ListedMonitor::has_figures);
  ends_at_goals_ =
      !arrivals_.empty() && !(plan.measures_past_goals && plan.is_bounded() && measures_more);
  ends_in_loops_ = !plan.is_bounded() && std::ranges::none_of(plan.goals, [](auto& goal) {
    return std::ranges::any_of(goal.condition.nodes(), &Formula::Node::is_about_last_step);
  });
  require_time();
}

void Experiment::require_time() const {
  if (run_->clock() != RandomRun::Clock::unknown) return;
  const auto grows_with_time = [](const Reward& reward) {
    return std::ranges::any_of(reward.terms, [](auto& term) { return term.steps.empty(); });
  };
  if (plan_.until_time == kNoStep && plan_.warm_up == 0 &&
      std::ranges::none_of(plan_.rewards, grows_with_time)) {
    return;
  }
  throw InputError(
      "the model does not say when each step happens, so a run has no time to stop at, to warm up "
      "in or to earn a reward by; give a number of steps, and rewards for steps");
}

void Experiment::start(std::uint64_t seed) {
  run_->restart(seed);
  end_ = run_->is_timed() ? plan_.until_time : std::floor(plan_.until_time);
  warm_up_ = run_->is_timed() ? plan_.warm_up : std::floor(plan_.warm_up);
  steps_ = 0;
  earned_until_ = 0;
  monitors_are_warm_ = warm_up_ == 0;
  for (Account& account : accounts_) account.total = account.in_warm_up = 0;
  for (Arrival& arrival : arrivals_) arrival.time = NAN;
  open_goals_ = arrivals_.size();
}

RunEnd Experiment::go_on(Job& job, const std::function<void()>& on_step) {
  look_at_state();
  const RunEnd ending = take_steps(job, on_step);
  run_->finish();
  require_time();
  return ending;
}

RunEnd Experiment::take_steps(Job& job, const std::function<void()>& on_step) {
  for (std::uint64_t idle = 0;; ++idle) {
    if (run_->breakpoint()) return RunEnd::breakpoint;
    if (ends_at_goals_ && open_goals_ == 0) return RunEnd::goal;
    if (steps_ == plan_.steps) return RunEnd::steps;
    job.check();
    const double next = run_->next_time();
    if (next == kNoStep) return stand_still();
    if (ends_in_loops_ && run_->only_loops()) return RunEnd::loop;
    const bool ends = is_past(next, end_);
    if (plan_.steps != RunPlan::kAnySteps || (end_ != kNoStep && next > run_->now())) idle = 0;
    if (idle == kMostIdleSteps) {
      throw LimitReached(Limit::size, end_ != kNoStep
                                          ? "no time has passed in 10 million steps of a run"
                                          : "a run has not ended within 10 million steps; give it "
                                            "a time or a number of steps to stop at");
    }
    if (!monitors_are_warm_ && is_past(next, warm_up_)) {
      pass_to(warm_up_);
      if (run_->breakpoint()) continue;
      run_->end_warm_up();
      monitors_are_warm_ = true;
    }
    pass_to(ends ? end_ : next);
    if (run_->breakpoint()) continue;
    if (ends) return RunEnd::time;

    run_->take();
    ++steps_;
    for (Account& account : accounts_) {
      for (std::size_t at = 0; const GaugedReward::Term& term : account.reward.terms) {
        if (term.times) earn(account, account.amounts[at], term.times());
        ++at;
      }
      if (!monitors_are_warm_) account.in_warm_up = account.total;
    }
    if (on_step) on_step();
    look_at_state();
  }
}

// The monitors end here, as in CPN Tools. A reward goes on to the end of time, as in a chain.
RunEnd Experiment::stand_still() {
  const RandomRun::Standstill why = run_->standstill();
  if (why == RandomRun::Standstill::cut) return RunEnd::cut;
  if (end_ != kNoStep) {
    if (!monitors_are_warm_) earn_until(warm_up_);
    earn_until(end_);
  }
  return why == RandomRun::Standstill::deadlock ? RunEnd::deadlock : RunEnd::no_weight;
}

void Experiment::look_at_state() {
  for (Arrival& arrival : arrivals_) {
    if (!std::isnan(arrival.time) || arrival.condition() == 0) continue;
    --open_goals_;
    arrival.time = run_->now();
    arrival.earned.clear();
    for (const Account& account : accounts_) arrival.earned.push_back(account.total);
  }
  for (Account& account : accounts_) {
    account.amounts.clear();
    for (const GaugedReward::Term& term : account.reward.terms)
      account.amounts.push_back(term.amount());
  }
}

// A step that counts 1 ends at its time, and any other happens at it.
bool Experiment::is_past(double step_time, double bound) const {
  return step_time > bound || (step_time == bound && run_->is_timed());
}

void Experiment::pass_to(double time) {
  run_->pass_to(time);
  earn_until(run_->now());
}

void Experiment::earn_until(double time) {
  const double length = time - std::exchange(earned_until_, time);
  for (Account& account : accounts_) {
    for (std::size_t at = 0; const GaugedReward::Term& term : account.reward.terms) {
      if (!term.times) earn(account, account.amounts[at], length);
      ++at;
    }
    if (!monitors_are_warm_ && time <= warm_up_) account.in_warm_up = account.total;
  }
}

void Experiment::earn(Account& account, double amount, double times) {
  account.total += times_factor(amount, times);
  if (std::isfinite(account.total)) return;
  throw InputError(fmt::format("the reward '{:.200}' is no number in or before the state '{:.200}'",
                               account.reward.name, run_->state_name()));
}

// Calls `visit` with each measure's kind, name, reward and value.
template <class Visit>
void Experiment::for_each_measure(const Visit& visit) const {
  using enum Measure::Kind;
  static const std::string kNone;
  const auto only_if = [](bool is_known, double value) { return is_known ? value : NAN; };
  const bool has_time = run_->clock() != RandomRun::Clock::unknown;
  const auto is_known = [&](const Account& account) {
    return has_time || std::ranges::all_of(account.reward.terms,
                                           [](auto& term) { return term.times != nullptr; });
  };
  visit(Measure::Kind::steps, kNone, kNone, static_cast<double>(steps_));
  visit(Measure::Kind::time, kNone, kNone, only_if(has_time, run_->now()));
  for (std::size_t goal = 0; goal < arrivals_.size(); ++goal) {
    const Arrival& arrival = arrivals_[goal];
    const std::string& name = plan_.goals[goal].name;
    const bool is_reached = !std::isnan(arrival.time);
    visit(probability_to_reach, name, kNone, is_reached ? 1 : 0);
    visit(time_to_reach, name, kNone, only_if(has_time, arrival.time));
    for (std::size_t at = 0; at < accounts_.size(); ++at) {
      const bool is_earned = is_reached && at < arrival.earned.size() && is_known(accounts_[at]);
      visit(reward_to_reach, name, accounts_[at].reward.name, is_earned ? arrival.earned[at] : NAN);
    }
  }
  for (const Account& account : accounts_) {
    const double length = earned_until_ - warm_up_;
    const double earned =
        only_if(length >= 0 && is_known(account), account.total - account.in_warm_up);
    visit(accumulated_reward, account.reward.name, kNone, earned);
    visit(reward, account.reward.name, kNone, only_if(has_time && length > 0, earned / length));
  }
  for (std::size_t at = 0; at < run_->monitors().size(); ++at) {
    const ListedMonitor& monitor = model_->outline().monitors[at];
    if (!monitor.has_figures) continue;
    const Moments found =
        monitors_are_warm_
            ? run_->monitors()[at].statistic.until(run_->is_timed() ? run_->now() : 0)
            : Moments();
    visit(monitor_mean, monitor.name, kNone, found.mean());
    visit(monitor_count, monitor.name, kNone, found.count);
    visit(monitor_sum, monitor.name, kNone, found.sum);
    visit(monitor_least, monitor.name, kNone, only_if(found.count > 0, found.least));
    visit(monitor_most, monitor.name, kNone, only_if(found.count > 0, found.most));
  }
}

std::vector<Measure> Experiment::measures() const {
  std::vector<Measure> all;
  for_each_measure([&](Measure::Kind kind, const std::string& name, const std::string& reward,
                       double /*value*/) {
    all.push_back({kind, name, reward});
  });
  return all;
}

void Experiment::read(const std::function<void(double)>& take) const {
  for_each_measure(
      [&](auto /*kind*/, auto& /*name*/, auto& /*reward*/, double value) { take(value); });
}

const std::string& Experiment::why_not_run(std::size_t monitor) const {
  return no_monitors_.empty() ? run_->monitors()[monitor].why_not_run : no_monitors_;
}

}  // namespace trawl::simulation
