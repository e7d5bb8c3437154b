#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/types/elaborator.hpp"

namespace trawl::ml {

Elaborator::Elaborator(Environment& environment)
    : environment_(environment), types_(environment.types) {
  types_.renew_budget();
}

Core* Elaborator::make(Core::Kind kind, std::vector<Core*> parts, std::int32_t number) {
  Core& core = cores_.emplace_back(Core{kind, std::move(parts), number});
  if (kind == Core::Kind::record || kind == Core::Kind::variant) {
    core.positions.resize(core.parts.size());
    std::iota(core.positions.begin(), core.positions.end(), 0);
  }
  return &core;
}

Core* Elaborator::constant(Value value) {
  return &cores_.emplace_back(Core{.kind = Core::Kind::constant, .constant = value});
}

Core* Elaborator::tuple(std::vector<Core*> items) {
  return items.empty() ? constant(kUnit) : make(Core::Kind::record, std::move(items));
}

// A record or list of constants is built once.
Core* Elaborator::folded(Core* core) {
  if (core->kind == Core::Kind::constant) return core;
  std::vector<Value> values(core->parts.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((*core)[i].kind != Core::Kind::constant || is_sized((*core)[i].constant)) return core;
    values[core->positions.empty() ? i : core->positions[i]] = (*core)[i].constant;
  }
  Heap& heap = environment_.image.heap;
  return constant(core->kind == Core::Kind::list ? heap.list(values)
                                                 : heap.record(values, core->number));
}

void Elaborator::require(const Syntax& at, Type* found, Type* wanted) {
  if (types_.unify(found, wanted)) return;
  throw TextFault(
      at.offset, "this has type " + show_type(found) + ", but " + show_type(wanted) + " is needed");
}

Core* Elaborator::check(const Syntax& expression, Type* wanted, const Scope& scope) {
  const Typed typed = infer(expression, scope);
  require(expression, typed.type, wanted);
  return typed.core;
}

Typed Elaborator::infer(const Syntax& expression, const Scope& scope) {
  switch (expression.kind) {
    case Kind::name:
      return use(environment_.value(scope, expression.text, expression.offset));
    case Kind::tuple:
    case Kind::record: {
      std::vector<Typed> fields;
      fields.reserve(expression.parts.size());
      for (const Syntax* part : expression.parts) fields.push_back(infer(*part, scope));
      const Typed whole = record(expression, fields);
      return {folded(whole.core), whole.type};
    }
    case Kind::field:
      return infer(expression[0], scope);
    case Kind::list:
      return list(expression, scope);
    case Kind::apply:
      return application(expression, scope);
    case Kind::typed: {
      Type* type = type_of(expression[1], scope);
      return {check(expression[0], type, scope), type};
    }
    case Kind::selector: {
      const Typed subject{new_local(), fresh()};
      const Typed field = selection(expression, subject);
      return {make(Core::Kind::function, {make(Core::Kind::rule, {subject.core, field.core})}),
              types_.arrow(subject.type, field.type)};
    }
    case Kind::function: {
      Type* type = fresh();
      return {function(expression, type, scope), type};
    }
    case Kind::loop:
      return loop(expression, scope);
    case Kind::let:
    case Kind::sequence:
      return block(expression, scope);
    default:
      return expression.parts.empty() ? literal(expression) : control(expression, scope);
  }
}

Typed Elaborator::literal(const Syntax& syntax) {
  Heap& heap = environment_.image.heap;
  if (syntax.kind == Kind::real) return {constant(heap.real(syntax.real)), types_.real};
  if (syntax.kind == Kind::string) {
    if (notes_branches()) environment_.branches.add_word(syntax.text);
    return {constant(heap.string(syntax.text)), types_.string};
  }
  Core* core = constant(Value::of(syntax.integer));
  if (syntax.kind != Kind::integer) {
    return {core, syntax.kind == Kind::word ? types_.word : types_.character};
  }
  Type* type = types_.variable(level_, false, kIntegerClass);
  sized_.push_back({core, type, syntax.offset});
  return {core, type};
}

Typed Elaborator::use(const ValueSymbol& symbol) {
  effects |= symbol.effects;
  Type* type = types_.instantiate(symbol.type, level_, instances_);
  if (symbol.kind == ValueSymbol::Kind::local) {
    return {make(Core::Kind::local, {}, symbol.number), type};
  }
  if (symbol.stamp) return {stamped_exception(symbol), type};
  Core* core = constant(symbol.value);
  if (is_sized(symbol.value)) sized_.push_back({core, resolved(type)->parts[1]});
  return {core, type};
}

// Its values hold the stamp after the argument, which is () if it takes none.
Core* Elaborator::stamped_exception(const ValueSymbol& symbol) {
  const bool bare = symbol.value.is_integer();
  Core* argument = bare ? constant(kUnit) : new_local();
  Core* made = make(Core::Kind::record, {argument, make(Core::Kind::local, {}, *symbol.stamp)},
                    symbol.number);
  return bare ? made : make(Core::Kind::function, {make(Core::Kind::rule, {argument, made})});
}

// For expressions and patterns alike.
Typed Elaborator::record(const Syntax& syntax, const std::vector<Typed>& fields) {
  std::vector<Core*> cores;
  Fields labelled;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    cores.push_back(fields[i].core);
    labelled.emplace_back(syntax.kind == Kind::tuple ? std::to_string(i + 1) : syntax[i].text,
                          fields[i].type);
  }
  Core* core = tuple(std::move(cores));
  const bool flexible = syntax.integer != 0;
  Type* type = flexible ? types_.flexible_record(labelled, level_) : types_.record(labelled);
  if (const auto twice = std::ranges::adjacent_find(type->labels); twice != type->labels.end()) {
    throw TextFault(syntax.offset, "the label " + *twice + " appears twice");
  }
  core->whole = !flexible;
  if (flexible) {
    if (fields.empty()) core = make(Core::Kind::all_of);
    flexible_.push_back({core, type, &syntax});
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    core->positions[i] = static_cast<std::int32_t>(field_position(*type, labelled[i].first));
  }
  return {core, type};
}

