#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/ml/program.hpp"
#include "engine/models/ml/vm/file_log.hpp"
#include "engine/models/ml/vm/heap.hpp"
#include "engine/models/ml/vm/value.hpp"

// Compiled code. In a function's frame, register 0 holds its closure and the arguments follow; the
// word before it is the return address, and then the result.
namespace trawl::ml {

class Machine;

// Operands are registers unless a comment says otherwise. A branch skips `a` instructions if its
// test gives `tag`. In arithmetic, `tag` is Function::spare_bits.
enum class Op : std::uint16_t {
  constant,    // a = the value in b and c
  move,        // a = b
  field,       // a = field number c of b
  record,      // a = a record with `tag`, of the c registers from b
  list,        // a = a list of the c registers from b
  closure,     // a = a closure of the function in a, with room for b captured values
  capture,     // field number b of a = c
  add,         // a = b + c
  add_number,  // a = b + the number c
  subtract,
  multiply,
  divide,
  modulo,
  jump,
  branch,         // b is true
  branch_tag,     // b is made by constructor number c
  branch_number,  // b is the number c
  branch_equal,   // b = c
  branch_less,
  branch_at_most,
  call,  // the frame at a + 1, with b arguments; the result comes back in a
  tail_call,
  leave,  // returns a
  raise,
  enter_handler,  // until leave_handler, an exception goes into b and skips `a` instructions
  leave_handler,
  halt
};

struct Instruction {
  Op op;
  std::uint16_t tag = 0;
  std::int32_t a = 0, b = 0, c = 0;
};

// `arguments[-1]` is the closure. No value means that Machine::raise() was called.
using Native = Value (*)(Machine& machine, const Value* arguments);

// What the generator makes of a direct call of a built-in function.
enum class Operator : std::uint8_t {
  none,
  add,
  subtract,
  multiply,
  divide,
  modulo,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  negation
};

// A function of an n-tuple takes n arguments, so most calls never build the tuple.
struct Function {
  std::int32_t arity = 1;
  std::int32_t frame_size = 0;
  Native native = nullptr;
  Operator inlined = Operator::none;
  std::vector<Instruction> code;
  // Arithmetic has a version for each width of integers. This is the name of its Primitive.
  std::string_view sized_as;
  std::uint16_t spare_bits = 0;  // how many of a Value's 63 bits its result may not use
};

// C++ objects are kept in values as integers, which nothing follows or copies.
inline Value handle_of(const void* address) {
  return Value::from_bits(std::bit_cast<std::int64_t>(address) | 1);
}
template <class T>
const T& handled(Value handle) {
  return *std::bit_cast<const T*>(handle.bits() - 1);
}

// The first field of a closure; the captured values follow.
inline const Function& function_of(Value closure) { return handled<Function>(closure[0]); }

// The exceptions that built-in code raises, in the order in which the library declares them.
enum class Standard { match, bind, div, overflow, subscript, size, chr, domain, subtract };

// A fuzzer writes many endless programs, so its build lowers the limits of running by this factor.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t kLimitDivisor = 256;
#else
inline constexpr std::size_t kLimitDivisor = 1;
#endif

// All that running a program needs. It does not change once the program is built.
struct Image {
  static constexpr std::size_t kMaxHeapBytes = (std::size_t{1} << 30) / kLimitDivisor;

  Value closure(Function function, std::initializer_list<Value> captured = {}) {
    Object* object = heap.allocate(Object::Kind::closure, 1 + captured.size());
    Value* field = object->fields();
    *field = handle_of(&functions.emplace_back(std::move(function)));
    for (const Value value : captured) *++field = value;
    return Value(object);
  }

  ProgramOptions options;
  Heap heap{kMaxHeapBytes, true};
  std::deque<Function> functions;
  std::vector<std::string> exceptions;  // by tag
  // The references and arrays that a broken declaration might have changed, with its fault.
  std::map<const Object*, const std::string*> broken_cells;
  // Those that steps may assign. The state holds some; the others have a name with the reason.
  struct StoredCells {
    std::string name;
    bool is_array;
  };
  std::vector<StoredCells> stored_cells;
  std::map<const Object*, std::string> unstored_cells;
  mutable FileLog files;
};

}  // namespace trawl::ml
