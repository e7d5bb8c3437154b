#include "engine/symbolic/counting/reduction.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "engine/support/job.hpp"

namespace trawl::counting {
namespace {

using petri::Effect;
using petri::kUnlimited;
using petri::Rule;
using petri::Tokens;
using Groups = std::vector<std::vector<std::uint32_t>>;

// So few that sums of them cannot overflow.
constexpr Tokens kMostTokens = Tokens{1} << 31;

struct Move {
  std::uint32_t from, to;
};

// The places of the net are numbered as their equations, so those that have been merged stay
// unused.
class Reducer {
 public:
  explicit Reducer(const petri::Rules& rules) : initial_(rules.initial), rules_(rules.all) {
    result_.equations.resize(initial_.size());
    result_.idle.resize(rules_.size());
    for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) rules_[rule].transition = rule;
    find_uses();
  }

  // Says whether the net has become smaller.
  bool pass() {
    const std::size_t before = initial_.size();
    merge(copies(), Equation::Kind::copies);
    merge(cycles(), Equation::Kind::sum);
    merge(chains(), Equation::Kind::sum);
    return initial_.size() != before;
  }

  Reduction finish() {
    // The smaller net keeps the order of the file.
    std::vector<std::uint32_t> number(initial_.size(), Equation::kRoot);
    petri::Marking start;
    for (std::uint32_t place = 0;
         place < number.size() && result_.equations[place].kind == Equation::Kind::place; ++place) {
      std::uint32_t node = place;
      for (; number[node] == Equation::kRoot && result_.equations[node].parent != Equation::kRoot;
           node = result_.equations[node].parent) {
        number[node] = 0;
      }
      if (number[node] != Equation::kRoot) continue;
      number[node] = start.size();
      start.push_back(initial_[node]);
      result_.roots.push_back(node);
    }
    for (Rule& rule : rules_) {
      for (Effect& effect : rule.effects) effect.place = number[effect.place];
      std::ranges::sort(rule.effects, {}, &Effect::place);
    }
    result_.rules = std::make_shared<const petri::Rules>(std::move(start), std::move(rules_));
    return std::move(result_);
  }

 private:
  // Also takes out the tests of constant places that hold.
  void find_uses() {
    WorkingFor::check();
    std::vector<bool> changes(initial_.size());
    for (const Rule& rule : rules_) {
      for (const Effect& effect : rule.effects) {
        if (effect.changes()) changes[effect.place] = true;
      }
    }
    uses_.assign(initial_.size(), {});
    for (Rule& rule : rules_) {
      std::erase_if(rule.effects, [&](const Effect& effect) {
        return !changes[effect.place] && effect.allows(initial_[effect.place]);
      });
      for (const Effect& effect : rule.effects) {
        uses_[effect.place].push_back({rule.transition, &effect});
      }
    }
    summable_.assign(initial_.size(), false);
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      summable_[place] =
          initial_[place] < kMostTokens && std::ranges::all_of(uses_[place], [](const auto& use) {
            const Effect& effect = *use.effect;
            return !effect.resets && effect.most == kUnlimited && effect.least < kMostTokens &&
                   effect.gain < kMostTokens;
          });
    }
  }

  std::optional<Move> free_move(const Rule& rule) const {
    if (rule.effects.size() != 2) return std::nullopt;
    const bool forwards = rule.effects[0].loss != 0;
    const Effect& from = rule.effects[forwards ? 0 : 1];
    const Effect& to = rule.effects[forwards ? 1 : 0];
    if (from.least != 1 || from.loss != 1 || to.least != 0 || to.gain != 1) return std::nullopt;
    if (!summable_[from.place] || !summable_[to.place]) return std::nullopt;
    return Move{from.place, to.place};
  }

