#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/formula.hpp"
#include "engine/model/plain_net.hpp"

namespace trawl {

// Effort that is counted and not timed, so that the same methods win on any machine and number of
// threads. Each method scales its count so that one unit takes about a nanosecond on one core.
using Work = std::uint64_t;

// A run from the initial marking, as positions in Rules::all.
using RuleRun = std::vector<std::uint32_t>;

// What a method has found out about a goal: a condition on one marking, or a bound.
struct NetProof {
  // No marking has a greater value. For a condition it is minus infinity: no marking meets it.
  std::optional<double> ceiling;
  // To a marking that meets the condition, or that has the greatest value found.
  std::optional<RuleRun> run;
  std::string method;  // for the user
  // Some marking is known to meet the condition or to have the ceiling, with or without a run.
  bool is_reached = false;
};

// Puts formulas in the terms of a model's plain net. Each quantity is then the tokens of a place,
// and `enabled` lists positions in Rules::all, at least one.
class NetTranslator {
 public:
  // Both must outlive it.
  NetTranslator(const Model& model, const PlainNet& net) : model_(model), net_(net) {}

  // None if the formula asks what a marking does not tell, or not as a sum: the last step, a cut,
  // time, fairness, or code in the model's own language.
  std::optional<Formula> translate(const Formula& formula);

 private:
  bool add_places(const Sum::Term& term, Sum& sum);
  std::vector<std::uint32_t> rules_enabling(const Formula::Node& atom);

  const Model& model_;
  const PlainNet& net_;
  std::vector<std::vector<std::pair<std::uint32_t, Holding>>> places_;  // by part, once needed
  std::vector<std::vector<std::uint32_t>> rules_;                       // by transition, likewise
};

}  // namespace trawl
