#include "engine/models/petri/packed_net.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "engine/model/plain_net.hpp"
#include "engine/models/petri/abstraction.hpp"
#include "engine/models/petri/commuting.hpp"
#include "engine/models/petri/net_run.hpp"
#include "engine/models/petri/pump.hpp"
#include "engine/models/petri/sample.hpp"
#include "engine/support/error.hpp"

namespace trawl::petri {
namespace {

// A place that has held several tokens may well come to hold as many as any other.
Marking with_margin(Marking seen, const Rules& rules) {
  Tokens highest = 0;
  for (std::uint32_t place = 0; place < seen.size(); ++place) {
    if (!rules.constant(place)) highest = std::max(highest, seen[place]);
  }
  for (Tokens& tokens : seen) {
    if (tokens > 1) tokens = std::max(tokens, tokens > highest / 16 ? highest : 16 * tokens);
  }
  return seen;
}

void add_updates(const Plan& plan, const Packing& packing, const Rule& rule,
                 std::vector<PackedNet::Update>& updates) {
  // In a short state every rule updates every word, so that the processor foresees the loop.
  constexpr std::uint32_t kShortState = 3;
  std::map<std::uint32_t, PackedNet::Update> by_word;
  const std::size_t words = packing.whole_words();
  for (std::uint32_t word = 0; words <= kShortState && word < words; ++word) {
    by_word[word].word = word;
  }
  for (const Effect& effect : rule.effects) {
    if (!effect.changes()) continue;
    const Plan::Home home = plan.homes[effect.place];
    const Field& field = plan.fields[home.field];
    const BitRange& range = packing.range(home.field);
    const Word unit = field.unit(home.member) << range.shift;
    PackedNet::Update& update = by_word[range.word];
    update.word = range.word;
    if (effect.resets) update.keep &= ~(range.largest() << range.shift);
    update.loss += effect.loss * unit;
    update.gain += effect.gain * unit;
    if (effect.gain != 0) update.tops |= Word{1} << (range.shift + range.width - 1);
  }
  for (const auto& [word, update] : by_word) updates.push_back(update);
}

PackedNet::Firing firing_of(const Plan& plan, const Packing& packing, const Enabling& enabling) {
  PackedNet::Firing firing{.update_starts = {0}};
  const Rules& rules = plan.rules;
  for (const std::uint32_t rule : plan.order) {
    add_updates(plan, packing, rules.all[rule], firing.updates);
    firing.update_starts.push_back(static_cast<std::uint32_t>(firing.updates.size()));
    firing.steps.push_back(rules.all[rule].transition);
  }
  firing.skippable = skippable_rules(plan, enabling.set_words(), enabling.set_words() == 1);
  return firing;
}

}  // namespace

ModelPtr make_model(Net net) {
  return std::make_shared<PackedNet>(std::make_shared<const Plan>(std::move(net)));
}

const Net* net_of(const Model& model) {
  const auto* packed = dynamic_cast<const PackedNet*>(&model);
  return packed != nullptr ? &packed->net() : nullptr;
}

PackedNet::PackedNet(const std::shared_ptr<const Plan>& plan)
    : PackedNet(plan, Packing(*plan, with_margin(plan->sampled, plan->rules)), 0,
                VaryingSteps::needed_for(plan->net) ? std::make_shared<VaryingSteps>(plan->net)
                                                    : nullptr) {}

PackedNet::PackedNet(std::shared_ptr<const Plan> plan, Packing packing, unsigned widenings,
                     std::shared_ptr<VaryingSteps> varying)
    : plan_(std::move(plan)),
      varying_(std::move(varying)),
      widenings_(widenings),
      packing_(std::move(packing)),
      enabling_(*plan_, packing_),
      firing_(firing_of(*plan_, packing_, enabling_)) {}

Step PackedNet::step(StepId id) const { return varying_ ? varying_->step(id) : step_of(net(), id); }

std::string PackedNet::why_disabled(StateView state, std::uint32_t transition) const {
  const Net& net = plan_->net;
  std::vector<Holding> held;
  contents(state, held);
  std::map<std::uint32_t, Tokens> taken, given;
  const auto tokens_on = [&](std::uint32_t place) -> Tokens {
    const auto found = std::ranges::find(held, place, &Holding::part);
    return found != held.end() ? found->count : 0;
  };
  for (const auto [place, kind, weight] : net.transitions[transition].arcs) {
    const std::string has = fmt::format("{} holds {}", net.places[place].name, tokens_on(place));
    if (kind == ArcKind::output) given[place] += weight;
    if (kind == ArcKind::input) taken[place] += weight;
    const Tokens needed = kind == ArcKind::input ? taken[place] : weight;
    if ((kind == ArcKind::input || kind == ArcKind::read) && tokens_on(place) < needed)
      return fmt::format("{}, and it needs {}", has, needed);
    if (kind == ArcKind::inhibitor && tokens_on(place) >= weight)
      return fmt::format("{}, and an inhibitor arc allows fewer than {}", has, weight);
  }
  for (const auto& [place, weight] : given) {
    if (tokens_on(place) - taken[place] + weight > net.places[place].capacity)
      return fmt::format("{} has room for only {}", net.places[place].name,
                         net.places[place].capacity);
  }
  return {};
}

std::vector<Word> PackedNet::adopt(const Model& narrower, StateView state) const {
  return packing_.pack(static_cast<const PackedNet&>(narrower).packing_.unpack(state.data()));
}

CutOff PackedNet::cut_off() const {
  const Rules& rules = plan_->rules;
  std::vector<bool> kept(net().transitions.size());
  for (const Rule& rule : rules.all) kept[rule.transition] = true;
  CutOff cut;
  for (std::uint32_t transition = 0; transition < kept.size(); ++transition) {
    if (!kept[transition]) cut.transitions.push_back(transition);
  }
  for (std::uint32_t place = 0; place < rules.initial.size(); ++place) {
    if (rules.initial[place] == 0 && rules.constant(place)) cut.parts.push_back(place);
  }
  return cut;
}

std::unique_ptr<Abstraction> PackedNet::abstraction(const Interest& interest) const {
  return abstraction_of(plan_, interest);
}

std::unique_ptr<RandomRun> PackedNet::run(const RunOptions& /*options*/) const {
  return make_run(net(), outline());
}

// A rate that depends on the marking is left out of the steps.
std::shared_ptr<const PlainNet> PackedNet::plain_net(Job& /*job*/) const {
  PlainNet plain{.rules = {plan_, &plan_->rules}};
  std::vector<std::uint32_t> units;
  for (std::uint32_t place = 0; place < net().places.size(); ++place) {
    plain.shows.push_back({{.part = place, .count = 1}});
    units.push_back(net().places[place].unit);
  }
  if (std::ranges::adjacent_find(units, std::not_equal_to()) != units.end())
    plain.groupings.push_back(std::move(units));
  plain.step = [plan = plan_](std::uint32_t rule) {
    return step_of(plan->net, plan->rules.all[rule].transition);
  };
  return std::make_shared<const PlainNet>(std::move(plain));
}

Growth PackedNet::growth(const Batch& recent, std::uint64_t effort) const {
  constexpr std::size_t kMostStarts = 16;
  const Marking& bounds = plan_->bounds;
  if (std::ranges::count(bounds, kUnlimited) == 0) return {};
  std::vector<Marking> starts{plan_->rules.initial};
  for (std::size_t i = 0; i < recent.size; i += 1 + recent.size / kMostStarts) {
    starts.push_back(packing_.unpack(recent.states + i * state_words()));
  }
  Growth growth{find_pump(plan_->rules, starts, effort)};
  growth.proven = !growth.parts.empty();
  for (std::uint32_t place = 0; place < bounds.size() && !growth.proven; ++place) {
    const auto piles_up = [&](const Marking& marking) {
      return marking[place] > std::max<Tokens>(starts[0][place], 1);
    };
    if (bounds[place] == kUnlimited && std::ranges::any_of(starts, piles_up)) {
      growth.parts.push_back(place);
    }
  }
  return growth;
}

PumpTest PackedNet::pump_test() const {
  std::vector<std::uint32_t> rules(net().transitions.size());  // by transition
  for (std::uint32_t rule = 0; rule < plan_->rules.all.size(); ++rule)
    rules[plan_->rules.all[rule].transition] = rule;
  return [this, rules](const Cycle& cycle) {
    std::vector<std::uint32_t> fired;
    fired.reserve(cycle.steps.size());
    for (const StepId id : cycle.steps) fired.push_back(rules[step(id).transitions.front()]);
    return pumped_places(plan_->rules, packing_.unpack(cycle.from.data()),
                         packing_.unpack(cycle.to.data()), fired);
  };
}

void PackedNet::check_room(const Word* state, std::uint32_t rule, std::uint64_t expanded) const {
  Marking marking = packing_.unpack(state);
  bool fits = true;
  for (const Effect& effect : plan_->rules.all[plan_->order[rule]].effects) {
    Tokens& tokens = marking[effect.place];
    if (effect.overflows(tokens)) {
      throw LimitReached(Limit::size, fmt::format("place '{}' would hold more than 2^64 - 1 tokens",
                                                  plan_->net.places[effect.place].name));
    }
    tokens = effect.after(tokens);
    fits = fits && tokens <= packing_.range(plan_->homes[effect.place].field).largest();
  }
  if (!fits) throw Outgrown{widened(marking, expanded)};
}

ModelPtr PackedNet::widest() const {
  Marking expected = plan_->rules.initial;
  for (Tokens& tokens : expected) tokens = std::max(tokens, (Tokens{1} << 62) - 1);
  return std::make_shared<PackedNet>(plan_, Packing(*plan_, expected), widenings_, varying_);
}

// Starting again is cheap at first. Once it is not, every place without a bound gets the room that
// this one needed, and the room doubles in bits, so that few restarts can follow.
ModelPtr PackedNet::widened(const Marking& overflowing, std::uint64_t expanded) const {
  constexpr std::uint64_t kCheapStates = 50'000;
  constexpr unsigned kCheapWidenings = 4;
  const bool generous = expanded > kCheapStates || widenings_ >= kCheapWidenings;
  Marking expected = with_margin(sample_walks(plan_->rules, overflowing).most, plan_->rules);
  Tokens room = 0;
  for (std::size_t field = 0; field < plan_->fields.size(); ++field) {
    const std::uint32_t place = plan_->fields[field].places[0];
    const Tokens largest = packing_.range(field).largest();
    if (!plan_->fields[field].counts()) continue;
    if (overflowing[place] > largest) {
      const Tokens squared = largest >> 32 != 0 ? kUnlimited : largest * (largest + 2);
      room = std::max(room, expected[place] = std::max(expected[place], squared));
    }
    // A walk's earlier states must still fit, and they may use the spare bits.
    expected[place] = std::max(expected[place], largest);
  }
  for (Tokens& tokens : expected) {
    if (generous) tokens = std::max(tokens, std::min(room, tokens >> 16 != 0 ? room : tokens << 8));
  }
  return std::make_shared<PackedNet>(plan_, Packing(*plan_, expected), widenings_ + 1, varying_);
}

}  // namespace trawl::petri
