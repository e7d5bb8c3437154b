// Each place is a dictionary of multisets. A token is spelled by its colour set, so that whatever
// is read back is a value of the right type.

#include "engine/model/state_codec.hpp"

#include <cmath>
#include <memory>

#include <fmt/core.h>

#include "engine/models/coloured/pooled_model.hpp"

namespace trawl::coloured {
namespace {

using ColourKind = ml::ColourSet::Kind;

void spell_integer(std::int64_t integer, ByteWriter& out) {
  const auto bits = static_cast<std::uint64_t>(integer);
  out.number(bits << 1 ^ -(bits >> 63));
}

ml::Value read_integer(ByteReader& in) {
  const std::uint64_t zigzag = in.number_below(std::uint64_t{1} << 63);
  return ml::Value::of(static_cast<std::int64_t>(zigzag >> 1 ^ -(zigzag & 1)));
}

void spell_colour(const ml::ColourSet& colours, ml::Value value, ByteWriter& out) {
  switch (colours.kind) {
    case ColourKind::unit:
    case ColourKind::boolean:
    case ColourKind::variant:
      out.number(value.tag());
      if (!value.is_integer()) spell_colour(*colours.parts[value.tag()].colours, value[0], out);
      return;
    case ColourKind::integer:
      return spell_integer(value.integer(), out);
    case ColourKind::index:
      return spell_integer(value[0].integer(), out);
    case ColourKind::real:
      out.real(value.real());
      return;
    case ColourKind::string:
      out.text(value.text());
      return;
    case ColourKind::product:
    case ColourKind::record:
      for (const auto& part : colours.parts) spell_colour(*part.colours, value[part.position], out);
      return;
    case ColourKind::list:
      for (; !value.is_integer(); value = value[1]) {
        spell_colour(*colours.parts[0].colours, value[0], out.number(1));
      }
      out.number(0);
      return;
    case ColourKind::subset:
      return spell_colour(*colours.parts[0].colours, value, out);
  }
}

ml::Value read_colour(const ml::ColourSet& colours, ByteReader& in, ml::Heap& heap,
                      unsigned depth = 0) {
  constexpr unsigned kDeepest = 5000;  // a reference can hold a recursive datatype
  require_sound(++depth < kDeepest, "a value is nested too deep");
  std::vector<ml::Value> values;
  switch (colours.kind) {
    case ColourKind::integer:
      return read_integer(in);
    case ColourKind::index:
      return heap.variant(0, read_integer(in));
    case ColourKind::real:
      return heap.real(in.real());
    case ColourKind::string:
      return heap.string(in.text());
    case ColourKind::product:
    case ColourKind::record:
      values.resize(colours.parts.size());
      for (const auto& part : colours.parts) {
        values[part.position] = read_colour(*part.colours, in, heap, depth);
      }
      return heap.record(values);
    case ColourKind::list:
      while (in.number() != 0)
        values.push_back(read_colour(*colours.parts[0].colours, in, heap, depth));
      return heap.list(values);
    case ColourKind::subset:
      return read_colour(*colours.parts[0].colours, in, heap, depth);
    default:
      const std::size_t tag = in.number_below(colours.parts.size());
      const ml::ColourSet* argument = colours.parts[tag].colours;
      return argument == nullptr ? ml::Value::of(static_cast<std::int64_t>(tag))
                                 : heap.variant(tag, read_colour(*argument, in, heap, depth));
  }
}

class PooledCodec final : public StateCodec {
 public:
  explicit PooledCodec(const PooledModel& model)
      : model_(model), core_(*model.core()), tokens_(core_.tokens), pool_(core_.pool) {}

  Layout layout() const override { return model_.packing().layout(core_); }

  std::string legend() const override {
    std::string references;
    for (const ml::Reference& each : core_.net.references.list) references += ", then " + each.name;
    return fmt::format("the multisets of {} places{}{}", core_.net.places.size(), references,
                       core_.clock_slot ? ", then the clock" : "");
  }

  ModelPtr repacked(const Layout& layout) const override {
    return std::make_shared<PooledModel>(model_.core(), model_.packing().with(layout, core_));
  }

  // Only a simulation changes the ReferenceHistory.
  bool is_state(StateView state) const override {
    const Packing& packing = model_.packing();
    for (auto slot = core_.net.part_of(0); slot < core_.net.end_of_references(); ++slot) {
      if (packing.read(state.data(), slot) == 0) return false;
    }
    return (!core_.references_slot || packing.read(state.data(), *core_.references_slot) == 0) &&
           (!core_.clock_slot || packing.read(state.data(), *core_.clock_slot) != 0);
  }

  std::uint32_t id_bound(std::uint32_t slot) const override { return core_.pool.size(slot); }

  bool spell(std::uint32_t slot, std::uint32_t code, ByteWriter& out) override {
    for (const auto [id, count] : core_.pool.at(slot, code, multiset_)) {
      const Token& token = core_.tokens[id];
      out.number(count);
      if (slot != core_.clock_slot) spell_colour(colours_in(slot), token.value, out);
      if (has_stamps(slot)) out.real(token.stamp);
    }
    return true;
  }

  std::uint32_t read(std::uint32_t slot, std::string_view spelling) override {
    multiset_.clear();
    for (ByteReader in(spelling); !in.at_end();) {
      const auto count = static_cast<std::uint32_t>(in.number_below(kMaxCopies + Word{1}));
      const TokenId token = read_token(slot, in);
      require_sound(
          count != 0 && (multiset_.empty() || core_.tokens.less(multiset_.back().token, token)),
          "a multiset is out of order");
      multiset_.push_back({token, count});
    }
    return pool_.intern(slot, multiset_);
  }

  ModelPtr roomier_for(std::size_t /*field*/, std::uint32_t /*id*/) const override {
    return model_.roomier();
  }

 private:
  bool has_stamps(std::uint32_t slot) const {
    return slot < core_.net.places.size() ? core_.net.places[slot].timed : slot == core_.clock_slot;
  }

  const ml::ColourSet& colours_in(std::uint32_t slot) const {
    const CompiledNet& net = core_.net;
    return slot < net.places.size() ? *net.places[slot].colours
                                    : *net.references.list[slot - net.places.size()].colours;
  }

  TokenId read_token(std::uint32_t slot, ByteReader& in) {
    TokenId colour = kPlainToken;
    if (slot != core_.clock_slot) {
      const ml::ColourSet& colours = colours_in(slot);
      heap_.clear();
      colour = tokens_.intern(colours, read_colour(colours, in, heap_));
    }
    if (!has_stamps(slot)) return colour;
    const double stamp = in.real();
    require_sound(!std::isnan(stamp), "a time stamp is no number");
    return tokens_.stamped(colour, stamp);
  }

  const PooledModel& model_;
  Core& core_;
  TokenTable::Worker tokens_;
  MultisetPool::Worker pool_;
  ml::Heap heap_;
  std::vector<Held> multiset_;
};

}  // namespace

std::unique_ptr<StateCodec> PooledModel::codec() const {
  return std::make_unique<PooledCodec>(*this);
}

}  // namespace trawl::coloured
