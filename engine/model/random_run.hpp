#pragma once

// One random run of a model, for a simulation. An Expander lists all steps of a packed state, and
// remembers what it has met. A RandomRun keeps only its present state, changes that in place, and
// works out only the step that it takes. It serves one thread, and may refer to its model.
//
//   run.restart(seed);
//   while (run.next_time() != kNoStep) run.pass_to(run.next_time()), run.take();

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/model/outline.hpp"
#include "engine/model/statistic.hpp"

namespace trawl {

inline constexpr double kNoStep = std::numeric_limits<double>::infinity();

// Reads a number from a run as it stands. A condition gives 1 or 0.
using Gauge = std::function<double()>;

struct RunOptions {
  bool breakpoints = true;
};

// A Reward, for one run.
struct GaugedReward {
  struct Term {
    Gauge amount;      // for a step, it is read in the state that the step leaves
    Gauge times = {};  // how often the last step has earned it; null if time does
  };
  std::string name;
  std::vector<Term> terms = {};
};

// What one of Outline::monitors has found in the present run.
struct MonitorFindings {
  Statistic statistic = Statistic();  // since the warm-up
  std::string why_not_run = {};
};

class RandomRun {
 public:
  enum class Clock : std::uint8_t {
    steps,    // the model has no time, and each step counts 1
    time,     // from delays or rates
    unknown,  // the model does not say when its steps happen, so each counts 1 here too
  };
  enum class Standstill : std::uint8_t { deadlock, cut, no_weight };

  virtual ~RandomRun() = default;

  virtual Clock clock() const = 0;
  bool is_timed() const { return clock() == Clock::time; }
  // Goes to the start. All that follows depends on the seed alone.
  virtual void restart(std::uint64_t seed) = 0;

  // When the next step happens, or kNoStep. It may draw, but gives one answer until take().
  virtual double next_time() = 0;
  // Why there is no next step.
  virtual Standstill standstill() { return Standstill::deadlock; }
  // Whether it is known that the steps to come all stay in this state.
  virtual bool only_loops() { return false; }
  // No further than next_time(). A breakpoint may hold the clock back.
  virtual void pass_to(double time) { now_ = time; }
  // When the clock stands at next_time(). Throws InputError for a fault in the model's code.
  virtual void take() = 0;

  double now() const { return now_; }
  virtual std::string state_name() = 0;
  // These two need a step to have been taken.
  virtual Step last_step() = 0;
  virtual std::span<const std::uint32_t> last_transitions() = 0;

  // A gauge lasts as long as the run, through all restarts. These throw InputError.
  virtual Gauge gauge(const Quantity& quantity) = 0;
  // For Op::enabled and Op::predicate.
  virtual Gauge condition(const Formula::Node& atom) = 0;
  // Those that the model's files give.
  virtual std::vector<GaugedReward> own_rewards() { return {}; }

  virtual std::span<const MonitorFindings> monitors() const { return {}; }
  virtual void end_warm_up() {}
  // Lets the monitors make their last observations.
  virtual void finish() {}
  // The name of the breakpoint that has stopped the run.
  const std::optional<std::string>& breakpoint() const { return breakpoint_; }

 protected:
  double now_ = 0;
  std::optional<std::string> breakpoint_;
};

}  // namespace trawl
