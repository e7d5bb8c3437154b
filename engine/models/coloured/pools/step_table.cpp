#include "engine/models/coloured/pools/step_table.hpp"

#include <optional>

#include <fmt/core.h>

#include "engine/models/coloured/pools/bytes.hpp"

namespace trawl::coloured {

StepId StepTable::Worker::intern(std::uint32_t transition, std::span<const TokenId> binding,
                                 TokenMoves given, double probability,
                                 std::span<const std::uint32_t> branches) {
  key_.clear();
  append_bytes(key_, transition, probability);
  if (notes_branches_) append_bytes(key_, static_cast<std::uint32_t>(branches.size()));
  for (const std::uint32_t branch : branches) append_bytes(key_, branch);
  for (const TokenId value : binding) append_bytes(key_, value);
  append_flows(key_, given);
  return interner_.intern(key_).id;
}

Step StepTable::take_bare(std::string_view& key, std::vector<TokenId>& values) const {
  Step step;
  std::uint32_t transition = 0;
  consume_bytes(key, transition, step.probability);
  step.transitions = {transition};
  std::uint32_t branches = 0;
  if (net_.settings.note_branches) consume_bytes(key, branches);
  step.branches.resize(branches);
  for (std::uint32_t& branch : step.branches) consume_bytes(key, branch);
  step.limits = take_limits(step.branches);

  const CompiledTransition& compiled = net_.transitions[transition];
  const bool has_results = compiled.code && net_.settings.controlled;
  values.resize(compiled.variables.size() + (has_results ? compiled.code->outputs.size() : 0));
  for (TokenId& value : values) consume_bytes(key, value);
  return step;
}

Step StepTable::bare(StepId id, std::vector<TokenId>& values) const {
  std::string_view key = ids_[id];
  return take_bare(key, values);
}

void StepTable::spell_input(std::uint32_t transition, std::span<const TokenId> values,
                            Step& step) const {
  step.input = net_.source.transitions[transition].name;
  for (const ml::VariableId variable : net_.transitions[transition].variables) {
    step.input += step.binding.empty() ? " {" : ", ";
    const auto& [name, text] = step.binding.emplace_back(net_.program.variable(variable).name,
                                                         tokens_.text(values[step.binding.size()]));
    step.input += fmt::format("{} = {}", name, text);
  }
  if (!step.binding.empty()) step.input += '}';
}

Step StepTable::operator[](StepId id) const {
  std::string_view key = ids_[id];
  std::vector<TokenId> values;
  Step step = take_bare(key, values);
  spell_input(step.transitions[0], values, step);
  for (std::optional<std::uint32_t> last_place; !key.empty();) {
    const TokenMove flow = consume_flow(key);
    if (flow.place == last_place) {
      step.output += "++";
    } else {
      step.output += (last_place ? ", " : "") + net_.source.places[flow.place].name + '=';
    }
    last_place = flow.place;
    step.output += fmt::format("{}`{}", flow.count, tokens_.text(flow.colour));
    if (flow.stamped || flow.time != 0) {
      step.output += (flow.stamped ? "@" : "@+") + time_text(flow.time);
    }
  }
  return step;
}

}  // namespace trawl::coloured
