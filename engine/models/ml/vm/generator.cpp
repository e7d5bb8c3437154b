#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "engine/models/ml/types/core.hpp"
#include "engine/models/ml/vm/code.hpp"

namespace trawl::ml {
namespace {

using Register = std::int32_t;
using Cores = std::span<Core* const>;
using Jumps = std::vector<std::size_t>;  // instructions whose target is still to come

// As a destination: return the value.
constexpr Register kResult = -1;

std::optional<std::int32_t> small_number(const Core& core) {
  constexpr std::int64_t kMost = std::numeric_limits<std::int32_t>::max();
  if (core.kind != Core::Kind::constant || !core.constant.is_integer()) return std::nullopt;
  const std::int64_t number = core.constant.integer();
  if (number < -kMost || number > kMost) return std::nullopt;
  return static_cast<std::int32_t>(number);
}

bool is_wildcard(const Core& pattern) {
  return pattern.kind == Core::Kind::all_of && pattern.parts.empty();
}

bool is_plain_tuple(const Core& core) {
  return core.kind == Core::Kind::record && core.number == 0 && core.parts.size() > 1;
}

// The size of the tuple that the rules only take apart, or else 1.
std::int32_t spread_size(Cores rules) {
  std::size_t size = 1;
  for (const Core* rule : rules) {
    const Core& pattern = (*rule)[0];
    if (is_wildcard(pattern)) continue;
    if (!is_plain_tuple(pattern) || !pattern.whole) return 1;
    size = pattern.parts.size();
  }
  return static_cast<std::int32_t>(size);
}

Operator operator_of(const Core& core) {
  if (core.kind != Core::Kind::apply || core[0].kind != Core::Kind::constant) return Operator::none;
  const Operator inlined = function_of(core[0].constant).inlined;
  const bool in_order = is_plain_tuple(core[1]) && core[1].positions[0] == 0;
  return inlined == Operator::negation || in_order ? inlined : Operator::none;
}

// Writes the code of one function. Registers are taken and freed like a stack.
class Generator {
 public:
  explicit Generator(Image& image) : image_(image) {}

  Function of_body(const Core& body, const std::vector<LocalId>& parameters) {
    function_.arity = static_cast<std::int32_t>(parameters.size());
    for (const LocalId parameter : parameters) registers_[parameter] = take();
    emit(body, kResult);
    return std::move(function_);
  }

 private:
  struct Closure {
    Register at;
    std::vector<LocalId> captured;
  };

  Register take(std::size_t count = 1) {
    const Register first = free_;
    free_ += static_cast<Register>(count);
    function_.frame_size = std::max(function_.frame_size, free_);
    return first;
  }

  std::size_t put(Op op, std::int32_t a = 0, std::int32_t b = 0, std::int32_t c = 0, int tag = 0) {
    function_.code.push_back({op, static_cast<std::uint16_t>(tag), a, b, c});
    return function_.code.size() - 1;
  }

  void put_constant(Value value, Register to) {
    const std::size_t at = put(Op::constant, to);
    std::memcpy(&function_.code[at].b, &value, sizeof value);
  }

  void land(const Jumps& jumps) {
    for (const std::size_t at : jumps) {
      function_.code[at].a = static_cast<std::int32_t>(function_.code.size() - at - 1);
    }
  }

  void load(LocalId local, Register to) {
    if (const auto own = registers_.find(local); own != registers_.end()) {
      put(Op::move, to, own->second);
      return;
    }
    const auto index = std::ranges::find(captured_, local) - captured_.begin();
    if (index == std::ssize(captured_)) captured_.push_back(local);
    put(Op::field, to, 0, static_cast<std::int32_t>(index + 1));
  }

  Register operand(const Core& core) {
    if (core.kind == Core::Kind::local && registers_.contains(core.number)) {
      return registers_[core.number];
    }
    const Register at = take();
    emit(core, at);
    return at;
  }

  // Evaluates the parts into consecutive new registers.
  Register emit_parts(const Core& core) {
    const Register first = take(core.parts.size());
    for (Register i = 0; i < std::ssize(core.parts); ++i) {
      emit(core[i], first + (core.positions.empty() ? i : core.positions[i]));
    }
    return first;
  }

