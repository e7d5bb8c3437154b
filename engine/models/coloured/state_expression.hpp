#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/coloured/compiled_net.hpp"
#include "engine/models/ml/evaluator.hpp"

namespace trawl::coloured {

// A condition or a number that a formula asks of a state: CPN ML in which a place's name stands for
// its multiset.
class StateExpression {
 public:
  enum class Use { condition, number };
  // The tokens on a place as a list, in the order of their values and without their stamps.
  using TokensOn = std::function<ml::Value(std::uint32_t place)>;

  // Compiles it into a program that has the net's declarations. Throws InputError.
  StateExpression(const CompiledNet& net, ml::Program& program, std::string_view text, Use use);

  // That of a condition is 1 or 0. The evaluator must have the state's references and time.
  double value(ml::Evaluator& evaluator, const TokensOn& tokens_on);

  // What it reads.
  const std::vector<std::uint32_t>& places() const { return places_; }
  const std::vector<std::uint32_t>& references() const { return references_; }
  ml::Effects effects() const { return effects_; }
  // Those on which it may tell one copy of a token from several.
  const std::vector<std::uint32_t>& counted_places() const { return counted_; }

 private:
  std::string with_variables_for_places(std::string_view text);
  std::optional<std::uint32_t> place_named(std::string_view name, std::string_view& rest);
  std::string variable_for(std::uint32_t place);

  const CompiledNet& net_;
  ml::Program& program_;
  Use use_;
  Location where_;
  std::size_t first_variable_;  // the variables from here on stand for `places_`
  std::vector<std::uint32_t> places_, counted_, references_;
  std::vector<ml::Expression> code_;  // the number, or the conjuncts of the condition
  ml::Effects effects_ = 0;
  std::vector<ml::Value> binding_;
};

}  // namespace trawl::coloured
