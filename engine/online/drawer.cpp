#include "engine/online/drawer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/limits.hpp"
#include "engine/support/suggestion.hpp"
#include "engine/testing/code/code_tests.hpp"

namespace trawl::online {
namespace {

std::vector<bool> with_tokens(Responder& responder, StateView state) {
  std::vector<bool> all(responder.operations().size());
  for (std::uint32_t id = 0; id < all.size(); ++id) all[id] = responder.may_take(state, id);
  return all;
}

}  // namespace

// On a real clock a wait takes as long as hundreds of other steps.
Drawer::Drawer(Guide& guide, const Weights& weights, Random& random)
    : guide_(guide), random_(random), situations_(guide.responder()) {
  const Responder& responder = guide.responder();
  const Interface* interface = responder.interface();
  const std::vector<Operation>& all = responder.operations();
  tries_refusals_ = interface != nullptr && interface->refusal != Interface::Refusal::unstated;
  for (const Operation& operation : all) {
    double weight = operation.parameters.empty() ? 1 : 1.5;
    if (operation.is_wait && interface != nullptr) {
      const bool is_virtual = interface->clock && !interface->clock->is_real;
      weight = static_cast<double>(all.size()) * (is_virtual ? 0.25 : 0.004);
    }
    for (const auto& [pattern, factor] : weights.operations)
      weight *= names_operation(pattern, operation.name) ? factor : 1;
    weights_.push_back(weight);
  }
  tallies_.resize(all.size());
  for (const Weights::Rule& rule : weights.operations) {
    const auto fits = [&](const Operation& one) { return names_operation(rule.pattern, one.name); };
    if (interface != nullptr && std::ranges::none_of(all, fits))
      throw InputError(fmt::format("no command matches the weight of '{}'{}", rule.pattern,
                                   suggestion(rule.pattern, all, &Operation::name)));
  }
}

void Drawer::prepare_lessons() {
  const ModelPtr& model = guide_.graph().model();
  if (tries_refusals_ && !model->outline().code.comparisons.empty())
    lessons_ = telling_tests(model, random_.below(1 << 30));
}

void Drawer::begin_test() {
  constexpr std::array kFactors{0.05, 1.0, 1.0, 1.0, 4.0};
  values_.begin_test();
  in_test_ = weights_;
  situations_.begin_test();
  way_.clear();
  is_lesson_ = !lessons_.empty();
  if (is_lesson_) {
    way_.assign(lessons_.back().rbegin(), lessons_.back().rend());
    lessons_.pop_back();
  }
  has_tokens_.clear();
  if (random_.below(4) == 0) return;
  for (double& weight : in_test_) weight *= kFactors[random_.below(kFactors.size())];
}

// With nothing due, a wait shows whether the system has a timer running that the model has not.
Call Drawer::draw_wait(Responder& responder) {
  constexpr std::size_t kMostDelays = 32;
  const std::optional<Interface::Clock>& clock = responder.interface()->clock;
  if (!clock) return responder.specified_wait(state_, 0);
  const std::optional<std::int64_t> due = responder.next_due(state_);
  if (due && (delays_.size() < kMostDelays || *due > delays_.back()) &&
      !std::ranges::binary_search(delays_, *due))
    delays_.insert(std::ranges::lower_bound(delays_, *due), *due);
  if (delays_.size() > kMostDelays) delays_.erase(delays_.begin() + 1);
  const double kind = random_.fraction();
  std::int64_t time =
      delays_.empty()
          ? 100
          : delays_[random_.below(2) == 0 ? delays_.size() - 1 : random_.below(delays_.size())];
  if (due && kind < 0.65) {
    time = *due - (kind < 0.4 ? clock->lead() : 0);
  } else if (kind < 0.85 && (due || kind < 0.3)) {
    time = 1 + static_cast<std::int64_t>(random_.below(due.value_or(time)));
  }
  return responder.specified_wait(state_, std::max<std::int64_t>(time, 1));
}

bool Drawer::aim_at_limit(Responder& responder, Call& call) {
  const Operation& operation = responder.operations()[call.operation];
  if (operation.is_wait && (!responder.reads_clock() || call.arguments.empty())) return false;
  const std::vector<Knob> knobs = knobs_of(operation, call.arguments);
  if (knobs.empty()) return false;
  const Knob& knob = knobs[random_.below(knobs.size())];
  const std::vector<double> limits = find_limits(responder, state_, call, knob, &random_);
  if (!limits.empty()) knob.set(call.arguments, limits[random_.below(limits.size())]);
  return !limits.empty();
}

std::optional<Drawer::Candidate> Drawer::try_call(Responder& responder, Call call,
                                                  bool is_at_limit) {
  constexpr double kLearningShare = 0.05;
  const std::uint32_t id = call.operation;
  const bool learns = random_.fraction() < kLearningShare;
  Responses& responses = responder.respond(
      state_, call, learns ? Responder::Detail::readings : Responder::Detail::steps);
  if (learns) values_.learn(readings_in(responses));
  if (responses.is_unspecified) return Candidate{responder.specified_wait(state_, 1)};
  std::optional<Response> response;
  if (!responses.is_refused())
    response = std::move(responses.list[random_.below(responses.list.size())]);
  if (!response && !tries_refusals_) return std::nullopt;
  const Situations::Move move = situations_.move(responder, id, response, is_at_limit);
  if (response)
    return Candidate{{id, std::move(response->arguments)}, std::move(response->step), false, move};
  const Operation& operation = responder.operations()[id];
  if (call.arguments.size() < operation.parameters.size()) {
    Datum all = values_.arguments(operation, true);
    if (!call.arguments.empty()) all.update(call.arguments);
    call.arguments = std::move(all);
  }
  return Candidate{std::move(call), {}, true, move};
}

std::optional<Drawer::Candidate> Drawer::draw_call(Responder& responder, std::uint32_t id) {
  constexpr double kLimitShare = 0.5;
  const Operation& operation = responder.operations()[id];
  // Where the state rules the operation out, only values that are good elsewhere can show it.
  const std::optional<Call>& taken = tallies_[id].last_taken;
  if (taken && random_.fraction() < (has_tokens_[id] ? 0.1 : 0.8))
    return try_call(responder, responder.with_free_arguments(*taken), false);
  Call call = operation.is_wait ? draw_wait(responder) : Call{id, values_.arguments(operation)};
  // The search is dear, so it is made less often for an operation in which it finds nothing.
  Tally& tally = tallies_[id];
  const bool aims =
      has_tokens_[id] &&
      random_.fraction() * (tally.aims + 4) <
          kLimitShare * std::min(tally.aims + 4, 2 * tally.limits + 4 + tally.aims / 50);
  const bool is_at_limit = aims && aim_at_limit(responder, call);
  tally.aims += aims ? 1 : 0;
  tally.limits += is_at_limit ? 1 : 0;
  return try_call(responder, std::move(call), is_at_limit);
}

// Other values that take the same transitions are better, since they bring new data along.
std::optional<Drawer::Candidate> Drawer::follow_way(Responder& responder) {
  constexpr int kMostTries = 4;
  const std::optional<Call> call = responder.read(way_.back());
  way_.pop_back();
  std::optional<Candidate> known =
      call && weights_[call->operation] > 0 ? try_call(responder, *call, false) : std::nullopt;
  if (known && is_lesson_) return known;
  if (!known || known->is_refused) {
    way_.clear();
    return std::nullopt;
  }
  const Operation& operation = responder.operations()[known->call.operation];
  for (int tries = 0; tries < kMostTries && !operation.is_wait && !operation.parameters.empty();
       ++tries) {
    std::optional<Candidate> other = draw_call(responder, known->call.operation);
    if (other && !other->is_refused && other->step.transitions == known->step.transitions)
      return other;
  }
  return known;
}

// Faults show where an operation has just become possible or impossible, or is about to.
void Drawer::weigh_operations(Responder& responder) {
  constexpr double kLacksTokens = 0.15, kHasChanged = 3, kChangesWithTime = 20;
  std::vector<bool> other_side = had_tokens_;
  const bool is_about_to_expire = situations_.is_about_to_expire();
  if (is_about_to_expire) {
    const Responses& waited = responder.respond(
        state_, responder.specified_wait(state_, responder.next_due(state_).value_or(1)),
        Responder::Detail::steps);
    other_side = with_tokens(responder, waited.list.at(0).state);
  }
  const double changed =
      is_about_to_expire || situations_.has_expired() ? kChangesWithTime : kHasChanged;
  choice_.clear();
  for (std::uint32_t id = 0; id < in_test_.size(); ++id) {
    const double factor = (other_side[id] != has_tokens_[id] ? changed : 1) /
                          std::sqrt(20 + tallies_[id].times.at(has_tokens_[id] ? 1 : 0) /
                                             std::max(weights_[id], 1e-9));
    choice_.add(in_test_[id] * factor * (has_tokens_[id] ? 1 : tries_refusals_ ? kLacksTokens : 0));
  }
}

// It draws three, or fewer if they take many transitions.
std::optional<Drawer::Candidate> Drawer::best_of_few(Responder& responder) {
  constexpr std::size_t kEnough = 5, kMostTries = 40;
  constexpr double kRefusalWeight = 0.5;
  weigh_operations(responder);
  std::optional<Candidate> chosen;
  double total = 0;
  for (std::size_t work = 0, tries = 0; work < kEnough && tries < kMostTries && choice_.total() > 0;
       ++tries) {
    std::optional<Candidate> one = draw_call(responder, choice_.at(random_.fraction()));
    if (!one) continue;
    work += std::max<std::size_t>(2, 1 + one->step.transitions.size());
    const double weight = weights_[one->call.operation] * (one->is_refused ? kRefusalWeight : 1);
    const double share = std::pow((1 + one->move.times / weight) * (20 + one->move.visits), -2);
    total += share;
    if (!chosen || random_.fraction() * total < share) chosen = std::move(one);
  }
  return chosen;
}

void Drawer::arrive(StateId state) {
  const StateView packed = guide_.graph().packed(state);
  state_.assign(packed.begin(), packed.end());
  situations_.arrive(guide_.responder(), state_);
  had_tokens_ = std::exchange(has_tokens_, with_tokens(guide_.responder(), state_));
  if (had_tokens_.empty()) had_tokens_ = has_tokens_;
}

std::optional<Drawer::Drawn> Drawer::draw() {
  constexpr double kReturnShare = 0.3;
  Responder& responder = guide_.responder();
  if (way_.empty() && random_.fraction() < kReturnShare) {
    is_lesson_ = false;
    way_ = situations_.way_to_rare_feature(random_);
    std::ranges::reverse(way_);
  }
  std::optional<Candidate> chosen = way_.empty() ? std::nullopt : follow_way(responder);
  if (!chosen) chosen = best_of_few(responder);
  if (!chosen) return std::nullopt;
  situations_.make(chosen->move);
  const std::uint32_t id = chosen->call.operation;
  ++tallies_[id].times.at(has_tokens_[id] ? 1 : 0);
  if (!chosen->is_refused && !responder.operations()[id].is_wait)
    tallies_[id].last_taken = chosen->call;
  std::string& spelled = chosen->step.input;
  return Drawn{spelled.empty() ? responder.spell(chosen->call) : std::move(spelled),
               chosen->is_refused};
}

std::string Drawer::catch_up(StateId state, Duration lag) {
  Responder& responder = guide_.responder();
  const StateView packed = guide_.graph().packed(state);
  state_.assign(packed.begin(), packed.end());
  const Duration unit = responder.interface()->clock.value().unit;
  return responder.spell(responder.specified_wait(state_, (lag + unit - 1) / unit));
}

void Drawer::note_answer(std::string_view output) {
  if (guide_.responder().interface() != nullptr && guide_.responder().makes_up_values())
    values_.remember(answer_in(output));
}

}  // namespace trawl::online
