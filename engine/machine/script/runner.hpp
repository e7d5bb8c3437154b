#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>

#include "engine/machine/script/sandbox.hpp"
#include "engine/machine/script/script.hpp"
#include "engine/machine/script/values.hpp"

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
    ValueId error = kUnset;        // the text of what the script threw
    std::u32string_view branches;  // that it noted; they last until the next run
  };

  ScriptRunner(const ScriptSet& scripts, Values::Worker& values)
      : branch_count_(scripts.branches().size()), values_(values) {}

  // Updates the variables. Throws InputError or LimitReached.
  Result run(const Script& script, const Surroundings& around);

 private:
  // The key is the script, its variables, whether its states are active, and the event. What is
  // remembered is the value, the error, the variables and the branches.
  using Ids = std::u32string;

  Ids evaluate(const Script& script);

  std::uint32_t branch_count_;
  Values::Worker& values_;
  std::unique_ptr<Sandbox> sandbox_;
  Ids key_;
  std::unordered_map<Ids, Ids> remembered_;
};

}  // namespace trawl
