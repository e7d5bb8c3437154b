#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/models/ml/evaluator.hpp"
#include "engine/models/ml/vm/chance.hpp"
#include "engine/models/ml/vm/code.hpp"
#include "engine/models/ml/vm/heap.hpp"

namespace trawl::ml {

// Runs compiled code on a stack of its own, and serves the built-in functions. It throws Fault.
class Machine {
 public:
  // For inscriptions.
  explicit Machine(const Image& image);
  // For declarations: values go to the program's heap, and references change in place.
  static Machine for_declarations(Image& image);

  Value call(Value closure, std::span<const Value> arguments);
  // Also runs a subset's predicate.
  bool contains(const ColourSet& colours, Value value);

  const Image& image() const { return image_; }
  Heap& heap() { return *heap_; }
  bool declares() const { return scratch_ == nullptr; }
  Value raise(Standard exception) {
    exception_ = Value::of(static_cast<std::int64_t>(exception));
    return {};
  }
  // If no handler is waiting, this throws a Fault with the cause, which says more than the
  // exception.
  Value raise(Value exception, const char* cause);
  // The result of arithmetic, which overflows if it does not leave those bits spare.
  Value integer(std::int64_t number, unsigned spare_bits = 0) {
    const bool fits = number >= Value::kMinInteger && number <= Value::kMaxInteger &&
                      Value::of(number).spares(spare_bits);
    return fits ? Value::of(number) : overflow(spare_bits);
  }
  // Counts work that a built-in function does without allocating.
  void charge(std::size_t steps);
  Chance& draws(std::string_view draw);
  const std::string& file(const std::string& path);
  void pretend_to_write(const std::string& path);

  // Of a reference or an array.
  Value read(Value cells, std::size_t index);
  void write(Value cells, std::size_t index, Value value);
  const Assignments& assignments();
  void set_assignments(Assignments assignments);
  void reset();
  // As in Evaluator.
  bool is_crowded() const { return heap_->bytes() + unkept_.size() * sizeof(Value) > crowded_at_; }
  void collect(const std::function<void(Collector&)>& keep_roots);
  // Throws a Fault with that cause if there is none.
  Simulator& simulation(std::string_view refusal) const;

  Chance* chance = nullptr;
  Simulator* simulator = nullptr;
  bool may_assign = false;
  std::vector<Value> stored;  // as Evaluator::references()
  std::span<const std::uint32_t> assignable;
  double time = 0;
  std::int64_t instance = 1;
  Effects effects = 0;
  std::vector<std::uint32_t>* branches = nullptr;  // those taken, sorted
  CodeReadings* readings = nullptr;
  std::vector<std::string> used_files;  // named by `use`, for the caller to load

 private:
  struct Handler {
    const Instruction* entered;
    Value* frame;
  };
  struct FreeStack {
    void operator()(Value* stack) const;
  };

  Machine(const Image& image, Heap* shared);
  Value run(Value* frame, std::int32_t arguments);
  void adapt_arguments(Value* arguments, std::int32_t given, std::int32_t wanted);
  Value real_arithmetic(Op op, Value a, Value b);
  Value floor_quotient(Value a, Value b, unsigned spare_bits);
  Value floor_remainder(Value a, Value b);
  // Raises Overflow. Past 63 bits it is a Fault: IntInf has no Overflow, so code that handled it
  // would go on with a wrong value.
  Value overflow(unsigned spare_bits);
  [[noreturn]] void fail_uncaught() const;
  void keep_assigned();
  void write_stored(Object& cells, std::size_t index, Value value);

  const Image& image_;
  std::unique_ptr<Heap> scratch_;      // none for declarations
  std::unique_ptr<Heap> other_space_;  // of collect()
  Heap* heap_;
  std::size_t crowded_at_ = 0;  // bytes
  std::unique_ptr<Value, FreeStack> stack_;
  Value* top_;
  std::vector<Handler> handlers_;
  Value exception_;
  std::int64_t fuel_ = 0;
  unsigned calls_from_natives_ = 0;

  Assignments assignments_;
  std::vector<const Value*> unkept_;  // assigned cells whose values may lie in the scratch heap
  Heap kept_{Image::kMaxHeapBytes, true};
  std::map<std::string, std::string> files_;
};

}  // namespace trawl::ml
