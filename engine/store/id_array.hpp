#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "engine/support/memory.hpp"

namespace trawl {

// A zeroed array over all 32-bit ids that takes memory as it is used and never moves. Threads may
// call ensure() together; the elements are theirs to synchronise.
template <class T>
class IdArray {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  // The ids of one segment. Ensuring one of them ensures them all.
  static constexpr std::size_t kSegment = std::size_t{1} << 18;

  IdArray() : directory_(kSegments * sizeof(T*)) {}
  IdArray(const IdArray&) = delete;
  IdArray& operator=(const IdArray&) = delete;
  ~IdArray() {
    while (Segment* segment = owned_.load()) {
      owned_ = segment->next;
      delete segment;
    }
  }

  T& operator[](std::uint32_t id) const {
    return entry(id).load(std::memory_order_acquire)[id % kSegment];
  }

  bool has(std::uint32_t id) const { return entry(id).load(std::memory_order_acquire) != nullptr; }

  T& ensure(std::uint32_t id) {
    if (!has(id)) add_segment(id);
    return (*this)[id];
  }

 private:
  static constexpr std::size_t kSegments = (std::size_t{1} << 32) / kSegment;

  struct Segment {
    Pages pages;
    Segment* next;
  };

  std::atomic_ref<T*> entry(std::uint32_t id) const {
    return std::atomic_ref(directory_.as<T*>()[id / kSegment]);
  }

  void add_segment(std::uint32_t id) {
    auto segment = std::make_unique<Segment>(Segment{Pages(kSegment * sizeof(T)), owned_.load()});
    T* none = nullptr;
    if (!entry(id).compare_exchange_strong(none, segment->pages.template as<T>())) return;
    Segment* linked = segment.release();
    while (!owned_.compare_exchange_weak(linked->next, linked)) {
    }
  }

  Pages directory_;
  std::atomic<Segment*> owned_{nullptr};
};

}  // namespace trawl
