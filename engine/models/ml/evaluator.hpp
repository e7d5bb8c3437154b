#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/model/not_explorable.hpp"
#include "engine/models/ml/inscription.hpp"
#include "engine/models/ml/program.hpp"
#include "engine/models/ml/vm/chance.hpp"
#include "engine/models/ml/vm/collector.hpp"
#include "engine/models/ml/vm/heap.hpp"
#include "engine/models/ml/vm/simulator.hpp"
#include "engine/support/error.hpp"

namespace trawl::ml {

class Fault;
class Machine;

// The values of the variables by VariableId: Program::variable_count() of them, Value() if unbound.
using Binding = std::span<Value>;

// The declared cells that no state holds and that one run has changed, with their new values.
using Assignments = std::unordered_map<const Value*, Value>;

// The inscription raised an ML exception that it does not handle.
class UncaughtException : public InputError {
 public:
  using InputError::InputError;
};

// Runs compiled inscriptions on one thread. It needs little of that thread's stack. A fault, such
// as endless recursion, throws an InputError that names the inscription, and the evaluator stays
// usable. An expression's variables must be bound.
class Evaluator {
 public:
  explicit Evaluator(const Program& program);
  Evaluator(Evaluator&&) noexcept;
  ~Evaluator();

  // Without one, a draw throws NotExplorable.
  void set_chance(Chance* chance);
  // Without one, step() and its like throw InputError.
  void set_simulator(Simulator* simulator);
  // The contents of the stored references, by number, until reset(). One that is missing or
  // Value() has its declared contents.
  std::vector<Value>& references();
  // Those that may be assigned from now on, sorted. Assigning another throws NotExplorable.
  void set_assignable(std::span<const std::uint32_t> references);
  // Lets inscriptions change any declared reference, in this evaluator's view alone.
  void allow_assignments();
  // A copy can be set again, for as long as this evaluator lives.
  const Assignments& assignments();
  void set_assignments(Assignments assignments);
  void set_time(double time);
  // What inst() returns.
  void set_instance(std::int64_t instance);
  // What evaluation has done since the last call. Only declared references count.
  Effects take_effects();

  // Adds the Program's branches that are taken from now on to this sorted list. Null ends that.
  void note_branches_in(std::vector<std::uint32_t>* taken);
  // Likewise appends the comparisons of numbers. Returns the list that was in use.
  CodeReadings* note_readings_in(CodeReadings* readings);

  // Results live here, until reset().
  Heap& heap();
  void reset();
  // For a long run, in place of reset(): frees all but the references' contents and the values that
  // are given to the collector, which moves them. That is worth its time once the heap is crowded.
  bool is_crowded() const;
  void collect(const std::function<void(Collector&)>& keep_roots);

  Value evaluate(const Expression& expression, Binding binding);
  // Calls a function that is, or is in, the value of `origin`.
  Value apply(const Expression& origin, Value function, std::span<const Value> arguments);
  bool holds(const Expression& test, Binding binding) { return evaluate(test, binding).truth(); }
  // The value of a delay, whether integer or real.
  double number(const Expression& expression, Binding binding);
  // These append. Equal tokens are not always merged, and none is tested for membership.
  void add_tokens(const Term& term, Binding binding, std::vector<Tokens>& tokens);
  void add_tokens(const Inscription& inscription, Binding binding, std::vector<Tokens>& tokens);
  // Binds the outputs.
  void run(const CodeSegment& code, Binding binding);

  // Compares the pattern's bound variables and binds the others, each only to a member of its
  // colour set. After a failure some may have been bound; the caller unbinds them.
  bool match(const Pattern& pattern, Value value, Binding binding);
  bool contains(const ColourSet& colours, Value value);
  // For a fault that the use of a result has met. Throws InputError or NotExplorable.
  [[noreturn]] void blame_last_expression(const Fault& fault) const;

 private:
  bool match(const Pattern::Node& node, Value value, Binding binding);

  std::unique_ptr<Machine> machine_;
  std::vector<Value> arguments_;
  const Expression* last_ = nullptr;
};

}  // namespace trawl::ml
