#include "engine/search/explore.hpp"

#include <utility>

#include "engine/model/guesses.hpp"
#include "engine/search/search_driver.hpp"

namespace trawl {
namespace {

Exploration saved_result(Exploration figures, const Job& job) {
  try {
    job.check_states(figures.states);
  } catch (const LimitReached& limit) {
    figures.states = job.max_states();
    figures.stopped = limit;
  }
  return figures;
}

}  // namespace

Exploration explore(ModelPtr model, Job& job, const SearchOptions& options) {
  const WorkingFor working(job);
  if (options.archive != nullptr && options.store != StoreKind::tree) {
    throw InputError("a checkpoint needs the tree store");
  }
  Ranks alone;
  Ranks& ranks = options.ranks != nullptr ? *options.ranks : alone;
  Exploration found;
  const auto count = [&](const ModelPtr& packed, Partition& partition,
                         const std::optional<SavedHeading>& saved) {
    if (saved && saved->finished) {
      found = saved_result(saved->figures, job);
      return;
    }
    SearchDriver driver(packed, job, options, ranks, partition);
    driver.start(saved);
    std::uint64_t next_question = 0;
    for (std::uint64_t expanded = 1; driver.run_level(); expanded = driver.states()) {
      if (!options.go_on || driver.states() < next_question) continue;
      next_question = driver.states() + (driver.states() / 8);
      if (!options.go_on(driver.search().figures(), expanded)) break;
    }
    found = driver.finish();
  };
  const ModelPtr first = std::move(model);
  ranks.together([&] { search_until_it_fits(first, ranks, options.archive, count); });
  if (!found.stopped && first->has_guesses()) found.stopped = lack_of_inputs(first->outline());
  return found;
}

}  // namespace trawl
