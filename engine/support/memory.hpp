#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace trawl {

std::size_t resident_memory();

// Memory belongs to the process, so its limit does too. A Job sets it for as long as it lives.
// Returns the previous limit.
std::size_t set_memory_limit(std::size_t bytes);

// How much more the process may take.
std::size_t memory_headroom();

// Throws LimitReached unless that much more fits. Call it before a large allocation.
void require_memory(std::size_t bytes);

[[noreturn]] void throw_memory_limit();

// Zeroed memory straight from the system, on huge pages when it is large. It counts against the
// limit from the start, touched or not.
class Pages {
 public:
  static constexpr std::size_t kHuge = std::size_t{2} << 20;

  Pages() = default;
  // `credit` is memory that the caller gives back while it fills these pages. So much of them is
  // not counted until count_as() says otherwise.
  explicit Pages(std::size_t bytes, std::size_t credit = 0);
  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Pages();

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }
  std::size_t size() const { return bytes_; }

  // Makes room for at least `bytes`, without copying. The address may change.
  void grow(std::size_t bytes);
  // Gives a page-aligned range back to the system. It reads as zeros afterwards.
  void discard(std::size_t offset, std::size_t bytes) const;
  void count_as(std::size_t bytes);

 private:
  void swap(Pages& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
    std::swap(counted_, other.counted_);
  }

  void* start_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t counted_ = 0;
};

}  // namespace trawl