  void emit(const Core& core, Register to) {
    if (core.is_delay && image_.options.ignore_delays)
      return emit({.kind = Core::Kind::constant, .constant = Value::of(0)}, to);
    const Register mark = free_;
    const Operator inlined = operator_of(core);
    if (core.kind == Core::Kind::apply && inlined == Operator::none) {
      emit_call(core, to);
    } else if (core.kind == Core::Kind::condition) {
      emit_condition(core, to);
    } else if (core.kind == Core::Kind::cases) {
      emit_cases(core, to);
    } else if (core.kind == Core::Kind::block) {
      emit_block(core, to);
    } else if (core.kind == Core::Kind::handle) {
      emit_handle(core, to);
    } else if (core.kind == Core::Kind::raise) {
      put(Op::raise, operand(core[0]));
    } else if (to == kResult) {
      put(Op::leave, operand(core));
    } else if (inlined != Operator::none) {
      emit_operator(core, inlined, to);
    } else {
      emit_value(core, to);
    }
    free_ = mark;
  }

  void emit_value(const Core& core, Register to) {
    const auto size = static_cast<std::int32_t>(core.parts.size());
    if (core.kind == Core::Kind::constant) {
      put_constant(core.constant, to);
    } else if (core.kind == Core::Kind::local) {
      load(core.number, to);
    } else if (core.kind == Core::Kind::select) {
      put(Op::field, to, operand(core[0]), core.positions[0]);
    } else if (core.kind == Core::Kind::function) {
      fill(emit_closure(core, std::nullopt, to));
    } else {
      put(core.kind == Core::Kind::list ? Op::list : Op::record, to, emit_parts(core), size,
          core.number);
    }
  }

  void emit_operator(const Core& core, Operator inlined, Register to) {
    if (inlined > Operator::modulo) {
      Jumps fails;
      branch(core, false, fails);
      put_constant(Value::of(1), to);
      put(Op::jump, 1);
      land(fails);
      put_constant(Value::of(0), to);
      return;
    }
    const Register left = operand(core[1][0]);
    const std::optional<std::int32_t> number = small_number(core[1][1]);
    const int spare_bits = function_of(core[0].constant).spare_bits;
    if (number && inlined <= Operator::subtract) {
      put(Op::add_number, to, left, inlined == Operator::add ? *number : -*number, spare_bits);
      return;
    }
    constexpr Op kOps[] = {Op::add, Op::subtract, Op::multiply, Op::divide, Op::modulo};
    put(kOps[static_cast<int>(inlined) - 1], to, left, operand(core[1][1]), spare_bits);
  }

  // Jumps if the test gives `when`.
  void branch(const Core& test, bool when, Jumps& jumps) {
    const Register mark = free_;
    const Operator inlined = operator_of(test);
    if (test.kind == Core::Kind::constant) {
      if (test.constant.truth() == when) jumps.push_back(put(Op::jump));
    } else if (test.kind == Core::Kind::condition) {
      branch_on_condition(test, when, jumps);
    } else if (inlined == Operator::negation) {
      branch(test[1], !when, jumps);
    } else if (inlined == Operator::equal || inlined == Operator::unequal) {
      jumps.push_back(
          compare(operand(test[1][0]), test[1][1], when == (inlined == Operator::equal)));
    } else if (inlined != Operator::none) {
      Register left = operand(test[1][0]);
      Register right = operand(test[1][1]);
      if (inlined >= Operator::greater) std::swap(left, right);
      const bool strict = inlined == Operator::less || inlined == Operator::greater;
      jumps.push_back(put(strict ? Op::branch_less : Op::branch_at_most, 0, left, right, when));
    } else {
      jumps.push_back(put(Op::branch, 0, operand(test), 0, when));
    }
    free_ = mark;
  }

