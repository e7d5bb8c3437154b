#include "formats/logic/condition_parser.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/last_step.hpp"
#include "engine/support/suggestion.hpp"

namespace trawl {

// ---- Comparisons

std::optional<Relation> ConditionParser::relation(FormulaScanner& in) {
  if (in.take({"<"})) return Relation::less;
  if (in.take({"<=", "≤"})) return Relation::at_most;
  if (in.take({"==", "="})) return Relation::equal;
  if (in.take({"!=", "<>", "≠"})) return Relation::unequal;
  if (in.take({">=", "≥"})) return Relation::at_least;
  if (in.take({">"})) return Relation::greater;
  return std::nullopt;
}

// Otherwise `a <- b` and `a -- b` would be arithmetic on -b. `x<-3` is just that.
void ConditionParser::refuse_false_arrow() const {
  const std::string_view rest = in_.rest();
  if (in_.sees({"<", "-"}) && rest.substr(1).starts_with('-') &&
      rest.find_first_of("0123456789") != 2) {
    in_.fail(fmt::format("'{}' is no operator; for a minus sign, write '{} -'", rest.substr(0, 2),
                         rest[0]));
  }
}

Operand ConditionParser::comparison() {
  Operand left = sum();
  refuse_false_arrow();
  const FormulaScanner joint = in_;
  const std::optional<Relation> how = relation(in_);
  if (!how) return left;
  const Operand right = sum();
  if (FormulaScanner ahead = in_; relation(ahead)) {
    in_.fail("comparisons do not chain; write 'a < b & b < c'");
  }
  if (how == Relation::equal || how == Relation::unequal) {
    std::optional<NodeId> same = has_value(left, right);
    if (!same) same = has_value(right, left);
    if (same) return {left.start, how == Relation::equal ? *same : formula_.negation(*same)};
  }
  const Sum a = sum_of(left), b = sum_of(right);
  return {.start = left.start, .condition = formula_.compare(a, *how, b), .joint = joint};
}

// `mode == "idle"`, and `state == s1`.
std::optional<Formula::NodeId> ConditionParser::has_value(const Operand& subject,
                                                          const Operand& value) {
  if (!subject.name || !value.name) return std::nullopt;
  if (!names_.parts().knows(*subject.name)) {
    return subject.name == "state" ? std::optional(condition_of(value)) : std::nullopt;
  }
  const Quantity quantity = quantity_of(subject);
  if (quantity.kind != Quantity::Kind::number || !value.quoted) return std::nullopt;
  return is_positive(tokens_of_value(quantity.part, fmt::format("\"{}\"", *value.name)));
}

Operand ConditionParser::sum() {
  Operand first = product();
  if (!in_.sees({"+", "-"})) return first;
  Sum total = sum_of(first);
  while (in_.sees({"+", "-"})) {
    refuse_false_arrow();
    const double sign = in_.skip(1) == "-" ? -1 : 1;
    total.add(sum_of(product()), sign);
  }
  return {.start = first.start, .sum = total};
}

Operand ConditionParser::product() {
  const FormulaScanner start = in_;
  const bool negative = in_.take({"-"});
  Operand first = primary();
  if (!negative && !in_.sees({"*"})) return first;
  Sum result;
  result.add(sum_of(first), negative ? -1 : 1);
  while (in_.take({"*"})) {
    Sum factor = sum_of(primary());
    if (!factor.terms.empty()) std::swap(factor, result);
    if (!factor.terms.empty()) start.fail("one side of '*' must be a constant");
    Sum scaled;
    scaled.add(result, factor.constant);
    result = scaled;
  }
  return {.start = start, .sum = result};
}

// ---- Atoms

Operand ConditionParser::primary() {
  const FormulaScanner start = in_;
  if (in_.sees({"(", "["})) {
    const std::string_view close = in_.skip(1) == "(" ? ")" : "]";
    Operand inner = enclosed();
    refuse_bare_until();
    in_.expect(close);
    return inner;
  }
  if (in_.take({"{"})) {
    if (in_.sees({"}"})) in_.fail_expecting("a condition");
    Operand code{.start = start, .code = in_.take_until("}")};
    in_.expect("}");
    return code;
  }
  if (in_.take({"#"})) return {.start = start, .sum = tokens_in(in_.take({"("}))};
  if (names_.parts().prefix_of(in_.rest()) <= in_.token().size()) {
    if (std::optional<Operand> called = call()) return *called;
  }
  Operand word = name();
  if (word.quoted || names_.parts().knows(word.name.value_or(""))) return word;
  if (start.sees({"true", "false"})) {
    const bool value = start.sees({"true"});
    return {start, formula_.constant(value), Sum{.constant = value ? 1.0 : 0.0}};
  }
  if (start.sees({"deadlock", "dead"})) return {start, formula_.add({Formula::Op::deadlock})};
  if (start.sees({"initial", "init"})) return {start, formula_.add({Formula::Op::initial})};
  if (start.sees({"final"})) return {start, proper_end()};
  refuse_unknown_operator(word);
  return word;
}

// LTL takes an until where it stands, so one that is left over is CTL's.
void ConditionParser::refuse_bare_until() const {
  if (in_.sees({"U", "until", "W", "R"}))
    in_.fail("CTL needs A or E before an until, as in A[a U b]; or ask it as LTL");
}

// A word that is not the model's, and that has an operand, was hardly meant as a name.
void ConditionParser::refuse_unknown_operator(const Operand& word) const {
  const bool has_operand =
      in_.sees({"(", "{", "!"}) ||
      (names_.parts().knows(in_.token()) && !in_.sees({"U", "W", "R", "V", "and", "or"}));
  if (word.sum || !has_operand) return;
  constexpr auto kFunctions = std::to_array<std::string_view>(
      {"enabled", "fired", "entered", "marked", "tokens", "count", "always", "eventually"});
  const std::string text = word.name.value_or("");
  const std::string close = suggestion_among(text, kFunctions);
  const bool is_known = std::ranges::count(kFunctions, text) != 0;
  word.start.fail(fmt::format(
      "'{}' is no operator or function here{}", text,
      close.empty() || is_known ? "; CTL has such as AG and EF, and LTL has G, F and X" : close));
}

bool ConditionParser::is_word() const {
  return !in_.rest().empty() && is_name_character(in_.rest()[0]) && in_.rest()[0] != '\'';
}

// A name, a number, or a word that could be either.
Operand ConditionParser::name() {
  Operand word{in_};
  word.name = in_.take_quoted();
  word.quoted = word.name.has_value();
  if (word.quoted) return word;
  if (!is_word()) in_.fail_expecting("a name, a number or '('");
  const std::string_view rest = in_.rest();
  std::size_t length = std::max(names_.parts().prefix_of(rest), in_.token().size());
  if (std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
    double number = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error == std::errc() && end >= rest.data() + length) {
      length = end - rest.data();
      word.sum = Sum{.constant = number};
    }
  }
  word.name = in_.skip(length);
  return word;
}

