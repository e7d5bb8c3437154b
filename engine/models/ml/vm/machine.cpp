#include "engine/models/ml/vm/machine.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>

#include <sys/mman.h>

#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/syntax/lexer.hpp"
#include "engine/models/ml/vm/open_draw.hpp"
#include "engine/support/call_meter.hpp"

namespace trawl::ml {
namespace {

constexpr std::size_t kStackWords = (8 << 20) / kLimitDivisor;
constexpr std::int64_t kMaxCalls = 200'000'000 / kLimitDivisor;

// Only the pages that a recursion reaches are ever touched, which no allocator promises. `Pages`
// would charge the whole stack to the memory limit, for each thread.
Value* map_stack() {
  void* stack = mmap(nullptr, kStackWords * sizeof(Value), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  return static_cast<Value*>(stack);
}

[[noreturn]] void fail_too_long() {
  throw Fault("it does not end within " + std::to_string(kMaxCalls / 1'000'000) +
              " million calls; is a loop endless?");
}

[[noreturn]] void fail_too_deep() {
  throw Fault("its recursion is too deep for a stack of " +
              std::to_string(kStackWords * sizeof(Value) >> 20) + " MB; is it endless?");
}

template <class Order>
bool ordered(Value a, Value b, Machine& machine) {
  if (a.is_integer()) return Order()(a.bits(), b.bits());
  if (a.object().kind != Object::Kind::real) return Order()(a.text().compare(b.text()), 0);
  if (a.is_open_draw() || b.is_open_draw()) return is_less_by_chance(a, b, *machine.chance);
  return Order()(a.real(), b.real());
}

}  // namespace

void Machine::FreeStack::operator()(Value* stack) const {
  munmap(stack, kStackWords * sizeof(Value));
}

Machine::Machine(const Image& image, Heap* shared)
    : image_(image),
      scratch_(shared != nullptr ? nullptr : std::make_unique<Heap>(Image::kMaxHeapBytes)),
      heap_(shared != nullptr ? shared : scratch_.get()),
      stack_(map_stack()),
      top_(stack_.get()) {}

Machine::Machine(const Image& image) : Machine(image, nullptr) {}

Machine Machine::for_declarations(Image& image) { return {image, &image.heap}; }

void Machine::charge(std::size_t steps) {
  if ((fuel_ -= static_cast<std::int64_t>(steps)) < 0) fail_too_long();
}

Value Machine::call(Value closure, std::span<const Value> arguments) {
  if (calls_from_natives_ == 0) {
    fuel_ = kMaxCalls;
    handlers_.clear();
    top_ = stack_.get();
  }
  const Nesting nesting(calls_from_natives_, 100, "a test of subset membership");
  Value* const base = top_;
  if (arguments.size() + 2 >= static_cast<std::size_t>(stack_.get() + kStackWords - base)) {
    fail_too_deep();
  }
  base[1] = closure;
  for (std::size_t i = 0; i < arguments.size(); ++i) base[2 + i] = arguments[i];
  const Value result = run(base, static_cast<std::int32_t>(arguments.size()));
  top_ = base;
  if (calls_from_natives_ == 1) CallMeter::add(kMaxCalls - fuel_);
  return result;
}

void Machine::adapt_arguments(Value* arguments, std::int32_t given, std::int32_t wanted) {
  if (wanted == 1) {
    arguments[0] = heap_->record({arguments, static_cast<std::size_t>(given)});
  } else {
    std::copy_n(arguments[0].object().fields(), wanted, arguments);
  }
}

Value Machine::real_arithmetic(Op op, Value a, Value b) {
  return heap_->real(op == Op::add        ? a.real() + b.real()
                     : op == Op::subtract ? a.real() - b.real()
                                          : a.real() * b.real());
}

Value Machine::overflow(unsigned spare_bits) {
  if (spare_bits == 0) throw Fault("an integer overflows the limit of 63 bits");
  return raise(Standard::overflow);
}

void Machine::fail_uncaught() const {
  std::string cause = "it raises the exception " + image_.exceptions[exception_.tag()];
  if (!exception_.is_integer() && !exception_[0].is_integer() &&
      exception_[0].object().kind == Object::Kind::string) {
    cause += " \"" + from_ml_string(exception_[0].text().substr(0, 200)) + '"';
  }
  if (exception_.tag() == static_cast<int>(Standard::overflow) && image_.options.narrow_integers) {
    cause += narrow_integers_hint();
  }
  throw Fault(cause, Fault::Kind::uncaught);
}

// Integer operands are added and multiplied in their tagged form, where the processor's overflow
// flag is that of 63 bits.
Value Machine::run(Value* frame, std::int32_t arguments) {
  const Instruction start[] = {{Op::call, 0, 0, arguments}, {Op::halt}};
  const Instruction* next = start;
  const Value* const stack_end = stack_.get() + kStackWords;
  const std::size_t outer_handlers = handlers_.size();
  Heap& heap = *heap_;
  Value* r = frame;
  std::int64_t bits = 0;
  Value result;

  for (;;) {
    const Instruction& now = *next++;
    const auto branch_if = [&](bool outcome) {
      if (outcome == (now.tag != 0)) next += now.a;
    };
    // Stores the result of arithmetic if it fits. A product still lacks the low bit of an integer.
    const auto keep = [&](bool overflowed) {
      const Value number = Value::from_bits(bits | 1);
      if (overflowed || !number.spares(now.tag)) [[unlikely]]
        return false;
      r[now.a] = number;
      return true;
    };
    switch (now.op) {
      case Op::constant:
        std::memcpy(&bits, &now.b, sizeof bits);
        r[now.a] = Value::from_bits(bits);
        continue;
      case Op::move:
        r[now.a] = r[now.b];
        continue;
      case Op::field:
        r[now.a] = r[now.b][now.c];
        continue;
      case Op::record:
        r[now.a] = heap.record({r + now.b, static_cast<std::size_t>(now.c)}, now.tag);
        continue;
      case Op::list:
        r[now.a] = heap.list({r + now.b, static_cast<std::size_t>(now.c)});
        continue;
      case Op::closure: {
        Object* closure = heap.allocate(Object::Kind::closure, 1 + now.b);
        closure->fields()[0] = r[now.a];
        r[now.a] = Value(closure);
        continue;
      }
      case Op::capture:
        r[now.a].object().fields()[now.b] = r[now.c];
        continue;

      case Op::add_number:
        if (!keep(__builtin_add_overflow(r[now.b].bits(), std::int64_t{now.c} * 2, &bits))) {
          goto overflow;
        }
        continue;
      case Op::add:
        if (!r[now.b].is_integer()) goto reals;
        if (!keep(__builtin_add_overflow(r[now.b].bits(), r[now.c].bits() - 1, &bits)))
          goto overflow;
        continue;
      case Op::subtract:
        if (!r[now.b].is_integer()) goto reals;
        if (!keep(__builtin_sub_overflow(r[now.b].bits(), r[now.c].bits() - 1, &bits)))
          goto overflow;
        continue;
      case Op::multiply:
        if (!r[now.b].is_integer()) goto reals;
        if (!keep(__builtin_mul_overflow(r[now.b].integer(), r[now.c].bits() - 1, &bits)))
          goto overflow;
        continue;
      case Op::divide:
      case Op::modulo:
        result = now.op == Op::divide ? floor_quotient(r[now.b], r[now.c], now.tag)
                                      : floor_remainder(r[now.b], r[now.c]);
        if (!result) goto unwind;
        r[now.a] = result;
        continue;

      case Op::jump:
        next += now.a;
        continue;
      case Op::branch:
        branch_if(r[now.b].truth());
        continue;
      case Op::branch_tag:
        branch_if(r[now.b].tag() == now.c);
        continue;
      case Op::branch_number:
        branch_if(r[now.b].bits() == Value::of(now.c).bits());
        continue;
      case Op::branch_equal:
        branch_if(equal(r[now.b], r[now.c]));
        continue;
      case Op::branch_less:
        branch_if(ordered<std::less<>>(r[now.b], r[now.c], *this));
        continue;
      case Op::branch_at_most:
        branch_if(ordered<std::less_equal<>>(r[now.b], r[now.c], *this));
        continue;

      case Op::tail_call:
        for (std::int32_t i = 0; i <= now.b; ++i) r[i] = r[now.a + 1 + i];
        goto enter;
      case Op::call:
        r += now.a + 1;
        r[-1] = std::bit_cast<Value>(next);
        goto enter;
      case Op::leave:
        result = r[now.a];
        goto leave;
      case Op::raise:
        exception_ = r[now.a];
        goto unwind;
      case Op::enter_handler:
        handlers_.push_back({&now, r});
        continue;
      case Op::leave_handler:
        handlers_.pop_back();
        continue;
      case Op::halt:
        return r[0];
      default:
        __builtin_unreachable();
    }

  enter : {
    const Function& function = function_of(r[0]);
    if (--fuel_ < 0) fail_too_long();
    if (function.frame_size >= stack_end - r) fail_too_deep();
    if (now.b != function.arity) adapt_arguments(r + 1, now.b, function.arity);
    if (function.native == nullptr) {
      next = function.code.data();
      continue;
    }
    top_ = r + function.frame_size;
    result = function.native(*this, r + 1);
    if (!result) goto unwind;
  }
  leave:
    next = std::bit_cast<const Instruction*>(r[-1]);
    r[-1] = result;
    r -= next[-1].a + 1;
    continue;
  reals:
    r[now.a] = real_arithmetic(now.op, r[now.b], r[now.c]);
    continue;
  overflow:
    overflow(now.tag);
  unwind:
    if (handlers_.size() == outer_handlers) fail_uncaught();
    r = handlers_.back().frame;
    next = handlers_.back().entered;
    handlers_.pop_back();
    r[next->b] = exception_;
    next += next->a + 1;
  }
}

Value Machine::floor_quotient(Value a, Value b, unsigned spare_bits) {
  const std::int64_t n = a.integer();
  const std::int64_t d = b.integer();
  if (d == 0) return raise(Standard::div);
  return integer(n / d - static_cast<int>(n % d != 0 && (n ^ d) < 0), spare_bits);
}

Value Machine::floor_remainder(Value a, Value b) {
  const std::int64_t d = b.integer();
  if (d == 0) return raise(Standard::div);
  const std::int64_t rest = a.integer() % d;
  return Value::of(rest != 0 && (rest ^ d) < 0 ? rest + d : rest);
}

}  // namespace trawl::ml
