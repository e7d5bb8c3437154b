#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/model/relative_time.hpp"
#include "engine/models/coloured/coloured_model.hpp"
#include "engine/models/coloured/packing.hpp"
#include "engine/models/coloured/stepper.hpp"

namespace trawl::coloured {

// A coloured net whose state is the Code of each place's multiset. It runs any net.
class PooledModel final : public ColouredModel, public RelativeTime {
 public:
  PooledModel(CorePtr core, Packing packing)
      : ColouredModel(std::move(core)), packing_(std::move(packing)) {}

  std::size_t state_words() const override { return packing_.words(); }
  std::vector<Word> initial_state() const override { return packing_.pack(core()->initial); }
  std::unique_ptr<Expander> expander(Edges edges, std::uint64_t seed) const override;
  Step step(StepId id) const override { return core()->steps[id]; }
  void contents(StateView state, std::vector<Holding>& out) const override;
  std::vector<Word> adopt(const Model& narrower, StateView state) const override;
  Growth growth(const Batch& recent, std::uint64_t effort) const override;
  PumpTest pump_test() const override;
  PartBits bits_of(std::span<const std::uint32_t> parts) const override;
  StateNumber waiting_time() const override;
  std::shared_ptr<const PlainNet> plain_net(Job& job) const override;
  std::unique_ptr<StateCodec> codec() const override;
  ModelPtr with_relative_time() const override;
  ModelPtr with_inputs(std::span<const std::string> further) const override;
  std::unique_ptr<Controls> controls() const override;

  const Packing& packing() const { return packing_; }
  ModelPtr roomier() const;

  // Throws Outgrown if a code does not fit.
  void apply(std::span<const Moves::Write> writes, Word* state) const {
    for (const auto& [slot, code] : writes) {
      if (!packing_.fits(slot, code)) outgrow();
      packing_.write(state, slot, code);
    }
  }

  // Throws Outgrown with a model that keeps none of the multisets seen so far.
  [[noreturn]] void renew() const;

 private:
  [[noreturn]] void outgrow() const;

  Packing packing_;
};

}  // namespace trawl::coloured
