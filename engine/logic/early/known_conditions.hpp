// Finds out which conditions of some formulas no reachable state meets, so that they can be
// simplified away. Most conditions are met, and random walks show that at little cost. The rest go
// to the state equation.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/symbolic/equation/state_equation.hpp"

namespace trawl {

class KnownConditions {
 public:
  // The net must outlive it.
  explicit KnownConditions(const PlainNet& net) : net_(net), equation_(net) {}

  // As far as is known. The condition is in the model's terms, and the next round works on it.
  bool is_never_met(const Formula& condition, NetTranslator& translator);
  // A run to a state that meets it, if one is known.
  std::optional<RuleRun> run_to(const Formula& condition, const Job& job) const;

  // Works on the conditions that were asked about since the last round.
  void run_round(Work work, Job& job);

 private:
  struct Entry {
    std::optional<Formula> goal;  // translated
    NetProof proof = {};
    bool is_wanted = false;
  };

  const PlainNet& net_;
  StateEquation equation_;
  std::map<std::string, Entry> entries_;  // by the condition's bytes
};

}  // namespace trawl
