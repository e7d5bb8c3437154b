#include "engine/support/memory.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

constexpr std::size_t kNoMemoryLimit = std::numeric_limits<std::size_t>::max();

std::atomic<std::size_t> memory_limit{kNoMemoryLimit};
std::atomic<std::size_t> mapped_bytes{0};    // in all Pages
std::atomic<std::size_t> ordinary_bytes{0};  // the program and its heap, at the least

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
std::size_t minus(std::size_t a, std::size_t b) { return a > b ? a - b : 0; }

// The number after `key` in one of the kernel's tables, or its first number.
std::optional<std::size_t> kernel_number(const std::string& file, const std::string& key = "") {
  std::ifstream table(file);
  for (std::string word; word != key && table >> word;) {
  }
  std::size_t number = 0;
  return table >> number ? std::optional(number) : std::nullopt;
}

struct GroupFiles {
  const char *root, *limit, *usage, *reclaimable;
};

// Every ancestor of a control group may set a limit.
std::size_t free_in_group(const GroupFiles& files, std::string group) {
  std::size_t least = kNoMemoryLimit;
  for (;; group.erase(group.rfind('/'))) {
    const std::string folder = files.root + group + '/';
    if (const auto limit = kernel_number(folder + files.limit)) {
      const std::size_t used = kernel_number(folder + files.usage).value_or(0);
      const std::size_t cache =
          kernel_number(folder + "memory.stat", files.reclaimable).value_or(0);
      least = std::min(least, minus(*limit, minus(used, cache)));
    }
    if (group.find('/') == std::string::npos) return least;
  }
}

std::size_t free_in_groups() {
  constexpr GroupFiles kVersion2{"/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};
  constexpr GroupFiles kVersion1{"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                 "memory.usage_in_bytes", "total_inactive_file"};
  std::size_t least = kNoMemoryLimit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) least = std::min(least, free_in_group(kVersion2, group));
    if (line.find(":memory:") != std::string::npos) {
      least = std::min(least, free_in_group(kVersion1, group));
    }
  }
  return least;
}

}  // namespace

void throw_memory_limit() {
  throw LimitReached(Limit::memory,
                     fmt::format("the memory limit of {} MB is reached", memory_limit >> 20));
}

std::size_t free_memory() {
  const std::size_t installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  const std::size_t machine =
      kernel_number("/proc/meminfo", "MemAvailable:").value_or(installed >> 10) << 10;
  rlimit addresses{};
  getrlimit(RLIMIT_AS, &addresses);
  return std::min({machine, free_in_groups(), static_cast<std::size_t>(addresses.rlim_cur)});
}

std::size_t resident_memory() {
  std::size_t total = 0;
  std::size_t resident = 0;
  std::size_t file_backed = 0;
  std::ifstream("/proc/self/statm") >> total >> resident >> file_backed;
  // A large mapped file is only cache, which the kernel takes back. The program's code is not.
  constexpr std::size_t kProgramBytes = std::size_t{16} << 20;
  return resident * page_size() - minus(file_backed * page_size(), kProgramBytes);
}

std::size_t set_memory_limit(std::size_t bytes) {
  ordinary_bytes = minus(resident_memory(), mapped_bytes);
  return memory_limit.exchange(bytes);
}

std::size_t memory_headroom() {
  return minus(memory_limit, std::max(resident_memory(), mapped_bytes + ordinary_bytes));
}

void require_memory(std::size_t bytes) {
  if (bytes > memory_headroom()) throw_memory_limit();
}

Pages::Pages(std::size_t bytes, std::size_t credit) {
  if (bytes == 0) return;
  const std::size_t unit = bytes >= kHuge ? kHuge : page_size();
  bytes = (bytes + unit - 1) / unit * unit;
  counted_ = minus(bytes, credit);
  if (unit == kHuge) require_memory(counted_);
  if ((mapped_bytes += counted_) + ordinary_bytes > memory_limit) {
    count_as(0);
    throw_memory_limit();
  }
  // A huge page needs an aligned address: map one unit more and trim both ends.
  const std::size_t slack = unit - page_size();
  void* mapping = mmap(nullptr, bytes + slack, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    count_as(0);
    throw no_more_memory();
  }
  auto* first = static_cast<char*>(mapping);
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(first) % unit;
  if (lead != 0) munmap(first, lead);
  if (lead != slack) munmap(first + lead + bytes, slack - lead);
  start_ = first + lead;
  bytes_ = bytes;
#ifdef MADV_HUGEPAGE
  if (unit == kHuge) madvise(start_, bytes_, MADV_HUGEPAGE);
#endif
}

Pages::~Pages() {
  if (start_ == nullptr) return;
  munmap(start_, bytes_);
  count_as(0);
}

void Pages::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  Pages larger(bytes, bytes_);
  if (bytes_ >= kHuge) {
    // Moving the old pages onto the start of the new ones keeps their alignment. They are extended
    // on the way, since a later move cannot span two mappings.
    const void* moved =
        mremap(start_, bytes_, larger.bytes_, MREMAP_MAYMOVE | MREMAP_FIXED, larger.start_);
    if (moved != larger.start_) throw no_more_memory();
    start_ = nullptr;
    count_as(0);
  } else {
    std::copy_n(as<char>(), bytes_, larger.as<char>());
  }
  larger.count_as(larger.bytes_);
  swap(larger);
}

void Pages::count_as(std::size_t bytes) {
  mapped_bytes += bytes - std::atomic_ref(counted_).exchange(bytes);
}

void Pages::discard(std::size_t offset, std::size_t bytes) const {
  madvise(as<char>() + offset, bytes, MADV_DONTNEED);
}

}  // namespace trawl
