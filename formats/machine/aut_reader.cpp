#include <string>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "engine/support/memory.hpp"
#include "formats/io/text.hpp"
#include "formats/machine/exact_labels.hpp"
#include "formats/machine/internal_actions.hpp"
#include "formats/machine/load_machine.hpp"
#include "formats/machine/machine_builder.hpp"
#include "formats/machine/readers.hpp"

namespace trawl {
namespace {

struct Triple {
  std::string_view first, middle, last;
};

// The middle is a label, which may hold commas.
std::optional<Triple> triple_of(std::string_view text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return std::nullopt;
  const std::size_t left = text.find(','), right = text.rfind(',');
  if (left == right) return std::nullopt;
  return Triple{trimmed(text.substr(1, left - 1)), trimmed(text.substr(left + 1, right - left - 1)),
                trimmed(text.substr(right + 1, text.size() - right - 2))};
}

std::string unquoted_label(std::string_view label) {
  std::string text(unquoted(label));
  if (text.size() == label.size()) return text;
  if (text.find('\\') != std::string::npos) boost::replace_all(text, "\\\"", "\"");
  return text;
}

}  // namespace

Machine read_aut(const std::filesystem::path& path, const LoadOptions& options) {
  LineReader lines(path);
  const auto number = [&](std::string_view text) {
    const auto value = number_of<std::uint32_t>(text);
    if (!value) lines.fail(fmt::format("'{}' is not a number below 2^32", text));
    return *value;
  };
  const std::string_view first = lines.next().value_or("");
  const auto header =
      boost::istarts_with(first, "des") ? triple_of(trimmed(first.substr(3))) : std::nullopt;
  if (!header) lines.fail("expected the header 'des (initial state, transitions, states)'");
  const std::uint32_t arc_count = number(header->middle), state_count = number(header->last);
  if (state_count > MachineBuilder::kMaxArcs) {
    lines.fail(fmt::format("more than the limit of {} states", MachineBuilder::kMaxArcs));
  }
  const auto state = [&](std::string_view text) {
    const std::uint32_t value = number(text);
    if (value >= state_count) {
      lines.fail(fmt::format("state {} is not among the header's {} states", value, state_count));
    }
    return value;
  };

  Machine machine{.initial = state(header->first)};
  require_memory(state_count * sizeof(std::string));
  machine.states.reserve(state_count);
  for (std::uint32_t i = 0; i < state_count; ++i) machine.states.push_back(std::to_string(i));
  machine.initial = given_start(machine.states, path.string(), options).value_or(machine.initial);
  Texts inputs, outputs;
  std::vector<std::uint32_t> internal;
  while (const auto line = lines.next()) {
    const auto arc = triple_of(*line);
    if (!arc) lines.fail("expected '(source, \"label\", target)'");
    const std::string label = unquoted_label(arc->middle);
    if (is_internal_action(label)) internal.push_back(machine.arcs.size());
    const auto [input, output] = input_and_output(label);
    machine.arcs.push_back(
        {state(arc->first), inputs.intern(input), outputs.intern(output), state(arc->last)});
  }
  if (machine.arcs.size() != arc_count) {
    lines.fail(fmt::format("the header promises {} transitions, but the file has {}", arc_count,
                           machine.arcs.size()));
  }
  machine.inputs = inputs.list();
  machine.outputs = outputs.list();
  hide_arcs(machine, internal, options);
  return machine;
}

}  // namespace trawl
