#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/models/chart/indexed_chart.hpp"

namespace trawl {

// A chart's state as a value for each field. A field is a cell: a slot with its ValueId, or a state
// that has one active child with that child.
class ChartFields {
 public:
  static constexpr std::uint32_t kInactive = Statechart::kRoot;  // which is no state's child

  // A state is active exactly when this field has this value.
  struct Holder {
    std::uint32_t field, value;
  };

  explicit ChartFields(const IndexedChart& chart) : chart_(chart) {}

  bool is_slot(std::uint32_t cell) const { return chart_.slot_of_cell(cell).has_value(); }
  bool is_field(std::uint32_t cell) const;
  // None for the root and for a slot.
  std::optional<Holder> holder_of(std::uint32_t cell) const;
  // The fields that hold these cells, sorted.
  std::vector<std::uint32_t> fields_of(std::span<const std::uint32_t> cells) const;

  std::uint32_t value_in(const Snapshot& snapshot, std::uint32_t field) const;
  // `values` is by cell. An active state that has kInactive there gets its first child.
  void fill(std::span<const std::uint32_t> values, Snapshot& snapshot) const;
  // Appends the state and the regions that are always active with it.
  void add_with_regions(std::uint32_t state, std::vector<std::uint32_t>& states) const;

 private:
  void activate(std::uint32_t state, std::span<const std::uint32_t> values,
                Snapshot& snapshot) const;

  const IndexedChart& chart_;
};

}  // namespace trawl
