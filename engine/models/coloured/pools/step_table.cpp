#include "engine/models/coloured/pools/step_table.hpp"

#include "engine/models/coloured/pools/bytes.hpp"
#include "engine/models/coloured/step_text.hpp"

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
  spell_binding(
      net_, transition, [&](std::size_t at) { return tokens_.text(values[at]); }, step);
}

Step StepTable::operator[](StepId id) const {
  std::string_view key = ids_[id];
  std::vector<TokenId> values;
  Step step = take_bare(key, values);
  spell_input(step.transitions[0], values, step);
  std::vector<TokenMove> given;
  while (!key.empty()) given.push_back(consume_flow(key));
  step.output =
      spelled_tokens(net_, given, [&](const TokenMove& flow) { return tokens_.text(flow.colour); });
  return step;
}

}  // namespace trawl::coloured
