#include "engine/model/model.hpp"

#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl {

std::string Model::value_text(ValueId /*value*/) const { return {}; }

std::string Model::state_name(StateView state) const {
  std::vector<Holding> held;
  contents(state, held);
  std::string name;
  for (std::size_t i = 0; i < held.size(); ++i) {
    const Part& part = outline().parts[held[i].part];
    if (part.is_partner) continue;
    if (i > 0 && held[i - 1].part == held[i].part) {
      name += "++";
    } else {
      name += (i > 0 ? ", " : "") + part.name;
      if (part.kind == Part::Kind::state) continue;
      name += '=';
    }
    if (held[i].value == kPlainToken) {
      name += std::to_string(held[i].count);
    } else if (part.kind == Part::Kind::variable) {
      name += value_text(held[i].value);
    } else {
      name += fmt::format("{}`{}", held[i].count, value_text(held[i].value));
    }
  }
  return name.empty() ? "empty" : name;
}

std::vector<Word> Model::adopt(const Model& /*narrower*/, StateView state) const {
  return {state.begin(), state.end()};
}

Growth Model::growth(const Batch& /*recent*/, std::uint64_t /*effort*/) const { return {}; }

PartBits Model::bits_of(std::span<const std::uint32_t> /*parts*/) const {
  return {std::vector<Word>(state_words(), ~Word{0})};
}

StatePredicate Model::predicate(std::string_view text) const {
  throw InputError(
      fmt::format("cannot evaluate '{}': this model has no expression language", text));
}

StateNumber Model::number(std::string_view text) const { return Model::predicate(text); }

}  // namespace trawl
