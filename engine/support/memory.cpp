#include "engine/support/memory.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <limits>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

std::atomic<std::size_t> memory_limit{std::numeric_limits<std::size_t>::max()};
std::atomic<std::size_t> mapped_bytes{0};    // in all Pages
std::atomic<std::size_t> ordinary_bytes{0};  // the program and its heap, at the least

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
std::size_t minus(std::size_t a, std::size_t b) { return a > b ? a - b : 0; }

}  // namespace

void throw_memory_limit() {
  throw LimitReached(Limit::memory,
                     fmt::format("the memory limit of {} MB is reached", memory_limit >> 20));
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
