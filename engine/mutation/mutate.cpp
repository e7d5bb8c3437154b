#include "engine/mutation/mutate.hpp"

#include <cstdint>
#include <utility>

#include "engine/mutation/campaign/account.hpp"
#include "engine/mutation/campaign/campaign.hpp"
#include "engine/mutation/campaign/improve.hpp"

namespace trawl::mutation {

SuiteScore mutate(const ModelPtr& model, const Suite& suite, const MutationOptions& options,
                  Job& job) {
  const WorkingFor working(job);
  const auto subject = make_subject(model, job, options.roles);
  const Population population(*subject, options.mutants, job);
  const Traces traces(*subject, suite, job);
  const Tally tally = Campaign{*subject, population, job}.run(traces, {.listed = options.listed});

  SuiteScore score{.total = tally.total};
  for (const std::uint32_t op : population.operators())
    score.by_operator.emplace(subject->operators()[op].name, tally.by_operator[op]);
  std::vector<Change> changes;
  for (const Fate fate : {Fate::alive, Fate::undecided, Fate::equivalent}) {
    for (const std::uint64_t rank : tally.survivors[static_cast<std::size_t>(fate)]) {
      population.changes_at(rank, changes);
      Account account = account_of(*subject, changes);
      score.survivors.push_back({fate, std::move(account.name), std::move(account.change)});
    }
  }
  return score;
}

Suite strengthen(const ModelPtr& model, const Suite& suite, const MutationOptions& options,
                 Job& job) {
  const WorkingFor working(job);
  const auto subject = make_subject(model, job, options.roles);
  const Population population(*subject, options.mutants, job);
  return strengthened({*subject, population, job}, suite,
                      staying_inside(model, options.roles, job));
}

}  // namespace trawl::mutation
