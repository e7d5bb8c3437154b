#pragma once

// Numbers and texts as bytes, for messages and checkpoints. Numbers take 7 bits a byte, low first.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/error.hpp"

namespace trawl {

static_assert(std::endian::native == std::endian::little, "words are stored as they lie in memory");

// The bytes are not what their writer would have written.
class DamagedBytes : public InputError {
 public:
  using InputError::InputError;
};

inline void require_sound(bool sound, const char* fault) {
  if (!sound) throw DamagedBytes(fault);
}

template <class T>
std::string_view bytes_of(std::span<T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

class ByteWriter {
 public:
  ByteWriter& number(std::uint64_t value) {
    for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
    bytes += static_cast<char>(value);
    return *this;
  }
  ByteWriter& real(double value) { return number(std::bit_cast<std::uint64_t>(value)); }
  ByteWriter& text(std::string_view value) {
    number(value.size()).bytes += value;
    return *this;
  }
  template <class T>
  ByteWriter& array(std::span<T> items) {
    return text(bytes_of(items));
  }

  std::string bytes;
};

// Throws DamagedBytes rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require_sound(!rest_.empty() && shift < 64, "a number is cut short");
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 127U} << shift;
      if (byte < 128) return value;
    }
  }
  std::uint64_t number_below(std::uint64_t bound) {
    const std::uint64_t value = number();
    require_sound(value < bound, "a number is out of range");
    return value;
  }
  // The length of a list whose items follow and take at least a byte each.
  std::size_t count() { return number_below(rest_.size()); }
  double real() { return std::bit_cast<double>(number()); }
  std::string_view text() {
    const std::uint64_t size = number();
    require_sound(size <= rest_.size(), "a text is cut short");
    const std::string_view value = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return value;
  }
  template <class T>
  void array(std::vector<T>& items) {
    const std::string_view bytes = text();
    require_sound(bytes.size() % sizeof(T) == 0, "an array has a broken element");
    items.resize(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
  }

  bool at_end() const { return rest_.empty(); }
  void finish() const { require_sound(at_end(), "a record goes on after its last field"); }

 private:
  std::string_view rest_;
};

}  // namespace trawl