  // andalso and orelse are conditions with a constant arm, which needs no code.
  void branch_on_condition(const Core& core, bool when, Jumps& jumps) {
    Jumps past;
    const std::size_t arm = core[1].kind == Core::Kind::constant ? 1 : 2;
    if (core[arm].kind == Core::Kind::constant) {
      branch(core[0], arm == 1, core[arm].constant.truth() == when ? jumps : past);
      branch(core[3 - arm], when, jumps);
    } else {
      jumps.push_back(put(Op::branch, 0, operand(core), 0, when));
    }
    land(past);
  }

  std::size_t compare(Register left, const Core& right, bool when) {
    if (const auto number = small_number(right)) {
      return put(Op::branch_number, 0, left, *number, when);
    }
    return put(Op::branch_equal, 0, left, operand(right), when);
  }

  void emit_call(const Core& core, Register to) {
    const Register base = to == free_ - 1 ? to : take();
    emit(core[0], take());
    const bool spread = is_plain_tuple(core[1]);
    if (spread) {
      emit_parts(core[1]);
    } else {
      emit(core[1], take());
    }
    put(to == kResult ? Op::tail_call : Op::call, base,
        spread ? static_cast<std::int32_t>(core[1].parts.size()) : 1);
    if (to != kResult && to != base) put(Op::move, to, base);
  }

  void emit_condition(const Core& core, Register to) {
    Jumps otherwise;
    Jumps done;
    branch(core[0], false, otherwise);
    emit(core[1], to);
    if (to != kResult) done.push_back(put(Op::jump));
    land(otherwise);
    emit(core[2], to);
    land(done);
  }

  void emit_cases(const Core& core, Register to) {
    const Cores rules = Cores(core.parts).subspan(core.number);
    std::vector<Register> subjects;
    const bool spread = core.number == 1 && is_plain_tuple(core[0]) && spread_size(rules) > 1;
    if (spread) {
      subjects.resize(core[0].parts.size());
      for (std::size_t i = 0; i < subjects.size(); ++i) {
        subjects[core[0].positions[i]] = operand(core[0][i]);
      }
    } else {
      for (std::int32_t i = 0; i < core.number; ++i) subjects.push_back(operand(core[i]));
    }
    emit_rules(rules, subjects, spread, to, std::nullopt);
  }

  // With `spread`, the subjects are the fields of the one tuple that the rules match. If no rule
  // fits, it raises the exception in `unhandled`, or else Match.
  void emit_rules(Cores rules, const std::vector<Register>& subjects, bool spread, Register to,
                  std::optional<Register> unhandled) {
    Jumps done;
    for (const Core* rule : rules) {
      const Register mark = free_;
      Jumps fails;
      const Core& row = spread ? (*rule)[0] : *rule;
      for (std::size_t i = 0; i < std::min(subjects.size(), row.parts.size()); ++i) {
        match(row[i], subjects[spread ? row.positions[i] : i], fails);
      }
      emit(*rule->parts.back(), to);
      if (to != kResult) done.push_back(put(Op::jump));
      land(fails);
      free_ = mark;
    }
    if (unhandled) {
      put(Op::raise, *unhandled);
    } else {
      put_raise(Standard::match);
    }
    land(done);
  }

  void put_raise(Standard exception) {
    const Register at = take();
    put_constant(Value::of(static_cast<std::int64_t>(exception)), at);
    put(Op::raise, at);
  }

  Register field_of(Register record, std::int32_t position) {
    const Register at = take();
    put(Op::field, at, record, position);
    return at;
  }

  void match(const Core& pattern, Register subject, Jumps& fails) {
    switch (pattern.kind) {
      case Core::Kind::constant:
        fails.push_back(compare(subject, pattern, false));
        break;
      case Core::Kind::same_as:
        fails.push_back(compare(subject, pattern[0], false));
        break;
      case Core::Kind::variant:
        fails.push_back(put(Op::branch_tag, 0, subject, pattern.number, 0));
        [[fallthrough]];
      case Core::Kind::record:
        for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
          if (is_wildcard(pattern[i])) continue;
          match(pattern[i], field_of(subject, pattern.positions[i]), fails);
        }
        break;
      case Core::Kind::list:
        for (const Core* item : pattern.parts) {
          fails.push_back(put(Op::branch_number, 0, subject, 0, 1));
          match(*item, field_of(subject, 0), fails);
          subject = field_of(subject, 1);
        }
        fails.push_back(put(Op::branch_number, 0, subject, 0, 0));
        break;
      case Core::Kind::contents: {
        const Register base = take(3);
        put_constant(pattern.constant, base + 1);
        put(Op::move, base + 2, subject);
        put(Op::call, base, 1);
        match(pattern[0], base, fails);
        break;
      }
      case Core::Kind::any_of:
        match_any(pattern, subject, fails);
        break;
      case Core::Kind::local:
        registers_[pattern.number] = subject;
        break;
      default:
        for (const Core* part : pattern.parts) match(*part, subject, fails);
    }
  }

