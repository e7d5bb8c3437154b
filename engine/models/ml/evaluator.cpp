#include "engine/models/ml/evaluator.hpp"

#include <cmath>
#include <utility>

#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/top_level.hpp"
#include "engine/models/ml/vm/machine.hpp"

namespace trawl::ml {
namespace {

[[noreturn]] void rethrow_at(const Location& where, const Fault& fault, bool in_delay = false) {
  if (fault.kind() == Fault::Kind::not_explorable) {
    std::string cause = fault.what() + std::string("; the net can be simulated but not explored");
    if (in_delay)
      cause +=
          ", unless " + std::string(spelled(Setting::time_mode)) + " ignore leaves out its delays";
    throw NotExplorable(where, cause);
  }
  if (fault.kind() == Fault::Kind::uncaught) throw UncaughtException(where, fault.what());
  throw InputError(where, fault.what());
}

}  // namespace

Evaluator::Evaluator(const Program& program)
    : machine_(std::make_unique<Machine>(program.state_->environment.image)) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

void Evaluator::note_branches_in(std::vector<std::uint32_t>* taken) { machine_->branches = taken; }
CodeReadings* Evaluator::note_readings_in(CodeReadings* readings) {
  return std::exchange(machine_->readings, readings);
}

void Evaluator::set_chance(Chance* chance) { machine_->chance = chance; }
void Evaluator::set_simulator(Simulator* simulator) { machine_->simulator = simulator; }
std::vector<Value>& Evaluator::references() { return machine_->stored; }
void Evaluator::set_assignable(std::span<const std::uint32_t> references) {
  machine_->assignable = references;
}
void Evaluator::allow_assignments() { machine_->may_assign = true; }
const Assignments& Evaluator::assignments() { return machine_->assignments(); }
void Evaluator::set_assignments(Assignments assignments) {
  machine_->set_assignments(std::move(assignments));
}
void Evaluator::set_time(double time) { machine_->time = time; }
void Evaluator::set_instance(std::int64_t instance) { machine_->instance = instance; }
Effects Evaluator::take_effects() { return std::exchange(machine_->effects, 0); }
Heap& Evaluator::heap() { return machine_->heap(); }
void Evaluator::reset() { machine_->reset(); }
bool Evaluator::is_crowded() const { return machine_->is_crowded(); }
void Evaluator::collect(const std::function<void(Collector&)>& keep_roots) {
  machine_->collect(keep_roots);
}

Value Evaluator::evaluate(const Expression& expression, Binding binding) {
  arguments_.clear();
  for (const VariableId id : expression.variables) {
    if (!binding[id]) throw InputError(*expression.where, "it uses a variable that is not bound");
    arguments_.push_back(binding[id]);
  }
  if (!expression.is_variable && !expression.constant)
    return apply(expression, expression.function, arguments_);
  last_ = &expression;
  return expression.is_variable ? arguments_[0] : expression.constant;
}

Value Evaluator::apply(const Expression& origin, Value function, std::span<const Value> arguments) {
  last_ = &origin;
  try {
    return machine_->call(function, arguments);
  } catch (const Fault& fault) {
    blame_last_expression(fault);
  }
}

void Evaluator::blame_last_expression(const Fault& fault) const {
  rethrow_at(*last_->where, fault,
             (last_->effects & kDrawsDelay) != 0 && !machine_->image().options.ignore_delays);
}

double Evaluator::number(const Expression& expression, Binding binding) {
  const double result = number_of(evaluate(expression, binding));
  if (!std::isfinite(result)) throw InputError(*expression.where, "a delay is not finite");
  return result;
}

void Evaluator::add_tokens(const Term& term, Binding binding, std::vector<Tokens>& tokens) {
  const std::int64_t count = term.count && !term.copies ? evaluate(*term.count, binding).integer()
                                                        : term.copies.value_or(1);
  const Value value = evaluate(term.value, binding);
  double delay = 0;
  for (const Expression& each : term.delays) delay += number(each, binding);
  if (count <= 0) return;

  const std::size_t first = tokens.size();
  const auto add = [&](Value token) {
    Tokens next{token, count, delay};
    if (term.shape >= Term::Shape::timed_token) {
      next = {token[0][0], count, delay + number_of(token[0][1]), token.tag() == kStampedTag};
    }
    Tokens* last = tokens.size() > first ? &tokens.back() : nullptr;
    if (last != nullptr && last->value.bits() == next.value.bits() && last->time == next.time &&
        last->stamped == next.stamped) {
      if (__builtin_add_overflow(last->count, count, &last->count)) {
        throw InputError(*term.value.where, "its number of tokens overflows the limit of 63 bits");
      }
    } else {
      tokens.push_back(next);
    }
  };
  if (term.shape == Term::Shape::token || term.shape == Term::Shape::timed_token) return add(value);
  for (Value rest = value; !rest.is_integer(); rest = rest[1]) add(rest[0]);
}

void Evaluator::add_tokens(const Inscription& inscription, Binding binding,
                           std::vector<Tokens>& tokens) {
  for (const Term& term : inscription.terms) add_tokens(term, binding, tokens);
}

void Evaluator::run(const CodeSegment& code, Binding binding) {
  // Code that only draws delays gives a lone 0 if time is ignored.
  const Value result = evaluate(code.action, binding);
  for (std::size_t i = 0; i < code.outputs.size(); ++i) {
    binding[code.outputs[i]] = code.outputs.size() == 1 || result.is_integer() ? result : result[i];
  }
}

bool Evaluator::match(const Pattern& pattern, Value value, Binding binding) {
  return match(pattern.root, value, binding);
}

bool Evaluator::match(const Pattern::Node& node, Value value, Binding binding) {
  switch (node.kind) {
    case Pattern::Node::Kind::anything:
      return true;
    case Pattern::Node::Kind::constant:
      return equal(node.constant, value);
    case Pattern::Node::Kind::variable:
      if (!node.fields.empty() && !match(node.fields[0], value, binding)) return false;
      if (binding[node.variable]) return equal(binding[node.variable], value);
      if (node.must_be_in != nullptr && !contains(*node.must_be_in, value)) return false;
      binding[node.variable] = value;
      return true;
    default:
      if (value.tag() != node.tag) return false;
      for (std::size_t i = 0; i < node.fields.size(); ++i) {
        if (!match(node.fields[i], value[i], binding)) return false;
      }
      return true;
  }
}

bool Evaluator::contains(const ColourSet& colours, Value value) {
  try {
    return machine_->contains(colours, value);
  } catch (const Fault& fault) {
    rethrow_at({.element = "colour set " + colours.name}, fault);
  }
}

}  // namespace trawl::ml
