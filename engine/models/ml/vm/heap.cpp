#include "engine/models/ml/vm/heap.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "engine/models/ml/fault.hpp"
#include "engine/support/memory.hpp"

namespace trawl::ml {
namespace {

constexpr std::size_t kFirstChunkWords = 8 << 10;
constexpr std::size_t kLargeChunkWords = 1 << 20;

}  // namespace

Value Heap::list(std::span<const Value> items, Value tail) {
  for (std::size_t i = items.size(); i-- > 0;) tail = cons(items[i], tail);
  return tail;
}

Value Heap::real(double number) {
  Object* object = allocate(Object::Kind::real, 1);
  object->fields()[0] = Value::from_bits(std::bit_cast<std::int64_t>(number));
  return Value(object);
}

Value Heap::string(std::string_view text) {
  Object* object = allocate(Object::Kind::string, text.size());
  std::ranges::copy(text, object->bytes());
  return Value(object);
}

Object& Heap::copy_of(Object& original) {
  Object& copy = *allocate(original.kind, original.size, original.tag);
  const std::size_t unit = original.kind == Object::Kind::string ? 1 : sizeof(Value);
  std::copy_n(original.bytes(), original.size * unit, copy.bytes());
  return copy;
}

void Heap::clear() {
  if (chunks_.empty()) return;
  chunks_.resize(1);
  next_ = chunks_[0].words.get();
  end_ = next_ + kFirstChunkWords;
  reserved_ = kFirstChunkWords * sizeof(Value);
}

void Heap::recycle() {
  spare_.clear();
  for (; !chunks_.empty(); chunks_.pop_back()) spare_.push_back(std::move(chunks_.back()));
  next_ = end_ = nullptr;
  reserved_ = 0;
}

void Heap::grow(std::size_t words) {
  words =
      std::max(words, std::clamp(reserved_ / sizeof(Value), kFirstChunkWords, kLargeChunkWords));
  if (words > (limit_ - reserved_) / sizeof(Value)) {
    throw Fault("it takes more than " + std::to_string(limit_ >> 20) +
                " MB of memory; is a recursion endless?");
  }
  if (!spare_.empty() && spare_.back().size >= words) {
    chunks_.push_back(std::move(spare_.back()));
    spare_.pop_back();
  } else {
    if (words >= kLargeChunkWords) require_memory(words * sizeof(Value));
    chunks_.push_back({std::make_unique_for_overwrite<std::int64_t[]>(words), words});
  }
  next_ = chunks_.back().words.get();
  end_ = next_ + words;
  reserved_ += words * sizeof(Value);
}

}  // namespace trawl::ml
