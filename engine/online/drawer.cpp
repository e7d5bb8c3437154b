#include "engine/online/drawer.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <xxhash.h>

#include "engine/interface/answers.hpp"
#include "engine/interface/limits.hpp"
#include "engine/support/suggestion.hpp"

namespace trawl::online {

// On a real clock a wait takes as long as hundreds of other steps.
Drawer::Drawer(Guide& guide, const Weights& weights, Random& random)
    : guide_(guide), random_(random) {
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
  for (const Weights::Rule& rule : weights.operations) {
    const auto fits = [&](const Operation& one) { return names_operation(rule.pattern, one.name); };
    if (interface != nullptr && std::ranges::none_of(all, fits))
      throw InputError(fmt::format("no command matches the weight of '{}'{}", rule.pattern,
                                   suggestion(rule.pattern, all, &Operation::name)));
  }
}

void Drawer::begin_test() {
  constexpr std::array kFactors{0.05, 1.0, 1.0, 1.0, 4.0};
  values_.begin_test();
  in_test_ = weights_;
  last_step_ = 0;
  if (random_.below(4) == 0) return;
  for (double& weight : in_test_) weight *= kFactors[random_.below(kFactors.size())];
}

std::uint16_t& Drawer::times_taken(std::uint32_t operation) {
  return times_taken_[(last_step_ + operation * 0x9E3779B9ULL) % times_taken_.size()];
}

// Of two, at times it takes the one that has followed the last step less often.
std::uint32_t Drawer::draw_operation() {
  const auto first = static_cast<std::uint32_t>(choice_.at(random_.fraction()));
  const auto second = static_cast<std::uint32_t>(choice_.at(random_.fraction()));
  const auto share = [&](std::uint32_t operation) {
    return times_taken(operation) / weights_[operation];
  };
  return random_.below(2) == 0 && share(second) < share(first) ? second : first;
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
    time = *due - (kind < 0.4 ? std::max<std::int64_t>(1, clock->margin()) : 0);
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

std::optional<Drawer::Drawn> Drawer::draw(StateId state) {
  constexpr int kMostTries = 40;
  constexpr double kRefusalShare = 0.15, kLimitShare = 0.35, kLearningShare = 0.1;
  Responder& responder = guide_.responder();
  const StateView packed = guide_.graph().packed(state);
  state_.assign(packed.begin(), packed.end());
  const bool may_be_refused = tries_refusals_ && random_.fraction() < kRefusalShare;
  choice_.clear();
  for (std::uint32_t id = 0; id < in_test_.size(); ++id)
    choice_.add(may_be_refused || responder.may_take(state_, id) ? in_test_[id] : 0);
  std::optional<Drawn> refused;
  for (int tries = 0; tries < kMostTries && choice_.total() > 0; ++tries) {
    const std::uint32_t id = draw_operation();
    const Operation& operation = responder.operations()[id];
    Call call = operation.is_wait ? draw_wait(responder) : Call{id, values_.arguments(operation)};
    const bool is_at_limit = random_.fraction() < kLimitShare && aim_at_limit(responder, call);
    const bool learns = random_.fraction() < kLearningShare;
    const Responses& responses = responder.respond(
        state_, call, learns ? Responder::Detail::readings : Responder::Detail::steps);
    if (learns) values_.learn(readings_in(responses));
    if (responses.is_unspecified)
      return Drawn{responder.spell(responder.specified_wait(state_, 1))};
    if (!responses.is_refused()) {
      const Response& response = responses.list[random_.below(responses.list.size())];
      ++times_taken(id);
      last_step_ = XXH3_64bits(response.step.transitions.data(),
                               sizeof(std::uint32_t) * response.step.transitions.size());
      return Drawn{responder.interface() != nullptr ? responder.spell({id, response.arguments})
                                                    : response.step.input};
    }
    if (!tries_refusals_) continue;
    if (call.arguments.size() < operation.parameters.size()) {
      Datum all = values_.arguments(operation, true);
      if (!call.arguments.empty()) all.update(call.arguments);
      call.arguments = std::move(all);
    }
    refused = {responder.spell(call), true};
    if (!may_be_refused && !is_at_limit) continue;
    ++times_taken(id);
    break;
  }
  return refused;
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
