#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/interface/value_draws.hpp"
#include "engine/testing/code/code_goals.hpp"

namespace trawl {

// Chooses the inputs that a search tries in a state. An operation with few combinations of
// arguments gets them all. For another it starts from the arguments that the model lists, and
// changes one value at a time: to each other choice, to the limits of the comparisons, and to the
// numbers that the code has compared with elsewhere. Whatever makes the conditions come out in a
// new way is changed in its turn.
class CandidateInputs {
 public:
  // Tries an input, and returns what its code has read.
  using Visit = std::function<const CodeReadings&(const std::string& input)>;

  CandidateInputs(Responder& responder, std::uint64_t seed)
      : responder_(responder), random_(seed) {}

  // An operation with up to so many combinations gets them all.
  void list_up_to(std::size_t combinations);
  // Returns whether those were all the inputs that the state can have.
  bool visit_all(StateView state, const Visit& visit);

 private:
  void vary(StateView state, std::uint32_t operation, const Visit& visit);
  std::vector<Datum> variants(StateView state, const Call& call);

  Responder& responder_;
  Random random_;
  ValueDraws draws_{random_};
  std::vector<std::vector<Datum>> combinations_;  // by operation; none if there are too many
};

}  // namespace trawl
