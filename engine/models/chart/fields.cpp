#include "engine/models/chart/fields.hpp"

#include <algorithm>

#include "engine/support/sorted.hpp"

namespace trawl {

bool ChartFields::is_field(std::uint32_t cell) const {
  return is_slot(cell) || (!chart_.is_parallel(cell) && !chart_.nodes[cell].children.empty());
}

std::optional<ChartFields::Holder> ChartFields::holder_of(std::uint32_t cell) const {
  if (cell == Statechart::kRoot || is_slot(cell)) return std::nullopt;
  const std::uint32_t parent = chart_.states[cell].parent;
  return chart_.is_parallel(parent) ? holder_of(parent) : Holder{parent, cell};
}

std::vector<std::uint32_t> ChartFields::fields_of(std::span<const std::uint32_t> cells) const {
  std::vector<std::uint32_t> fields;
  for (const std::uint32_t cell : cells) {
    if (is_slot(cell)) fields.push_back(cell);
    if (const auto holder = holder_of(cell)) fields.push_back(holder->field);
  }
  sort_unique(fields);
  return fields;
}

std::uint32_t ChartFields::value_in(const Snapshot& snapshot, std::uint32_t field) const {
  if (const auto slot = chart_.slot_of_cell(field)) return snapshot.slots[*slot];
  const auto next = std::ranges::upper_bound(snapshot.active, field);
  return next != snapshot.active.end() && chart_.is_below(*next, field) ? *next : kInactive;
}

void ChartFields::fill(std::span<const std::uint32_t> values, Snapshot& snapshot) const {
  snapshot.active.clear();
  activate(Statechart::kRoot, values, snapshot);
  snapshot.slots.clear();
  for (const std::uint32_t cell : chart_.slot_cells) snapshot.slots.push_back(values[cell]);
}

void ChartFields::activate(std::uint32_t state, std::span<const std::uint32_t> values,
                           Snapshot& snapshot) const {
  snapshot.active.push_back(state);
  const std::vector<std::uint32_t>& children = chart_.nodes[state].children;
  if (chart_.is_parallel(state)) {
    for (const std::uint32_t child : children) activate(child, values, snapshot);
  } else if (!children.empty()) {
    activate(values[state] != kInactive ? values[state] : children.front(), values, snapshot);
  }
}

void ChartFields::add_with_regions(std::uint32_t state, std::vector<std::uint32_t>& states) const {
  states.push_back(state);
  if (!chart_.is_parallel(state)) return;
  for (const std::uint32_t child : chart_.nodes[state].children) add_with_regions(child, states);
}

}  // namespace trawl
