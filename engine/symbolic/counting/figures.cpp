#include "engine/symbolic/counting/figures.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "engine/symbolic/counting/layouts.hpp"
#include "engine/symbolic/diagrams/deep_stack.hpp"

namespace trawl::counting {
namespace {

using diagrams::Arc;
using diagrams::Level;
using diagrams::Node;
using diagrams::Relation;

petri::Marking most_tokens(const diagrams::Diagram& diagram, const diagrams::NodeList& list) {
  petri::Marking most(diagram.order.top());
  for (const Node node : list.nodes()) {
    if (node == diagrams::kOne) continue;
    petri::Tokens& tokens = most[diagram.order.place_at(diagram.forest.level(node))];
    tokens = std::max<petri::Tokens>(tokens, diagram.forest.arcs(node).back().tokens);
  }
  return most;
}

class FigureReader {
 public:
  FigureReader(const PlainNet& net, const Reduction& reduction, diagrams::Diagram& diagram)
      : net_(net),
        reduction_(reduction),
        diagram_(diagram),
        list_(diagram.forest, diagram.markings),
        layouts_(reduction, most_tokens(diagram, list_)),
        disabled_(diagram.forest, relations_) {}

  BigCount states() { return count_pairs(diagram_.markings, relations_.chain({}, diagram_.order)); }

  BigCount edges() {
    BigCount total = 0;
    for (const auto& [rules, higher] :
         priority_classes(*reduction_.rules, diagram_.order, relations_)) {
      std::vector<Relation> guards;
      guards.reserve(rules.size());
      for (const petri::Rule* rule : rules) guards.push_back(weighted_guard(*rule));
      total += count_pairs(disabled_.apply(diagram_.markings, higher),
                           relations_.merge(std::move(guards)));
    }
    return total;
  }

  BigCount deadlocks() {
    std::vector<Relation> guards;
    for (const petri::Rule& rule : reduction_.rules->all) {
      if (!reduction_.idle[rule.transition])
        guards.push_back(relations_.guard(rule, diagram_.order));
    }
    return count_paths(diagram_.forest,
                       disabled_.apply(diagram_.markings, relations_.merge(std::move(guards))));
  }

  // Of one colour. Several places of the net may show the same.
  BigCount most_in_place() const {
    using Shares = std::vector<std::pair<std::uint32_t, std::uint64_t>>;
    std::map<std::pair<std::uint32_t, ValueId>, Shares> showing;
    for (std::uint32_t place = 0; place < net_.shows.size(); ++place) {
      for (const Holding& held : net_.shows[place]) {
        showing[{held.part, held.value}].emplace_back(place, held.count);
      }
    }
    BigCount most = 0;
    for (const auto& [colour, shares] : showing) {
      BigCount at_most = 0;
      for (const auto& [place, count] : shares)
        at_most += BigCount(layouts_.most_in(place)) * count;
      if (at_most > most && shares.size() > 1) {
        std::vector<std::uint64_t> weights(net_.shows.size());
        for (const auto& [place, count] : shares) weights[place] += count;
        at_most = heaviest_marking(std::move(weights));
      }
      most = std::max(most, at_most);
    }
    return most;
  }

  BigCount most_per_marking() const {
    std::vector<std::uint64_t> weights(net_.shows.size());
    for (std::uint32_t place = 0; place < weights.size(); ++place) {
      for (const Holding& held : net_.shows[place]) weights[place] += held.count;
    }
    return heaviest_marking(std::move(weights));
  }

 private:
  // The paths from the root to a node, each as often as a rule's tests so far lead to the relation.
  struct Prefixes {
    Node node;
    Relation relation;
    BigCount count;
  };

  // A guard changes nothing, so the `gain` of a test is free to say which layouts pass it: 0 for
  // all, else their position in `passing_`, plus one.
  Relation weighted_guard(const petri::Rule& rule) {
    std::map<std::uint32_t, Polynomial> enabling =
        layouts_.enabling(net_.rules->all[rule.transition]);
    std::map<std::uint32_t, petri::Effect> tests;
    for (const petri::Effect& effect : rule.effects) {
      if (effect.least == 0 && effect.most == petri::kUnlimited) continue;
      tests[effect.place] = {.place = effect.place, .least = effect.least, .most = effect.most};
    }
    for (auto& [place, ways] : enabling) {
      const auto [known, added] = numbers_.try_emplace(std::move(ways), passing_.size() + 1);
      if (added) passing_.push_back(&known->first);
      tests[place].place = place;
      tests[place].gain = known->second;
    }
    std::vector<petri::Effect> effects;
    effects.reserve(tests.size());
    for (const auto& [place, test] : tests) effects.push_back(test);
    return relations_.chain(effects, diagram_.order);
  }

