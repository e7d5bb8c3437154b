#include "engine/symbolic/queries/backwards.hpp"

#include <algorithm>

#include "engine/support/assertion.hpp"

namespace trawl::diagrams {

Backwards::Backwards(NetSets& sets)
    : sets_(sets), forest_(sets.forest), events_(forest_.levels() + 1), open_(events_.size()) {
  Relations& relations = sets.relations;
  for (const auto& [members, higher] : sets.classes) {
    std::vector<Relation> all;
    std::map<Level, std::vector<Relation>> changing;
    for (const petri::Rule* rule : members) {
      const Relation chain = all.emplace_back(chain_of(rule->effects));
      rules_.try_emplace({higher, chain}, rule - sets.rules.all.data());
      if (std::ranges::any_of(rule->effects, &petri::Effect::changes))
        changing[std::max(relations.level(chain), relations.level(higher))].push_back(chain);
    }
    whole_classes_.push_back({relations.merge(std::move(all)), higher});
    for (auto& [level, chains] : changing)
      events_[level].push_back({relations.merge(std::move(chains)), higher});
  }
}

Relation Backwards::chain_of(std::vector<petri::Effect> effects) {
  std::erase_if(effects, [](const petri::Effect& effect) {
    return !effect.changes() && effect.least == 0 && effect.most == petri::kUnlimited;
  });
  return sets_.relations.chain(effects, sets_.diagram.order);
}

std::uint32_t Backwards::pair_number(Node inside, Relation relation) {
  if (const auto known = pairs_.find(inside, relation)) return *known;
  pairs_.add(inside, relation, pair_count_);
  return pair_count_++;
}

// The arcs of `inside` that the effect takes to so many tokens.
template <class Visit>
void Backwards::for_each_source(Node inside, const petri::Effect& effect, std::uint32_t tokens,
                                const Visit& visit) const {
  if (effect.resets) {
    if (tokens != effect.gain) return;
    for (const Arc arc : forest_.arcs(inside)) {
      if (effect.allows(arc.tokens)) visit(arc);
    }
  } else if (tokens >= effect.gain && effect.allows(tokens - effect.gain + effect.loss)) {
    const petri::Tokens before = tokens - effect.gain + effect.loss;
    if (const Node child = child_at(forest_, inside, before); child != kEmpty)
      visit(Arc{static_cast<std::uint32_t>(before), child});
  }
}

Node Backwards::predecessors(Node inside, Node set) {
  Node found = kEmpty;
  for (const auto [rules, higher] : whole_classes_)
    found = forest_.unite(found, image(sets_.disabled.apply(inside, higher), set, rules));
  return found;
}

Node Backwards::image(Node inside, Node set, Relation relation) {
  if (inside == kEmpty || set == kEmpty) return kEmpty;
  if (sets_.relations.level(relation) == 0) return forest_.intersect(inside, set);
  const std::uint32_t pair = pair_number(inside, relation);
  if (const auto known = images_.find(set, pair)) return *known;
  const Level level = forest_.level(set);
  const auto branches = sets_.relations.branches(relation, level);
  OpenNode& node = open_[level];
  node.clear();
  for (const Relations::Branch& branch : branches) {
    for (const Arc target : forest_.arcs(set)) {
      for_each_source(inside, branch.effect, target.tokens, [&](Arc source) {
        if (node.child(source.tokens) == source.child) return;
        const Node below = image(source.child, target.child, branch.next);
        if (below != kEmpty) node.add(forest_, source.tokens, below);
      });
    }
  }
  const Node result = node.store(forest_, level);
  images_.add(set, pair, result);
  forest_.spend(2 * Forest::kLookupWork * (2 + forest_.arcs(set).size() * branches.size()));
  return result;
}

Node Backwards::leading_to(Node inside, Node goals) {
  if (goals == kEmpty || goals == inside) return goals;
  if (const auto known = saturated_.find(inside, goals)) return *known;
  build(inside, goals, kNoRules, nullptr);
  const Node result = open_[forest_.level(inside)].store(forest_, forest_.level(inside));
  saturated_.add(inside, goals, result);
  forest_.spend(2 * Forest::kLookupWork * (1 + forest_.arcs(goals).size()));
  return result;
}

// What leads, within `inside`, to a marking from which the relation reaches `set`.
Node Backwards::fire(Node inside, Node set, Relation relation) {
  if (inside == kEmpty) return kEmpty;
  if (sets_.relations.level(relation) == 0)
    return leading_to(inside, forest_.intersect(inside, set));
  const std::uint32_t pair = pair_number(inside, relation);
  if (const auto known = fired_.find(set, pair)) return *known;
  build(inside, set, relation, nullptr);
  const Node result = open_[forest_.level(inside)].store(forest_, forest_.level(inside));
  fired_.add(set, pair, result);
  forest_.spend(2 * Forest::kLookupWork * (2 + forest_.arcs(set).size()));
  return result;
}

// Leaves the closed node in `open_`.
void Backwards::build(Node inside, Node set, Relation relation, Log* log) {
  const Level level = forest_.level(inside);
  OpenNode& node = open_[level];
  node.clear();
  for (const Arc target : forest_.arcs(set)) {
    if (relation != kNoRules) {
      add_sources(inside, target, relation, nullptr, log);
      continue;
    }
    const Arc source{target.tokens, child_at(forest_, inside, target.tokens)};
    add({.source = source,
         .added = leading_to(source.child, target.child),
         .targets = target.child},
        level, log);
  }
  while (!events_[level].empty() && node.has_changes()) {
    const Arc target = node.take_change();
    for (const Event& event : events_[level]) add_sources(inside, target, event.rules, &event, log);
  }
}

void Backwards::add_sources(Node inside, Arc target, Relation relation, const Event* event,
                            Log* log) {
  const Level level = forest_.level(inside);
  const auto branches = sets_.relations.branches(relation, level);
  for (const Relations::Branch& branch : branches) {
    for_each_source(inside, branch.effect, target.tokens, [&](Arc source) {
      if (open_[level].child(source.tokens) == source.child) return;
      const bool is_free = event == nullptr || event->higher == kNoRules;
      const Node free = is_free ? source.child : sets_.disabled.below(source, level, event->higher);
      const Node fired = fire(free, target.child, branch.next);
      if (fired == kEmpty) return;
      const Node added = free == source.child ? fired : leading_to(source.child, fired);
      add({source, free, fired, added, target.child, branch, event}, level, log);
    });
  }
  if (event != nullptr) forest_.spend(Forest::kLookupWork * branches.size());
}

void Backwards::add(const Addition& addition, Level level, Log* log) {
  open_[level].add(forest_, addition.source.tokens, addition.added);
  if (log != nullptr) log->push_back(addition);
}

void Backwards::lead(petri::Marking& marking, RuleRun& run, Node inside, Node goals) {
  Tracing tracing{marking, run};
  trace(tracing, inside, goals, kNoRules, nullptr);
}

// The marking lies in what fire(), or with kNoRules leading_to(), gives for the same arguments.
// Takes it into `set`.
void Backwards::trace(Tracing& tracing, Node inside, Node set, Relation relation, Firing* firing) {
  petri::Marking& marking = tracing.marking;
  if (relation == kNoRules && sets_.contains(set, marking)) return;
  if (relation != kNoRules && sets_.relations.level(relation) == 0) {
    trace(tracing, inside, forest_.intersect(inside, set), kNoRules, nullptr);
    tracing.run.push_back(rules_.at({firing->higher, chain_of(firing->effects)}));
    for (const petri::Effect& effect : firing->effects)
      marking[effect.place] = effect.after(marking[effect.place]);
    constexpr Work kForEffect = 300;
    return forest_.spend(kForEffect * firing->effects.size());
  }
  Log log;
  build(inside, set, relation, &log);
  const auto tokens_of = [](const Addition& addition) { return addition.source.tokens; };
  std::ranges::stable_sort(log, {}, tokens_of);
  const std::uint32_t place = sets_.diagram.order.place_at(forest_.level(inside));
  for (bool goes_on = true; goes_on;) {
    const auto begin = std::ranges::lower_bound(log, marking[place], {}, tokens_of);
    const auto end = std::ranges::upper_bound(log, marking[place], {}, tokens_of);
    TRAWL_ASSERT(begin != end);
    const Addition& first = *std::find_if(
        begin, end - 1, [&](const Addition& one) { return sets_.contains(one.added, marking); });
    if (first.branch.next == kNoRules)
      return trace(tracing, first.source.child, first.targets, kNoRules, nullptr);
    if (first.fired != first.added)
      trace(tracing, first.source.child, first.fired, kNoRules, nullptr);
    goes_on = first.event != nullptr;
    Firing own{goes_on ? first.event->higher : kNoRules};
    Firing& next = goes_on ? own : *firing;
    next.effects.emplace_back(first.branch.effect).place = place;
    trace(tracing, first.free, first.targets, first.branch.next, &next);
  }
}

}  // namespace trawl::diagrams
