#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/timing.hpp"
#include "engine/models/chart/executor.hpp"
#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// All that follows from one input, until the chart is at rest again.
struct Macrostep {
  Snapshot after;
  std::vector<std::uint32_t> fired;     // transitions, in order
  std::vector<std::uint32_t> entered;   // states, in order
  std::vector<std::uint32_t> domains;   // the states whose descendants were entered afresh
  std::vector<std::uint32_t> branches;  // sorted, if the chart notes them
  std::string output;
  std::string computed_input;  // the event of a timer whose sends compute their names
  Timing timing;
  double probability = 1;
};

// Computes the steps of a chart, for one thread, by the algorithm of appendix D of the W3C's SCXML
// recommendation. A microstep selects transitions, leaves all below their domains, runs their
// actions and enters their targets. Microsteps repeat until no eventless transition is enabled and
// no event is queued, so a state at rest needs no queues. States are numbered in the document's
// order, which makes the descendants of a state a range: two transitions conflict if their domains
// are nested, and no set of states to leave or to enter is ever built.
class Interpreter {
 public:
  static constexpr std::size_t kMaxMicrosteps = 100'000, kMaxOutcomes = 100'000;

  explicit Interpreter(const IndexedChart& chart);

  void observe(Executor::Observer observer) { executor_.observe(std::move(observer)); }

  void note_readings_in(CodeReadings* readings) { executor_.note_readings_in(readings); }
  // From now on it takes only these transitions, which are sorted and must last. So it can run an
  // input's footprint in a state whose other parts are arbitrary, and need not be at rest.
  void confine_to(std::span<const std::uint32_t> transitions) { confined_to_ = transitions; }

  const Macrostep& start();
  bool has_halted(const Snapshot& snapshot) const;
  // The inputs that may start a step, sorted. Guards are not yet asked.
  void offered(const Snapshot& from, std::vector<std::uint32_t>& inputs) const;
  // Reports each step that an offered input can make. Throws InputError or LimitReached.
  void react(const Snapshot& from, const Statechart::Input& input,
             const std::function<void(const Macrostep&)>& report);
  void react(const Snapshot& from, std::uint32_t input,
             const std::function<void(const Macrostep&)>& report) {
    react(from, chart_.inputs[input], report);
  }

 private:
  struct Selected {
    std::uint32_t transition;
    std::optional<std::uint32_t> domain;  // none if it has no targets
  };
  struct Choice {
    std::size_t taken, options;
  };

  bool run_input(const Statechart::Input& input);
  bool expire(std::uint32_t timer);
  void settle();
  void take_event();
  void start_services();
  [[noreturn]] void refuse_restless() const;
  std::size_t choose(std::size_t options);

  void select(std::optional<std::uint32_t> event);
  std::optional<std::uint32_t> enabled_at(std::uint32_t state, std::optional<std::uint32_t> event);
  void add_unless_preempted(std::uint32_t id);
  void resolve(std::span<const std::uint32_t> targets, bool entering);

  void microstep();
  void record_histories(std::uint32_t state);
  void leave_below(std::uint32_t domain);
  void aim_at(std::span<const std::uint32_t> targets, std::uint32_t from);
  void enter_children(std::uint32_t state);
  void enter_below(std::uint32_t state);
  void enter(std::uint32_t state);
  void announce_done(std::uint32_t final_state);
  bool is_done(std::uint32_t state) const;
  std::span<const std::uint32_t> active_below(std::uint32_t state) const;

  const IndexedChart& chart_;
  Macrostep step_;
  Snapshot& now_ = step_.after;
  Executor executor_;
  std::optional<std::span<const std::uint32_t>> confined_to_;
  std::vector<Choice> choices_;
  std::size_t choices_made_ = 0;
  std::vector<Selected> selected_;
  std::vector<std::uint64_t> asked_in_;  // by state: the last selection that looked at it
  std::uint64_t selection_ = 0;
  std::vector<std::uint32_t> next_child_;  // by state: the child to enter, or the root for none
  std::vector<std::uint32_t> enabled_, resolved_, defaulted_histories_, recorded_;
  std::vector<std::uint32_t> to_invoke_;  // sorted: entered states whose services wait to start
  std::vector<bool> watched_;
};

}  // namespace trawl
