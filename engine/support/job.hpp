#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string_view>

#include "engine/support/error.hpp"

namespace trawl {

class MemoryBudget;

struct Progress {
  std::string_view unit;  // such as "states"
  std::uint64_t done = 0;
  double seconds = 0;
  std::size_t memory = 0;
};

// Whether states are listed one by one, or are reasoned about in sets.
enum class Engine : std::uint8_t { automatic, explicit_states, symbolic };

struct JobOptions {
  unsigned threads = 0;  // 0: the cores that the process may use
  std::uint64_t seed = 1;
  std::uint64_t max_states = std::numeric_limits<std::uint64_t>::max();
  std::size_t max_memory = 0;  // 0: what is free
  double time_limit = 0;       // seconds; 0: none
  const std::atomic<bool>* interrupt = nullptr;
  std::function<void(const Progress&)> on_progress;  // called from another thread
  Engine engine = Engine::automatic;
};

// The threads, limits and progress of one piece of work. Every long computation takes one.
// Work that takes none, such as loading a model, is charged to the newest Job of its thread.
class Job {
 public:
  explicit Job(JobOptions options = {});
  // A Job for a part of the work that the calling thread is doing. It has its own threads and
  // limits, but shares the memory budget of that work, if there is one.
  struct SharingMemory {};
  Job(JobOptions options, SharingMemory);
  ~Job();

  unsigned threads() const { return options_.threads; }
  std::uint64_t seed() const { return options_.seed; }
  std::uint64_t max_states() const { return options_.max_states; }
  // A limit on the states means that they are listed.
  Engine engine() const {
    const bool limited = options_.max_states != JobOptions().max_states;
    return limited && options_.engine == Engine::automatic ? Engine::explicit_states
                                                           : options_.engine;
  }

  // Throws LimitReached after an interrupt or past the time or memory limit. It costs one load.
  void check() const {
    if (stopped_.load(std::memory_order_acquire)) throw_limit();
  }
  // Throws LimitReached if that many states are more than the user allows.
  void check_states(std::uint64_t states) const;

  // `unit` must be a literal.
  void show_progress(const char* unit, std::uint64_t done) {
    unit_.store(unit, std::memory_order_relaxed);
    done_.store(done, std::memory_order_relaxed);
  }

  // Calls `work` once for each worker number below threads(), in parallel, and rethrows the first
  // exception. A call may start late, so none may wait for another to start.
  void on_each_worker(const std::function<void(unsigned worker)>& work);

  // Shares [0, size) out in blocks of `grain`, checking the limits between blocks. A worker number
  // is used by one thread at a time, so it can index scratch space.
  void for_each_block(
      std::size_t size, std::size_t grain,
      const std::function<void(std::size_t begin, std::size_t end, unsigned worker)>& work);

 private:
  friend class WorkingFor;
  struct Threads;

  Job(JobOptions options, MemoryBudget* shared);
  [[noreturn]] void throw_limit() const;
  void watch();

  JobOptions options_;
  bool owns_memory_;
  std::shared_ptr<MemoryBudget> memory_;
  std::atomic<bool> stopped_{false};
  Limit reached_ = Limit::interrupt;
  alignas(64) std::atomic<const char*> unit_{nullptr};
  std::atomic<std::uint64_t> done_{0};
  std::unique_ptr<Threads> threads_;
};

// Within its scope, the memory that the calling thread takes is charged to the job. A job does this
// for its workers. Each function that the library promises starts with one, and so does a thread
// that is not among the job's.
class WorkingFor {
 public:
  explicit WorkingFor(const Job& job);
  WorkingFor(const WorkingFor&) = delete;
  WorkingFor& operator=(const WorkingFor&) = delete;
  ~WorkingFor();

  // Job::check() for the job that the calling thread works for, if any.
  static void check();

 private:
  MemoryBudget* outer_;
  const Job* outer_job_;
};

}  // namespace trawl
