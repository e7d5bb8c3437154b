#include "engine/logic/proof/prover.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "engine/logic/proof/confirmation.hpp"
#include "engine/logic/proof/piles.hpp"
#include "engine/logic/safety.hpp"
#include "engine/search/cluster/ranks.hpp"

namespace trawl {
namespace {

// False if no abstraction can tell whether the goal is met.
bool add_interest(const Formula& goal, const Outline& outline, Interest& interest) {
  for (const Formula::Node& node : goal.nodes()) {
    if (node.op == Formula::Op::initial || node.op == Formula::Op::cut) return false;
    // An abstraction may forget the values that a binding shows.
    const bool names_input = (node.op == Formula::Op::enabled || node.op == Formula::Op::fired) &&
                             node.transitions.empty();
    if (names_input && outline.inputs_name_transitions()) return false;
    if (node.op == Formula::Op::predicate) interest.conditions.push_back(node.text);
    interest.all_steps |=
        node.op == Formula::Op::deadlock || node.is_about_last_step() || names_input;
    interest.transitions.insert(interest.transitions.end(), node.transitions.begin(),
                                node.transitions.end());
    for (const auto& [factor, quantity] : node.sum.terms) {
      if (quantity.kind == Quantity::Kind::expression) {
        interest.numbers.push_back(quantity.value);
        continue;
      }
      (quantity.kind == Quantity::Kind::tokens_of_value ? interest.valued : interest.counted)
          .push_back(quantity.part);
    }
  }
  return true;
}

bool ends_all_work(const LimitReached& limit) {
  return limit.limit() == Limit::interrupt || limit.limit() == Limit::time;
}

// One abstraction, for some goals together.
class Attempt {
 public:
  Attempt(const ModelPtr& model, std::span<const Formula> goals, std::span<Proof> proofs,
          std::uint64_t states, Job& job)
      : model_(model), goals_(goals), proofs_(proofs), states_(states), job_(job) {}

  // Returns false if the abstraction was too large.
  bool run() try {
    constexpr std::uint64_t kGreatestThreshold = 1 << 16;
    Interest interest;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      if (!is_settled(proofs_[i]) && add_interest(goals_[i], model_->outline(), interest))
        open_.push_back(i);
    }
    if (!open_.empty()) abstraction_ = model_->abstraction(interest);
    if (!abstraction_) return true;
    for (std::uint64_t scale = 1; !open_.empty() && scale <= std::min(kGreatestThreshold, states_);
         scale *= 4) {
      find_piles();
      if (piles_.empty() && !abstraction_->may_end_growth) break;
      if (scale == 1) search_with_ample_piles();
      if (!open_.empty()) search(piles_);
      if (piles_.empty()) break;
      for (auto& [part, pile] : piles_) pile.threshold = std::min(4 * pile.threshold, kMany / 4);
    }
    return true;
  } catch (const LimitReached& limit) {
    if (ends_all_work(limit)) throw;
    return false;
  } catch (const InputError&) {
    return false;  // the model's code fails in a state that the model itself may never reach
  }

 private:
  static bool is_settled(const Proof& proof) { return proof.ceiling || proof.trace; }

  // Most piles show in the first few states, and one can hide another.
  void find_piles() {
    constexpr std::uint64_t kFirstSample = 1024, kShareOfSearch = 64, kMostRounds = 8;
    std::uint64_t rounds = 0;
    for (std::uint64_t sample = kFirstSample;
         sample <= std::max(kFirstSample, states_ / kShareOfSearch);) {
      if (!add_piles(abstraction_, piles_, sample, job_) || ++rounds > kMostRounds) sample *= 8;
    }
  }

  // Each pile that is many from the start halves the states, and that often does.
  void search_with_ample_piles() try {
    Piles ample = piles_;
    bool differs = false;
    for (auto& [part, pile] : ample) {
      if (!abstraction_->parts[part].only_enables) continue;
      pile.threshold = 0;
      differs = true;
    }
    if (differs) search(ample);
  } catch (const LimitReached& limit) {
    if (ends_all_work(limit)) throw;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a finer abstraction comes next
  }