  Groups copies() const {
    using Changes = std::vector<std::tuple<std::uint32_t, Tokens, Tokens>>;
    std::map<Changes, std::vector<std::uint32_t>> alike;
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      Changes changes;
      bool fits = initial_[place] < kMostTokens;
      for (const auto& [rule, effect] : uses_[place]) {
        fits = fits && !effect->resets;
        if (effect->changes()) changes.emplace_back(rule, effect->loss, effect->gain);
      }
      if (fits && !changes.empty()) alike[std::move(changes)].push_back(place);
    }
    Groups groups;
    for (auto& [changes, places] : alike) groups.push_back(std::move(places));
    return groups;
  }

  Groups cycles() const {
    boost::adjacency_list<> moves(initial_.size());
    for (const Rule& rule : rules_) {
      const std::optional<Move> move = free_move(rule);
      if (move && !result_.idle[rule.transition]) boost::add_edge(move->from, move->to, moves);
    }
    std::vector<std::size_t> component(initial_.size());
    Groups groups(boost::strong_components(moves, component.data()));
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      groups[component[place]].push_back(place);
    }
    return groups;
  }

  // The one place from which all tokens of this one come, by free moves that are not all idle.
  std::optional<std::uint32_t> feeder_of(std::uint32_t place) const {
    if (initial_[place] != 0) return std::nullopt;
    std::optional<std::uint32_t> feeder;
    bool drains = false;
    for (const auto& [rule, effect] : uses_[place]) {
      if (effect->gain == 0 && effect->least == effect->loss) continue;
      const std::optional<Move> move = free_move(rules_[rule]);
      if (!move || feeder.value_or(move->from) != move->from) return std::nullopt;
      feeder = move->from;
      drains = drains || !result_.idle[rule];
    }
    return drains ? feeder : std::nullopt;
  }

  Groups chains() {
    constexpr std::uint32_t kNone = ~0U;
    std::vector<std::uint32_t> next(initial_.size(), kNone);
    std::vector<bool> fed(initial_.size());
    for (std::uint32_t place = 0; place < initial_.size(); ++place) {
      const std::optional<std::uint32_t> feeder = feeder_of(place);
      if (!feeder || next[*feeder] != kNone) continue;
      next[*feeder] = place;
      fed[place] = true;
    }
    Groups groups;
    for (std::uint32_t first = 0; first < initial_.size(); ++first) {
      if (fed[first] || next[first] == kNone) continue;
      groups.push_back({first});
      for (std::uint32_t place = first; next[place] != kNone; place = next[place]) {
        groups.back().push_back(next[place]);
        for (const auto& [rule, effect] : uses_[place]) {
          if (effect->least != 0) result_.idle[rule] = true;
        }
      }
    }
    return groups;
  }

  void add_equation(std::vector<std::uint32_t> parts, Equation::Kind kind) {
    std::ranges::sort(parts);
    const bool sum = kind == Equation::Kind::sum;
    Tokens tokens = sum ? 0 : kUnlimited;
    for (const std::uint32_t part : parts) {
      tokens = sum ? tokens + initial_[part] : std::min(tokens, initial_[part]);
    }
    for (const std::uint32_t part : parts) {
      result_.equations[part].parent = initial_.size();
      result_.equations[part].surplus = sum ? 0 : initial_[part] - tokens;
    }
    initial_.push_back(tokens);
    result_.equations.push_back({kind, std::move(parts)});
  }

  // Restates an effect on a part as one on its parent.
  void lift(Effect& effect) const {
    const Equation& part = result_.equations[effect.place];
    if (part.parent == Equation::kRoot) return;
    effect.place = part.parent;
    effect.least -= std::min(effect.least, part.surplus);
    if (effect.most < part.surplus) {
      effect.least = 1;
      effect.most = 0;
    } else if (effect.most != kUnlimited) {
      effect.most -= part.surplus;
    }
  }

  static void join(Effect& joined, const Effect& effect, Equation::Kind kind) {
    if (kind == Equation::Kind::copies) {
      joined.least = std::max(joined.least, effect.least);
      joined.most = std::min(joined.most, effect.most);
      return;
    }
    joined.least += effect.least;
    const Tokens loss = joined.loss + effect.loss;
    const Tokens gain = joined.gain + effect.gain;
    joined.loss = loss - std::min(loss, gain);
    joined.gain = gain - std::min(loss, gain);
  }

  void merge(const Groups& groups, Equation::Kind kind) {
    const std::size_t before = initial_.size();
    for (const std::vector<std::uint32_t>& parts : groups) {
      if (parts.size() > 1) add_equation(parts, kind);
    }
    if (initial_.size() == before) return;
    for (Rule& rule : rules_) {
      for (Effect& effect : rule.effects) lift(effect);
      std::ranges::sort(rule.effects, {}, &Effect::place);
      std::size_t kept = 0;
      for (const Effect& effect : rule.effects) {
        if (kept != 0 && rule.effects[kept - 1].place == effect.place) {
          join(rule.effects[kept - 1], effect, kind);
        } else {
          rule.effects[kept++] = effect;
        }
      }
      rule.effects.resize(kept);
    }
    find_uses();
  }

  petri::Marking initial_;
  std::vector<Rule> rules_;
  std::vector<std::vector<petri::Rules::Use>> uses_;
  std::vector<bool> summable_;
  Reduction result_;
};

}  // namespace

Reduction reduce(const petri::Rules& rules) {
  // Each pass reads the whole net, and some nets lose only one place a pass.
  constexpr std::size_t kMostVisits = 2'000'000;
  const std::size_t size = rules.effect_count + rules.initial.size() + 1;
  std::size_t passes = rules.prioritised ? 0 : std::max<std::size_t>(4, kMostVisits / size);
  Reducer reducer(rules);
  while (passes > 0 && reducer.pass()) --passes;
  return reducer.finish();
}

}  // namespace trawl::counting
