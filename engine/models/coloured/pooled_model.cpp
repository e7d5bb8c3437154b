#include "engine/models/coloured/pooled_model.hpp"

#include "engine/model/pump_search.hpp"
#include "engine/models/coloured/expanders.hpp"
#include "engine/models/coloured/model.hpp"
#include "engine/models/coloured/pumping.hpp"
#include "engine/models/coloured/unfolding.hpp"
#include "engine/models/coloured/walks.hpp"

namespace trawl::coloured {

std::unique_ptr<Expander> PooledModel::expander(Edges edges, std::uint64_t seed) const {
  return make_expander(*this, edges, seed);
}

void PooledModel::contents(StateView state, std::vector<Holding>& out) const {
  std::vector<Held> room;
  const auto parts = static_cast<std::uint32_t>(outline().parts.size());
  for (std::uint32_t part = 0; part < parts; ++part) {
    const Multiset tokens = core()->pool.at(part, packing_.read(state.data(), part), room);
    for (const auto& [token, count] : tokens) out.push_back({part, token, count});
  }
}

std::vector<Word> PooledModel::adopt(const Model& narrower, StateView state) const {
  const auto& earlier = dynamic_cast<const PooledModel&>(narrower);
  return packing_.pack(core()->adopt(*earlier.core(), earlier.packing_.unpack(state.data())));
}

Growth PooledModel::growth(const Batch& recent, std::uint64_t effort) const {
  std::vector<std::vector<Code>> starts;
  starts.reserve(recent.size);
  for (std::size_t i = 0; i < recent.size; ++i) {
    starts.push_back(packing_.unpack(recent.states + i * state_words()));
  }
  Growth growth = judge_growth(*core(), starts, 4 * effort);
  if (growth.proven || growth.parts.empty()) return growth;
  // A step of this search costs many of those walks' steps.
  std::vector<std::uint32_t> pumped = pumped_parts(*this, recent, effort / 8);
  return pumped.empty() ? growth : Growth{std::move(pumped), true};
}

PumpTest PooledModel::pump_test() const { return make_pump_test(*core(), packing_); }

PartBits PooledModel::bits_of(std::span<const std::uint32_t> parts) const {
  std::vector<Word> bits(state_words());
  for (const std::uint32_t part : parts)
    bits[packing_.field(part).word] |= packing_.field(part).mask;
  return {bits};
}

StateNumber PooledModel::waiting_time() const {
  if (core()->net.time == TimeMode::ignore) return nullptr;
  return [this, stepper = std::make_shared<Stepper>(*core(), Edges::enough, 1)](StateView state) {
    for (std::uint32_t slot = 0; slot < stepper->codes().size(); ++slot) {
      const Code code = packing_.read(state.data(), slot);
      if (code != stepper->codes()[slot]) stepper->set(slot, code);
    }
    return stepper->waiting_time();
  };
}

std::shared_ptr<const PlainNet> PooledModel::plain_net(Job& job) const {
  if (core()->net.has_open_variables()) return nullptr;
  return core()->plain_net.get(job, [&] { return unfold_to_plain_net(*core()); });
}

ModelPtr PooledModel::with_relative_time() const {
  const CompiledNet& net = core()->net;
  if (net.time != TimeMode::absolute || (net.effects & ml::kReadsTime) != 0) return nullptr;
  Settings settings = settings_to_rebuild(net);
  settings.time = TimeMode::relative;
  return make_model(net.source, std::move(settings));
}

ModelPtr PooledModel::with_inputs(std::span<const std::string> further) const {
  const CompiledNet& net = core()->net;
  if (!net.has_open_variables() || further.empty()) return nullptr;
  Settings settings = settings_to_rebuild(net);
  settings.sampled_inputs.insert(settings.sampled_inputs.end(), further.begin(), further.end());
  return make_model(net.source, std::move(settings));
}

void PooledModel::renew() const {
  const CorePtr renewed = core()->renewed();
  throw Outgrown{std::make_shared<PooledModel>(renewed, packing_.widest(*renewed))};
}

ModelPtr PooledModel::roomier() const {
  return std::make_shared<PooledModel>(core(), packing_.roomier(*core()));
}

void PooledModel::outgrow() const { throw Outgrown{roomier()}; }

}  // namespace trawl::coloured
