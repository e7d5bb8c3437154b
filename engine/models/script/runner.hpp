#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/models/machine/list_cache.hpp"
#include "engine/models/script/sandbox.hpp"
#include "engine/models/script/script.hpp"
#include "engine/models/script/values.hpp"

namespace trawl {

// Runs scripts for one thread, each only once for the same values of what it mentions.
class ScriptRunner {
 public:
  struct Surroundings {
    std::span<ValueId> variables;
    std::span<const std::uint32_t> active;  // the active states, sorted
    ValueId event = kUnset;
  };

  struct Result {
    ValueId value = kUnset;
    ValueId error = kUnset;          // the text of what the script threw
    std::span<const Word> branches;  // that it noted; they last until the next run
    std::span<const Word> compared;  // likewise: each comparison's number and operands

    void add_readings_to(CodeReadings& readings) const;
  };

  ScriptRunner(const ScriptSet& scripts, Values::Worker& values)
      : branch_count_(scripts.branches().size()),
        comparison_count_(scripts.code_map().comparisons.size()),
        compares_event_(scripts.compares_event()),
        values_(values) {}

  // Before the scripts of each new event. If a variable has kept an equal event from earlier, a
  // script cannot tell the two apart, and is refused if it tries to.
  void begin_event(std::span<const ValueId> variables, ValueId event) {
    event_is_ambiguous_ =
        compares_event_ && event != kUnset && std::ranges::count(variables, event) > 0;
  }

  // Updates the variables. Throws InputError or LimitReached.
  Result run(const Script& script, const Surroundings& around);

 private:
  // A key is the script's variables, whether its states are active, and the event. A result is a
  // word with the error and the value, an action's variables, the branches, and, if the scripts
  // have comparisons, these and their count.
  struct Memory {
    Memory(std::size_t key_words, std::size_t& used)
        : mask(key_words, ~Word{0}), results(mask, used) {}

    std::vector<Word> mask;
    ListCache<0> results;
  };

  void evaluate(const Script& script, std::vector<Word>& list);

  std::uint32_t branch_count_, comparison_count_;
  bool compares_event_, event_is_ambiguous_ = false;
  Values::Worker& values_;
  std::unique_ptr<Sandbox> sandbox_;
  std::vector<Word> key_;
  std::vector<Sandbox::Binding> bindings_;
  std::vector<std::unique_ptr<Memory>> memories_;  // by script
  std::size_t used_ = 0;
};

}  // namespace trawl
