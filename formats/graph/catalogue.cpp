#include "formats/graph/catalogue.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/model/step_weights.hpp"
#include "engine/model/successors.hpp"
#include "engine/model/timing.hpp"
#include "engine/support/varint.hpp"

namespace trawl {
namespace {

// The layout, written once for both directions. An index is a number below the size of its list.
template <class Archive, class OutlineType, class Steps>
void transfer(Archive& io, OutlineType& outline, Steps& steps) {
  const auto indexes = [&](auto& numbers, const auto& into) {
    io.list(numbers, [&](auto& number) { io.index(number, into.size()); });
  };
  io.index(outline.kind, static_cast<std::size_t>(Outline::Kind::chart) + 1);
  io.list(outline.parts, [&](auto& part) {
    io.text(part.name);
    io.text(part.id);
    io.index(part.kind, static_cast<std::size_t>(Part::Kind::variable) + 1);
  });
  io.list(outline.transitions, [&](auto& transition) {
    io.text(transition.name);
    io.text(transition.id);
    io.list(transition.requirements, [&](auto& name) { io.text(name); });
    indexes(transition.reads, outline.parts);
    indexes(transition.writes, outline.parts);
  });
  io.list(outline.modules, [&](auto& piece) {
    io.text(piece.name);
    indexes(piece.transitions, outline.transitions);
    indexes(piece.entry_places, outline.parts);
    indexes(piece.exit_places, outline.parts);
  });
  io.list(steps, [&](auto& step) {
    io.text(step.input);
    io.text(step.output);
    indexes(step.transitions, outline.transitions);
    io.list(step.binding, [&](auto& variable) {
      io.text(variable.first);
      io.text(variable.second);
    });
    io.optional(step.rate);
    io.optional(step.weight);
    io.real(step.probability);
  });
  // Each of the parts below may be missing from an older file, and an older reader passes over it.
  // A part is written if it or a later one is needed.
  const std::array needed{lacks_odds(outline),           outline.notes_entered,
                          has_rules_for_tests(outline),  !outline.models.empty(),
                          has_timers(outline),           has_notes_on_inputs(outline),
                          !outline.restrictions.empty(), !outline.proper_ends.empty()};
  auto goes_on = [&, next = needed.begin()]() mutable {
    return io.goes_on(std::find(next++, needed.end(), true) != needed.end());
  };
  if (!goes_on()) return;
  for (auto& transition : outline.transitions) io.text(transition.why_no_odds);
  if (!goes_on()) return;
  io.index(outline.notes_entered, 2);
  io.text(outline.start.output);
  indexes(outline.start.transitions, outline.transitions);
  indexes(outline.start.entered, outline.parts);
  for (auto& step : steps) indexes(step.entered, outline.parts);
  if (!goes_on()) return;
  io.index(outline.outputs_are_cubes, 2);
  io.list(outline.own_roles,
          [&](auto& role) { io.index(role, static_cast<std::size_t>(Role::input) + 1); });
  io.text(outline.why_untestable);
  if (!goes_on()) return;
  io.list(outline.models, [&](auto& name) { io.text(name); });
  for (auto& part : outline.parts) io.index(part.is_partner, 2);
  for (auto& step : steps) io.optional_index(step.model, outline.models.size());
  if (!goes_on()) return;
  io.text(outline.start.timing);
  for (auto& step : steps) io.text(step.timing);
  if (!goes_on()) return;
  io.list(outline.guesses, [&](auto& guess) {
    io.index(guess.kind, static_cast<std::size_t>(Guess::Kind::name) + 1);
    io.text(guess.event);
    indexes(guess.parts, outline.parts);
  });
  io.list(outline.outside_events, [&](auto& name) { io.text(name); });
  io.list(outline.inputs, [&](auto& name) { io.text(name); });
  io.index(outline.inputs_carry_data, 2);
  if (!goes_on()) return;
  auto& restrictions = outline.restrictions;
  io.list(restrictions.constraints, [&](auto& condition) { io.text(condition); });
  io.list(restrictions.disabled, [&](auto& pattern) { io.text(pattern); });
  io.optional_index(restrictions.max_depth, kUnknownDepth - 1);
  io.text(restrictions.horizon);
  if (!goes_on()) return;
  io.list(outline.proper_ends, [&](auto& end) {
    io.list(end, [&](auto& held) {
      io.index(held.first, outline.parts.size());
      io.whole(held.second);
    });
  });
}

struct CatalogueWriter {
  static bool goes_on(bool needed) { return needed; }
  template <class Number>
  void index(Number number, std::size_t /*count*/) {
    append_varint(bytes, static_cast<std::uint64_t>(number));
  }
  void whole(std::uint64_t number) { append_varint(bytes, number); }
  void real(double number) { append_varint(bytes, std::bit_cast<std::uint64_t>(number)); }
  void optional(const std::optional<double>& number) {
    append_varint(bytes, number ? 1 : 0);
    if (number) real(*number);
  }
  template <class Number>
  void optional_index(const std::optional<Number>& number, std::size_t /*count*/) {
    append_varint(bytes, number ? *number + 1 : 0);
  }
  void text(const std::string& name) {
    append_varint(bytes, name.size());
    bytes += name;
  }
  template <class Item, class Each>
  void list(const std::vector<Item>& items, const Each& each) {
    append_varint(bytes, items.size());
    for (const Item& item : items) each(item);
  }

  std::string bytes;
};

struct CatalogueReader {
  bool goes_on(bool /*needed*/) const { return !bytes.empty(); }
  std::uint64_t below(std::size_t count) {
    const std::uint64_t number = take_varint(bytes);
    in.require(number < count, "a name is out of range");
    return number;
  }
  template <class Number>
  void index(Number& number, std::size_t count) {
    number = static_cast<Number>(below(count));
  }
  void whole(std::uint64_t& number) { number = take_varint(bytes); }
  void real(double& number) { number = std::bit_cast<double>(take_varint(bytes)); }
  void optional(std::optional<double>& number) {
    if (below(2) == 1) real(number.emplace());
  }
  template <class Number>
  void optional_index(std::optional<Number>& number, std::size_t count) {
    if (const std::uint64_t stored = below(count + 1); stored > 0) number = stored - 1;
  }
  void text(std::string& name) {
    const std::size_t size = below(bytes.size());
    name = bytes.substr(0, size);
    bytes.remove_prefix(name.size());
  }
  template <class Item, class Each>
  void list(std::vector<Item>& items, const Each& each) {
    for (std::size_t left = below(bytes.size()); left > 0; --left) each(items.emplace_back());
  }

  const BinaryReader& in;
  std::string_view bytes;
};

}  // namespace

bool has_rules_for_tests(const Outline& outline) {
  return outline.outputs_are_cubes || !outline.own_roles.empty() || !outline.why_untestable.empty();
}

bool has_notes_on_inputs(const Outline& outline) {
  return !outline.guesses.empty() || outline.inputs_carry_data;
}

void write_catalogue(const Outline& outline, const std::vector<Step>& steps, BinaryWriter& out) {
  CatalogueWriter writer;
  transfer(writer, outline, steps);
  out.block(writer.bytes);
}

Catalogue read_catalogue(BinaryReader& in) {
  Catalogue catalogue;
  CatalogueReader reader{in, in.block()};
  transfer(reader, catalogue.outline, catalogue.steps);
  const std::size_t roles = catalogue.outline.own_roles.size();
  in.require(roles == 0 || roles == catalogue.outline.transitions.size(), "a role is missing");
  return catalogue;
}

}  // namespace trawl
