#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/models/ml/vm/value.hpp"

namespace trawl::ml {

// Where values live. Allocation moves a pointer, and everything is freed at once. One thread at a
// time may allocate.
class Heap {
 public:
  // Allocating past `limit` bytes throws a Fault.
  explicit Heap(std::size_t limit = SIZE_MAX, bool shared = false)
      : limit_(limit), shared_(shared) {}

  // The fields are left for the caller to fill.
  Object* allocate(Object::Kind kind, std::size_t size, std::size_t tag = 0) {
    const std::size_t words = 1 + (kind == Object::Kind::string ? (size + 7) / 8 : size);
    if (words > static_cast<std::size_t>(end_ - next_)) grow(words);
    auto* object = new (next_)
        Object{kind, shared_, static_cast<std::uint16_t>(tag), static_cast<std::uint32_t>(size)};
    next_ += words;
    return object;
  }

  Value record(std::span<const Value> fields, std::size_t tag = 0) {
    Object* object = allocate(Object::Kind::record, fields.size(), tag);
    for (std::size_t i = 0; i < fields.size(); ++i) object->fields()[i] = fields[i];
    return Value(object);
  }
  Value tuple(std::initializer_list<Value> fields) { return record(fields); }
  Value variant(std::size_t tag, Value argument) { return record({&argument, 1}, tag); }
  Value cons(Value head, Value tail) { return record(std::initializer_list<Value>{head, tail}, 1); }
  Value list(std::span<const Value> items, Value tail = kNil);
  Value real(double number);
  Value string(std::string_view text);

  // Its fields still point where the original's do.
  Object& copy_of(Object& original);
  // The value that encode() wrote, built here. This is also how to keep a value from another heap.
  Value decode(std::string_view bytes);

  std::size_t bytes() const { return reserved_; }
  void clear();
  // The same, but all memory is kept for the values to come.
  void recycle();

 private:
  void grow(std::size_t words);

  std::int64_t* next_ = nullptr;
  std::int64_t* end_ = nullptr;
  struct Chunk {
    std::unique_ptr<std::int64_t[]> words;
    std::size_t size = 0;
  };
  std::vector<Chunk> chunks_, spare_;  // the last spare one is the next to be used
  std::size_t reserved_ = 0;
  std::size_t limit_;
  bool shared_;
};

}  // namespace trawl::ml
