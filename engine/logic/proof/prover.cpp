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
bool add_interest(const Formula& goal, Interest& interest) {
  for (const Formula::Node& node : goal.nodes()) {
    if (node.op == Formula::Op::initial) return false;
    if (node.op == Formula::Op::predicate) interest.conditions.push_back(node.text);
    interest.all_steps |= node.op == Formula::Op::deadlock || node.op == Formula::Op::entered ||
                          (node.op == Formula::Op::enabled && node.transitions.empty());
    interest.transitions.insert(interest.transitions.end(), node.transitions.begin(),
                                node.transitions.end());
    for (const auto& [factor, quantity] : node.sum.terms) {
      (quantity.kind == Quantity::Kind::tokens_of_value ? interest.valued : interest.counted)
          .push_back(quantity.part);
    }
  }
  return true;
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
      if (!is_settled(proofs_[i]) && add_interest(goals_[i], interest)) open_.push_back(i);
    }
    if (!open_.empty()) abstraction_ = model_->abstraction(interest);
    if (!abstraction_) return true;
    for (std::uint64_t scale = 1; !open_.empty() && scale <= std::min(kGreatestThreshold, states_);
         scale *= 4) {
      add_piles();
      if (thresholds_.empty() && !abstraction_->may_end_growth) break;
      search();
      if (thresholds_.empty()) break;
      for (auto& [part, threshold] : thresholds_) threshold = std::min(4 * threshold, kMany / 4);
    }
    return true;
  } catch (const LimitReached& limit) {
    if (limit.limit() == Limit::interrupt || limit.limit() == Limit::time) throw;
    return false;
  } catch (const InputError&) {
    return false;  // the model's code fails in a state that the model itself may never reach
  }

 private:
  static bool is_settled(const Proof& proof) { return proof.ceiling || proof.trace; }

  // Most piles show in the first few states, and one can hide another.
  void add_piles() {
    constexpr std::uint64_t kFirstSample = 1024, kShareOfSearch = 64;
    for (std::uint64_t sample = kFirstSample;
         sample <= std::max(kFirstSample, states_ / kShareOfSearch);) {
      const std::set<std::uint32_t> piles = find_piles(abstraction_, thresholds_, sample, job_);
      for (const std::uint32_t part : piles)
        thresholds_[part] = abstraction_->parts[part].least_many.value_or(1);
      if (piles.empty()) sample *= 8;
    }
  }

  void search() {
    // For each goal, whether it may be met; and for a bound also its greatest value.
    std::vector<Formula> reachable(goals_.size());
    std::vector<Answer> met(goals_.size()), greatest(goals_.size());
    std::vector<OpenQuestion> questions;
    for (const std::size_t i : open_) {
      reachable[i] = possibly(goals_[i], thresholds_);
      reachable[i].finally(Paths::some, reachable[i].root());
      questions.push_back({&reachable[i], &met[i]});
      if (goals_[i].asks_for_bound()) questions.push_back({&goals_[i], &greatest[i]});
    }
    Ranks alone;
    const ModelPtr abstract = counter_abstraction(abstraction_, thresholds_);
    std::optional<LimitReached> limit;
    try {
      answer_safety_questions(remembering_for(abstract, questions), questions, job_, alone, nullptr,
                              states_);
    } catch (const LimitReached& reached) {
      limit = reached;
    }
    const bool sound = has_margin();
    for (const std::size_t i : open_) {
      const std::optional<Trace>& trace = met[i].trace;
      if (met[i].holds == false && sound && (greatest[i].bound || !goals_[i].asks_for_bound())) {
        proofs_[i] = {.ceiling = greatest[i].bound.value_or(-HUGE_VAL), .method = method()};
      } else if (trace && !goals_[i].asks_for_bound()) {
        proofs_[i] = {.trace = confirmed(model_, *trace, goals_[i], job_),
                      .method = "found on an abstraction and confirmed; a shorter trace may exist"};
      }
    }
    if (limit) throw LimitReached(*limit);
    std::erase_if(open_, [&](std::size_t i) { return is_settled(proofs_[i]); });
  }

  bool has_margin() const {
    const std::uint64_t margin = abstraction_->margin();
    return std::ranges::all_of(thresholds_, [&](const auto& counted) {
      return counted.second >= abstraction_->parts[counted.first].least_many.value_or(1) + margin;
    });
  }

  std::string method() const {
    std::vector<std::string> names;
    for (const auto& [part, threshold] : thresholds_)
      names.push_back(fmt::format("'{}' from {}", model_->outline().parts[part].name, threshold));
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
  Thresholds thresholds_;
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
