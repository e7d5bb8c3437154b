#include "engine/logic/early/known_conditions.hpp"

#include <memory>
#include <utility>

#include "engine/logic/formula_bytes.hpp"
#include "engine/symbolic/walks/net_game.hpp"
#include "engine/symbolic/walks/random_walks.hpp"

namespace trawl {
namespace {

std::string key_of_condition(const Formula& condition) {
  ByteWriter out;
  for (const Formula::Node& node : condition.nodes()) write_node(node, out);
  return std::move(out.bytes);
}

}  // namespace

bool KnownConditions::is_never_met(const Formula& condition, NetTranslator& translator) {
  const auto [at, is_new] = entries_.try_emplace(key_of_condition(condition));
  Entry& entry = at->second;
  if (is_new && !condition.has(Formula::Op::initial)) entry.goal = translator.translate(condition);
  entry.is_wanted = true;
  return entry.proof.ceiling.has_value();
}

std::optional<RuleRun> KnownConditions::run_to(const Formula& condition, const Job& job) const {
  const auto found = entries_.find(key_of_condition(condition));
  if (found == entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  if (!entry.goal || !entry.proof.run) return std::nullopt;
  NetGame game(*net_.rules, {&*entry.goal, 1});
  return shorter_run(game, *entry.proof.run, 0, 0, job);
}

void KnownConditions::run_round(Work work, Job& job) {
  std::vector<Entry*> open;
  for (auto& [key, entry] : entries_) {
    const bool is_open = entry.goal && !entry.proof.ceiling && !entry.proof.run;
    if (std::exchange(entry.is_wanted, false) && is_open) open.push_back(&entry);
  }
  const auto goals_of_open = [&] {
    std::vector<Formula> goals;
    goals.reserve(open.size());
    for (const Entry* entry : open) goals.push_back(entry->goal.value_or(Formula()));
    return goals;
  };
  if (open.empty()) return;
  std::vector<Formula> goals = goals_of_open();
  RandomWalks walks(std::make_unique<NetGame>(*net_.rules, goals), goals, job.seed() + work);
  walks.walk_for(work / 4, job);
  for (std::size_t goal = 0; goal < open.size(); ++goal) {
    if (walks.best(goal).score == 0) open[goal]->proof.run = walks.best(goal).run;
  }
  std::erase_if(open, [](const Entry* entry) { return entry->proof.run.has_value(); });
  if (open.empty()) return;
  std::vector<NetProof> proofs(open.size());
  equation_.prove(goals_of_open(), proofs, work - work / 4, job);
  for (std::size_t goal = 0; goal < open.size(); ++goal)
    open[goal]->proof = std::move(proofs[goal]);
}

}  // namespace trawl
