#include "engine/testing/partial/net_goals.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/logic/replay.hpp"
#include "engine/support/sorted.hpp"
#include "engine/symbolic/net_methods.hpp"

namespace trawl {
namespace {

constexpr Work kLeastRound = 4'000'000;

// How a goal is met in the net.
struct NetWays {
  std::vector<std::uint32_t> rules, places;
  std::vector<Formula> conditions;
};

// By goal. A goal that has a way which the net cannot tell is no longer wanted.
std::vector<NetWays> ways_in_net(const Model& model, const PlainNet& net, const Aims& aims,
                                 std::vector<bool>& wanted, Job& job) {
  std::vector<NetWays> ways(aims.size());
  std::vector<Goal> met = aims.by_whole_runs;
  aims.along(model.outline().start, met);
  for (const Goal goal : met) wanted[goal] = false;
  const bool by_steps = !aims.by_transition.empty() || !aims.by_entered.empty();
  for (std::uint32_t rule = 0; by_steps && rule < net.rules->all.size(); ++rule) {
    job.check();
    met.clear();
    aims.along(net.step(rule), met);
    for (const Goal goal : met) ways[goal].rules.push_back(rule);
  }
  for (std::uint32_t place = 0; !aims.by_held.empty() && place < net.shows.size(); ++place) {
    for (const Holding& shown : net.shows[place]) {
      for (const Goal goal : aims.by_held[shown.part]) ways[goal].places.push_back(place);
    }
  }
  NetTranslator translator(model, net);
  for (const auto& [goal, formula] : aims.conditions) {
    std::optional<Formula> translated =
        formula.has(Formula::Op::initial) ? std::nullopt : translator.translate(formula);
    if (translated) ways[goal].conditions.push_back(std::move(*translated));
    wanted[goal] = wanted[goal] && translated;
  }
  return ways;
}

}  // namespace

std::string method_without_graph(const char* found, const std::set<std::string>& proofs) {
  if (proofs.empty()) return found;
  return fmt::format("{}; the rest is {}", found, fmt::join(proofs, ", or "));
}

std::shared_ptr<const PlainNet> plain_net_for_tests(const Model& model, Job& job) {
  if (job.engine() == Engine::explicit_states) return nullptr;
  std::shared_ptr<const PlainNet> net = model.plain_net(job);
  if (!net && job.engine() == Engine::symbolic) refuse_symbolic_engine();
  return net;
}

Work budget_for_goals(const PlainNet& net) {
  constexpr Work kForArc = 4'000'000, kLeast = 128'000'000, kMost = 4'000'000'000;
  return std::clamp<Work>(kForArc * net.rules->effect_count, kLeast, kMost);
}

std::vector<NetProof> settle_conditions(std::shared_ptr<const PlainNet> net,
                                        std::vector<Formula> conditions, Work& budget, Job& job) {
  std::vector<NetProof> proofs(conditions.size());
  if (conditions.empty()) return proofs;
  NetMethods methods(std::move(net), std::move(conditions), job);
  const auto all_settled = [&] {
    for (std::size_t goal = 0; goal < proofs.size(); ++goal) {
      if (!methods.proof(goal).run && !methods.proof(goal).ceiling) return false;
    }
    return true;
  };
  for (Work round = kLeastRound; budget > 0 && !all_settled(); round *= 2) {
    round = std::min(round, std::max(budget, kLeastRound));
    methods.run_round(round);
    budget -= std::min(budget, round);
  }
  job.for_each_block(proofs.size(), 1, [&](std::size_t goal, std::size_t, unsigned) {
    proofs[goal] = methods.proof(goal);
    if (proofs[goal].run) proofs[goal].run = methods.shortened_run(goal);
  });
  return proofs;
}

Formula::NodeId add_enabled_or_marked(Formula& formula, std::vector<std::uint32_t> rules,
                                      const std::vector<std::uint32_t>& places) {
  std::vector<Formula::NodeId> ways;
  sort_unique(rules);
  if (!rules.empty())
    ways.push_back(formula.add({.op = Formula::Op::enabled, .transitions = std::move(rules)}));
  Sum tokens;
  for (const std::uint32_t place : places) tokens.terms.push_back({.quantity = {.part = place}});
  if (!places.empty()) ways.push_back(formula.compare(tokens, Relation::greater, {}));
  return formula.any_of(std::move(ways));
}

SettledGoals settle_in_net(const ModelPtr& model, const Aims& aims, std::vector<bool> wanted,
                           Job& job) {
  SettledGoals settled;
  if (std::ranges::find(wanted, true) == wanted.end()) return settled;
  const std::shared_ptr<const PlainNet> net = plain_net_for_tests(*model, job);
  if (!net) return settled;
  const std::vector<NetWays> ways = ways_in_net(*model, *net, aims, wanted, job);
  std::vector<Goal> goals;
  std::vector<Formula> conditions;
  for (Goal goal = 0; goal < aims.size(); ++goal) {
    if (!wanted[goal]) continue;
    goals.push_back(goal);
    Formula& any = conditions.emplace_back();
    std::vector roots{add_enabled_or_marked(any, ways[goal].rules, ways[goal].places)};
    for (const Formula& condition : ways[goal].conditions) roots.push_back(any.include(condition));
    any.any_of(std::move(roots));
  }
  Work budget = budget_for_goals(*net);
  std::vector<NetProof> proofs = settle_conditions(net, std::move(conditions), budget, job);
  for (std::size_t at = 0; at < goals.size(); ++at) {
    if (std::optional<RuleRun>& run = proofs[at].run) {
      append_enabled(*net->rules, ways[goals[at]].rules, *run);
      settled.runs.push_back(choices_of(model, *net, *run, job));
    } else if (proofs[at].ceiling) {
      settled.unreachable.push_back(goals[at]);
      settled.methods.insert(proofs[at].method);
    }
  }
  return settled;
}

}  // namespace trawl