Typed Elaborator::list(const Syntax& syntax, const Scope& scope) {
  Type* item = fresh();
  Core* core = make(Core::Kind::list);
  for (const Syntax* part : syntax.parts) core->parts.push_back(check(*part, item, scope));
  return {folded(core), types_.list(item)};
}

Typed Elaborator::selection(const Syntax& selector, Typed subject) {
  Core* core = make(Core::Kind::select, {subject.core});
  const Type& known = *resolved(subject.type);
  const std::size_t position = field_position(known, selector.text);
  core->positions = {static_cast<std::int32_t>(position)};
  if (known.kind == Type::Kind::record && position < known.labels.size() &&
      known.labels[position] == selector.text) {
    return {core, known.parts[position]};
  }
  Type* field = fresh();
  require(selector, subject.type, types_.flexible_record({{selector.text, field}}, level_));
  flexible_.push_back({core, subject.type, &selector});
  return {core, field};
}

void Elaborator::finish() {
  settle_widths();
  for (const auto& [core, type, syntax] : std::exchange(flexible_, {})) {
    const Type& known = *resolved(type);
    if (known.kind != Type::Kind::record) {
      throw TextFault(syntax->offset, "the other fields of " + show_type(type) +
                                          " are not known; give the record's type");
    }
    for (std::size_t i = 0; i < core->positions.size(); ++i) {
      const Syntax& field = syntax->kind == Kind::selector ? *syntax : (*syntax)[i];
      core->positions[i] = static_cast<std::int32_t>(field_position(known, field.text));
    }
  }
}

Value Elaborator::run(const Core& core) {
  finish();
  if (core.kind == Core::Kind::constant) return core.constant;
  return environment_.machine.call(generate(core, {}, environment_.image), {});
}

