#include "engine/online/situations.hpp"

#include <algorithm>

#include <xxhash.h>

namespace trawl::online {
namespace {

constexpr std::size_t kLongestWay = 40;

}  // namespace

// The first feature belongs to every state.
void Situations::Situation::read(Responder& responder, StateView state) {
  const Interface* interface = responder.interface();
  const std::optional<std::int64_t> due = responder.next_due(state);
  is_about_to_expire = due && *due <= interface->clock.value().lead();
  const std::uint32_t timing = is_about_to_expire ? 1 : 0;
  features.assign(1, timing);
  Controls& controls = responder.controls();
  for (std::uint32_t trigger = 0; trigger < controls.triggers().size(); ++trigger) {
    if (controls.may_fire(responder.model_state(state), trigger))
      features.push_back(2 * (trigger + 1) + timing);
  }
}

Situations::Situations(Responder& responder)
    : visits_(2 * (responder.controls().triggers().size() + 1)), ways_(visits_.size()) {}

void Situations::begin_test() {
  state_.clear();
  trail_.clear();
  has_expired_ = false;
}

void Situations::arrive(Responder& responder, StateView state) {
  if (!std::ranges::equal(state, state_) || state.empty()) {
    state_.assign(state.begin(), state.end());
    present_.read(responder, state);
  } else if (!trail_.empty() && trail_.size() <= kLongestWay) {
    trail_.pop_back();
  }
  for (const std::uint32_t feature : present_.features) {
    ++visits_[feature];
    std::vector<Leg>& way = ways_[feature];
    if (trail_.empty() || trail_.size() >= (way.empty() ? kLongestWay : way.size())) continue;
    if (way.empty()) with_ways_.push_back(feature);
    way = trail_;
  }
}

void Situations::leave_by(std::string_view input) {
  if (trail_.size() <= kLongestWay) trail_.push_back({present_.features, std::string(input)});
}

std::uint32_t Situations::fewest_visits(const Situation& situation) const {
  return visits_[std::ranges::min(situation.features, {}, [&](auto id) { return visits_[id]; })];
}

std::vector<std::string> Situations::way_to_rare_feature(Random& random) const {
  std::vector<std::string> inputs;
  if (with_ways_.empty()) return inputs;
  const auto any = [&] { return with_ways_[random.below(with_ways_.size())]; };
  const std::uint32_t one = any(), other = any();
  const std::uint32_t goal = visits_[other] < visits_[one] ? other : one;
  if (visits_[goal] >= fewest_visits(present_)) return inputs;
  const std::vector<Leg>& way = ways_[goal];
  for (auto leg = std::ranges::find(way, present_.features, &Leg::from); leg != way.end(); ++leg)
    inputs.push_back(leg->input);
  return inputs;
}

Situations::Move Situations::move(Responder& responder, std::uint32_t operation,
                                  const std::optional<Response>& response, bool is_at_limit) {
  const std::vector<std::uint32_t> none;
  const std::vector<std::uint32_t>& taken = response ? response->step.transitions : none;
  if (response) next_.read(responder, response->state);
  const Situation& next = response ? next_ : present_;
  const std::uint64_t call = operation * 8 + (is_at_limit ? 4 : 0) + (has_expired_ ? 2 : 0) +
                             (next.is_about_to_expire ? 1 : 0);
  Move move{.kind = XXH3_64bits_withSeed(taken.data(), std::span(taken).size_bytes(), call),
            .visits = static_cast<double>(fewest_visits(next)),
            .is_expiry = responder.operations()[operation].is_wait && !taken.empty()};
  const auto times = [&](std::uint32_t feature) { return times_[(move.kind + feature) % kSlots]; };
  move.times = times(std::ranges::min(present_.features, {}, times));
  return move;
}

void Situations::make(const Move& move) {
  for (const std::uint32_t feature : present_.features) ++times_[(move.kind + feature) % kSlots];
  has_expired_ = move.is_expiry;
}

}  // namespace trawl::online
