#include "engine/models/ml/references.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>
#include <unordered_set>

#include "engine/models/ml/colours/inferred_colours.hpp"
#include "engine/models/ml/types/environment.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::ml {
namespace {

using Cells = std::set<Object*>;

bool is_object_of(Object::Kind kind, Value value) {
  return value && !value.is_integer() && value.object().kind == kind;
}

// The cells that some code and data can reach.
class CellSearch {
 public:
  CellSearch(Value start, Environment& environment)
      : contents_(environment.library_value("CPN'contents").value),
        assign_(environment.library_value("CPN'assign").value),
        update_(environment.library_value("CPN'update").value),
        increment_(environment.library_value("inc").value),
        decrement_(environment.library_value("dec").value),
        pending_{start} {
    while (!pending_.empty()) {
      const Value value = pending_.back();
      pending_.pop_back();
      visit(value);
    }
    read.insert(passed_.begin(), passed_.end());
    if (can_assign_) assigned.insert(passed_.begin(), passed_.end());
    // Whether a sum overflows can then steer the code.
    for (const auto& [from, to] : feeds) {
      if (handles_) read.insert(from);
    }
  }

  Cells touched, read, assigned;
  std::set<std::pair<Object*, Object*>> feeds;

 private:
  using Code = std::span<const Instruction>;

  static Value constant_in(const Instruction& instruction) {
    if (instruction.op != Op::constant) return {};
    return std::bit_cast<Value>(std::array{instruction.b, instruction.c});
  }
  static bool is_call(const Instruction& each) {
    return each.op == Op::call || each.op == Op::tail_call;
  }
  static bool skips(const Instruction& each) {
    return (each.op >= Op::jump && each.op <= Op::branch_at_most) || each.op == Op::enter_handler;
  }
  bool is_writer(Value value) const {
    return value.bits() == assign_.bits() || value.bits() == update_.bits();
  }

  void visit(Value value) {
    if (!value || value.is_integer()) return;
    Object& object = value.object();
    if (object.kind == Object::Kind::real || object.kind == Object::Kind::string) return;
    if (object.kind == Object::Kind::cells) {
      passed_.insert(&object);
      return touch(object);
    }
    if (!seen_.insert(&object).second) return;
    can_assign_ |= is_writer(value);
    if (object.kind == Object::Kind::closure) scan(function_of(value));
    pending_.insert(pending_.end(), object.fields(), object.fields() + object.size);
  }

  void touch(Object& cells) {
    if (touched.insert(&cells).second)
      pending_.insert(pending_.end(), cells.fields(), cells.fields() + cells.size);
  }

  // Where the assignment whose right side starts at `from` is made, if that side only computes.
  std::size_t end_of_plain_assignment(Code code, std::size_t from, std::int32_t frame) const {
    std::map<std::int32_t, Value> constants;  // by register
    for (std::size_t at = from; at < code.size(); ++at) {
      const Instruction& each = code[at];
      if (is_call(each)) {
        if (each.a == frame) return at;
        const Value callee = constants[each.a + 1];
        if (!is_object_of(Object::Kind::closure, callee) || is_writer(callee) ||
            function_of(callee).native == nullptr)
          break;
      } else if (each.op >= Op::jump) {
        break;
      }
      constants[each.a] = constant_in(each);
    }
    return 0;
  }

  void scan(const Function& function) {
    if (!seen_.insert(&function).second) return;
    const Code code = function.code;
    std::set<std::size_t> landings;
    for (std::size_t at = 0; at < code.size(); ++at) {
      if (skips(code[at])) landings.insert(at + 1 + code[at].a);
    }
    Value last;
    Object* target = nullptr;  // of the plain assignment that lasts until `end`
    for (std::size_t at = 0, end = 0; at < code.size(); ++at) {
      handles_ |= code[at].op == Op::enter_handler;
      if (code[at].op == Op::closure) scan(handled<Function>(last));
      if (code[at].op != Op::constant) continue;
      last = constant_in(code[at]);
      const bool follows = at > 0 && code[at - 1].a + 1 == code[at].a && !landings.contains(at);
      const std::int64_t callee = follows ? constant_in(code[at - 1]).bits() : 0;
      const std::int32_t frame = code[at].a - 2;
      const bool is_argument =
          at + 1 < code.size() && is_call(code[at + 1]) && code[at + 1].a == frame;
      if (callee == assign_.bits() && is_argument) {  // both sides of := are constants
        touch(last[0].object());
        assigned.insert(&last[0].object());
        pending_.push_back(last[1]);
        continue;
      }
      if (!is_object_of(Object::Kind::cells, last)) {
        pending_.push_back(last);
        continue;
      }
      Object* cell = &last.object();
      touch(*cell);
      if (callee == contents_.bits() && is_argument) {
        if (at < end) feeds.emplace(cell, target);
        if (at >= end) read.insert(cell);
      } else if ((callee == increment_.bits() || callee == decrement_.bits()) && is_argument) {
        assigned.insert(cell);
        feeds.emplace(cell, cell);
      } else if (callee == assign_.bits() && starts_second_argument(code, at + 1, frame)) {
        assigned.insert(target = cell);
        end = end_of_plain_assignment(code, at + 1, frame);
      } else {
        passed_.insert(cell);
      }
    }
  }

  // Whether the first argument stays in its register, untouched, until the call in that frame.
  static bool starts_second_argument(Code code, std::size_t from, std::int32_t frame) {
    for (const Instruction& each : code.subspan(from)) {
      if (is_call(each) && each.a == frame) return true;
      if (skips(each) || each.op == Op::leave_handler) continue;
      if (each.a >= frame && each.a <= frame + 2) break;
    }
    return false;
  }