Typed Elaborator::application(const Syntax& syntax, const Scope& scope) {
  if (syntax[0].kind == Kind::selector) return selection(syntax[0], infer(syntax[1], scope));
  const Typed function = infer(syntax[0], scope);
  const auto is_library = [&](const char* name) {
    return function.core->constant.bits() == environment_.library_value(name).value.bits();
  };
  const std::string_view name = syntax[0].kind == Kind::name ? syntax[0].text : std::string_view();
  const bool delays = syntax[1].kind == Kind::tuple && syntax[1].parts.size() == 2 &&
                      (name == "@" ? is_library("@") : name.starts_with("@+") && is_library("@+"));
  if (!delays) return apply(syntax, function, infer(syntax[1], scope), scope);

  const Typed tokens = infer(syntax[1][0], scope);
  const Effects before = std::exchange(effects, 0);
  const Typed delay = infer(syntax[1][1], scope);
  // @ may also append a list.
  const Type& right = *resolved(delay.type);
  const bool is_time = name != "@" || is_integer(right) || right.name == types_.real->name;
  delay.core->is_delay = is_time && (effects & kAssigns) == 0;
  if (delay.core->is_delay && (effects & kDraws) != 0) effects |= kDrawsDelay;
  effects |= before;
  return apply(syntax, function, record(syntax[1], {tokens, delay}), scope);
}

Typed Elaborator::apply(const Syntax& syntax, Typed function, Typed argument, const Scope& scope) {
  const ValueSymbol* constructor =
      syntax[0].kind == Kind::name ? environment_.find_value(scope, syntax[0].text, 0) : nullptr;
  if (constructor != nullptr && (!constructor->is_constructor() || constructor->stamp)) {
    constructor = nullptr;
  }
  // In CPN ML, @ stamps a token. Code written as Standard ML appends lists with it.
  if (constructor != nullptr && syntax[0].text == "@" && is_tuple(*resolved(argument.type))) {
    const Type& pair = *resolved(argument.type);
    const Type& right = *resolved(pair.parts[1]);
    const bool appends = right.name == types_.list_name ||
                         (right.kind == Type::Kind::variable && right.classes == 0 &&
                          resolved(pair.parts[0])->name == types_.list_name);
    function = use(environment_.library_value(appends ? "^^" : "CPN'at"));
    constructor = nullptr;
  }
  if (resolved(function.type)->kind != Type::Kind::arrow &&
      !types_.unify(function.type, types_.arrow(fresh(), fresh()))) {
    throw TextFault(syntax.offset, "this has type " + show_type(function.type) +
                                       " and is no function, but an argument follows it");
  }
  const Type& arrow = *resolved(function.type);
  if (!types_.unify(arrow.parts[0], argument.type)) {
    throw TextFault(syntax[0].offset,
                    (syntax[0].kind == Kind::name ? syntax[0].text : "this function") + " takes " +
                        show_type(arrow.parts[0]) + ", but is given " + show_type(argument.type));
  }
  Core* core = nullptr;
  if (constructor != nullptr && constructor->kind == ValueSymbol::Kind::constructor) {
    core = folded(make(Core::Kind::record, {argument.core}, constructor->number));
  } else if (constructor != nullptr && constructor->kind == ValueSymbol::Kind::cons &&
             argument.core->kind == Core::Kind::record) {
    core = argument.core;
    core->number = constructor->number;
  } else {
    core = make(Core::Kind::apply, {function.core, argument.core});
    note_if_comparison(syntax, *core, argument.type);
  }
  return {core, arrow.parts[1]};
}

