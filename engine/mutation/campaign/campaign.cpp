#include "engine/mutation/campaign/campaign.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <memory>
#include <utility>

#include "engine/mutation/campaign/journal.hpp"
#include "engine/mutation/campaign/work_queue.hpp"
#include "engine/search/cluster/ranks.hpp"
#include "engine/support/bytes.hpp"

namespace trawl::mutation {
namespace {

// One pass over some mutants, in rounds. In a round all threads of all processes judge, and then
// each process learns what the others found. A round ends early to hand rows over, to save, or
// because one has failed; the result does not depend on when.
class Pass {
 public:
  Pass(const Campaign& campaign, Ranks& ranks, const Traces& traces, const CampaignOptions& options,
       PassResults& found)
      : campaign_(campaign),
        job_(campaign.job),
        ranks_(ranks),
        traces_(traces),
        options_(options),
        found_(found),
        workers_(job_.threads()) {}

  void run() {
    hand_rows_over();
    for (std::vector<Range> gaps; !(gaps = found_.gaps()).empty();) {
      const std::exception_ptr failure = judge_round(gaps);
      const bool save = share_findings();
      ranks_.together([&] {
        if (failure) std::rethrow_exception(failure);
      });
      hand_rows_over();
      if (save) campaign_.journal->save();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Long enough to hide a request to the leader, and short enough to end a round soon.
  static constexpr std::chrono::milliseconds kBlockTime{40};
  static constexpr std::size_t kRoundBytes = std::size_t{32} << 20;

  struct alignas(kCacheLine) Worker {
    std::unique_ptr<Judge> judge;
    std::uint64_t appetite = 1;  // mutants in a block
    std::vector<Change> changes;

    // These are of one round.
    Tally tally;
    std::vector<Block> blocks;
  };

  std::exception_ptr judge_round(std::span<const Range> gaps) try {
    // Rows that wait make later verdicts stale, and each round costs a wait for its slowest mutant.
    constexpr int kRoundsPerDoubling = 4;
    const Clock::time_point now = Clock::now();
    round_end_ = options_.on_row ? now + (now - start_) / kRoundsPerDoubling + kBlockTime / 2
                                 : Clock::time_point::max();
    held_bytes_ = 0;
    for (Worker& worker : workers_) {
      worker.tally = {.by_operator = std::vector<Counts>(campaign_.subject.operators().size()),
                      .listed = options_.listed};
      worker.blocks.clear();
    }
    WorkQueue queue(gaps, ranks_, job_.threads());
    job_.on_each_worker([&](unsigned number) {
      try {
        work(workers_[number], queue);
      } catch (...) {
        ranks_.alarm();
        throw;
      }
    });
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }

  void work(Worker& worker, WorkQueue& queue) {
    for (Range range; (range = queue.take(worker.appetite)).size() != 0;) {
      if (!worker.judge) worker.judge = std::make_unique<Judge>(campaign_.subject, job_);
      job_.show_progress("mutants", range.begin);
      const Clock::time_point began = Clock::now();
      Block& block = worker.blocks.emplace_back(Block{{range.begin, range.begin}});
      for (; block.range.end < range.end && block.rows.size() < kRoundBytes; ++block.range.end) {
        judge_next(worker, block);
      }
      const Clock::time_point now = Clock::now();
      worker.appetite = now - began < kBlockTime / 2
                            ? 2 * range.size()
                            : 1 + range.size() * (kBlockTime / 2) / (now - began);
      const bool full =
          (held_bytes_ += sizeof block + block.rows.size()) > kRoundBytes / ranks_.size();
      if (full || (ranks_.leads() && (now > round_end_ || save_is_due()))) ranks_.alarm();
    }
  }

  void judge_next(Worker& worker, Block& block) {
    job_.check();
    const std::uint64_t rank = block.range.end;
    if (!campaign_.population.changes_at(rank, worker.changes)) return;
    Judge& judge = *worker.judge;
    const Fate fate = judge.decide(worker.changes, traces_, options_.enough, options_.separate);
    if (options_.on_row &&
        (!options_.wanted || options_.wanted({worker.changes, fate, judge.killers}))) {
      block.add_row(rank, fate, judge.killers);
    }
    // Tests without steps are no runs, but they too kill a mutant that starts otherwise.
    const std::size_t failures = std::min<std::size_t>(judge.killers.size(), traces_.runs());
    worker.tally.count(rank, worker.changes, fate, traces_.runs() - failures);
  }

  bool save_is_due() const { return campaign_.journal != nullptr && campaign_.journal->due(); }

  // Returns whether to save.
  bool share_findings() {
    PassResults own(found_.bounds());
    for (Worker& worker : workers_) {
      own.tally.merge(worker.tally);
      for (Block& block : worker.blocks) {
        if (block.range.size() != 0) own.add(std::move(block));
      }
    }
    ByteWriter out;
    out.number(ranks_.leads() && save_is_due() ? 1 : 0);
    own.write([&](std::string_view record) { out.text(record); });

    PassResults all(found_.bounds());
    bool save = false;
    const auto drop_message = [this] { return ranks_.receive().has_value(); };
    for (const std::string& report :
         ranks_.settle(drop_message, [&] { return std::move(out.bytes); })) {
      ByteReader in(report);
      save |= in.number() == 1;
      while (!in.at_end()) all.read(in.text());
    }
    found_.absorb(std::move(all));
    return save;
  }

  void hand_rows_over() {
    std::vector<Change> changes;
    found_.hand_over(traces_.size(), [&](std::uint64_t rank, Fate fate, auto killers) {
      job_.check();
      return options_.on_row && campaign_.population.changes_at(rank, changes) &&
             options_.on_row({changes, fate, killers}) && campaign_.journal != nullptr;
    });
  }

  const Campaign& campaign_;
  Job& job_;
  Ranks& ranks_;
  const Traces& traces_;
  const CampaignOptions& options_;
  PassResults& found_;
  std::vector<Worker> workers_;
  Clock::time_point start_ = Clock::now(), round_end_;
  std::atomic<std::size_t> held_bytes_{0};
};

}  // namespace

void Campaign::fold(const Traces& traces, const CampaignOptions& options, std::uint64_t begin,
                    std::uint64_t end, Tally& tally) const {
  PassResults fresh({{begin, end}, subject.operators().size()});
  PassResults& found = journal != nullptr ? journal->begin_pass() : fresh;
  Ranks alone;
  try {
    Pass(*this, processes != nullptr ? *processes : alone, traces, options, found).run();
  } catch (const LimitReached&) {
    tally.merge(found.tally);
    throw;
  }
  tally.merge(found.tally);
}

}  // namespace trawl::mutation
