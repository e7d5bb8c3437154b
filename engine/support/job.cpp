#include "engine/support/job.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "engine/support/memory.hpp"
#include "engine/support/own_fault.hpp"

namespace trawl {
namespace {

thread_local const Job* employer = nullptr;

}  // namespace

struct Job::Threads {
  // The smallest allowance holds for the whole process, so a job only ever asks for more threads.
  explicit Threads(unsigned count) : arena(static_cast<int>(count)) {
    if (static_cast<int>(count) <= tbb::info::default_concurrency()) return;
    allowance.emplace(tbb::global_control::max_allowed_parallelism, count);
  }

  std::optional<tbb::global_control> allowance;
  tbb::task_arena arena;
  std::mutex mutex;
  std::condition_variable wake;
  bool finished = false;
  std::thread watcher;
};

WorkingFor::WorkingFor(const Job& job)
    : outer_(MemoryBudget::choose(job.memory_.get())), outer_job_(std::exchange(employer, &job)) {}

WorkingFor::~WorkingFor() {
  MemoryBudget::choose(outer_);
  employer = outer_job_;
}

void WorkingFor::check() {
  if (employer != nullptr) employer->check();
}

Job::Job(JobOptions options) : Job(std::move(options), nullptr) {}

Job::Job(JobOptions options, SharingMemory /*tag*/)
    : Job(std::move(options), MemoryBudget::current()) {}

Job::Job(JobOptions options, MemoryBudget* shared)
    : options_(std::move(options)),
      owns_memory_(shared == nullptr),
      memory_(owns_memory_ ? MemoryBudget::open(options_.max_memory) : shared->shared_from_this()) {
  if (options_.threads == 0) options_.threads = tbb::info::default_concurrency();
  threads_ = std::make_unique<Threads>(options_.threads);
  threads_->watcher = std::thread([this] { watch(); });
}

Job::~Job() {
  {
    const std::scoped_lock lock(threads_->mutex);
    threads_->finished = true;
  }
  threads_->wake.notify_one();
  threads_->watcher.join();
  if (owns_memory_) memory_->close();
}

void Job::watch() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kTick{10};
  const auto start = Clock::now();
  const auto stop = [&](Limit limit) {
    if (stopped_) return;
    reached_ = limit;
    stopped_ = true;
  };
  std::unique_lock lock(threads_->mutex);
  while (!threads_->wake.wait_for(lock, kTick, [&] { return threads_->finished; })) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (options_.interrupt != nullptr && *options_.interrupt) stop(Limit::interrupt);
    if (options_.time_limit > 0 && seconds >= options_.time_limit) stop(Limit::time);
    if (memory_->is_exceeded()) stop(Limit::memory);
    const char* unit = unit_;
    if (options_.on_progress) {
      options_.on_progress({unit == nullptr ? "" : unit, done_, seconds, memory_->in_use()});
    }
  }
}

void Job::throw_limit() const {
  switch (reached_) {
    case Limit::time:
      throw LimitReached(reached_,
                         fmt::format("the time limit of {} s is reached", options_.time_limit));
    case Limit::memory:
      memory_->throw_limit();
    default:
      throw LimitReached(reached_, "interrupted");
  }
}

void Job::check_states(std::uint64_t states) const {
  if (states <= options_.max_states) return;
  throw LimitReached(Limit::states,
                     fmt::format("the limit of {} states is reached", options_.max_states));
}

void Job::on_each_worker(const std::function<void(unsigned)>& work) {
  const WorkingFor caller(*this);
  if (threads() == 1) return work(0);
  std::exception_ptr failure;
  std::atomic_flag failed;
  const auto guarded = [&](unsigned worker) {
    keep_signal_stack();
    const WorkingFor working(*this);
    try {
      work(worker);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the synchronisation inside the oneTBB library.
  {
    std::vector<std::jthread> pool;
    for (unsigned worker = 0; worker < threads(); ++worker) pool.emplace_back(guarded, worker);
  }
#else
  threads_->arena.execute(
      [&] { tbb::parallel_for(0U, threads(), guarded, tbb::simple_partitioner()); });
#endif
  if (failure) std::rethrow_exception(failure);
}

void Job::for_each_block(std::size_t size, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t, unsigned)>& work) {
  if (size <= grain) {
    check();
    const WorkingFor working(*this);
    if (size != 0) work(0, size, 0);
    return;
  }
  std::atomic<std::size_t> next{0};
  on_each_worker([&](unsigned worker) {
    try {
      for (std::size_t begin = 0; (begin = next.fetch_add(grain)) < size;) {
        check();
        work(begin, std::min(begin + grain, size), worker);
      }
    } catch (...) {
      next = size;
      throw;
    }
  });
}

}  // namespace trawl
