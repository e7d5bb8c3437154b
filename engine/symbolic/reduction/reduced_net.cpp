#include "engine/symbolic/reduction/reduced_net.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "engine/support/assertion.hpp"
#include "engine/support/memory.hpp"
#include "engine/symbolic/polarity.hpp"

namespace trawl {
namespace {

using Op = Formula::Op;

// Rules do not survive a reduction, so `enabled` is spelled out as their tests.
Formula with_tests_for_rules(const Formula& goal, const petri::Rules& rules, const Job& job) {
  Formula out;
  out.wants_trace = goal.wants_trace;
  std::map<std::tuple<std::uint32_t, Relation, petri::Tokens>, Formula::NodeId> known;
  const auto test = [&](std::uint32_t place, Relation relation, petri::Tokens count) {
    const auto [found, is_new] = known.try_emplace({place, relation, count});
    if (is_new) {
      found->second = out.compare({.terms = {{1, {.part = place}}}}, relation,
                                  {.constant = static_cast<double>(count)});
    }
    return found->second;
  };
  std::vector<Formula::NodeId> ids;
  for (Formula::Node node : goal.nodes()) {
    for (Formula::NodeId& operand : node.operands) operand = ids[operand];
    if (node.transitions.size() > 1000) require_memory(1024 * node.transitions.size());
    for (const std::uint32_t rule : std::exchange(node.transitions, {})) {
      job.check();
      std::vector<Formula::NodeId> tests;
      for (const petri::Effect& effect : rules.all[rule].effects) {
        if (effect.least != 0)
          tests.push_back(test(effect.place, Relation::at_least, effect.least));
        if (effect.most != petri::kUnlimited)
          tests.push_back(test(effect.place, Relation::at_most, effect.most));
      }
      node.operands.push_back(out.all_of(std::move(tests)));
      node.op = Op::disjunction;
    }
    ids.push_back(out.add(std::move(node)));
  }
  return out;
}

// A formula counts in doubles, which do not tell all larger numbers apart.
bool has_exact_tests(const petri::Rule& rule) {
  constexpr petri::Tokens kExact = petri::Tokens{1} << 52;
  return std::ranges::all_of(rule.effects, [](const petri::Effect& effect) {
    return effect.least <= kExact && (effect.most <= kExact || effect.most == petri::kUnlimited);
  });
}

struct GoalDemands {
  // False if the goal needs more than a reduction keeps.
  bool add(const Formula& goal) {
    const auto helps = helpful_truths(goal);
    for (Formula::NodeId id = 0; id < helps.size(); ++id) {
      const auto [as_false, as_true] = helps[id];
      const Op op = goal[id].op;
      if (op == Op::initial || (op == Op::deadlock && as_false)) return false;
      deadlocks = deadlocks || op == Op::deadlock;
      const bool is_upper_limit = op == Op::less || op == Op::at_most;
      const bool greater = op == Op::equal || (is_upper_limit ? as_false : as_true);
      const bool smaller = op == Op::equal || (is_upper_limit && as_true);
      for (const auto& [factor, quantity] : goal[id].sum.terms) {
        places[quantity.part].more |= factor > 0 ? greater : smaller;
        places[quantity.part].fewer |= factor > 0 ? smaller : greater;
      }
    }
    return true;
  }