  // The pairs of an original marking for which the set stands, and a guard that it passes.
  BigCount count_pairs(Node set, Relation guards) {
    if (set == diagrams::kEmpty || guards == diagrams::kNoRules) return 0;
    const Relation passed = relations_.chain({}, diagram_.order);
    std::vector<Prefixes> below;
    diagrams::PairCache positions;
    const auto add = [&](Node node, Relation relation, const BigCount& count) {
      const bool ends = relations_.level(relation) == 0;
      const std::uint32_t times = ends ? relations_.rule_count(relation) : 1;
      if (ends) relation = passed;
      std::optional<std::uint32_t> at = positions.find(node, relation);
      if (!at) {
        at = below.size();
        positions.add(node, relation, *at);
        if (*at != 0 && *at % (1 << 16) == 0) require_memory(2 * sizeof(Prefixes) * *at);
        below.push_back({node, relation, 0});
      }
      if (times == 1) {
        below[*at].count += count;
      } else {
        below[*at].count += count * times;
      }
    };
    add(set, guards, 1);
    for (Level level = diagram_.order.top(); level > 0; --level) {
      const std::uint32_t place = diagram_.order.place_at(level);
      std::unordered_map<std::uint64_t, BigCount> known_ways;
      const auto ways = [&](std::uint64_t number, std::uint32_t tokens) -> const BigCount& {
        const auto [known, added] = known_ways.try_emplace(number << 32 | tokens);
        if (added)
          known->second = (number == 0 ? layouts_.all(place) : *passing_[number - 1]).at(tokens);
        return known->second;
      };
      positions.clear();
      for (const auto& [node, relation, count] : std::exchange(below, {})) {
        WorkingFor::check();
        for (const auto& [test, next] : relations_.branches(relation, level)) {
          for (const Arc& arc : diagram_.forest.arcs(node)) {
            if (!test.allows(arc.tokens)) continue;
            if (layouts_.is_unique(place)) {
              add(arc.child, next, count);
            } else {
              add(arc.child, next, count * ways(test.gain, arc.tokens));
            }
          }
        }
      }
    }
    return below.empty() ? 0 : below[0].count;
  }

  BigCount heaviest_marking(std::vector<std::uint64_t> weights) const {
    const HeaviestLayout heaviest(reduction_, std::move(weights));
    require_memory(list_.nodes().size() * sizeof(BigCount));
    std::vector<BigCount> from_root(list_.nodes().size());
    std::unordered_map<std::uint64_t, BigCount> known_weights;
    for (std::size_t at = 0; at + 1 < from_root.size(); ++at) {
      WorkingFor::check();
      const Node node = list_.nodes()[at];
      const std::uint32_t place = diagram_.order.place_at(diagram_.forest.level(node));
      for (const Arc& arc : diagram_.forest.arcs(node)) {
        const auto [known, added] =
            known_weights.try_emplace(std::uint64_t{place} << 32 | arc.tokens);
        if (added) known->second = heaviest.of(place, arc.tokens);
        BigCount& most = from_root[list_.position(arc.child)];
        most = std::max<BigCount>(most, from_root[at] + known->second);
      }
    }
    return from_root.back();
  }

  const PlainNet& net_;
  const Reduction& reduction_;
  diagrams::Diagram& diagram_;
  diagrams::NodeList list_;
  Layouts layouts_;
  diagrams::Relations relations_;
  diagrams::DisabledFilter disabled_;
  std::map<Polynomial, std::size_t> numbers_;
  std::vector<const Polynomial*> passing_;
};

}  // namespace

NetFigures figures_of(const PlainNet& net, const Reduction& reduction, diagrams::Diagram& reachable,
                      Job& job) {
  NetFigures figures;
  diagrams::with_deep_stack(reduction.equations.size(), job, [&] {
    FigureReader reader(net, reduction, reachable);
    figures = {reader.states(), reader.edges(), reader.deadlocks(), reader.most_in_place(),
               reader.most_per_marking()};
  });
  return figures;
}

}  // namespace trawl::counting
