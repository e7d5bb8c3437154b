#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "engine/models/coloured/core.hpp"
#include "engine/models/ml/evaluator.hpp"
#include "engine/models/ml/vm/chance.hpp"

namespace trawl::coloured {

// One result of a binding's code segment, delay and output arcs.
struct Outcome {
  std::vector<TokenMove> given;
  double probability = 1;
  std::vector<std::uint32_t> branches;  // of the code that ran, the guard included; sorted
  std::vector<std::pair<std::uint32_t, TokenId>> assigned;  // the references that it changes
  std::vector<TokenId> results = {};  // of the code segment, if the net has Controls
};

// Evaluates a net's inscriptions to interned tokens, on one thread.
class Interpreter {
 public:
  Interpreter(Core& core, Edges edges, std::uint64_t seed);

  ml::Evaluator& evaluator() { return evaluator_; }
  const std::shared_ptr<ml::Evaluator>& shared_evaluator() { return shared_evaluator_; }
  TokenTable::Worker& tokens() { return tokens_; }
  // The contents of the stored references, from which each evaluation starts.
  std::vector<ml::Value>& references() { return references_; }
  ml::Binding binding() { return binding_; }

  // As Expander::reseed().
  bool reseed(std::uint64_t seed) {
    return std::exchange(seeded_, ml::SeededChance(seed)).has_drawn();
  }

  // Starts an evaluation. `values` follows the transition's variables.
  void enter(std::uint32_t transition, std::span<const ml::Value> values);
  // The values of the transition's variables now.
  std::vector<ml::Value> values(const CompiledTransition& transition) const;
  void bind(const CompiledTransition& transition, std::span<const ml::Value> values);
  TokenId intern_variable(ml::VariableId variable, ml::Value value);

  void add_taken(const ArcTerm& input, std::vector<TokenMove>& taken);
  // Each different result of the random draws, or in a simulation one of them.
  std::vector<Outcome> outcomes(std::uint32_t transition, std::span<const ml::Value> values);
  std::vector<TokenMove> initial_tokens(std::uint32_t place);
  // The tokens that land on the place.
  Held arriving(const TokenMove& given, double now);

 private:
  // A value that will never move, and that is known to belong on the place.
  struct Checked {
    std::int64_t bits = 0;
    std::uint32_t place = 0;
    TokenId colour = kPlainToken;
  };

  void note_enabling(const CompiledTransition& transition);
  void allow_own_assignments(const CompiledTransition& transition, std::size_t output);
  void add_assigned(Outcome& outcome);
  Outcome perform(const CompiledTransition& transition);
  void add_given(std::uint32_t place, const ml::Term& term, double delay,
                 std::vector<TokenMove>& given);
  TokenId checked_colour(std::uint32_t place, ml::Value value, const ml::Term& term);

  const CompiledNet& net_;
  const TokenTable& table_;
  TokenTable::Worker tokens_;
  std::shared_ptr<ml::Evaluator> shared_evaluator_;
  ml::Evaluator& evaluator_;
  ml::SeededChance seeded_;
  bool sampling_;
  std::vector<ml::Value> binding_, references_;
  std::vector<ml::Tokens> evaluated_;
  std::vector<std::uint32_t> branches_;
  std::vector<Checked> checked_ = std::vector<Checked>(1024);
};

}  // namespace trawl::coloured
