#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/ml/syntax/syntax.hpp"
#include "engine/models/ml/types/core.hpp"
#include "engine/models/ml/types/environment.hpp"
#include "engine/models/ml/types/scope.hpp"

namespace trawl::ml {

struct Typed {
  Core* core;
  Type* type;
};

// Resolves the names of one top-level declaration or inscription, infers its types and translates
// it to Core. It throws TextFault.
class Elaborator {
 public:
  explicit Elaborator(Environment& environment);

  Typed infer(const Syntax& expression, const Scope& scope);
  Core* check(const Syntax& expression, Type* wanted, const Scope& scope);
  void require(const Syntax& at, Type* found, Type* wanted);
  // Adds the declared names to `scope`, and the code that binds its locals to `steps`.
  void declare(const Syntax& declaration, Scope& scope, std::vector<Core*>& steps);
  // The type of a Primitive, with its variables generic.
  Type* scheme(const Syntax& type, const Scope& scope);
  // Of a delay or a stamp, which may be an integer or a real.
  Type* number_type();

  // Settles the flexible records and the widths of integers. Core is complete only after this.
  void finish();
  // Finishes and runs code that has no free variables.
  Value run(const Core& core);

  Core* make(Core::Kind kind, std::vector<Core*> parts = {}, std::int32_t number = 0);
  Core* constant(Value value);
  Core* tuple(std::vector<Core*> items);

  // Of all the symbols named so far.
  Effects effects = 0;

 private:
  using Kind = Syntax::Kind;
  using Parts = std::span<const Syntax* const>;

  // A selection or a pattern whose record type was not yet known.
  struct Flexible {
    Core* core;
    Type* type;
    const Syntax* syntax;
  };

  // Arithmetic or a large literal, whose integer type may not be known yet.
  struct Sized {
    Core* core;
    Type* type;
    std::size_t offset = 0;
  };

  Type* fresh() { return types_.variable(level_); }
  Core* new_local() { return make(Core::Kind::local, {}, locals_++); }
  Core* folded(Core* core);

  // elaborate_expressions.cpp
  Typed literal(const Syntax& syntax);
  Typed use(const ValueSymbol& symbol);
  Core* stamped_exception(const ValueSymbol& symbol);
  Typed record(const Syntax& syntax, const std::vector<Typed>& fields);
  Typed list(const Syntax& syntax, const Scope& scope);
  Typed selection(const Syntax& selector, Typed subject);
  Typed application(const Syntax& syntax, const Scope& scope);
  Typed apply(const Syntax& syntax, Typed function, Typed argument, const Scope& scope);
  Typed control(const Syntax& syntax, const Scope& scope);
  Typed loop(const Syntax& syntax, const Scope& scope);
  Typed block(const Syntax& syntax, const Scope& scope);
  Core* function(const Syntax& syntax, Type* type, const Scope& scope);
  void add_rules(Core& to, Parts rules, const std::vector<Type*>& subjects, Type* result,
                 const Scope& scope);

  // elaborate_notes.cpp
  bool notes_branches() const;
  Core* noted(Core* branch, const Syntax& at, std::string_view kind);
  void note_if_comparison(const Syntax& syntax, Core& call, Type* argument);

  // elaborate_widths.cpp
  static bool is_sized(Value value);
  void settle_widths();

  // elaborate_patterns.cpp
  Core* check_pattern(const Syntax& syntax, Type* wanted, const Scope& scope, Scope& bound);
  Typed pattern(const Syntax& syntax, const Scope& scope, Scope& bound);
  Typed or_pattern(const Syntax& syntax, const Scope& scope, Scope& bound);
  Typed name_pattern(const Syntax& syntax, const Scope& scope, Scope& bound);
  Core* variant_pattern(const ValueSymbol& constructor, Core* argument);
  Typed constructed_pattern(const Syntax& syntax, const Scope& scope, Scope& bound);

  // elaborate_declarations.cpp
  Type* type_of(const Syntax& syntax, const Scope& scope);
  Type* type_variable(const Syntax& syntax);
  std::vector<Type*> bind_parameters(const Syntax& parameters);
  bool is_value(const Syntax& expression, const Scope& scope);
  void generalise(const std::vector<Type*>& types);
  void declare_values(const Syntax& syntax, Scope& scope, std::vector<Core*>& steps);
  void declare_functions(const Syntax& syntax, Scope& scope, std::vector<Core*>& steps);
  void declare_types(const Syntax& syntax, Scope& scope);
  void declare_datatypes(const Syntax& syntax, Scope& scope);
  void declare_exception(const Syntax& syntax, Scope& scope, std::vector<Core*>& steps);

  Environment& environment_;
  Types& types_;
  std::deque<Core> cores_;
  std::vector<Flexible> flexible_;
  std::vector<Sized> sized_;
  Substitution instances_;
  bool in_expression_ = false;
  Symbols<Type*> type_variables_;
  bool new_type_variables_ = true;  // false on the right side of a type or an exception
  int level_ = 0;
  LocalId locals_ = 0;
};

}  // namespace trawl::ml