Typed Elaborator::control(const Syntax& syntax, const Scope& scope) {
  if (syntax.kind == Kind::raise) {
    return {make(Core::Kind::raise, {check(syntax[0], types_.exception, scope)}), fresh()};
  }
  if (syntax.kind == Kind::cases || syntax.kind == Kind::handle) {
    const bool cases = syntax.kind == Kind::cases;
    const Typed subject = infer(syntax[0], scope);
    Core* core = make(cases ? Core::Kind::cases : Core::Kind::handle, {subject.core}, 1);
    Type* result = cases ? fresh() : subject.type;
    add_rules(*core, Parts(syntax.parts).subspan(1), {cases ? subject.type : types_.exception},
              result, scope);
    return {core, result};
  }
  Core* test = check(syntax[0], types_.boolean, scope);
  if (syntax.kind == Kind::condition) {
    const Typed then = infer(syntax[1], scope);
    Core* first = noted(then.core, syntax[1], "then");
    Core* second = noted(check(syntax[2], then.type, scope), syntax[2], "else");
    return {make(Core::Kind::condition, {test, first, second}), then.type};
  }
  Core* right = check(syntax[1], types_.boolean, scope);
  if (syntax.kind == Kind::or_else && notes_branches()) {
    const auto holds = [&](Core* condition, const Syntax& side) {
      if (side.kind == Kind::or_else) return condition;  // its own sides are noted
      return make(Core::Kind::condition, {condition, noted(constant(Value::of(1)), side, "holds"),
                                          constant(Value::of(0))});
    };
    test = holds(test, syntax[0]);
    right = holds(right, syntax[1]);
  }
  return {syntax.kind == Kind::and_also
              ? make(Core::Kind::condition, {test, right, constant(Value::of(0))})
              : make(Core::Kind::condition, {test, constant(Value::of(1)), right}),
          types_.boolean};
}

// let fun again _ = if test then (body; again ()) else () in again () end
Typed Elaborator::loop(const Syntax& syntax, const Scope& scope) {
  Core* again = new_local();
  Core* unit = constant(kUnit);
  Core* wildcard = make(Core::Kind::all_of);
  Core* call = make(Core::Kind::apply, {again, unit});
  Core* test = check(syntax[0], types_.boolean, scope);
  Core* step = make(Core::Kind::bind, {wildcard, infer(syntax[1], scope).core});
  Core* body = make(Core::Kind::condition, {test, make(Core::Kind::block, {step, call}), unit});
  Core* function = make(Core::Kind::function, {make(Core::Kind::rule, {wildcard, body})});
  return {make(Core::Kind::block, {make(Core::Kind::recursive, {again, function}), call}),
          types_.unit};
}

Typed Elaborator::block(const Syntax& syntax, const Scope& scope) {
  Scope inner{&scope};
  const bool nested = std::exchange(in_expression_, true);
  Core* core = make(Core::Kind::block);
  for (const Syntax* step : Parts(syntax.parts).first(syntax.parts.size() - 1)) {
    if (syntax.kind == Kind::let) {
      declare(*step, inner, core->parts);
    } else {
      core->parts.push_back(
          make(Core::Kind::bind, {make(Core::Kind::all_of), infer(*step, inner).core}));
    }
  }
  const Typed result = infer(syntax.last(), inner);
  core->parts.push_back(result.core);
  in_expression_ = nested;
  return {core, result.type};
}

Core* Elaborator::function(const Syntax& syntax, Type* type, const Scope& scope) {
  std::vector<Type*> subjects(syntax[0].parts.size() - 1);
  Type* const result = fresh();
  Type* whole = result;
  for (std::size_t i = subjects.size(); i-- > 0;)
    whole = types_.arrow(subjects[i] = fresh(), whole);
  require(syntax, whole, type);

  const auto curried = static_cast<std::int32_t>(subjects.size() > 1 ? subjects.size() : 0);
  Core* core = make(curried > 0 ? Core::Kind::cases : Core::Kind::function, {}, curried);
  for (std::int32_t i = 0; i < curried; ++i) core->parts.push_back(new_local());
  add_rules(*core, syntax.parts, subjects, result, scope);
  const Core& cases = *core;
  for (std::int32_t i = curried; i-- > 0;) {
    core = make(Core::Kind::function, {make(Core::Kind::rule, {cases.parts[i], core})});
  }
  return core;
}

void Elaborator::add_rules(Core& to, Parts rules, const std::vector<Type*>& subjects, Type* result,
                           const Scope& scope) {
  for (const Syntax* rule : rules) {
    Scope bound{&scope};
    Core* core = to.parts.emplace_back(make(Core::Kind::rule));
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      core->parts.push_back(check_pattern((*rule)[i], subjects[i], scope, bound));
    }
    Core* body = check(rule->last(), result, bound);
    core->parts.push_back(rules.size() > 1 ? noted(body, (*rule)[0], "matches") : body);
  }
}

}  // namespace trawl::ml
