#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/models/petri/enabling.hpp"
#include "engine/models/petri/packing.hpp"
#include "engine/models/petri/timing.hpp"

namespace trawl::petri {

// A place/transition net in one packing, with the tables that fire it.
class PackedNet final : public Model {
 public:
  // What a rule does to one word: (word & keep) - loss + gain.
  struct Update {
    Word keep = ~Word{0}, loss = 0, gain = 0;
    Word tops = 0;  // the highest bit of each field that gains
    std::uint32_t word = 0;

    // Adds to `carries` the fields that overflow.
    Word applied_to(Word before, Word& carries) const {
      const Word rest = (before & keep) - loss;
      const Word sum = rest + gain;
      carries |= ((rest & gain) | ((rest | gain) & ~sum)) & tops;
      return sum;
    }
  };
  // Read by the expander. Rules are numbered in the plan's order.
  struct Firing {
    std::vector<Update> updates;
    std::vector<std::uint32_t> update_starts;
    std::vector<Word> skippable;
    std::vector<StepId> steps;

    std::span<const Update> updates_of(std::size_t rule) const {
      return {updates.data() + update_starts[rule], updates.data() + update_starts[rule + 1]};
    }
  };

  explicit PackedNet(const std::shared_ptr<const Plan>& plan);
  PackedNet(std::shared_ptr<const Plan> plan, Packing packing, unsigned widenings,
            std::shared_ptr<VaryingSteps> varying);

  const Outline& outline() const override { return plan_->outline; }
  std::size_t state_words() const override { return packing_.words(); }
  ModelPtr widest() const override;
  std::vector<Word> initial_state() const override { return packing_.pack(plan_->rules.initial); }
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override;
  Step step(StepId id) const override;
  void contents(StateView state, std::vector<Holding>& out) const override {
    packing_.list_tokens(state.data(), out);
  }
  std::string why_disabled(StateView state, std::uint32_t transition) const override;
  std::vector<Word> adopt(const Model& narrower, StateView state) const override;
  Growth growth(const Batch& recent, std::uint64_t effort) const override;
  PumpTest pump_test() const override;
  CutOff cut_off() const override;
  PartBits bits_of(std::span<const std::uint32_t> parts) const override {
    return packing_.bits_of(parts);
  }
  std::unique_ptr<Abstraction> abstraction(const Interest& interest) const override;
  std::shared_ptr<const PlainNet> plain_net(Job& job) const override;
  std::unique_ptr<RandomRun> run(const RunOptions& options) const override;
  std::unique_ptr<StateCodec> codec() const override;

  const Net& net() const { return plan_->net; }
  const Packing& packing() const { return packing_; }
  const Enabling& enabling() const { return enabling_; }
  const Firing& firing() const { return firing_; }
  // Throws Outgrown if the rule's successor does not fit. `expanded` is the work that is lost.
  void check_room(const Word* state, std::uint32_t rule, std::uint64_t expanded) const;

 private:
  class NetCodec;

  ModelPtr widened(const Marking& overflowing, std::uint64_t expanded) const;

  std::shared_ptr<const Plan> plan_;
  std::shared_ptr<VaryingSteps> varying_;  // null if no rate depends on the marking
  unsigned widenings_;
  Packing packing_;
  Enabling enabling_;
  Firing firing_;
};

}  // namespace trawl::petri
