#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/models/ml/inscription.hpp"
#include "engine/models/ml/syntax/parser.hpp"
#include "engine/models/ml/types/elaborator.hpp"
#include "engine/models/ml/types/environment.hpp"

namespace trawl::ml {

// Compiles one text of a net. It throws TextFault or Fault.
class InscriptionCompiler {
 public:
  InscriptionCompiler(Environment& environment, std::string_view text, const Location& where);

  Inscription tokens(const ColourSet& colours);
  Guard guard();
  std::optional<CodeSegment> code(const Variables& delays);
  std::optional<Expression> delay();
  Expression quantity();
  Expression closed();
  // Of an expression's values. Never null.
  const ColourSet* colours();
  // Runs a constant expression. `type` may be a variable.
  Value constant(Type* type);

 private:
  // The operands, if the expression applies that operator of the library.
  const Syntax* operands(const Syntax& syntax, std::string_view name) const;
  bool has_type(const Syntax& syntax, Type* type);
  Expression expression(Elaborator& elaborator, const Core& core);
  Expression expression(const Syntax& syntax, Type* type);
  Expression number(const Syntax& syntax);
  std::optional<Pattern> pattern(const Core& core) const;
  Pattern::Node pattern_node(const Core& core, Pattern& whole) const;

  void add_terms(const Syntax& syntax, const Term& outer, bool may_be_token);
  void add_term(const Syntax& syntax, Term term, const std::vector<Term::Shape>& shapes);
  std::vector<Term::Field> fields(const Syntax& syntax, const Core& core, Effects effects);
  void add_layered(const Syntax& syntax);
  void add_counted(const Syntax& count, const Syntax& token, Term term);
  Term delayed(Term term, const Syntax& delay);
  void add_conjuncts(const Syntax& syntax, Guard& guard, bool is_item);
  void add_conditions(const Syntax& syntax, Conjunct& conjunct);
  std::string value_name_in(const Syntax& pattern);
  void leave_out_delays(const Syntax& action, Core& core, const CodeSegment& segment,
                        const Variables& delays);
  bool only_draws(const Syntax& syntax);
  VariableId variable(const Syntax& name);

  Environment& environment_;
  Types& types_;
  Parser parser_;
  const Location* where_;
  const ColourSet* colours_ = nullptr;
  Inscription inscription_;
};

}  // namespace trawl::ml
