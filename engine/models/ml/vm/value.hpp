#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace trawl::ml {

struct Object;

// One word: a 63-bit integer, or the address of an Object in some Heap. Characters, booleans, unit,
// nil and constructors without an argument are integers. Any thread may read a value for as long as
// its heap lives.
class Value {
 public:
  static constexpr std::int64_t kMaxInteger = (std::int64_t{1} << 62) - 1;
  static constexpr std::int64_t kMinInteger = -kMaxInteger - 1;

  // No value: a variable that is not bound.
  constexpr Value() = default;
  explicit Value(Object* object) : bits_(std::bit_cast<std::int64_t>(object)) {}
  static constexpr Value of(std::int64_t integer) { return from_bits(integer * 2 + 1); }
  static constexpr Value from_bits(std::int64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }

  explicit constexpr operator bool() const { return bits_ != 0; }
  constexpr std::int64_t bits() const { return bits_; }
  constexpr bool is_integer() const { return (bits_ & 1) != 0; }
  constexpr std::int64_t integer() const { return bits_ >> 1; }
  constexpr bool truth() const { return integer() != 0; }
  // Whether the integer does without that many of its 63 bits.
  constexpr bool spares(unsigned bits) const { return (bits_ << bits) >> bits == bits_; }
  Object& object() const { return *std::bit_cast<Object*>(bits_); }

  Value operator[](std::size_t field) const;
  // Throws a Fault for an open draw.
  double real() const;
  // Whether this real is an open draw: see open_draw.hpp.
  bool is_open_draw() const;
  std::string_view text() const;
  // The number of a datatype's constructor.
  std::int64_t tag() const;

 private:
  std::int64_t bits_ = 0;
};

inline constexpr Value kUnit = Value::of(0);
inline constexpr Value kNil = Value::of(0);

// A header, followed by `size` values, or by `size` bytes for a string.
struct alignas(Value) Object {
  // A record's fields are in the order of their labels. A list cell is a record with tag 1.
  enum class Kind : std::uint8_t { record, real, string, closure, cells };

  Kind kind;
  bool shared;  // made by a declaration, so every thread sees it
  // Of cells: 0, or one more than their number in Image::stored_cells. Of a real: 1 for an open
  // draw.
  std::uint16_t tag;
  std::uint32_t size;

  Value* fields() { return reinterpret_cast<Value*>(this + 1); }
  // The fields, unless they are the bytes of a string or a real.
  std::span<Value> values() {
    return {fields(), kind == Kind::string || kind == Kind::real ? 0 : size};
  }
  char* bytes() { return reinterpret_cast<char*>(this + 1); }
};

inline Value Value::operator[](std::size_t field) const { return object().fields()[field]; }
inline bool Value::is_open_draw() const { return object().tag != 0; }
[[noreturn]] void refuse_open_draw();
inline double Value::real() const {
  if (is_open_draw()) refuse_open_draw();
  return std::bit_cast<double>((*this)[0].bits_);
}
inline std::string_view Value::text() const { return {object().bytes(), object().size}; }
inline std::int64_t Value::tag() const { return is_integer() ? integer() : object().tag; }

inline std::int64_t length_of(Value list) {
  std::int64_t length = 0;
  for (; !list.is_integer(); list = list[1]) ++length;
  return length;
}

// A total order on values of one type, by content: negative, zero or positive.
int compare(Value a, Value b);
inline bool equal(Value a, Value b) {
  return a.bits() == b.bits() || (((a.bits() | b.bits()) & 1) == 0 && compare(a, b) == 0);
}

// Appends bytes that are the same exactly for equal values of a colour set.
void encode(Value value, std::string& bytes);

}  // namespace trawl::ml
