#pragma once

// What a verdict on a restricted model says of the whole one. The restricted model is a partial
// Kripke structure (see partial_model.hpp), so each formula is asked in up to three forms, all in
// one search: as it is, whether it surely holds, and whether it surely fails.
//
//   surely holds, or surely fails   the verdict is exact
//   holds as it is                  it holds within the restriction
//   fails as it is                  it lacks a witness that may lie behind a cut: it is not known
//
// A formula about fair paths is not known either if the restriction leaves none.
// An invariant or a bound that is left in doubt gets a short try of the prover on the whole model.

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/logic/check.hpp"

namespace trawl {

// For a model without restrictions it changes nothing.
class RestrictedQuestions {
 public:
  RestrictedQuestions(ModelPtr model, const std::vector<Question>& questions);

  // The given questions in their order, and then the further forms.
  const std::vector<Question>& all() const { return all_; }
  // Makes the answers to the given questions of those to all().
  Answers conclude(Answers answers, Job& job) const;

 private:
  // Positions in all_. None if the question as it is already tells.
  struct Forms {
    std::optional<std::size_t> surely_holds, surely_fails, has_fair_path;
  };

  std::optional<std::size_t> add_sure_form(const Question& question, const Formula& claim);

  ModelPtr model_;
  std::vector<Question> all_;
  std::vector<Forms> forms_;  // by given question
};

// A formula that fails on a restricted model only if this one fails whatever lies behind the cuts.
Formula unless_cuts_may_help(const Formula& formula);

}  // namespace trawl
