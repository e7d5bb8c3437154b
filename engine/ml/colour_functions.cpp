#include <algorithm>
#include <string>
#include <vector>

#include "engine/ml/colours.hpp"
#include "engine/ml/fault.hpp"
#include "engine/ml/library.hpp"

// Each of these functions captures its colour set, and some the number of a part.
namespace trawl::ml {
namespace {

const ColourSet& set_of(const Value* a) { return handled<ColourSet>(a[-1][1]); }
std::int64_t part_of(const Value* a) { return a[-1][2].integer(); }

std::uint64_t finite_size(const ColourSet& colours, const char* function) {
  if (colours.size) return *colours.size;
  throw Fault(colours.name + '.' + function + " needs a finite colour set");
}

[[noreturn]] void fail_illegal(const ColourSet& colours, Value value) {
  throw Fault(colours.show(value) + " is not in the colour set " + colours.name);
}

Value all_colours(Machine& m, const Value* a) {
  Value list = kNil;
  for (std::uint64_t i = finite_size(set_of(a), "all"); i-- > 0;) {
    list = m.heap().cons(set_of(a).at(i, m.heap()), list);
  }
  return list;
}

Value ordinal(Machine& /*m*/, const Value* a) {
  finite_size(set_of(a), "ord");
  const std::optional<std::uint64_t> position = set_of(a).position_of(a[0]);
  if (!position) fail_illegal(set_of(a), a[0]);
  return Value::of(static_cast<std::int64_t>(*position));
}

Value colour_at(Machine& m, const Value* a) {
  const auto position = static_cast<std::uint64_t>(a[0].integer());
  if (position < finite_size(set_of(a), "col")) return set_of(a).at(position, m.heap());
  throw Fault(set_of(a).name + " has no colour number " + std::to_string(a[0].integer()));
}

Value draw_colour(Machine& m, const ColourSet& colours, const std::string& draw) {
  if (colours.size.value_or(0) > 0) {
    return colours.at(colours.size == 1 ? 0 : m.draws(draw).uniform(draw, *colours.size), m.heap());
  }
  if (colours.kind == ColourSet::Kind::real && colours.range) {
    const double low = colours.range->low.real();
    const double fraction = static_cast<double>(m.draws(draw).bits(draw) >> 11) * 0x1p-53;
    return m.heap().real(low + fraction * (colours.range->high.real() - low));
  }
  if (colours.kind != ColourSet::Kind::product && colours.kind != ColourSet::Kind::record) {
    throw Fault(draw + " needs a bounded colour set that is not empty");
  }
  std::vector<Value> fields(colours.parts.size());
  for (const auto& part : colours.parts)
    fields[part.position] = draw_colour(m, *part.colours, draw);
  return m.heap().record(fields);
}

Value multiset_text(Machine& m, const Value* a) {
  const ColourSet& colours = set_of(a);
  std::vector<Value> items = items_of(a[0]);
  std::ranges::sort(items, [&](Value x, Value y) { return colours.order(x, y) < 0; });
  std::string text;
  for (auto run = items.begin(); run != items.end();) {
    const auto end = std::find_if(run, items.end(), [&](Value each) { return !equal(each, *run); });
    text +=
        (text.empty() ? "" : "++\n") + std::to_string(end - run) + '`' + make_string(colours, *run);
    run = end;
  }
  return m.heap().string(text.empty() ? "empty" : text);
}

// A stream is a text with a reference to a place in it.
template <Value (*take)(const ColourSet&, std::string_view&, Heap&)>
Value read_stream(Machine& m, const Value* a) {
  const Value stream = a[0][0];
  std::string_view rest = stream[0].text();
  rest.remove_prefix(std::min<std::size_t>(m.read(stream[1], 0).integer(), rest.size()));
  const Value value = take(set_of(a), rest, m.heap());
  m.write(stream[1], 0, Value::of(std::ssize(stream[0].text()) - std::ssize(rest)));
  return value;
}

Value refuse_output(Machine& /*m*/, const Value* /*a*/) {
  throw Fault("a model may not write files");
}

// The arguments are a multiset for each field, in the order of the fields in a value.
Value cross_product(Machine& m, const Value* a) {
  const std::size_t size = set_of(a).parts.size();
  const Value* multisets = set_of(a).kind == ColourSet::Kind::product ? a : a[0].object().fields();
  if (std::any_of(multisets, multisets + size, [](Value each) { return each.is_integer(); })) {
    return kNil;
  }
  std::vector<Value> rests(multisets, multisets + size);
  Value first;
  Value* last = &first;
  for (std::size_t turned = size; turned > 0;) {
    Object* combination = m.heap().allocate(Object::Kind::record, size);
    std::ranges::transform(rests, combination->fields(), [](Value rest) { return rest[0]; });
    *last = m.heap().cons(Value(combination), kNil);
    last = last->object().fields() + 1;
    for (turned = size; turned > 0; --turned) {
      Value& rest = rests[turned - 1];
      if (rest = rest[1]; !rest.is_integer()) break;
      rest = multisets[turned - 1];
    }
  }
  return first;
}

// set_field record value: the closure for the second argument also captures the record.
Value set_field(Machine& m, const Value* a) {
  static const Function kSecond{1, 2, [](Machine& inner, const Value* b) {
                                  const ColourSet::Part& part = set_of(b).parts[part_of(b)];
                                  if (!inner.contains(*part.colours, b[0]))
                                    fail_illegal(*part.colours, b[0]);
                                  const Value copy = inner.heap().record(
                                      {b[-1][3].object().fields(), set_of(b).parts.size()});
                                  copy.object().fields()[part.position] = b[0];
                                  return copy;
                                }};
  const Value closure = m.heap().tuple({handle_of(&kSecond), a[-1][1], a[-1][2], a[0]});
  closure.object().kind = Object::Kind::closure;
  return closure;
}

}  // namespace

const Scope& colour_functions(const ColourSet& colours, Effects effects, Environment& environment) {
  Types& types = environment.types;
  Scope& scope = environment.new_scope();
  const auto add = [&](const std::string& name, Type* from, Type* to, Native function,
                       std::int64_t part = 0) -> ValueSymbol& {
    ValueSymbol& symbol = scope.values[name] =
        environment.native(types.arrow(from, to), function, {handle_of(&colours), Value::of(part)});
    symbol.effects = effects;
    return symbol;
  };
  // These take a colour whole, even if it is a tuple.
  const auto add_on_colour = [&](const std::string& name, Type* to, Native function,
                                 std::int64_t part = 0) {
    add(name, colours.type, to, function, part);
    environment.image.functions.back().arity = 1;
  };
  Type* colour = colours.type;
  Type* pair = types.tuple({colour, colour});
  Type* multiset = types.list(colour);
  Type* input = environment.library_type("CPN'instream");
  Type* output = environment.library_type("CPN'outstream");

  scope.types["cs"] = {colour};
  scope.values["base"] = {.type = colour, .value = colours.base, .effects = effects};
  add("all", types.unit, multiset, all_colours);
  add("size", types.unit, types.integer, [](Machine& /*m*/, const Value* a) {
    return Value::of(static_cast<std::int64_t>(finite_size(set_of(a), "size")));
  });
  add("col", types.integer, colour, colour_at);
  add("ran", types.unit, colour, [](Machine& m, const Value* a) {
    return draw_colour(m, set_of(a), set_of(a).name + ".ran");
  }).effects |= kDraws;
  add("lt", pair, types.boolean,
      [](Machine& /*m*/, const Value* a) { return truth_value(set_of(a).order(a[0], a[1]) < 0); });
  add("cmp", pair, environment.library_type("order"), [](Machine& /*m*/, const Value* a) {
    return Value::of(1 + std::clamp(set_of(a).order(a[0], a[1]), -1, 1));
  });
  add("mkstr_ms", multiset, types.string, multiset_text);
  add("input", input, colour, read_stream<take_colour>);
  add("input_ms", input, multiset, read_stream<take_multiset>);
  add("output", types.tuple({output, colour}), types.unit, refuse_output);
  add("output_ms", types.tuple({output, multiset}), types.unit, refuse_output);
  add_on_colour("ord", types.integer, ordinal);
  add_on_colour("legal", types.boolean, [](Machine& m, const Value* a) {
    return truth_value(m.contains(set_of(a), a[0]));
  });
  add_on_colour("illegal_msg", types.string, [](Machine& m, const Value* a) {
    return m.heap().string(m.contains(set_of(a), a[0]) ? "" : "out of range");
  });
  add_on_colour("mkstr", types.string, [](Machine& m, const Value* a) {
    return m.heap().string(make_string(set_of(a), a[0]));
  });
  scope.values["mkst_col"] = scope.values["mkstr"];
  scope.values["mkst_ms"] = scope.values["mkstr_ms"];
  scope.values["in"] = scope.values["legal"];

  Fields multisets;
  for (std::int64_t i = 0; i < std::ssize(colours.parts); ++i) {
    const ColourSet::Part& part = colours.parts[i];
    if (colours.kind == ColourSet::Kind::variant && colours.depth > 0) {
      const Native made_by = [](Machine& m, const Value* a) {
        return truth_value(a[0].tag() == part_of(a) && m.contains(set_of(a), a[0]));
      };
      add_on_colour("of_" + part.name, types.boolean, made_by, i);
    } else if (colours.kind == ColourSet::Kind::product ||
               colours.kind == ColourSet::Kind::record) {
      add_on_colour("set_" + part.name, types.arrow(part.colours->type, colour), set_field, i);
      multisets.emplace_back(part.name, types.list(part.colours->type));
    }
  }
  if (!multisets.empty()) add("mult", types.record(multisets), multiset, cross_product);
  return scope;
}

}  // namespace trawl::ml
