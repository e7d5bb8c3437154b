#include "engine/models/ml/vm/collector.hpp"

#include <cstdint>
#include <cstring>
#include <span>

namespace trawl::ml {

void Collector::keep(Value& root) {
  // An address leaves these bits free, and a header has its Kind there, which is never so high.
  constexpr std::int64_t kMoved = 7;
  static_assert(sizeof(Object) == sizeof(std::int64_t));
  const auto add = [&](Value& value) {
    if (value && !value.is_integer()) pending_.push_back(&value);
  };
  ++roots_;
  add(root);
  while (!pending_.empty()) {
    Value& value = *pending_.back();
    pending_.pop_back();
    Object& old = value.object();
    std::int64_t header = 0;
    std::memcpy(&header, &old, sizeof header);
    if ((header & kMoved) == kMoved) {
      value = Value::from_bits(header - kMoved);
    } else if (!old.shared) {
      Object& copy = target_.copy_of(old);
      for (Value& field : copy.values()) add(field);
      value = Value(&copy);
      header = value.bits() + kMoved;
      std::memcpy(static_cast<void*>(&old), &header, sizeof header);
    }
  }
}

}  // namespace trawl::ml