  std::vector<reduction::Demand> places;
  bool deadlocks = false;
};

// Fires the rules from `first` on, unless one of them is not enabled.
bool fire_from(std::size_t first, const RuleRun& run, const petri::Rules& rules,
               petri::Marking& marking) {
  std::vector<std::pair<std::uint32_t, petri::Tokens>> before;
  for (std::size_t step = first; step < run.size(); ++step) {
    for (const petri::Effect& effect : rules.all[run[step]].effects) {
      petri::Tokens& tokens = marking[effect.place];
      if (!effect.allows(tokens)) {
        for (; !before.empty(); before.pop_back())
          marking[before.back().first] = before.back().second;
        return false;
      }
      before.emplace_back(effect.place, std::exchange(tokens, effect.after(tokens)));
    }
  }
  return true;
}

Work work_of_pass(const petri::Rules& rules) {
  constexpr Work kWorkPerEffect = 100;
  return kWorkPerEffect * (rules.effect_count + rules.initial.size() / 8);
}

}  // namespace

Work ReducedNet::usual_work(const petri::Rules& rules) {
  return reduction::kReductions.size() * work_of_pass(rules);
}

std::size_t ReducedNet::size() const {
  std::size_t size = net_.rules->effect_count;
  for (const Formula& goal : goals_) {
    for (const Formula::Node& node : goal.nodes())
      size += (node.operands.size() + node.transitions.size() + node.sum.terms.size()) / 4;
  }
  return size;
}

ReducedNet::ReducedNet(const PlainNet& original, std::span<const Formula> goals, const Job& job,
                       std::span<const reduction::Reduction> reductions)
    : original_(original.rules), net_(original), goals_(goals.begin(), goals.end()) {
  if (reductions.empty() || original_->prioritised ||
      !std::ranges::all_of(original_->all, has_exact_tests))
    return;
  try {
    reduce(reductions, job);
  } catch (const LimitReached& stop) {
    if (stop.limit() != Limit::memory) throw;
    job.check();
  }
}

void ReducedNet::reduce(std::span<const reduction::Reduction> reductions, const Job& job) {
  std::vector<Formula> goals;
  GoalDemands demands{std::vector<reduction::Demand>(original_->initial.size())};
  for (const Formula& goal : goals_) {
    goals.push_back(with_tests_for_rules(goal.part(goal.root()), *original_, job));
    if (!demands.add(goals.back())) return;
  }
  reduction::NetDraft draft(original_, std::move(demands.places), demands.deadlocks, job);

  // A net that loses only a little in each round is not worth many of them.
  constexpr Work kMostPasses = 100, kLeastWork = 20'000'000;
  const Work most = kLeastWork + kMostPasses * work_of_pass(draft.rules());
  for (std::size_t turn = 0, idle = 0; idle < reductions.size() && work_ < most; ++turn) {
    work_ += work_of_pass(draft.rules());
    idle = reductions[turn % reductions.size()](draft) ? 0 : idle + 1;
  }
  if (&draft.rules() != original_.get()) adopt(draft, std::move(goals));
}

// Numbers the remaining places afresh.
void ReducedNet::adopt(reduction::NetDraft& draft, std::vector<Formula> goals) {
  PlainNet net;
  net.groupings.resize(net_.groupings.size());
  std::vector<std::map<std::uint32_t, std::uint32_t>> groups(net.groupings.size());
  petri::Marking initial;
  std::vector<std::uint32_t> number;
  for (std::uint32_t place = 0; place < draft.read.size(); ++place) {
    number.push_back(initial.size());
    if (draft.rules().constant(place) && !draft.read[place].any()) continue;
    initial.push_back(draft.rules().initial[place]);
    net.shows.push_back(net_.shows[place]);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const auto group = groups[i].try_emplace(net_.groupings[i][place], groups[i].size()).first;
      net.groupings[i].push_back(group->second);
    }
  }
  std::vector<reduction::DraftRule> rules = draft.rules_without();
  for (reduction::DraftRule& rule : rules) {
    for (petri::Effect& effect : rule.effects) effect.place = number[effect.place];
  }
  draft.replace(std::move(initial), std::move(rules));
  net.rules = draft.shared_rules();

  for (Formula& goal : goals) {
    Formula renumbered;
    renumbered.wants_trace = goal.wants_trace;
    for (Formula::Node node : goal.nodes()) {
      for (Sum::Term& term : node.sum.terms) term.quantity.part = number[term.quantity.part];
      renumbered.add(std::move(node));
    }
    goal = std::move(renumbered);
  }
  net_ = std::move(net);
  goals_ = std::move(goals);
  mapping_ = std::move(draft.mapping);
}

RuleRun ReducedNet::original_run(const RuleRun& run, const Job& job) const {
  if (!mapping_) return run;
  RuleRun original;
  petri::Marking marking = original_->initial;
  const auto fire = [&](reduction::Recipes::Id recipe) {
    job.check();
    const std::size_t first = original.size();
    const std::size_t length = first + mapping_->recipes.length(recipe);
    if (length > original.capacity() && length > 100'000) require_memory(8 * length);
    mapping_->recipes.append(recipe, original);
    const bool fired = fire_from(first, original, *original_, marking);
    if (!fired) original.resize(first);
    return fired;
  };
  std::size_t fired = 0;
  for (const reduction::Recipes::Id recipe : mapping_->opening) fired += fire(recipe) ? 1 : 0;
  for (const std::uint32_t rule : run) fired += fire(mapping_->of_rule[rule]) ? 1 : 0;
  TRAWL_ASSERT(fired == mapping_->opening.size() + run.size());
  for (std::size_t left = mapping_->delayed.size(); left > 0;) {
    if (!fire(mapping_->delayed[left - 1])) --left;
  }
  return original;
}

}  // namespace trawl
