#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/model/plain_net_cache.hpp"
#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/pools/multiset_pool.hpp"
#include "engine/models/coloured/pools/step_table.hpp"
#include "engine/models/ml/evaluator.hpp"

namespace trawl::coloured {

// In a simulation, the values of the declared references that cannot be stored by value. Code 0 is
// their first.
class ReferenceHistory {
 public:
  // The values live in the evaluator, so it is kept.
  Code add(const std::shared_ptr<ml::Evaluator>& evaluator);
  ml::Assignments at(Code code) const;
  std::size_t size() const;

 private:
  struct Version {
    ml::Assignments assignments;
    std::shared_ptr<ml::Evaluator> owner;
  };

  mutable std::mutex mutex_;
  std::deque<Version> versions_ = std::deque<Version>(1);
};

// What all threads and all packings of one net share. A state is a Code in each slot: the places,
// then the stored references, the clock and the ReferenceHistory, where the net has them.
struct Core {
 private:
  struct Lasting;
  std::shared_ptr<Lasting> lasting_;

 public:
  explicit Core(CompiledNet compiled);
  explicit Core(std::shared_ptr<Lasting> lasting);

  // The same net, tokens and steps with a new pool, so that a long run can drop old multisets.
  std::shared_ptr<Core> renewed() const;
  // Turns the codes of another core of this net into this one's.
  std::vector<Code> adopt(const Core& other, std::vector<Code> codes);

  std::size_t codes_in(std::uint32_t slot) const {
    return slot == references_slot ? references.size() : pool.size(slot);
  }
  // Throws if the initial state or a constant was drawn at random and this is no simulation.
  void require_explorable(Edges edges) const;

  const CompiledNet& net;
  const Outline& outline;  // its parts are the first slots
  TokenTable& tokens;
  StepTable& steps;
  ReferenceHistory& references;
  std::exception_ptr& refusal;
  PlainNetCache& plain_net;

  std::optional<std::uint32_t> clock_slot, references_slot;
  MultisetPool pool;
  std::vector<Code> initial;  // by slot
};

using CorePtr = std::shared_ptr<Core>;

}  // namespace trawl::coloured
