#include "engine/models/petri/net_run.hpp"

#include <cmath>

#include <fmt/core.h>

#include "engine/model/state_namer.hpp"
#include "engine/model/step_weights.hpp"
#include "engine/model/token_game.hpp"
#include "engine/models/petri/rules_of_net.hpp"
#include "engine/models/petri/timing.hpp"
#include "engine/support/error.hpp"
#include "engine/support/random.hpp"
#include "engine/support/urgent_choice.hpp"

namespace trawl::petri {
namespace {

// Gillespie's direct method. A step weighs only those rules anew that it has enabled or disabled,
// and those whose rates depend on a place that it has changed.
class NetRun final : public RandomRun {
 public:
  NetRun(const Net& net, const Outline& outline)
      : net_(net),
        outline_(outline),
        rules_(rules_of(net)),
        game_(rules_),
        choice_(rules_.all.size()),
        dependents_(net.places.size()),
        is_timed_(std::ranges::any_of(net.transitions, [](const Net::Transition& transition) {
          return transition.timing && !transition.timing->immediate;
        })) {
    for (std::uint32_t rule = 0; rule < rules_.all.size(); ++rule) {
      const Amount& amount = amounts_.emplace_back(transition_of(rule));
      for (const std::uint32_t place : amount.places()) dependents_[place].push_back(rule);
      changed_.push_back(rule);
    }
    game_.forget_flips();
  }

  Clock clock() const override { return is_timed_ ? Clock::time : Clock::steps; }

  void restart(std::uint64_t seed) override {
    random_ = SplitMix(seed);
    now_ = 0;
    for (std::uint32_t place = 0; place < dependents_.size(); ++place) {
      if (game_.marking()[place] == rules_.initial[place]) continue;
      game_.set(place, rules_.initial[place]);
      note_change(place);
    }
    next_.reset();
  }

  double next_time() override {
    if (next_) return *next_;
    weigh_changed();
    if (choice_.total() == 0) return next_.emplace(kNoStep);
    chosen_ = choice_.at(random_.fraction());
    if (!is_timed_) return next_.emplace(now_ + 1);
    const bool is_immediate = transition_of(chosen_).timing.value_or(Net::Timing()).immediate;
    return next_.emplace(now_ +
                         (is_immediate ? 0 : waiting_at(choice_.total(), random_.fraction())));
  }

  Standstill standstill() override {
    return choice_.empty() ? Standstill::deadlock : Standstill::no_weight;
  }

  void take() override {
    const Rule& rule = rules_.all[chosen_];
    if (!game_.fire(chosen_)) {
      throw LimitReached(Limit::size, fmt::format("'{}' would put 2^64 or more tokens on a place",
                                                  transition_of(chosen_).name));
    }
    for (const Effect& effect : rule.effects) {
      if (effect.changes()) note_change(effect.place);
    }
    last_ = rule.transition;
    next_.reset();
  }

  std::string state_name() override {
    StateNamer namer;
    for (std::uint32_t place = 0; const Tokens tokens : game_.marking()) {
      if (tokens != 0) namer.add(outline_.parts[place], tokens);
      ++place;
    }
    return std::move(namer).finish();
  }

  Step last_step() override { return step_of(net_, last_); }
  std::span<const std::uint32_t> last_transitions() override { return {&last_, 1}; }

  Gauge gauge(const Quantity& quantity) override {
    if (quantity.kind == Quantity::Kind::expression) refuse_expression(quantity.value);
    if (quantity.kind == Quantity::Kind::tokens_of_value) return [] { return 0; };
    return [this, place = quantity.part] { return static_cast<double>(game_.marking()[place]); };
  }

  Gauge condition(const Formula::Node& atom) override {
    if (atom.op != Formula::Op::enabled) refuse_expression(atom.text);
    std::vector<std::uint32_t> named;
    for (std::uint32_t rule = 0; rule < rules_.all.size(); ++rule) {
      if (atom.transitions.empty()
              ? transition_of(rule).name == atom.text
              : std::ranges::count(atom.transitions, rules_.all[rule].transition) > 0) {
        named.push_back(rule);
      }
    }
    return [this, named] {
      next_time();
      return std::ranges::any_of(named, [&](auto rule) { return choice_.is_most_urgent(rule); });
    };
  }

 private:
  const Net::Transition& transition_of(std::uint32_t rule) const {
    return net_.transitions[rules_.all[rule].transition];
  }

  void note_change(std::uint32_t place) {
    changed_.insert(changed_.end(), dependents_[place].begin(), dependents_[place].end());
  }

  void weigh_changed() {
    for (const auto& [rule, enabled] : game_.flips()) changed_.push_back(rule);
    game_.forget_flips();
    const auto tokens_in = [&](std::uint32_t place) { return game_.marking()[place]; };
    for (const std::uint32_t rule : changed_) {
      if (!game_.has_tokens(rule)) {
        choice_.withdraw(rule);
        continue;
      }
      // A faulty amount counts only if no more urgent step holds its transition back.
      const double amount = amounts_[rule].in(tokens_in);
      choice_.offer(rule, -static_cast<double>(rules_.all[rule].priority),
                    Amount::is_valid(amount) ? amount : kNoStep);
    }
    changed_.clear();
    if (std::isfinite(choice_.total())) return;
    for (const std::uint32_t rule : game_.enabled())
      amounts_[rule].require_valid(amounts_[rule].in(tokens_in));
    throw InputError("in a reachable marking the rates add up to more than a number can hold");
  }

  const Net& net_;
  const Outline& outline_;
  Rules rules_;
  TokenGame game_;
  UrgentChoice choice_;
  std::vector<Amount> amounts_;                         // by rule
  std::vector<std::vector<std::uint32_t>> dependents_;  // by place: the rules whose amounts read it
  std::vector<std::uint32_t> changed_;                  // rules to weigh anew
  bool is_timed_;
  SplitMix random_{0};
  std::optional<double> next_;
  std::uint32_t chosen_ = 0, last_ = 0;  // a rule, and a transition
};

}  // namespace

std::unique_ptr<RandomRun> make_run(const Net& net, const Outline& outline) {
  const auto has_timing = [](const Net::Transition& one) { return one.timing.has_value(); };
  const bool is_mixed = std::ranges::any_of(net.transitions, has_timing) &&
                        !std::ranges::all_of(net.transitions, has_timing);
  if (is_mixed || lacks_odds(outline)) return nullptr;
  return std::make_unique<NetRun>(net, outline);
}

}  // namespace trawl::petri
