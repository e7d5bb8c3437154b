#include "engine/models/petri/plan.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

#include "engine/models/petri/invariants.hpp"
#include "engine/models/petri/rules_of_net.hpp"
#include "engine/support/locality.hpp"

namespace trawl::petri {
namespace {

Outline outline_of(const Net& net) {
  Outline outline{.proper_ends = net.final_markings};
  for (const Net::Place& place : net.places) {
    outline.parts.push_back({.name = place.name, .id = place.id == place.name ? "" : place.id});
  }
  for (std::uint32_t t = 0; t < net.transitions.size(); ++t) {
    const Net::Transition& drawn = net.transitions[t];
    Transition& transition = outline.transitions.emplace_back();
    transition.name = drawn.name;
    transition.why_no_odds = drawn.why_no_odds;
    if (drawn.id != drawn.name) transition.id = drawn.id;
    for (const Effect& effect : rule_of(net, t).effects) {
      if (effect.least != 0 || effect.most != kUnlimited) transition.reads.push_back(effect.place);
      if (effect.changes()) transition.writes.push_back(effect.place);
    }
  }
  // Under priorities, whether a transition fires depends on the places of all more urgent ones.
  const auto differs = [&](const Net::Transition& t) {
    return t.priority != net.transitions[0].priority;
  };
  if (std::ranges::any_of(net.transitions, differs)) {
    for (Transition& transition : outline.transitions) transition.reads = transition.writes = {};
  }
  return outline;
}

Marking bounds_of(const Net& net, const Rules& rules, const std::vector<Invariant>& invariants) {
  Marking bounds;
  for (std::uint32_t place = 0; place < net.places.size(); ++place) {
    Tokens bound = rules.initial[place];
    for (const Rules::Use& use : rules.uses[place]) {
      const Effect& effect = *use.effect;
      if (effect.gain == 0) continue;
      bound =
          std::max(bound, effect.overflows(effect.most) ? kUnlimited : effect.after(effect.most));
    }
    bounds.push_back(bound);
  }
  for (const Invariant& invariant : invariants) {
    for (const std::uint32_t place : invariant.places) {
      bounds[place] = std::min(bounds[place], invariant.tokens);
    }
  }
  return bounds;
}

// Covers the places greedily with the invariants of one token, largest first.
std::vector<Field> fields_of(const Rules& rules, const std::vector<Invariant>& invariants) {
  constexpr std::size_t kMostMembers = (1U << Field::kMostPositionBits) - 1;
  std::vector<Field> fields;
  std::vector<bool> covered(rules.initial.size());
  std::priority_queue<std::pair<std::size_t, std::size_t>> largest;
  for (std::size_t i = 0; i < invariants.size(); ++i) {
    if (invariants[i].tokens <= 1) largest.emplace(invariants[i].places.size(), i);
  }
  while (!largest.empty()) {
    const auto [size, i] = largest.top();
    largest.pop();
    const Invariant& invariant = invariants[i];
    Field field{invariant.places};
    std::erase_if(field.places, [&](std::uint32_t place) { return covered[place]; });
    if (field.places.size() < 2) continue;
    if (field.places.size() < size || size > kMostMembers) largest.emplace(field.places.size(), i);
    if (field.places.size() < size) continue;
    field.places.resize(std::min(size, kMostMembers));
    field.may_be_empty =
        !invariant.exact || invariant.tokens == 0 || field.places.size() != invariant.places.size();
    for (const std::uint32_t place : field.places) covered[place] = true;
    fields.push_back(std::move(field));
  }
  for (std::uint32_t place = 0; place < covered.size(); ++place) {
    if (!covered[place] && !rules.constant(place)) fields.push_back({{place}});
  }
  std::ranges::sort(fields, {}, [](const Field& field) { return std::ranges::min(field.places); });
  return fields;
}

std::vector<Plan::Home> homes_of(const std::vector<Field>& fields, std::size_t places) {
  std::vector<Plan::Home> homes(places);
  for (std::uint32_t field = 0; field < fields.size(); ++field) {
    for (std::uint32_t member = 0; member < fields[field].places.size(); ++member) {
      homes[fields[field].places[member]] = {field, member};
    }
  }
  return homes;
}

// The fields that each rule touches, sorted.
std::vector<std::vector<std::uint32_t>> touched_fields(const Plan& plan) {
  std::vector<std::vector<std::uint32_t>> touched;
  for (const Rule& rule : plan.rules.all) {
    std::vector<std::uint32_t>& fields = touched.emplace_back();
    for (const Effect& effect : rule.effects) fields.push_back(plan.homes[effect.place].field);
    std::ranges::sort(fields);
    fields.erase(std::unique(fields.begin(), fields.end()), fields.end());
  }
  return touched;
}

void order_fields(Plan& plan) {
  std::vector<Field> ordered;
  for (const std::uint32_t field : order_by_locality(plan.fields.size(), touched_fields(plan))) {
    ordered.push_back(std::move(plan.fields[field]));
  }
  plan.fields = std::move(ordered);
  plan.homes = homes_of(plan.fields, plan.homes.size());
}

std::vector<std::uint32_t> order_of_rules(const Plan& plan) {
  std::vector<double> centres;
  for (const auto& fields : touched_fields(plan)) {
    centres.push_back(std::accumulate(fields.begin(), fields.end(), 0.0) /
                      static_cast<double>(std::max<std::size_t>(fields.size(), 1)));
  }
  std::vector<std::uint32_t> order(centres.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t rule) {
    return std::tuple(~plan.rules.all[rule].priority, centres[rule], rule);
  });
  return order;
}

}  // namespace

Plan::Plan(Net drawn) : net(std::move(drawn)), outline(outline_of(net)), rules(rules_of(net)) {
  const Sample sample = sample_walks(rules, rules.initial);
  const std::vector<Invariant> invariants = find_invariants(rules, sample);
  sampled = sample.most;
  bounds = bounds_of(net, rules, invariants);
  fields = fields_of(rules, invariants);
  homes = homes_of(fields, net.places.size());
  order_fields(*this);
  order = order_of_rules(*this);
}

}  // namespace trawl::petri
