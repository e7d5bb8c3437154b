#include "engine/models/ml/inscription_compiler.hpp"

#include <algorithm>
#include <utility>

#include "engine/models/ml/colours/inferred_colours.hpp"
#include "engine/models/ml/fault.hpp"
#include "engine/support/assertion.hpp"
#include "engine/support/sorted.hpp"

namespace trawl::ml {
namespace {

void add_variables(Variables& variables, const Variables& more) {
  for (const VariableId id : more) insert_sorted(variables, id);
}

void collect_variables(const Core& core, Variables& variables, bool in_delays = true) {
  if (core.is_delay && !in_delays) return;
  if (core.kind == Core::Kind::local && core.number < 0) insert_sorted(variables, ~core.number);
  for (const Core* part : core.parts) collect_variables(*part, variables, in_delays);
}

bool is_expression(const Syntax& pattern) {
  using enum Syntax::Kind;
  if (pattern.kind == wildcard || pattern.kind == layered || pattern.kind == alternatives ||
      (pattern.kind == record && pattern.integer != 0)) {
    return false;
  }
  return std::ranges::all_of(pattern.parts,
                             [](const Syntax* part) { return is_expression(*part); });
}

}  // namespace

InscriptionCompiler::InscriptionCompiler(Environment& environment, std::string_view text,
                                         const Location& where)
    : environment_(environment),
      types_(environment.types),
      parser_(text, environment.fixities),
      where_(&environment.locations.emplace_back(where)) {}

const Syntax* InscriptionCompiler::operands(const Syntax& syntax, std::string_view name) const {
  const bool applies = syntax.kind == Syntax::Kind::apply && syntax[0].kind == Syntax::Kind::name &&
                       syntax[0].text == name && syntax[1].kind == Syntax::Kind::tuple &&
                       syntax[1].parts.size() == 2 && environment_.is_standard(name);
  return applies ? &syntax[1] : nullptr;
}

bool InscriptionCompiler::has_type(const Syntax& syntax, Type* type) {
  try {
    return types_.unify(Elaborator(environment_).infer(syntax, environment_.net).type, type);
  } catch (const TextFault&) {
    return false;
  }
}

Expression InscriptionCompiler::expression(Elaborator& elaborator, const Core& core) {
  elaborator.finish();
  Expression made{.effects = elaborator.effects, .where = where_};
  if (environment_.references_hold_draws && (made.effects & kReadsReference) != 0) {
    made.effects |= kDrawnValue;
  }
  collect_variables(core, made.variables);
  collect_variables(core, made.untimed, false);
  std::vector<LocalId> parameters;
  for (const VariableId id : made.variables) parameters.push_back(~static_cast<LocalId>(id));
  made.function = generate(core, parameters, environment_.image);
  if (core.is_delay) return made;  // it may be left out
  made.is_variable = core.kind == Core::Kind::local && core.number < 0;
  if (core.kind == Core::Kind::constant) made.constant = core.constant;
  return made;
}

Expression InscriptionCompiler::expression(const Syntax& syntax, Type* type) {
  Elaborator elaborator(environment_);
  return expression(elaborator, *elaborator.check(syntax, type, environment_.net));
}

Expression InscriptionCompiler::number(const Syntax& syntax) {
  Expression delay = expression(syntax, Elaborator(environment_).number_type());
  if ((delay.effects & kDraws) != 0) delay.effects |= kDrawsDelay;
  return delay;
}

std::optional<Pattern> InscriptionCompiler::pattern(const Core& core) const {
  Pattern made;
  made.root = pattern_node(core, made);
  return made.variables.empty() ? std::nullopt : std::optional(std::move(made));
}

Pattern::Node InscriptionCompiler::pattern_node(const Core& core, Pattern& whole) const {
  using Node = Pattern::Node;
  constexpr std::size_t kLongestList = 100;
  if (core.kind == Core::Kind::constant) {
    return {.kind = Node::Kind::constant, .constant = core.constant};
  }
  if (core.kind == Core::Kind::local) {
    const auto id = static_cast<VariableId>(~core.number);
    const ColourSet* colours = environment_.variables[id].colours;
    insert_sorted(whole.variables, id);
    return {Node::Kind::variable, id, colours->filters_matches ? colours : nullptr};
  }
  Node node;
  if (core.kind == Core::Kind::record) {
    node = {.kind = Node::Kind::record, .tag = core.number};
    node.fields.resize(core.parts.size());
    for (std::size_t i = 0; i < core.parts.size(); ++i) {
      node.fields[core.positions[i]] = pattern_node(core[i], whole);
    }
  } else if (core.kind == Core::Kind::list && core.parts.size() <= kLongestList) {
    node = {.kind = Node::Kind::constant, .constant = kNil};
    for (std::size_t i = core.parts.size(); i-- > 0;) {
      Node cell{.kind = Node::Kind::record, .tag = 1, .fields = {pattern_node(core[i], whole)}};
      cell.fields.push_back(std::move(node));
      node = std::move(cell);
    }
  } else {
    whole.exact = false;
  }
  return node;
}

Inscription InscriptionCompiler::tokens(const ColourSet& colours) {
  if (parser_.at_end()) return {};
  colours_ = &colours;
  const Syntax& syntax = parser_.arc_expression();
  parser_.expect_end();
  if (syntax.kind == Syntax::Kind::layered) {
    add_layered(syntax);
  } else {
    add_terms(syntax, {}, true);
  }
  return std::move(inscription_);
}

// The token is the variable before `as`. Matching it also binds or tests those of the pattern.
void InscriptionCompiler::add_layered(const Syntax& syntax) {
  const Syntax& inner = syntax[1];
  const TextFault no_pattern(inner.offset,
                             "after 'as' an arc takes only variables, constants and constructors");
  if (syntax[0].kind != Syntax::Kind::name || !is_expression(inner)) throw no_pattern;
  variable(syntax[0]);
  add_term(syntax[0], {}, {Term::Shape::token});
  Term& term = inscription_.terms.back();
  TRAWL_ASSERT(term.pattern.has_value());
  Elaborator elaborator(environment_);
  const Core& core = *elaborator.check(inner, colours_->type, environment_.net);
  term.pattern->root.fields = {pattern_node(core, *term.pattern)};
  if (!term.pattern->exact) throw no_pattern;
  inscription_.effects |= elaborator.effects;
  inscription_.variables = term.variables = term.pattern->variables;
}

// As in CPN Tools, a text that can be one token is one token: on a place of lists, so is 1`x.
void InscriptionCompiler::add_terms(const Syntax& syntax, const Term& outer, bool may_be_token) {
  using enum Term::Shape;
  const auto either = [&](std::string_view name, std::string_view other) {
    const Syntax* found = operands(syntax, name);
    return found != nullptr ? found : operands(syntax, other);
  };
  if (const Syntax* pair = either("@+", "@++")) {
    add_terms((*pair)[0], delayed(outer, (*pair)[1]), true);
  } else if (may_be_token && colours_->type->name == types_.list_name &&
             has_type(syntax, colours_->type)) {
    add_term(syntax, outer, {token});
  } else if (const Syntax* sum = either("++", "+++")) {
    for (const Syntax* each : sum->parts) add_terms(*each, outer, false);
  } else if (const Syntax* counted = operands(syntax, "`")) {
    add_counted((*counted)[0], (*counted)[1], outer);
  } else if (syntax.kind == Syntax::Kind::list) {
    for (const Syntax* each : syntax.parts) add_term(*each, outer, {token, timed_token});
  } else if (may_be_token) {
    add_term(syntax, outer, {token, multiset, timed_token, timed_multiset});
  } else {
    add_term(syntax, outer, {multiset, timed_multiset});
  }
}

Term InscriptionCompiler::delayed(Term term, const Syntax& delay) {
  if (!colours_->timed) {
    throw TextFault(delay.offset, "the colour set " + colours_->name + " is not timed");
  }
  term.delays.push_back(number(delay));
  return term;
}

void InscriptionCompiler::add_counted(const Syntax& count, const Syntax& token, Term term) {
  const Expression& counter = term.count.emplace(expression(count, types_.integer));
  if (counter.variables.empty() && counter.effects == 0) {
    try {
      term.copies =
          std::max<std::int64_t>(0, environment_.machine.call(counter.function, {}).integer());
    } catch (const Fault&) {
      // It is a fault only if the inscription is ever evaluated.
      term.copies.reset();
    }
  }
  const Syntax* pair = operands(token, "@+");
  add_term(pair != nullptr ? (*pair)[0] : token,
           pair != nullptr ? delayed(std::move(term), (*pair)[1]) : std::move(term),
           {Term::Shape::token, Term::Shape::timed_token});
}

void InscriptionCompiler::add_term(const Syntax& syntax, Term term,
                                   const std::vector<Term::Shape>& shapes) {
  using enum Term::Shape;
  Elaborator elaborator(environment_);
  const Typed typed = elaborator.infer(syntax, environment_.net);
  const auto fitting = std::ranges::find_if(shapes, [&](Term::Shape shape) {
    Type* type = colours_->type;
    if (shape == timed_token || shape == timed_multiset)
      type = environment_.library_type("timed", type);
    return types_.unify(typed.type,
                        shape == token || shape == timed_token ? type : types_.list(type));
  });
  if (fitting == shapes.end()) {
    const char* wanted = shapes.size() > 2    ? "a token or a multiset"
                         : shapes[0] == token ? "a token"
                                              : "a multiset";
    throw TextFault(syntax.offset, "this has type " + show_type(typed.type) + ", but " + wanted +
                                       " of " + colours_->name + " is needed");
  }
  term.shape = *fitting;
  if (term.shape >= timed_token && !colours_->timed) {
    throw TextFault(syntax.offset, "the colour set " + colours_->name + " is not timed");
  }
  term.value = expression(elaborator, *typed.core);
  if (!term.count) term.copies = 1;
  if (term.shape == token && term.copies > 0) term.pattern = pattern(*typed.core);
  if (term.shape == token) term.fields = fields(syntax, *typed.core, term.value.effects);

  const auto include = [&](const Expression& part) {
    add_variables(term.variables, part.variables);
    inscription_.effects |= part.effects;
  };
  include(term.value);
  if (term.count) include(*term.count);
  std::ranges::for_each(term.delays, include);
  add_variables(inscription_.variables, term.variables);
  inscription_.terms.push_back(std::move(term));
}

// Checked code no longer tells which part reads the clock, so a tuple's items are checked again.
std::vector<Term::Field> InscriptionCompiler::fields(const Syntax& syntax, const Core& core,
                                                     Effects effects) {
  std::vector<Term::Field> made(core.kind == Core::Kind::record ? core.parts.size() : 0);
  for (std::size_t i = 0; i < made.size(); ++i) {
    Term::Field& field = made[core.positions[i]];
    collect_variables(core[i], field.variables);
    field.reads_time = (effects & kReadsTime) != 0;
    if (!field.reads_time || syntax.kind != Syntax::Kind::tuple) continue;
    Elaborator elaborator(environment_);
    elaborator.infer(syntax[core.positions[i]], environment_.net);
    field.reads_time = (elaborator.effects & kReadsTime) != 0;
  }
  return made;
}

Guard InscriptionCompiler::guard() {
  Guard made;
  if (parser_.at_end()) return made;
  const SyntaxList items = parser_.guard();
  parser_.expect_end();
  for (const Syntax* item : items) add_conjuncts(*item, made, true);
  if (items.size() == 1) {
    const Syntax* rest = items[0];
    while (const Syntax* cell = operands(*rest, "::")) rest = cell->parts[1];
    const bool is_nil = rest->kind == Syntax::Kind::name && rest->text == "nil";
    made.is_computed_list =
        rest->kind != Syntax::Kind::list && !is_nil && has_type(*rest, types_.list(types_.boolean));
  }
  return made;
}

void InscriptionCompiler::add_conjuncts(const Syntax& syntax, Guard& guard, bool is_item) {
  if (syntax.kind == Syntax::Kind::list || syntax.kind == Syntax::Kind::and_also) {
    is_item &= syntax.kind == Syntax::Kind::list;
    for (const Syntax* part : syntax.parts) add_conjuncts(*part, guard, is_item);
    return;
  }
  Elaborator elaborator(environment_);
  Typed test = elaborator.infer(syntax, environment_.net);
  const bool is_list = resolved(test.type)->name == types_.list_name;
  if (is_list) {
    test = elaborator.infer(parser_.application("CPN'allTrue", syntax), environment_.net);
  }
  elaborator.require(syntax, test.type, types_.boolean);
  Conjunct& conjunct = guard.conjuncts.emplace_back(Conjunct{expression(elaborator, *test.core)});
  conjunct.offset = syntax.offset;
  add_variables(guard.variables, conjunct.test.variables);
  guard.effects |= conjunct.test.effects;
  if (environment_.image.options.note_branches && !is_list) add_conditions(syntax, conjunct);
  if (operands(syntax, "=") == nullptr || (*test.core)[1].kind != Core::Kind::record) return;
  conjunct.comparison = environment_.branches.known_comparison(syntax);
  const Core& sides = (*test.core)[1];
  for (const std::size_t side : {0, 1}) {
    std::optional<Pattern> found = pattern(sides[side]);
    if (!found) continue;
    const bool binds_any_value = is_item && found->exact;
    if (binds_any_value) {
      for (const VariableId id : found->variables) {
        if (!environment_.variables[id].is_own) found->root.lift_restriction(id);
      }
    }
    conjunct.equations.push_back({std::move(*found), expression(elaborator, sides[1 - side]),
                                  binds_any_value,
                                  binds_any_value ? value_name_in(syntax[1][side]) : ""});
  }
}

void InscriptionCompiler::add_conditions(const Syntax& syntax, Conjunct& conjunct) {
  using Node = Decision::Node;
  Node node = Node::condition;
  if (syntax.kind == Syntax::Kind::and_also || syntax.kind == Syntax::Kind::or_else) {
    for (const Syntax* side : syntax.parts) add_conditions(*side, conjunct);
    node = syntax.kind == Syntax::Kind::and_also ? Node::both : Node::either;
  } else if (syntax.kind == Syntax::Kind::apply && syntax[0].kind == Syntax::Kind::name &&
             syntax[0].text == "not" && environment_.is_standard("not")) {
    add_conditions(syntax[1], conjunct);
    node = Node::negation;
  } else {
    conjunct.conditions.push_back({environment_.branches.name_at(syntax.offset, "condition"),
                                   expression(syntax, types_.boolean)});
  }
  conjunct.decision.nodes.push_back(node);
}

// A name for the unit value does not count, since it fits every value of its type.
std::string InscriptionCompiler::value_name_in(const Syntax& pattern) {
  if (pattern.kind == Syntax::Kind::name) {
    const ValueSymbol& symbol = environment_.value(environment_.net, pattern.text, pattern.offset);
    const bool plain = symbol.kind == ValueSymbol::Kind::constant;
    return plain && resolved(symbol.type) != types_.unit ? pattern.text : "";
  }
  for (const Syntax* part : pattern.parts) {
    if (std::string name = value_name_in(*part); !name.empty()) return name;
  }
  return "";
}

VariableId InscriptionCompiler::variable(const Syntax& name) {
  const ValueSymbol& symbol = environment_.value(environment_.net, name.text, name.offset);
  if (symbol.kind != ValueSymbol::Kind::local) {
    throw TextFault(name.offset, name.text + " is not declared by var");
  }
  return ~symbol.number;
}

// Each output is an item of a tuple, or else the code serves all outputs together.
void InscriptionCompiler::leave_out_delays(const Syntax& action, Core& core,
                                           const CodeSegment& segment, const Variables& delays) {
  const auto is_delay = [&](VariableId id) { return std::ranges::binary_search(delays, id); };
  if (action.kind != Syntax::Kind::tuple || core.kind != Core::Kind::record ||
      core.parts.size() != segment.outputs.size() || segment.outputs.size() < 2) {
    core.is_delay = !segment.outputs.empty() && std::ranges::all_of(segment.outputs, is_delay) &&
                    only_draws(action);
    return;
  }
  for (std::size_t i = 0; i < core.parts.size(); ++i)
    core.parts[i]->is_delay = is_delay(segment.outputs[i]) && only_draws(action[i]);
}

bool InscriptionCompiler::only_draws(const Syntax& syntax) {
  const Branches::Reading no_steps_code(environment_.branches);
  Elaborator elaborator(environment_);
  elaborator.infer(syntax, environment_.net);
  return (elaborator.effects & (kDraws | kAssigns)) == kDraws;
}

std::optional<CodeSegment> InscriptionCompiler::code(const Variables& delays) {
  const Syntax& syntax = parser_.code_segment();
  parser_.expect_end();
  CodeSegment segment;
  std::vector<Type*> results;
  for (const Syntax* name : syntax[0].parts) insert_sorted(segment.inputs, variable(*name));
  for (const Syntax* name : syntax[1].parts) {
    results.push_back(
        environment_.variables[segment.outputs.emplace_back(variable(*name))].colours->type);
  }
  const Syntax& action = syntax[2];
  if (results.empty() && action.kind == Syntax::Kind::tuple && action.parts.empty()) {
    return std::nullopt;
  }
  Type* type = results.empty()       ? types_.variable(0)
               : results.size() == 1 ? results[0]
                                     : types_.tuple(results);
  Elaborator elaborator(environment_);
  Core& core = *elaborator.check(action, type, environment_.net);
  if ((elaborator.effects & kDraws) != 0) leave_out_delays(action, core, segment, delays);
  if (core.is_delay || std::ranges::any_of(core.parts, &Core::is_delay))
    elaborator.effects |= kDrawsDelay;
  segment.action = expression(elaborator, core);
  return segment;
}

std::optional<Expression> InscriptionCompiler::delay() {
  const Syntax* syntax = parser_.delay();
  parser_.expect_end();
  return syntax == nullptr ? std::nullopt : std::optional(number(*syntax));
}

Expression InscriptionCompiler::quantity() {
  const Syntax& syntax = parser_.expression();
  parser_.expect_end();
  Elaborator elaborator(environment_);
  const Typed typed = elaborator.infer(syntax, environment_.net);
  if (!types_.unify(typed.type, elaborator.number_type())) {
    throw TextFault(syntax.offset,
                    "this has type " + show_type(typed.type) + ", but a number is needed");
  }
  return expression(elaborator, *typed.core);
}

Expression InscriptionCompiler::closed() {
  const Syntax& syntax = parser_.expression();
  parser_.expect_end();
  Elaborator elaborator(environment_);
  return expression(elaborator, *elaborator.infer(syntax, environment_.top).core);
}

const ColourSet* InscriptionCompiler::colours() {
  const Syntax& syntax = parser_.expression();
  parser_.expect_end();
  const Branches::Reading no_steps_code(environment_.branches);
  Elaborator elaborator(environment_);
  Type* type = elaborator.infer(syntax, environment_.net).type;
  elaborator.finish();
  if (const ColourSet* found = InferredColours(environment_).of_variable(type)) return found;
  throw TextFault(syntax.offset, "no colour set holds values of the type " + show_type(type) +
                                     "; if that is left open, state it, as in ([] : int list)");
}

Value InscriptionCompiler::constant(Type* type) {
  const Syntax& syntax = parser_.expression();
  parser_.expect_end();
  Elaborator elaborator(environment_);
  return elaborator.run(*elaborator.check(syntax, type, environment_.top));
}

}  // namespace trawl::ml
