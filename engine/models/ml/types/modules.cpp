#include "engine/models/ml/types/modules.hpp"

#include <utility>
#include <vector>

#include "engine/models/ml/fault.hpp"
#include "engine/models/ml/types/elaborator.hpp"

namespace trawl::ml {
namespace {

constexpr unsigned kMaxModuleDepth = 200;
constexpr unsigned kMaxModules = 1000;

template <class Symbol>
void select_member(const Symbols<Symbol>& from, Symbols<Symbol>& to, const Syntax& specification) {
  const Symbol* symbol = find_in(from, specification.text);
  if (symbol == nullptr) {
    throw Fault("the structure lacks " + specification.text + ", which its signature names");
  }
  to[specification.text] = *symbol;
}

}  // namespace

Effects lasting_effects(Environment& environment, Effects named) {
  const Effects done = std::exchange(environment.machine.effects, 0);
  const bool drawn = (done & kDraws) != 0 || (named & kDrawnValue) != 0 ||
                     (environment.references_hold_draws && (done & kReadsReference) != 0);
  if (drawn && (done & kAssigns) != 0) environment.references_hold_draws = true;
  return drawn ? kDrawnValue : 0;
}

// Functors that apply each other can ask for exponential work.
void Modules::count_step() {
  constexpr std::size_t kMaxSteps = 200'000;
  if (++steps_ > kMaxSteps) throw Fault("its modules expand to too many declarations");
}

void Modules::declare(const Syntax& declaration, Scope& scope) {
  count_step();
  switch (declaration.kind) {
    case Syntax::Kind::group:
      for (const Syntax* each : declaration.parts) declare(*each, scope);
      break;
    case Syntax::Kind::local: {
      Scope hidden{&scope};
      Scope shown{&hidden};
      declare(declaration[0], hidden);
      declare(declaration[1], shown);
      scope.absorb(shown);
      break;
    }
    case Syntax::Kind::structure: {
      const Scope& members = structure(declaration[0], scope);
      scope.structures[declaration.text] = {&members};
      break;
    }
    case Syntax::Kind::signature:
    case Syntax::Kind::functor: {
      // Each takes a copy of its scope. The library's do not count, having the outermost.
      if (scope.outer != nullptr && ++environment_.module_count > kMaxModules) {
        throw LimitReached(Limit::size, "the code has more than " + std::to_string(kMaxModules) +
                                            " signatures and functors");
      }
      const ModuleSymbol symbol{&declaration, &snapshot(scope)};
      const bool functor = declaration.kind == Syntax::Kind::functor;
      (functor ? scope.functors : scope.signatures)[declaration.text] = symbol;
      break;
    }
    default:
      declare_core(declaration, scope);
  }
}

// What the names mean now, whatever is declared later.
const Scope& Modules::snapshot(const Scope& scope) {
  if (scope.outer == nullptr) return scope;
  Scope& copy = environment_.new_scope(&snapshot(*scope.outer));
  copy.absorb(scope);
  return copy;
}

void Modules::declare_core(const Syntax& declaration, Scope& scope) {
  Elaborator elaborator(environment_);
  Scope declared{&scope};
  std::vector<Core*> steps;
  elaborator.declare(declaration, declared, steps);
  if (!steps.empty()) {
    std::vector<ValueSymbol*> symbols;
    std::vector<Core*> locals;
    for (auto& [name, symbol] : declared.values) {
      symbols.push_back(&symbol);
      locals.push_back(elaborator.make(Core::Kind::local, {}, symbol.number));
    }
    steps.push_back(elaborator.tuple(std::move(locals)));
    const Value values = elaborator.run(*elaborator.make(Core::Kind::block, std::move(steps)));
    const Effects lasting = lasting_effects(environment_, elaborator.effects);
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      const Value value = values[i];
      const bool plain = value.is_integer() || value.object().kind == Object::Kind::real ||
                         value.object().kind == Object::Kind::string;
      *symbols[i] = {.type = symbols[i]->type,
                     .value = value,
                     .effects = plain ? lasting : lasting | elaborator.effects};
    }
    for (const auto& [name, symbol] : declared.values) {
      if (!symbol.value.is_integer() && symbol.value.object().kind != Object::Kind::closure)
        environment_.declared_data.push_back({name, symbol.type, symbol.value});
    }
  }
  scope.absorb(declared);
}

const Scope& Modules::structure(const Syntax& syntax, const Scope& scope) {
  const Nesting nesting(depth_, kMaxModuleDepth, "a module");
  switch (syntax.kind) {
    case Syntax::Kind::name:
      return environment_.structure(scope, syntax.text, syntax.offset);
    case Syntax::Kind::typed:
      return restrict(structure(syntax[0], scope), syntax[1], scope);
    case Syntax::Kind::apply:
      return instantiate(syntax, scope);
    case Syntax::Kind::let: {
      Scope hidden{&scope};
      declare(syntax[0], hidden);
      return structure(syntax[1], hidden);
    }
    default: {
      Scope& members = environment_.new_scope(&scope);
      declare(syntax, members);
      members.outer = nullptr;
      return members;
    }
  }
}

const Scope& Modules::instantiate(const Syntax& application, const Scope& scope) {
  const ModuleSymbol functor = environment_.module(scope, &Scope::functors, application[0]);
  const Scope& given = structure(application[1], scope);
  const Syntax& parameter = (*functor.syntax)[0];
  try {
    const Scope& argument = restrict(given, parameter[0], *functor.scope);
    Scope inner{functor.scope};
    if (parameter.text.empty()) {
      inner.absorb(argument);
    } else {
      inner.structures[parameter.text] = {&argument};
    }
    return structure((*functor.syntax)[1], inner);
  } catch (const TextFault& fault) {
    // Its offset is in the functor's text, which may be another.
    throw TextFault(application.offset, "in " + application[0].text + ": " + fault.what());
  }
}

const Scope& Modules::restrict(const Scope& members, const Syntax& signature, const Scope& scope) {
  Scope& selected = environment_.new_scope();
  select(members, signature, scope, selected);
  return selected;
}

void Modules::select(const Scope& members, const Syntax& signature, const Scope& scope,
                     Scope& selected) {
  const Nesting nesting(depth_, kMaxModuleDepth, "a signature");
  count_step();
  if (signature.kind == Syntax::Kind::name) {
    const ModuleSymbol& named = environment_.module(scope, &Scope::signatures, signature);
    return select(members, (*named.syntax)[0], *named.scope, selected);
  }
  for (const Syntax* item : signature.parts) {
    if (item->kind == Syntax::Kind::name) {
      select_member(members.values, selected.values, *item);
    } else if (item->kind == Syntax::Kind::values) {
      // A constructor that is specified by `val` is a variable in a pattern.
      select_member(members.values, selected.values, *item);
      selected.values[item->text].kind = ValueSymbol::Kind::constant;
    } else if (item->kind == Syntax::Kind::type_name) {
      select_member(members.types, selected.types, *item);
    } else if (item->kind == Syntax::Kind::include) {
      select(members, (*item)[0], scope, selected);
    } else {
      select_member(members.structures, selected.structures, *item);
      const Scope*& inner = selected.structures[item->text].members;
      inner = & restrict(*inner, (*item)[0], scope);
    }
  }
}

}  // namespace trawl::ml
