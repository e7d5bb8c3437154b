#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/coloured/pools/multiset.hpp"

namespace trawl::coloured {

// Sets the step's input and binding. `text_at` spells a variable's value, by its position.
template <class TextAt>
void spell_binding(const CompiledNet& net, std::uint32_t transition, const TextAt& text_at,
                   Step& step) {
  step.input = net.source.transitions[transition].name;
  for (const ml::VariableId variable : net.transitions[transition].variables) {
    step.input += step.binding.empty() ? " {" : ", ";
    const auto& [name, text] = step.binding.emplace_back(net.program.variable(variable).name,
                                                         text_at(step.binding.size()));
    step.input += fmt::format("{} = {}", name, text);
  }
  if (!step.binding.empty()) step.input += '}';
}

// A step's output, from tokens that are normalised. `text_of` spells the colour of a move.
template <class Colour, class TextOf>
std::string spelled_tokens(const CompiledNet& net, const std::vector<MoveOf<Colour>>& given,
                           const TextOf& text_of) {
  std::string text;
  for (std::optional<std::uint32_t> last_place; const MoveOf<Colour>& flow : given) {
    if (flow.place == last_place) {
      text += "++";
    } else {
      text += (last_place ? ", " : "") + net.source.places[flow.place].name + '=';
    }
    last_place = flow.place;
    text += fmt::format("{}`{}", flow.count, text_of(flow));
    if (flow.stamped || flow.time != 0) text += (flow.stamped ? "@" : "@+") + time_text(flow.time);
  }
  return text;
}

}  // namespace trawl::coloured
