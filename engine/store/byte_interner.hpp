#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <mutex>
#include <span>
#include <string_view>

#include "engine/store/id_table.hpp"

namespace trawl {

// Gives each different string of bytes a lasting 32-bit id and address. Lock-free, apart from
// taking memory. The ids depend on the threads' timing, and some below id_bound() stay unused.
class ByteInterner {
 public:
  // The bytes start at a multiple of 4, so they can be read as 32-bit numbers.
  std::string_view operator[](std::uint32_t id) const { return bytes_of(ids_[id]); }
  bool readable(std::uint32_t id) const { return ids_.any(id) != nullptr; }
  std::uint32_t id_bound() const { return ids_.id_bound(); }

  // One thread's handle. Keep it: each takes ids and memory in runs.
  class Worker {
   public:
    explicit Worker(ByteInterner& interner) : interner_(interner) {}

    Interned intern(std::string_view bytes);

   private:
    ByteInterner& interner_;
    IdTable<const std::uint32_t*>::IdRun run_;
    std::span<std::uint32_t> room_;
    std::size_t next_room_bytes_ = 4096;
  };

 private:
  // A record is the length and then the bytes.
  static std::string_view bytes_of(const std::uint32_t* record) {
    return {reinterpret_cast<const char*>(record + 1), *record};
  }
  std::span<std::uint32_t> take_room(std::size_t bytes);

  IdTable<const std::uint32_t*> ids_;
  std::mutex rooms_mutex_;
  std::forward_list<Pages> rooms_;
};

}  // namespace trawl
