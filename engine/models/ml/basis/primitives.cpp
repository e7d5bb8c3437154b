#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/syntax/lexer.hpp"
#include "engine/models/ml/vm/machine.hpp"

namespace trawl::ml {
namespace {

constexpr Primitive inlined(std::string_view name, std::string_view type, Operator which) {
  return {name, type, nullptr, 0, which};
}

template <class Operation>
Value on_bits(Machine& /*machine*/, const Value* a) {
  return Value::of(Operation()(a[0].integer(), a[1].integer()));
}

// For a function that has a version for each width of integers.
Value sized_result(Machine& m, const Value* a, std::int64_t number) {
  return m.integer(number, function_of(a[-1]).spare_bits);
}

Value to_integer(Machine& m, double whole) {
  if (std::isnan(whole)) return m.raise(Standard::domain);
  if (whole < -0x1p62 || whole >= 0x1p62) return m.raise(Standard::overflow);
  return Value::of(static_cast<std::int64_t>(whole));
}

Value model_time(Machine& m, double time) {
  return m.image().options.real_time ? m.heap().real(time) : to_integer(m, std::floor(time));
}

// An integer stays exact, which it would not as a double.
Value as_time(Machine& m, Value number) {
  return number.is_integer() && !m.image().options.real_time ? number
                                                             : model_time(m, number_of(number));
}

Value timed_token(Machine& m, std::int64_t tag, Value token, Value number) {
  const Value time = as_time(m, number);
  if (time && number_of(time) != number_of(number)) {
    throw Fault("the net's time is an integer, but a time is not whole");
  }
  if (!time) return time;
  const Value pair = m.heap().tuple({token, time});
  if (tag == kDelayedTag) pair.object().tag = kDelayedPairTag;
  return m.heap().variant(tag, pair);
}

Value append(Machine& m, const Value* a) {
  if (a[1].is_integer()) return a[0];
  Value first;
  Value* last = &first;
  for (Value rest = a[0]; !rest.is_integer(); rest = rest[1]) {
    *last = m.heap().cons(rest[0], kNil);
    last = last->object().fields() + 1;
  }
  *last = a[1];
  return first;
}

Value copies(Machine& m, const Value* a) {
  Value list = kNil;
  for (std::int64_t i = 0; i < a[0].integer(); ++i) list = m.heap().cons(a[1], list);
  return list;
}

// Removes the first occurrences and keeps the order, since a multiset is also a list.
Value difference(Machine& m, const Value* a) {
  std::vector<Value> removed = items_of(a[1]);
  std::ranges::sort(removed, value_before);
  std::vector<std::ptrdiff_t> taken(removed.size());  // of each run of equal values, at its start
  std::size_t missing = removed.size();
  std::vector<Value> kept;
  Value rest = a[0];
  for (; missing > 0 && !rest.is_integer(); rest = rest[1]) {
    const auto [first, last] =
        std::equal_range(removed.begin(), removed.end(), rest[0], value_before);
    if (first == last || taken[first - removed.begin()] == last - first) {
      kept.push_back(rest[0]);
    } else {
      ++taken[first - removed.begin()];
      --missing;
    }
  }
  m.charge(removed.size() + kept.size());
  return missing > 0 ? m.raise(Standard::subtract) : m.heap().list(kept, rest);
}

Value sequence_of(Machine& m, Object::Kind kind, Value list) {
  const std::vector<Value> items = items_of(list);
  Object* object = m.heap().allocate(kind, items.size());
  std::ranges::copy(items, object->fields());
  return Value(object);
}

bool is_index(Value sequence, Value index) {
  return index.integer() >= 0 && index.integer() < sequence.object().size;
}

Value size_of(Machine& /*machine*/, const Value* a) { return Value::of(a[0].object().size); }
Value unchanged(Machine& /*machine*/, const Value* a) { return a[0]; }

constexpr std::string_view kArithmetic = "'number * 'number -> 'number";
constexpr std::string_view kComparison = "'ordered * 'ordered -> bool";
constexpr std::string_view kOnIntegers = "'integer * 'integer -> 'integer";

const Primitive kPrimitives[] = {
    inlined("add", kArithmetic, Operator::add),
    inlined("subtract", kArithmetic, Operator::subtract),
    inlined("multiply", kArithmetic, Operator::multiply),
    inlined("div", kOnIntegers, Operator::divide),
    inlined("mod", kOnIntegers, Operator::modulo),
    inlined("equal", "''a * ''a -> bool", Operator::equal),
    inlined("unequal", "''a * ''a -> bool", Operator::unequal),
    inlined("less", kComparison, Operator::less),
    inlined("atMost", kComparison, Operator::at_most),
    inlined("greater", kComparison, Operator::greater),
    inlined("atLeast", kComparison, Operator::at_least),
    inlined("not", "bool -> bool", Operator::negation),

    {"negate", "'number -> 'number",
     [](Machine& m, const Value* a) {
       return a[0].is_integer() ? sized_result(m, a, -a[0].integer()) : m.heap().real(-a[0].real());
     }},
    {"abs", "'number -> 'number",
     [](Machine& m, const Value* a) {
       return a[0].is_integer() ? sized_result(m, a, std::abs(a[0].integer()))
                                : m.heap().real(std::fabs(a[0].real()));
     }},
    {"real", "'number -> real",
     [](Machine& m, const Value* a) { return m.heap().real(number_of(a[0])); }},
    {"resize", "CPN'large -> 'integer",
     [](Machine& m, const Value* a) { return sized_result(m, a, a[0].integer()); }},
    {"whole", "real -> CPN'large",
     [](Machine& m, const Value* a) { return to_integer(m, a[0].real()); }},

    {"andb", kOnIntegers, on_bits<std::bit_and<>>},
    {"orb", kOnIntegers, on_bits<std::bit_or<>>},
    {"xorb", kOnIntegers, on_bits<std::bit_xor<>>},
    {"word", "CPN'large -> word", unchanged},
    {"wordToInt", "word -> CPN'large", unchanged},
    {"ord", "char -> int", unchanged},
    {"chr", "int -> char",
     [](Machine& m, const Value* a) {
       return a[0].integer() < 0 || a[0].integer() > 255 ? m.raise(Standard::chr) : a[0];
     }},

    {"append", "'a list * 'a list -> 'a list", append},
    {"length", "'a list -> int",
     [](Machine& m, const Value* a) {
       const std::int64_t length = length_of(a[0]);
       m.charge(length);
       return Value::of(length);
     }},
    {"copies", "int * 'a -> 'a list", copies},
    {"difference", "''a list * ''a list -> ''a list", difference},

    {"contents", "'a ref -> 'a", [](Machine& m, const Value* a) { return m.read(a[0], 0); },
     kReadsReference},
    {"assign", "'a ref * 'a -> unit",
     [](Machine& m, const Value* a) {
       m.write(a[0], 0, a[1]);
       return kUnit;
     },
     kAssigns},
    {"array", "'a list -> 'a array",
     [](Machine& m, const Value* a) { return sequence_of(m, Object::Kind::cells, a[0]); }},
    {"arrayLength", "'a array -> int", size_of},
    {"arraySub", "'a array * int -> 'a",
     [](Machine& m, const Value* a) {
       return is_index(a[0], a[1]) ? m.read(a[0], a[1].integer()) : m.raise(Standard::subscript);
     },
     kReadsReference},
    {"update", "'a array * int * 'a -> unit",
     [](Machine& m, const Value* a) {
       if (!is_index(a[0], a[1])) return m.raise(Standard::subscript);
       m.write(a[0], a[1].integer(), a[2]);
       return kUnit;
     },
     kAssigns},
    {"vector", "'a list -> 'a vector",
     [](Machine& m, const Value* a) { return sequence_of(m, Object::Kind::record, a[0]); }},
    {"vectorLength", "'a vector -> int", size_of},
    {"vectorSub", "'a vector * int -> 'a",
     [](Machine& m, const Value* a) {
       return is_index(a[0], a[1]) ? a[0][a[1].integer()] : m.raise(Standard::subscript);
     }},
    {"size", "string -> int", size_of},

    {"time", "unit -> time",
     [](Machine& m, const Value* /*a*/) {
       m.effects |= kReadsTime;
       return model_time(m, m.time);
     },
     kReadsTime},
    {"toTime", "'time -> time", [](Machine& m, const Value* a) { return as_time(m, a[0]); }},
    {"at", "'a * 'time -> 'a timed",
     [](Machine& m, const Value* a) { return timed_token(m, kStampedTag, a[0], a[1]); }},
    {"after", "'a * 'time -> 'a timed",
     [](Machine& m, const Value* a) { return timed_token(m, kDelayedTag, a[0], a[1]); }},
    {"inst", "unit -> int",
     [](Machine& m, const Value* /*a*/) {
       m.effects |= kReadsInstance;
       return Value::of(m.instance);
     },
     kReadsInstance},
    {"step", "unit -> CPN'large",
     [](Machine& m, const Value* /*a*/) {
       return Value::of(
           m.simulation("step () counts the steps of a run, which is no part of the marking")
               .steps_taken());
     },
     kReadsRun},
    {"statistic", "int * int -> real",
     [](Machine& m, const Value* a) {
       return m.heap().real(m.simulation("only a simulation has statistics")
                                .statistic(a[0].integer(), a[1].integer()));
     },
     kReadsRun},
    {"stop", "string -> unit",
     [](Machine& m, const Value* a) {
       m.simulation("it stops a simulation, which is no step of the net")
           .stop(from_ml_string(a[0].text()));
       return kUnit;
     },
     kStops},
    {"exnName", "exn -> string",
     [](Machine& m, const Value* a) { return m.heap().string(m.image().exceptions[a[0].tag()]); }},
    {"refuse", "string -> 'a",
     [](Machine& /*m*/, const Value* a) -> Value { throw Fault(from_ml_string(a[0].text())); }},
};

}  // namespace

std::vector<Value> items_of(Value list) {
  std::vector<Value> items;
  for (; !list.is_integer(); list = list[1]) items.push_back(list[0]);
  return items;
}

const Primitive* find_primitive(std::string_view name) {
  for (const auto table : {std::span<const Primitive>(kPrimitives), math_primitives(),
                           text_primitives(), random_primitives()}) {
    const auto found = std::ranges::find(table, name, &Primitive::name);
    if (found != table.end()) return &*found;
  }
  return nullptr;
}

}  // namespace trawl::ml
