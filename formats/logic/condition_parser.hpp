#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engine/model/formula.hpp"
#include "formats/logic/formula_scanner.hpp"
#include "formats/logic/vocabulary.hpp"

namespace trawl {

// Whether a piece is a condition or a number, or which of its meanings a word has, shows only in
// what is done with it: in `2 & p > 2` the first 2 names a state.
struct Operand {
  FormulaScanner start;
  std::optional<Formula::NodeId> condition = {};
  std::optional<Sum> sum = {};
  std::optional<std::string> name = {};
  bool quoted = false;
  std::optional<std::string> code = {};      // in the model's own language
  std::optional<FormulaScanner> joint = {};  // its loosest operator, unless it is in brackets

  bool is_joined_by(FormulaScanner::Spellings symbol) const { return joint && joint->sees(symbol); }
};

// Reads the atoms, sums and comparisons of a formula. A derived class reads the logic above them.
class ConditionParser {
 public:
  virtual ~ConditionParser() = default;

 protected:
  using NodeId = Formula::NodeId;
  using Spellings = FormulaScanner::Spellings;

  ConditionParser(std::string_view text, Vocabulary& names) : in_(text), names_(names) {}

  // The whole formula, or all that stands between two brackets.
  virtual Operand enclosed() = 0;

  static std::optional<Relation> relation(FormulaScanner& in);
  Operand comparison();
  Operand primary();
  bool is_word() const;
  void refuse_bare_until() const;
  bool sees_call(Spellings function) const;
  void open_call();
  Sum sum_of_list(bool takes_list);
  Sum sum_of(const Operand& operand);
  NodeId condition_of(const Operand& operand);

  FormulaScanner in_;
  Vocabulary& names_;
  Formula formula_;

 private:
  void refuse_false_arrow() const;
  std::optional<NodeId> has_value(const Operand& subject, const Operand& value);
  Operand sum();
  Operand product();
  Operand name();
  void refuse_unknown_operator(const Operand& word) const;
  std::optional<Operand> call();
  Sum tokens_in(bool bracketed_list);
  NodeId any_of_list(const std::function<NodeId()>& item);
  NodeId step(Formula::Op op);
  NodeId proper_end();
  NodeId entered();
  Quantity quantity_of(const Operand& word);
  static Sum tokens_of_value(std::uint32_t part, std::string value);
  NodeId is_positive(const Sum& total);
};

}  // namespace trawl
