#pragma once

// Runs a net's monitors as CPN Tools does. After a step come the monitors that watch its
// transition, in the order of the file, and then those that watch no transition. One whose code
// fails is left out with its reason, unless it may have changed what the net does. Then the run
// fails.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/random_run.hpp"
#include "engine/models/coloured/run/live_marking.hpp"
#include "engine/models/coloured/run/monitor_code.hpp"
#include "engine/models/ml/evaluator.hpp"

namespace trawl::coloured {

class Monitors final : public ml::Simulator {
 public:
  // `breakpoint` gets the name of the monitor that stops a run.
  Monitors(CompiledNet& net, LiveMarking& marking, ml::Evaluator& evaluator,
           const RunOptions& options, std::optional<std::string>& breakpoint);

  // For a condition that may look at what a monitor assigns.
  void expect_reads_of_references();

  // Before the initial marking is made, and after it.
  void reset();
  void begin();
  // The binding has the values of the transition's variables. `now` is the model time.
  void after_step(std::uint32_t transition, ml::Binding binding, double now);
  // For the breakpoints on a transition's being enabled.
  bool mind_enabling() const { return !on_enabling_.empty(); }
  void check_enabling(const std::function<bool(std::uint32_t transition)>& is_enabled);
  void end_warm_up(double now);
  void finish(double now);

  bool any_steers() const { return any_steers_; }
  std::span<const MonitorFindings> findings() const { return findings_; }
  void keep_values(ml::Collector& collector);

  std::int64_t steps_taken() const override { return steps_; }
  void stop(const std::string& reason) override;
  double statistic(std::size_t monitor, std::size_t figure) const override;

 private:
  using Kind = Net::Monitor::Kind;
  using Function = MonitorCode::Function;

  // An enabled monitor.
  struct Live {
    const Net::Monitor* source;
    const MonitorCode* code;
    MonitorFindings* findings;
    std::string fault = {};    // why it cannot start
    bool is_idle = false;      // nothing that it does can be seen
    bool only_writes = false;  // so it need not see the steps
    ml::Value functions = {};
    // What code sees, which takes in the warm-up. Until that ends, the findings have it.
    std::optional<Statistic> whole_run = {};
  };

  std::string fault_of(const Live& monitor) const;
  void subscribe(Live& monitor);
  template <class Work>
  void attempt(Live& monitor, const Work& work);
  void react(Live& monitor, std::uint32_t transition, ml::Binding binding);
  ml::Value element_of(std::uint32_t transition, ml::Binding binding);
  ml::Value call(Live& monitor, Function function, ml::Value element);
  // By the monitor's code, or else by its kind.
  void observe(Live& monitor, Function function, ml::Value element = {});
  void record(Live& monitor, double value);

  const CompiledNet& net_;
  LiveMarking& marking_;
  ml::Evaluator& evaluator_;
  bool stops_;
  std::optional<std::string>& breakpoint_;
  CompiledMonitors compiled_;
  std::vector<MonitorFindings> findings_;
  std::vector<Live> live_;
  std::vector<Live*> by_number_;  // among all of the net's monitors; null if it is disabled
  std::vector<std::vector<Live*>> by_transition_;
  std::vector<Live*> on_every_step_, on_enabling_;
  bool any_steers_ = false;

  std::int64_t steps_ = 0;
  double now_ = 0;
  ml::Value element_;  // of the present step, once it is made
  std::vector<ml::Value> arguments_;
};

}  // namespace trawl::coloured