bool ConditionParser::sees_call(Spellings function) const {
  return in_.sees(function) && in_.after_token().sees({"("});
}
void ConditionParser::open_call() { in_ = in_.after_token().after_token(); }

std::optional<Operand> ConditionParser::call() {
  const FormulaScanner start = in_;
  if (sees_call({"tokens", "tokens-count", "tokens_count", "m", "size", "card", "sum"})) {
    open_call();
    return Operand{.start = start, .sum = tokens_in(true)};
  }
  if (sees_call({"marked", "active", "in", "at"})) {
    open_call();
    return Operand{start, is_positive(tokens_in(true))};
  }
  if (sees_call({"count"})) {
    open_call();
    const Quantity place = quantity_of(name());
    const Sum count =
        in_.take({","}) ? tokens_of_value(place.part, in_.take_until(")")) : Sum{{{1, place}}};
    in_.expect(")");
    return Operand{.start = start, .sum = count};
  }
  if (sees_call({"enabled", "fireable", "firable", "is-fireable", "is_fireable", "isfireable"}))
    return Operand{start, any_of_list([this] { return step(Formula::Op::enabled); })};
  if (sees_call({"fired"}))
    return Operand{start, any_of_list([this] { return step(Formula::Op::fired); })};
  if (sees_call({"entered"})) return Operand{start, any_of_list([this] { return entered(); })};
  if (sees_call({"final"})) {
    open_call();
    in_.expect(")");
    return Operand{start, proper_end()};
  }
  if (sees_call({"deadlock", "initial"})) {
    const auto op = in_.sees({"deadlock"}) ? Formula::Op::deadlock : Formula::Op::initial;
    open_call();
    in_.expect(")");
    return Operand{start, formula_.add({op})};
  }
  return std::nullopt;
}

Sum ConditionParser::tokens_in(bool bracketed_list) {
  Sum total;
  do total.terms.push_back({1, quantity_of(name())});
  while (bracketed_list && in_.take({","}));
  if (bracketed_list) in_.expect(")");
  return total;
}

