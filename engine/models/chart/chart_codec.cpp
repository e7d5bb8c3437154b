#include "engine/models/chart/chart_codec.hpp"

#include <algorithm>
#include <utility>

#include "engine/models/chart/agenda.hpp"

namespace trawl {
namespace {

class ChartCodec final : public StateCodec {
 public:
  explicit ChartCodec(EncodedChart encoded)
      : encoded_(std::move(encoded)), chart_(encoded_.chart), values_(chart_.values) {}

  Layout layout() const override { return encoded_.packing.layout(); }

  std::string legend() const override {
    std::string legend = "the active children, then the parts";
    for (const std::uint32_t cell : chart_.slot_cells) legend += ' ' + std::to_string(cell - 1);
    return legend;
  }

  ModelPtr repacked(const Layout& layout) const override {
    ChartPacking packing = encoded_.packing.with(layout);
    require_sound(packing.fits(encoded_.first), "a variable does not fit its field");
    return encoded_.repacked(std::move(packing));
  }

  bool is_state(StateView state) const override {
    if (!encoded_.packing.has_configuration(state.data())) return false;
    Snapshot snapshot;
    encoded_.packing.unpack(state.data(), snapshot);
    for (std::uint32_t slot = 0; slot < snapshot.slots.size(); ++slot) {
      if (!suits(chart_.cell_of_slot(slot), chart_.values[snapshot.slots[slot]])) return false;
    }
    return has_sound_agenda(chart_, snapshot);
  }

  std::uint32_t id_bound(std::uint32_t /*dictionary*/) const override {
    return chart_.values.id_bound();
  }

  bool spell(std::uint32_t /*dictionary*/, std::uint32_t id, ByteWriter& out) override {
    if (!chart_.values.readable(id)) return false;
    out.bytes += chart_.values[id];
    return true;
  }

  std::uint32_t read(std::uint32_t /*dictionary*/, std::string_view spelling) override {
    return values_.intern(spelling);
  }

  ModelPtr roomier_for(std::size_t field, std::uint32_t id) const override {
    Snapshot needs = encoded_.first;
    needs.slots[field + needs.slots.size() - layout().fields.size()] = id;
    return encoded_.repacked(encoded_.packing.widened_for(needs));
  }

  std::string notes() const override { return encoded_.steps.notes(); }
  void add_notes(std::string_view notes) const override { encoded_.steps.add_notes(notes); }

 private:
  // A history, and nothing else, holds states: some of those below its parent.
  bool suits(std::uint32_t cell, std::string_view value) const {
    if (cell >= chart_.states.size()) {
      return !chart_.is_variable(*chart_.slot_of_cell(cell)) || value.empty() ||
             static_cast<unsigned char>(value[0]) >= ' ';
    }
    if (value.empty()) return true;
    const auto recordable = [&](std::uint32_t state) {
      return chart_.is_below(state, chart_.states[cell].parent) &&
             !chart_.states[state].is_history();
    };
    return value[0] == '\0' && value.size() % sizeof(std::uint32_t) == 0 &&
           std::ranges::all_of(recorded_states(value), recordable);
  }

  EncodedChart encoded_;
  const IndexedChart& chart_;
  Values::Worker values_;
};

}  // namespace

std::unique_ptr<StateCodec> make_chart_codec(EncodedChart encoded) {
  return std::make_unique<ChartCodec>(std::move(encoded));
}

}  // namespace trawl