  Value contents_, assign_, update_, increment_, decrement_;
  std::vector<Value> pending_;
  std::unordered_set<const void*> seen_;
  Cells passed_;
  bool can_assign_ = false, handles_ = false;
};

// Finds a name and a type for cells, by following the types of declared values.
class CellNamer {
 public:
  struct Found {
    std::string name;
    Type* type;
  };

  explicit CellNamer(Environment& environment) : types_(environment.types) {
    // A reference's own name is better than its place in another value.
    for (const auto& [name, type, value] : environment.declared_data) {
      if (value.object().kind == Object::Kind::cells) add(name, type, value);
    }
    for (const auto& [name, type, value] : environment.declared_data) follow(name, type, value, 0);
  }

  std::map<Object*, Found> found;
  std::vector<Object*> order;  // the same in every process

 private:
  void add(const std::string& name, Type* type, Value cells) {
    if (found.emplace(&cells.object(), Found{name, resolved(type)}).second)
      order.push_back(&cells.object());
  }

  void follow(const std::string& name, Type* of, Value value, unsigned depth) {
    constexpr unsigned kDeepest = 100;
    const Type& type = *resolved(of);
    if (value.is_integer() || depth == kDeepest || !seen_.insert(&value.object()).second) return;
    const auto item = [&](std::size_t index, Value each) {
      follow(name + '.' + std::to_string(index), type.parts[0], each, depth + 1);
    };
    if (type.kind == Type::Kind::record) {
      for (std::size_t i = 0; i < type.parts.size(); ++i)
        follow(name + '.' + type.labels[i], type.parts[i], value[i], depth + 1);
    } else if (type.kind != Type::Kind::named) {
      return;
    } else if (type.name == types_.list_name) {
      for (std::size_t i = 0; !value.is_integer(); value = value[1]) item(i++, value[0]);
    } else if (type.name == types_.reference_name || type.name == types_.array_name ||
               type.name == types_.vector_name) {
      if (type.name != types_.vector_name) add(name, of, value);
      for (std::size_t i = 0; i < value.object().size; ++i) item(i, value[i]);
    } else if (static_cast<std::size_t>(value.tag()) < type.name->constructors.size()) {
      follow(name, constructor_argument(type, value.tag(), types_), value[0], depth + 1);
    }
  }

  Types& types_;
  std::unordered_set<const Object*> seen_;
};

bool may_touch_cells(const Expression& expression) {
  return (expression.effects & (kAssigns | kReadsReference)) != 0;
}

// A token's membership is tested once for all states.
Cells read_by_subsets(Environment& environment) {
  Cells cells;
  for (const ColourSet& colours : environment.colour_sets) {
    if (colours.predicate && !colours.size)
      cells.merge(CellSearch(colours.predicate, environment).touched);
  }
  return cells;
}

}  // namespace

StoredReferences store_references(std::span<const Expression* const> steps,
                                  Environment& environment) {
  Cells assigned;
  for (const Expression* each : steps) {
    if (may_touch_cells(*each)) assigned.merge(CellSearch(each->function, environment).assigned);
  }
  if (assigned.empty()) return {};
  const Cells tested = read_by_subsets(environment);
  const CellNamer namer(environment);
  InferredColours inferred(environment);
  Image& image = environment.image;
  StoredReferences stored;
  std::map<std::string, int> uses{{"time", 1}};
  for (Object* cells : namer.order) {
    if (!assigned.contains(cells) || cells->size == 0) continue;
    auto [name, type] = namer.found.at(cells);
    const ColourSet* colours = type->parts.empty() ? nullptr : inferred.of(type->parts[0]);
    const char* obstacle =
        colours == nullptr                   ? "whose contents cannot be compared"
        : tested.contains(cells)             ? "which decides what a subset colour set holds"
        : image.broken_cells.contains(cells) ? "which a broken declaration might have changed"
        : stored.list.size() == UINT16_MAX   ? "and a state holds at most 65535 references"
                                             : nullptr;
    if (obstacle != nullptr) {
      image.unstored_cells[cells] = "'" + name + "', " + obstacle;
      continue;
    }
    if (const int number = ++uses[name]; number > 1) name += '\'' + std::to_string(number);
    const bool is_array = type->name == environment.types.array_name;
    stored.list.push_back(
        {name, is_array ? inferred.tuple(*colours, cells->size) : colours,
         is_array ? image.heap.record({cells->fields(), cells->size}) : cells->fields()[0]});
    image.stored_cells.push_back({name, is_array});
    cells->tag = stored.list.size();
  }
  stored.assigns_others = stored.list.size() < assigned.size();
  return stored;
}

ReferenceUse reference_use(const Expression& expression, Environment& environment) {
  if (environment.image.stored_cells.empty() || !may_touch_cells(expression)) return {};
  const CellSearch search(expression.function, environment);
  const auto numbers = [](const Cells& cells) {
    std::vector<std::uint32_t> stored;
    for (const Object* each : cells) {
      if (each->tag != 0) insert_sorted(stored, each->tag - 1U);
    }
    return stored;
  };
  ReferenceUse use{numbers(search.touched), numbers(search.assigned), numbers(search.read)};
  for (const auto& [from, to] : search.feeds) {
    if (from->tag != 0 && to->tag != 0) use.feeds.emplace_back(from->tag - 1, to->tag - 1);
    if (from->tag != 0 && to->tag == 0) insert_sorted(use.read, from->tag - 1U);
  }
  return use;
}

}  // namespace trawl::ml
