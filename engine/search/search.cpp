#include "engine/search/search.hpp"

#include <algorithm>

#include "engine/search/cluster/archive.hpp"
#include "engine/search/figures.hpp"
#include "engine/search/search_scratch.hpp"
#include "engine/support/scratch.hpp"

namespace trawl {

Search::Search(const Model& model, Job& job, const SearchOptions& options, Ranks& ranks,
               const Partition& partition, Inspector* inspector)
    : model_(model),
      job_(job),
      options_(options),
      ranks_(ranks),
      inspector_(inspector),
      edges_(inspector != nullptr && inspector->needs_every_edge() ? Edges::every : Edges::enough),
      halt_(ranks),
      tree_(model.state_words()),
      watch_(model),
      workers_(job.threads()) {
  if (options.store == StoreKind::flat && model.state_words() > 1) whole_states_.emplace();
  if (ranks.size() > 1) router_.emplace(model, partition, ranks);
  scratch(0);  // worker 0 receives between rounds, when the memory may be full
}

Search::~Search() = default;

Search::Scratch& Search::scratch(unsigned worker) {
  auto& scratch = workers_[worker].scratch;
  if (!scratch) scratch = std::make_unique<Scratch>(*this, worker);
  return *scratch;
}

// The waiting states arrived with StepIds, which mean nothing to the new expanders.
void Search::change_to_enough_edges() {
  edges_ = Edges::enough;
  for (Worker& worker : workers_) {
    if (worker.scratch) worker.scratch->expander = model_.expander(edges_, job_.seed());
    for (const WorkList* list : {&worker.level, &worker.work_list}) {
      for (Block* block : list->blocks) block->arrivals.fill(kNoArrival);
    }
  }
}

inline Batch Search::unpack(Scratch& own, const Block& block, std::size_t first,
                            std::size_t size) const {
  const bool skips = options_.skip_commuting && edges_ == Edges::enough;
  own.recent_keys.assign(&block.keys[first], &block.keys[first] + size);
  return {own.packer.unpack(own.recent_keys), skips ? &block.arrivals[first] : nullptr, size,
          depth_};
}

void Search::inspect_level() {
  std::vector<const Block*> blocks;
  for (const Worker& worker : workers_) {
    blocks.insert(blocks.end(), worker.level.blocks.begin(), worker.level.blocks.end());
  }
  job_.for_each_block(blocks.size(), 1, [&](std::size_t index, std::size_t, unsigned worker) {
    constexpr std::size_t kBatch = 64;
    Scratch& own = scratch(worker);
    const Block& block = *blocks[index];
    for (std::size_t first = 0; first < block.size; first += kBatch) {
      const Batch batch = unpack(own, block, first, std::min(kBatch, block.size - first));
      own.successors.clear();
      own.expander->expand(batch, own.successors);
      inspector_->inspect(worker, batch, own.successors);
    }
  });
}

void Search::visit(unsigned worker, Block& block, std::size_t fill) {
  Scratch& own = scratch(worker);
  do {
    job_.check();
    const std::size_t size = std::min(own.batch_size, block.size), first = block.size - size;
    const Batch batch = unpack(own, block, first, size);
    expand(worker, batch, fill);
    block.size = first;
    review(worker, batch);
  } while (block.size != 0 && !halt_.called());
}

// If this throws, no edge is counted, and expanding the batch again does no harm.
void Search::expand(unsigned worker, const Batch& batch, std::size_t fill) {
  Scratch& own = scratch(worker);
  Successors& next = own.successors;
  next.clear();
  own.expander->expand(batch, next);
  if (inspector_ != nullptr ? inspector_->inspect(worker, batch, next)
                            : options_.until_deadlock && next.deadlocks != 0) {
    goal_met_.store(true, std::memory_order_relaxed);
  }

  Parcel found{{next.states(), next.size() * tree_.state_words()}, {next.labels(), next.size()}};
  const std::uint32_t* sources = next.sources();
  if (own.router) {
    found = own.router->route(found, sources, own.meanwhile);
    sources = own.router->sources();
  }
  admit(worker, own.packer.pack_successors(found.states, sources), found.labels.data(), fill);
  own.lookups += next.size();
  own.skipped += next.skipped;
  own.deadlocks += next.deadlocks;
  own.cut += next.cuts.size();
}

void Search::review(unsigned worker, const Batch& batch) {
  // Successors of this many words stay in the processor's cache until they are looked up.
  constexpr std::size_t kBatchWords = 8192;
  constexpr std::uint64_t kBatchesPerProgress = 16;
  Scratch& own = scratch(worker);
  const std::size_t words = (batch.size + own.successors.size()) * tree_.state_words();
  if (words > 2 * kBatchWords) own.batch_size = (batch.size + 1) / 2;
  if (words < kBatchWords / 2 && batch.size == own.batch_size) own.batch_size *= 2;
  while (receive(worker)) {
  }

  // The other ranks find about as many as this one. They count exactly when the round ends.
  const std::uint64_t all_states = all_at_start_ + (states() - own_at_start_) * ranks_.size();
  if (++own.batches % kBatchesPerProgress == 1) job_.show_progress("states", all_states);
  if (all_states > job_.max_states() || goal_met() ||
      (options_.archive != nullptr && options_.archive->due())) {
    halt_.call();
  }
  try {
    watch_.observe(states(), batch);
  } catch (const LimitReached& limit) {
    if (inspector_ == nullptr || limit.limit() != Limit::unbounded) throw;
    inspector_->note_unbounded(limit);
  }
}

void Search::admit(unsigned worker, std::span<const Word> keys, const Word* arrivals,
                   std::size_t fill) {
  // This many states fit in a few spare blocks, which are reserved before any state is stored.
  constexpr std::size_t kAtOnce = SlotTable::kMaxLease;
  std::uint32_t* const fresh = room_for(scratch(worker).fresh, std::min(keys.size(), kAtOnce));
  for (std::size_t at = 0; at < keys.size(); at += kAtOnce) {
    const auto part = keys.subspan(at, std::min(kAtOnce, keys.size() - at));
    work_list(worker).reserve(part.size(), fill);
    std::uint32_t* fresh_end = fresh;
    const auto push = [&] {
      work_list(worker).push(part.data(), arrivals + at, fresh, fresh_end - fresh, fill);
      states_.fetch_add(fresh_end - fresh, std::memory_order_relaxed);
    };
    try {
      seen_.insert_counting(part, fresh_end);
    } catch (...) {
      push();
      throw;
    }
    push();
  }
}

void Search::start_round(std::uint64_t all_states) {
  all_at_start_ = all_states;
  own_at_start_ = states();
}

Exploration Search::figures() const {
  Exploration figures{.states = states(), .bytes_sent = router_ ? router_->bytes_sent() : 0};
  for (const Worker& worker : workers_) {
    if (!worker.scratch) continue;
    const Scratch& own = *worker.scratch;
    add_figures(figures, {.edges = own.lookups + own.skipped,
                          .deadlocks = own.deadlocks,
                          .lookups = own.lookups,
                          .tokens = own.expander->token_bounds(),
                          .cut = own.cut});
  }
  return figures;
}

LimitReached Search::explain(const LimitReached& limit) {
  for (const Worker& worker : workers_) {
    if (!worker.scratch || worker.scratch->recent_keys.empty()) continue;
    Scratch& own = *worker.scratch;
    return watch_.explain(limit,
                          {own.packer.unpack(own.recent_keys), nullptr, own.recent_keys.size()});
  }
  const std::vector<Word> initial = model_.initial_state();
  return watch_.explain(limit, {.states = initial.data(), .size = 1});
}

}  // namespace trawl
