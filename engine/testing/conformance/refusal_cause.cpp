#include "engine/testing/conformance/refusal_cause.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/interfaced_model.hpp"
#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/named_input.hpp"
#include "engine/model/short_names.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/conformance/input_names.hpp"

namespace trawl {
namespace {

std::string no_such(std::string_view noun, std::string_view name,
                    const std::vector<std::string>& all) {
  return fmt::format("the model has no {} '{}'{}", noun, name, suggestion(name, all));
}

std::string for_command(const ModelPtr& model, StateView state, std::string_view input) {
  const std::unique_ptr<Responder> responder = responder_for(model, {});
  const std::vector<Operation>& all = responder->operations();
  const std::string_view name = name_in(input);
  const auto operation = std::ranges::find(all, name, &Operation::name);
  std::vector<std::string> names;
  if (operation == all.end()) {
    for (const Operation& one : all) names.push_back(one.name);
    return no_such("command", name, names);
  }
  const std::optional<Call> call = responder->read(input);
  Datum values;
  for (const Operation::Parameter& parameter : operation->parameters) {
    names.push_back(parameter.domain.name);
    if (call) values[parameter.variable] = call->arguments[parameter.domain.name];
  }
  if (!call && name != input)
    return fmt::format("the parameters of '{}' are ({})", name, fmt::join(names, ", "));
  const StateView inner = responder->model_state(state);
  std::set<std::string> causes;
  for (const std::uint32_t trigger : operation->triggers)
    causes.insert(responder->controls().why_disabled(inner, {trigger, values}));
  causes.erase("");
  return fmt::to_string(fmt::join(causes, "; and "));
}

std::string for_net(const Model& model, StateView state, std::string_view input,
                    std::span<const std::string> possible) {
  std::vector<std::string> names, own_names;
  for (const Transition& transition : model.outline().transitions) {
    const auto shorter = short_names_of(names.emplace_back(transition.name));
    own_names.emplace_back(shorter ? shorter->own : transition.name);
  }
  const std::string_view name = name_in(input);
  const std::vector<std::size_t> meant = steps_meant_by(name, names);
  if (meant.empty()) return no_such("transition", name, short_names_of(name) ? names : own_names);
  if (!steps_meant_by(name, possible).empty()) return "it is enabled only with other values";
  const std::string cause = model.why_disabled(state, meant[0]);
  return cause.empty() ? "another step is more urgent, or it is no input" : cause;
}

}  // namespace

std::string refusal_cause(const ModelPtr& model, StateView state, std::string_view input,
                          std::span<const std::string> possible) {
  const Outline& outline = model->outline();
  if (const ModelPtr whole = whole_of(*model); whole && outline.is_interfaced)
    return refusal_cause(whole, state.last(whole->state_words()), input, possible);
  if (interface_of(*model)) return for_command(model, state, input);
  if (outline.inputs_name_transitions()) return for_net(*model, state, input, possible);
  const auto is_it = [&](const std::string& one) {
    return one == input || (outline.inputs_carry_data && event_of(one) == event_of(input));
  };
  if (outline.inputs.empty() || std::ranges::any_of(outline.inputs, is_it)) return {};
  return no_such("input", input, outline.inputs);
}

}  // namespace trawl
