#include "engine/model/code_map.hpp"
#include "engine/models/ml/basis/library.hpp"
#include "engine/models/ml/types/elaborator.hpp"
#include "engine/models/ml/vm/machine.hpp"
#include "engine/models/ml/vm/open_draw.hpp"
#include "engine/support/sorted.hpp"

// Makes the user's code tell which branches it takes and which numbers it compares.
namespace trawl::ml {
namespace {

// Its closure holds the comparison's number and its Relation. A function that is polymorphic where
// it is declared may turn out to compare strings.
Value compare_and_note(Machine& machine, const Value* arguments) {
  const auto site = static_cast<std::uint32_t>(arguments[-1][1].integer());
  const auto relation = static_cast<Relation>(arguments[-1][2].integer());
  const Value left = arguments[0], right = arguments[1];
  const bool is_real = !left.is_integer() && left.object().kind == Object::Kind::real;
  if (is_real && (left.is_open_draw() || right.is_open_draw())) {
    const bool is_less = is_less_by_chance(left, right, machine.draws("uniform"));
    return Value::of(relates(relation, is_less ? 0 : 1, is_less ? 1 : 0) ? 1 : 0);
  }
  if (is_real || left.is_integer())
    note_comparison(site, relation, number_of(left), number_of(right), machine.branches,
                    machine.readings);
  const bool result = is_real ? relates(relation, left.real(), right.real())
                              : relates(relation, compare(left, right), 0);
  return Value::of(result ? 1 : 0);
}

}  // namespace

bool Elaborator::notes_branches() const {
  return environment_.image.options.note_branches && environment_.branches.in_users_code();
}

// (note number; branch), which keeps a tail call one.
Core* Elaborator::noted(Core* branch, const Syntax& at, std::string_view kind) {
  if (!notes_branches()) return branch;
  const Native note = [](Machine& machine, const Value* arguments) {
    if (machine.branches != nullptr) insert_sorted(*machine.branches, arguments[0].integer());
    return kUnit;
  };
  Core* call =
      make(Core::Kind::apply, {constant(environment_.image.closure({1, 2, note})),
                               constant(Value::of(environment_.branches.number(at.offset, kind)))});
  return make(Core::Kind::block,
              {make(Core::Kind::bind, {make(Core::Kind::all_of), call}), branch});
}

// The call keeps its form, so that a guard's equation is still seen as one.
void Elaborator::note_if_comparison(const Syntax& syntax, Core& call, Type* argument) {
  if (!notes_branches() || syntax[0].kind != Kind::name || syntax[1].kind != Kind::tuple) return;
  const std::optional<Relation> relation = relation_of(syntax[0].text);
  if (!relation || call.kind != Core::Kind::apply || call[0].kind != Core::Kind::constant ||
      function_of(call[0].constant).inlined < Operator::equal)
    return;
  const Type& operand = *resolved(resolved(argument)->parts[0]);
  const bool may_be_number = operand.kind == Type::Kind::variable
                                 ? (operand.classes & (kIntegerClass | kRealClass)) != 0
                                 : is_integer(operand) || operand.name == types_.real->name;
  if (!may_be_number) return;
  const std::uint32_t site = environment_.branches.comparison(syntax, *relation);
  call.parts[0] = constant(environment_.image.closure(
      {2, 3, compare_and_note}, {Value::of(site), Value::of(static_cast<int>(*relation))}));
}

}  // namespace trawl::ml