  // Whichever alternative fits leaves its variables in the same registers.
  void match_any(const Core& pattern, Register subject, Jumps& fails) {
    const auto count = static_cast<Register>(pattern.positions.size() / pattern.parts.size());
    const Register first = take(count);
    auto local = pattern.positions.begin();
    Jumps fits;
    for (const Core* each : pattern.parts) {
      Jumps next;
      match(*each, subject, next);
      for (Register i = 0; i < count; ++i) load(*local++, first + i);
      fits.push_back(put(Op::jump));
      land(next);
    }
    fails.push_back(put(Op::jump));
    land(fits);
    for (Register i = 0; i < count; ++i) registers_[pattern.positions[i]] = first + i;
  }

  void emit_block(const Core& core, Register to) {
    Jumps fails;
    for (const Core* step : Cores(core.parts).first(core.parts.size() - 1)) {
      if (step->kind == Core::Kind::bind) {
        match((*step)[0], operand((*step)[1]), fails);
      } else {
        emit_recursive(*step);
      }
    }
    emit(*core.parts.back(), to);
    if (fails.empty()) return;
    const Jumps done{put(Op::jump)};
    land(fails);
    put_raise(Standard::bind);
    land(done);
  }

  void emit_recursive(const Core& core) {
    std::vector<Closure> closures;
    for (std::size_t i = 0; i < core.parts.size(); i += 2) {
      const LocalId self = core[i].number;
      closures.push_back(emit_closure(core[i + 1], self, registers_[self] = take()));
    }
    for (const Closure& closure : closures) fill(closure);
  }

  Closure emit_closure(const Core& core, std::optional<LocalId> self, Register to) {
    Generator inner(image_);
    if (self) inner.registers_[*self] = 0;
    std::vector<Register> arguments(inner.function_.arity = spread_size(core.parts));
    for (Register& argument : arguments) argument = inner.take();
    inner.emit_rules(core.parts, arguments, arguments.size() > 1, kResult, std::nullopt);
    const Value bare = image_.closure(std::move(inner.function_));
    put_constant(inner.captured_.empty() ? bare : bare[0], to);
    if (!inner.captured_.empty()) {
      put(Op::closure, to, static_cast<std::int32_t>(inner.captured_.size()));
    }
    return {to, std::move(inner.captured_)};
  }

  void fill(const Closure& closure) {
    const Register mark = free_;
    for (std::int32_t i = 0; i < std::ssize(closure.captured); ++i, free_ = mark) {
      put(Op::capture, closure.at, i + 1,
          operand({.kind = Core::Kind::local, .number = closure.captured[i]}));
    }
  }

  void emit_handle(const Core& core, Register to) {
    const Register caught = take();
    const Jumps handler{put(Op::enter_handler, 0, caught)};
    emit(core[0], to == kResult ? caught : to);
    put(Op::leave_handler);
    if (to == kResult) put(Op::leave, caught);
    const Jumps done{put(Op::jump)};
    land(handler);
    emit_rules(Cores(core.parts).subspan(1), {caught}, false, to, caught);
    land(done);
  }

  Image& image_;
  Function function_;
  std::unordered_map<LocalId, Register> registers_;
  std::vector<LocalId> captured_;
  Register free_ = 1;
};

}  // namespace

Value generate(const Core& body, const std::vector<LocalId>& parameters, Image& image) {
  return image.closure(Generator(image).of_body(body, parameters));
}

}  // namespace trawl::ml