  void search(const Piles& piles) {
    // For each goal, whether it may be met; and for a bound also its greatest value.
    std::vector<Formula> reachable(goals_.size()), bounds(goals_.size());
    std::vector<Answer> met(goals_.size()), greatest(goals_.size());
    std::vector<OpenQuestion> questions;
    for (const std::size_t i : open_) {
      reachable[i] = possibly(goals_[i], piles);
      reachable[i].finally(Paths::some, reachable[i].root());
      questions.push_back({&reachable[i], &met[i]});
      if (!goals_[i].asks_for_bound()) continue;
      bounds[i] = goals_[i];
      bounds[i].wants_trace = reachable[i].wants_trace = false;
      questions.push_back({&bounds[i], &greatest[i]});
    }
    Ranks alone;
    const ModelPtr abstract = counter_abstraction(abstraction_, piles);
    std::optional<LimitReached> limit;
    try {
      answer_safety_questions(remembering_for(abstract, questions), questions, job_, alone, nullptr,
                              states_);
    } catch (const LimitReached& reached) {
      limit = reached;
    }
    const bool sound = has_margin(piles);
    for (const std::size_t i : open_) {
      const std::optional<Trace>& trace = met[i].trace;
      if (met[i].holds == false && sound && (greatest[i].bound || !goals_[i].asks_for_bound())) {
        proofs_[i] = {.ceiling = greatest[i].bound.value_or(-HUGE_VAL), .method = method(piles)};
      } else if (trace && !goals_[i].asks_for_bound()) {
        proofs_[i] = {.trace = confirmed(model_, *trace, goals_[i], job_),
                      .method = "found on an abstraction and confirmed; a shorter trace may exist"};
        proofs_[i].is_reached = proofs_[i].trace.has_value();
      }
    }
    std::erase_if(open_, [&](std::size_t i) { return is_settled(proofs_[i]); });
    if (limit) throw LimitReached(*limit);
  }

  bool has_margin(const Piles& piles) const {
    const std::uint64_t margin = abstraction_->margin();
    return std::ranges::all_of(piles, [&](const auto& counted) {
      return counted.second.threshold == 0 ||
             counted.second.threshold >=
                 abstraction_->parts[counted.first].least_many.value_or(1) + margin;
    });
  }

  std::string method(const Piles& piles) const {
    std::vector<std::string> names;
    for (const auto& [part, pile] : piles) {
      names.push_back(fmt::format("'{}'", model_->outline().parts[part].name));
      if (pile.threshold > 0) names.back() += fmt::format(" from {}", pile.threshold);
    }
    if (names.empty()) return "proved without what cannot bear on it";
    return fmt::format("proved by counting as many: {}", fmt::join(names, ", "));
  }

  const ModelPtr& model_;
  std::span<const Formula> goals_;
  std::span<Proof> proofs_;
  std::uint64_t states_;
  Job& job_;
  std::vector<std::size_t> open_;
  std::shared_ptr<const Abstraction> abstraction_;
  Piles piles_;
};

}  // namespace

std::vector<Proof> prove(const ModelPtr& model, std::span<const Formula> goals,
                         std::uint64_t states, Job& job) {
  constexpr std::size_t kMostAlone = 32;
  std::vector<Proof> proofs(goals.size());
  // Less bears on one goal than on all.
  if (!Attempt(model, goals, proofs, states, job).run() && goals.size() > 1) {
    const std::size_t alone = std::min(goals.size(), kMostAlone);
    for (std::size_t i = 0; i < alone; ++i)
      Attempt(model, goals.subspan(i, 1), std::span(proofs).subspan(i, 1), states / alone, job)
          .run();
  }
  return proofs;
}

}  // namespace trawl
