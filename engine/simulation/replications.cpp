#include "engine/simulation/replications.hpp"

#include <atomic>
#include <memory>
#include <mutex>

#include <fmt/core.h>
#include <xxhash.h>

#include "engine/support/cpu.hpp"

namespace trawl::simulation {
namespace {

constexpr std::uint64_t kMostBlocks = 1024, kMostStages = 64;

class Replicator {
 public:
  Replicator(const ModelPtr& model, const RunPlan& plan, std::uint64_t count, Job& job,
             Ranks& ranks)
      : model_(model),
        plan_(plan),
        count_(count),
        job_(job),
        ranks_(ranks),
        blocks_(std::min(count, kMostBlocks)),
        next_block_(ranks.rank()),
        end_block_(blocks_.size()) {}

  Replications run() {
    std::optional<Experiment> first;
    ranks_.together([&] {
      first.emplace(model_, plan_);
      job_.on_each_worker([&](unsigned worker) {
        std::optional<Experiment> own;
        work(worker == 0 ? first : own);
      });
    });
    const std::vector<std::string> reports = ranks_.gather(report());
    for (unsigned rank = 0; rank < reports.size(); ++rank) {
      if (rank != ranks_.rank()) take_report(reports[rank]);
    }
    if (fault_ && !fault_->limit) throw InputError(fault_->cause);
    Replications result{Summary(first.value(), stages()), std::nullopt};
    if (fault_ && fault_->limit) result.stopped = LimitReached(*fault_->limit, fault_->cause);
    return result;
  }

 private:
  // What has stopped a block: a limit, or else the model's code.
  struct Fault {
    std::uint64_t block = 0;
    std::optional<Limit> limit;
    std::string cause;
  };

  std::uint64_t first_run_of(std::uint64_t block) const {
    return DoubleWord{block} * count_ / blocks_.size();
  }

  void work(std::optional<Experiment>& experiment) {
    for (std::uint64_t block = 0; (block = next_block_.fetch_add(ranks_.size())) < end_block_;) {
      Totals totals;
      std::uint64_t seed = 0;
      try {
        if (!experiment) experiment.emplace(model_, plan_);
        for (auto run = first_run_of(block); run < first_run_of(block + 1) && block < end_block_;
             ++run) {
          job_.check();
          seed = seed_of_run(job_.seed(), run);
          experiment->start(seed);
          totals.add(*experiment, experiment->go_on(job_));
        }
      } catch (const LimitReached& limit) {
        note({block, limit.limit(), limit.what()});
      } catch (const InputError& error) {
        note({block, {}, fmt::format("{} (in the run whose seed is {})", error.what(), seed)});
      }
      job_.show_progress("runs", done_ += totals.runs);
      blocks_[block] = std::move(totals);
    }
  }

  // The earliest counts, and no later block is of any use.
  void note(Fault fault) {
    const std::scoped_lock lock(mutex_);
    if (fault_ && fault_->block <= fault.block) return;
    end_block_ = fault.block + 1;
    fault_ = std::move(fault);
  }

  std::string report() const {
    ByteWriter bytes;
    if (ranks_.size() == 1) return bytes.bytes;
    bytes.number(fault_ ? 1 : 0);
    if (fault_) {
      bytes.number(fault_->block).text(fault_->cause);
      bytes.number(fault_->limit ? 1 + static_cast<unsigned>(*fault_->limit) : 0);
    }
    for (std::uint64_t block = ranks_.rank(); block < blocks_.size(); block += ranks_.size())
      blocks_[block].write(bytes.number(block));
    return std::move(bytes.bytes);
  }

  void take_report(std::string_view report) {
    ByteReader bytes(report);
    if (bytes.number() != 0) {
      Fault fault{.block = bytes.number(), .cause = std::string(bytes.text())};
      if (const std::uint64_t limit = bytes.number()) fault.limit = static_cast<Limit>(limit - 1);
      note(std::move(fault));
    }
    while (!bytes.at_end()) {
      const std::uint64_t block = bytes.number_below(blocks_.size());
      blocks_[block] = Totals::read(bytes);
    }
  }

  std::vector<Totals> stages() const {
    const std::uint64_t end = end_block_, stride = (end + kMostStages - 1) / kMostStages;
    std::vector<Totals> stages;
    Totals all;
    for (std::uint64_t block = 0; block < end; ++block) {
      all.merge(blocks_[block]);
      if ((block + 1) % stride == 0 || block + 1 == end) stages.push_back(all);
    }
    return stages;
  }

  const ModelPtr& model_;
  const RunPlan& plan_;
  std::uint64_t count_;
  Job& job_;
  Ranks& ranks_;
  std::vector<Totals> blocks_;
  std::atomic<std::uint64_t> next_block_, end_block_, done_ = 0;
  std::mutex mutex_;
  std::optional<Fault> fault_;
};

}  // namespace

// Fifty-three bits survive a reader of JSON, and a spreadsheet.
std::uint64_t seed_of_run(std::uint64_t seed, std::uint64_t run) {
  return XXH3_64bits_withSeed(&run, sizeof run, seed) >> 11;
}

Replications replicate(const ModelPtr& model, const RunPlan& plan, std::uint64_t count, Job& job,
                       Ranks& ranks) {
  const WorkingFor working(job);
  if (count == 0) throw InputError("there must be at least one replication");
  return Replicator(model, plan, count, job, ranks).run();
}

}  // namespace trawl::simulation
