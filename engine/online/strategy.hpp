#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/model/duration.hpp"
#include "engine/online/machine_scout.hpp"

namespace trawl::online {

struct StrategyOptions {
  // The generator draws an operation and then its values; or else any step alike.
  bool weighted = true;
  Weights weights;

  // The selectors, in the order in which they are asked. With neither, any drawn step will do.
  bool seek_coverage = true;
  bool mix_errors = false;

  double error_share = 0.3;
  // Patterns for the outputs of error steps. Without any, those are the steps that change nothing.
  std::vector<std::string> errors;
};

class Drawer;

// Picks the next step of a test.
class Strategy {
 public:
  Strategy(const StrategyOptions& options, Guide& guide, std::size_t behaviours, Random& random);
  ~Strategy();

  void begin_test();
  // For when the graph has been renewed.
  void forget_labels();
  void note_covered(std::span<const BehaviourId> shown);
  // Empty if the model allows no step. One without a source is an input that must be refused.
  std::optional<Tracker::Choice> choose(Tracker& tracker, std::uint64_t steps_left);

  // A wait, on a real clock.
  std::optional<Tracker::Choice> catch_up(Tracker& tracker, Duration lag);
  void note_answer(TextId output);
  bool has_plan() const { return !plan_.empty(); }
  // Whether nothing that it seeks can be reached in this test.
  bool is_stuck() const { return stuck_; }

 private:
  using Choice = Tracker::Choice;
  using Choices = std::span<const Choice>;

  std::optional<Choice> select(Tracker& tracker, std::uint64_t steps_left);
  std::optional<Choice> drawn(Tracker& tracker);
  Choices choices_of(Tracker& tracker);
  bool weigh(Choices choices);
  const Choice& draw(Choices choices);

  std::optional<Choice> seek(Tracker& tracker, std::uint64_t steps_left);
  std::optional<Choice> follow_plan(Tracker& tracker);
  std::optional<Choice> wanted_here(Tracker& tracker);
  void make_plan(const Tracker& tracker, std::uint64_t steps_left);
  Way search(const Belief& from, std::uint64_t steps_left);
  bool is_worth_trying(BehaviourId id) const;
  bool is_wanted(LabelId label) const;
  void note_attempt(LabelId label);
  void renew_hope();

  const Choice& rarer_of_two(Choices choices);
  const Choice& mix(Tracker& tracker);
  std::uint32_t& times_met(std::uint64_t first, std::uint64_t second);

  const StrategyOptions& options_;
  Guide& guide_;
  ModelGraph& graph_;
  Random& random_;
  // For a model that lists only some of its inputs. Through an interface, listing even those costs
  // more than the step, so all inputs are drawn but those of a plan.
  std::unique_ptr<Drawer> drawer_;
  bool draws_all_ = false;

  std::vector<Choice> inside_;  // the present choices that a restriction allows
  std::vector<Choice> weighed_;
  WeightedChoice weighted_;
  std::vector<double> value_totals_;  // by operation
  std::vector<Choice> wanted_;
  std::vector<Choice> unwanted_;  // the last list of choices that held none

  std::vector<std::uint8_t> attempts_;  // by behaviour
  std::size_t uncovered_;
  std::optional<MachineScout> scout_;
  std::vector<LabelId> plan_;  // inputs, the next one last
  std::int64_t credit_;        // the work that searches may still do
  bool stuck_ = false, stuck_from_start_ = false, at_start_ = true;
  std::uint64_t steps_ = 0;

  std::vector<std::uint32_t> times_met_;  // by hash, so that it never grows
  std::uint64_t previous_key_ = 0;
};

}  // namespace trawl::online
