#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/models/chart/interpreter.hpp"
#include "engine/store/byte_interner.hpp"

namespace trawl {

// Numbers a chart's steps as the threads meet them, and notes which states have been entered and
// which transitions have fired.
class ChartSteps {
 public:
  explicit ChartSteps(const IndexedChart& chart)
      : chart_(chart),
        entered_(chart.states.size()),
        rested_(chart.states.size()),
        fired_(chart.transitions.size()) {}

  Step operator[](StepId id) const;
  std::uint32_t input_of(StepId id) const;
  void note(const Macrostep& step);
  // Returns Outline::start. Every run takes the start's branches, so they count with every step.
  Step note_start(const Macrostep& start);
  bool was_entered(std::uint32_t state) const { return entered_[state]; }
  // Whether a step that entered the state has also left it active.
  bool has_rested_in(std::uint32_t state) const { return rested_[state]; }
  bool has_fired(std::uint32_t transition) const { return fired_[transition]; }
  // The same notes as bytes, to add them to those of another process.
  std::string notes() const;
  void add_notes(std::string_view notes);

  // One thread's handle.
  class Worker {
   public:
    explicit Worker(ChartSteps& steps) : records_(steps.records_) {}

    // Weight is negative for none.
    StepId intern(std::uint32_t input, const Macrostep& step, double weight);

   private:
    ByteInterner::Worker records_;
    std::string record_;
  };

 private:
  const IndexedChart& chart_;
  ByteInterner records_;
  std::vector<std::atomic<bool>> entered_, rested_, fired_;
  std::vector<std::uint32_t> first_branches_;
};

}  // namespace trawl