// The contest writes `bound(p, q)` for the sum, which nobody would expect of `max(p, q)`.
Sum ConditionParser::sum_of_list(bool takes_list) {
  Sum total;
  do total.add(sum_of(sum()));
  while (takes_list && in_.take({","}));
  if (in_.sees({","})) in_.fail("a bound is of one sum; write 'p + q', or ask for each alone");
  in_.expect(")");
  return total;
}

Formula::NodeId ConditionParser::any_of_list(const std::function<NodeId()>& item) {
  open_call();
  std::vector<NodeId> any;
  do any.push_back(item());
  while (in_.take({","}));
  in_.expect(")");
  return formula_.any_of(std::move(any));
}

// The argument of `enabled` or `fired`.
Formula::NodeId ConditionParser::step(Formula::Op op) {
  const FormulaScanner start = in_;
  const std::optional<std::string> quoted = in_.take_quoted();
  const std::string text = quoted ? *quoted : in_.take_until(",)");
  Formula::Node transitions{op};
  std::vector<NodeId> atoms;
  for (const Action& action : start.located([&] { return names_.actions(text); })) {
    if (action.transitions.empty()) atoms.push_back(formula_.add({.op = op, .text = action.input}));
    std::ranges::copy(action.transitions, std::back_inserter(transitions.transitions));
  }
  if (!transitions.transitions.empty()) atoms.push_back(formula_.add(std::move(transitions)));
  return atoms.size() == 1 ? atoms[0] : formula_.any_of(std::move(atoms));
}

Formula::NodeId ConditionParser::proper_end() {
  const Outline& outline = names_.outline();
  if (outline.inputs_are_free_text() && !outline.notes_entered && !outline.state_parts_are_labels) {
    in_.fail(
        "this model does not tell its final states; if it is a saved graph, check the model that "
        "it was made from");
  }
  std::vector<NodeId> ends;
  for (const ProperEnd& end : outline.proper_ends) {
    std::vector<NodeId> all;
    Sum elsewhere;
    for (std::uint32_t part = 0; outline.has_places() && part < outline.parts.size(); ++part) {
      if (outline.parts[part].kind == Part::Kind::place)
        elsewhere.terms.push_back({1, {.part = part}});
    }
    for (const auto& [part, count] : end) {
      const Sum wanted{.constant = static_cast<double>(count)};
      all.push_back(formula_.compare({{{1, {.part = part}}}}, Relation::equal, wanted));
      elsewhere.constant -= wanted.constant;
    }
    if (outline.has_places()) all.push_back(formula_.compare(elsewhere, Relation::equal, {}));
    ends.push_back(formula_.all_of(std::move(all)));
  }
  return formula_.any_of(std::move(ends));
}

Formula::NodeId ConditionParser::entered() {
  const Operand word = name();
  const std::uint32_t part = quantity_of(word).part;
  const Outline& outline = names_.outline();
  if (outline.parts[part].kind != Part::Kind::state) {
    word.start.fail(
        fmt::format("entered() takes a state of a machine or statechart, and '{}' is none",
                    outline.parts[part].name));
  }
  if (!outline.notes_entered && !enters_what_is_active(outline)) {
    word.start.fail(
        "this model does not tell which states a step enters; if it is a saved graph, check the "
        "model that it was made from");
  }
  return formula_.add({.op = Formula::Op::entered, .part = part});
}

// ---- Meanings

Quantity ConditionParser::quantity_of(const Operand& word) {
  return word.start.located([&] { return names_.quantity(word.name.value_or("")); });
}

Sum ConditionParser::tokens_of_value(std::uint32_t part, std::string value) {
  return {{{1, {Quantity::Kind::tokens_of_value, part, std::move(value)}}}};
}

Formula::NodeId ConditionParser::is_positive(const Sum& total) {
  return formula_.compare(total, Relation::greater, {});
}

Sum ConditionParser::sum_of(const Operand& operand) {
  if (operand.sum) return *operand.sum;
  if (operand.code) return {{{1, {.kind = Quantity::Kind::expression, .value = *operand.code}}}};
  if (!operand.name) operand.start.fail("expected a number, but this is a condition");
  return {{{1, quantity_of(operand)}}};
}

Formula::NodeId ConditionParser::condition_of(const Operand& operand) {
  if (operand.condition) return *operand.condition;
  if (operand.code) return formula_.add({.op = Formula::Op::predicate, .text = *operand.code});
  if (!operand.name) operand.start.fail("expected a condition, but this is a number");
  const Quantity quantity = quantity_of(operand);
  const NodeId positive = is_positive({{{1, quantity}}});
  if (quantity.kind == Quantity::Kind::tokens) return positive;
  return formula_.any_of({positive, is_positive({{{-1, quantity}}})});
}

}  // namespace trawl
