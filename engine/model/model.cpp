#include "engine/model/model.hpp"

#include <fmt/core.h>

#include "engine/model/random_run.hpp"
#include "engine/model/state_namer.hpp"
#include "engine/support/error.hpp"

namespace trawl {

std::string Model::value_text(ValueId /*value*/) const { return {}; }

std::string Model::state_name(StateView state) const {
  std::vector<Holding> held;
  contents(state, held);
  StateNamer namer;
  for (const auto& [part, value, count] : held) {
    namer.add(outline().parts[part], count,
              value == kPlainToken ? std::nullopt : std::optional(value_text(value)));
  }
  return std::move(namer).finish();
}

std::vector<Word> Model::adopt(const Model& /*narrower*/, StateView state) const {
  return {state.begin(), state.end()};
}

Growth Model::growth(const Batch& /*recent*/, std::uint64_t /*effort*/) const { return {}; }

PartBits Model::bits_of(std::span<const std::uint32_t> /*parts*/) const {
  return {std::vector<Word>(state_words(), ~Word{0})};
}

StatePredicate Model::predicate(std::string_view text) const { refuse_expression(text); }

StateNumber Model::number(std::string_view text) const { refuse_expression(text); }

std::unique_ptr<RandomRun> Model::run(const RunOptions& /*options*/) const { return nullptr; }

void refuse_expression(std::string_view text) {
  throw InputError(
      fmt::format("cannot evaluate '{}': this model has no expression language", text));
}

}  // namespace trawl
