#include "formats/logic/formula_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/last_step.hpp"
#include "engine/model/guesses.hpp"
#include "engine/support/error.hpp"
#include "formats/logic/formula_scanner.hpp"

namespace trawl {
namespace {

constexpr int kMaxFormulaDepth = 500;

using NodeId = Formula::NodeId;
using Spellings = FormulaScanner::Spellings;

const Spellings kLeadsTo{"-->"};
const Spellings kIff{"<->", "<=>", "iff", "↔", "⇔"};
const Spellings kImplies{"->", "=>", "==>", "implies", "→", "⇒"};
// UPPAAL's `imply` binds like `or`, and groups to the left.
const Spellings kOr{"|", "||", "or", "orelse", "\\/", "∨", "imply"};
const Spellings kAnd{"&", "&&", "and", "andalso", "/\\", "∧"};
const Spellings kNot{"!", "~", "not", "¬"};
const Spellings kUntils{"U", "until", "W", "R"};
const Spellings kUnaryPaths{"X", "F", "G", "<>", "[]"};

// Whether a piece is a condition or a number, or which of its meanings a word has, shows only in
// what is done with it: in `2 & p > 2` the first 2 names a state.
struct Operand {
  FormulaScanner start;
  std::optional<NodeId> condition = {};
  std::optional<Sum> sum = {};
  std::optional<std::string> name = {};
  bool quoted = false;
  std::optional<FormulaScanner> joint = {};  // its loosest operator, unless it is in brackets

  bool is_joined_by(Spellings symbol) const { return joint && joint->sees(symbol); }
};

class FormulaParser {
 public:
  FormulaParser(std::string_view text, Vocabulary& names) : in_(text), names_(names) {}

  Formula parse() && {
    if (sees_call({"max", "bound"})) {
      const bool takes_list = in_.sees({"bound"});
      open_call();
      formula_.add({.op = Formula::Op::bound, .sum = sum_of_list(takes_list)});
    } else {
      const NodeId root = condition_of(enclosed());
      if (root != formula_.root()) formula_.all_of({root});
    }
    if (!in_.rest().empty()) in_.fail_expecting("an operator or the end");
    if (is_uppaal_query_ && disputed_) {
      disputed_->fail(
          fmt::format("UPPAAL and CTL differ on how tightly '{}' binds here; add brackets",
                      disputed_->token()));
    }
    if (speaks_of_last_step(formula_)) formula_ = with_dead_repeats(formula_);
    formula_.is_users = true;
    return std::move(formula_);
  }

 private:
  // ---- Logic, from the loosest operator to the tightest

  // The whole formula, or all that stands between two brackets.
  Operand enclosed() {
    const bool outer = std::exchange(in_open_scope_, false);
    Operand all = leads_to();
    all.joint.reset();
    in_open_scope_ = outer;
    return all;
  }

  // a --> b is AG (a -> AF b).
  Operand leads_to() {
    Operand cause = equivalence();
    if (!in_.take(kLeadsTo)) return cause;
    const NodeId a = condition_of(cause);
    const NodeId b = formula_.finally(Paths::all, open_scope());
    return {cause.start, formula_.globally(Paths::all, formula_.implication(a, b))};
  }

  // The operand of `A[]`, `E<>` and their like, or the right one of `-->`: all the rest.
  NodeId open_scope() {
    is_uppaal_query_ = true;
    const bool outer = std::exchange(in_open_scope_, true);
    const NodeId rest = condition_of(equivalence());
    if (in_.sees(kLeadsTo)) fail_for_nesting();
    in_open_scope_ = outer;
    return rest;
  }

  [[noreturn]] void fail_for_nesting() const {
    in_.fail("UPPAAL does not nest its queries; add brackets to show where the first one ends");
  }

  Operand equivalence() {
    Operand left = implication();
    while (in_.sees(kIff) || in_.sees({"xor"})) {
      const FormulaScanner joint = in_;
      const bool same = in_.take(kIff) || !in_.take({"xor"});
      const NodeId a = condition_of(left);
      const Operand right = implication();
      if (!same && right.is_joined_by({"||", "or", "imply"})) disputed_ = joint;
      const NodeId b = condition_of(right);
      left = {left.start, formula_.equivalence(a, same ? b : formula_.negation(b))};
    }
    return left;
  }

  // a -> b -> c is !a | !b | c.
  Operand implication() {
    Operand last = disjunction();
    if (!in_.sees(kImplies)) return last;
    const FormulaScanner start = last.start;
    std::vector<NodeId> ways;
    for (; in_.take(kImplies); last = disjunction()) {
      ways.push_back(formula_.negation(condition_of(last)));
    }
    ways.push_back(condition_of(last));
    return {start, formula_.any_of(std::move(ways))};
  }

  Operand disjunction() {
    return chain(kOr, Formula::Op::disjunction, &FormulaParser::conjunction);
  }
  Operand conjunction() { return chain(kAnd, Formula::Op::conjunction, &FormulaParser::unary); }

  Operand chain(Spellings symbol, Formula::Op op, Operand (FormulaParser::*next)()) {
    Operand first = (this->*next)();
    if (!in_.sees(symbol)) return first;
    std::vector<NodeId> operands{condition_of(first)};
    FormulaScanner joint = in_;
    for (Operand last = first; in_.sees(symbol); operands.push_back(condition_of(last))) {
      joint = in_;
      in_.take(symbol);
      if (joint.sees({"imply"})) {
        is_uppaal_query_ = true;
        operands = {formula_.negation(formula_.any_of(operands))};
      } else if (in_open_scope_ && in_.sees({"A", "E"}) && in_.after_token().sees({"<>", "[]"}) &&
                 !sees_name()) {
        fail_for_nesting();
      }
      const Operand before = std::exchange(last, (this->*next)());
      // To UPPAAL, a single bar is the bitwise operator, which is tighter than `&&`.
      if (joint.sees({"|"}) &&
          (before.is_joined_by({"&&", "and"}) || last.is_joined_by({"&&", "and"}))) {
        disputed_ = joint;
      }
    }
    return {
        .start = first.start, .condition = formula_.add({op, std::move(operands)}), .joint = joint};
  }

  Operand unary() {
    if (++depth_ > kMaxFormulaDepth) {
      in_.fail(fmt::format("it is nested more than {} deep", kMaxFormulaDepth));
    }
    const FormulaScanner start = in_;
    const std::optional<NodeId> node = sees_name() ? std::nullopt : prefixed();
    Operand operand = node ? Operand{start, node} : comparison();
    --depth_;
    return operand;
  }

  // A name of the model that looks like an operator is one only if an operand follows.
  bool sees_name() {
    const std::size_t length = is_word() ? names_.parts().prefix_of(in_.rest()) : 0;
    if (length != in_.token().size()) return length > in_.token().size();
    if (in_.rest().starts_with("A<>") || in_.rest().starts_with("E<>")) return false;
    return ends_operand(in_.after_token());
  }

  static bool ends_operand(FormulaScanner after) {
    return after.rest().empty() || relation(after) ||
           std::ranges::any_of(std::array{kLeadsTo, kIff, kImplies, kOr, kAnd, kUntils},
                               [&](Spellings infix) { return after.sees(infix); }) ||
           after.sees({")", "]", ",", "+", "-", "*", "xor"});
  }

  std::optional<NodeId> prefixed() {
    if (const FormulaScanner start = in_; in_.take(kNot)) {
      Operand denied = unary();
      // UPPAAL reads `not x > 3` as `(not x) > 3`.
      if (denied.joint && relation(*denied.joint)) disputed_ = start;
      return formula_.negation(condition_of(denied));
    }
    const Paths paths = paths_of(in_.token());
    if (sees_call({"EU", "AU"})) {
      open_call();
      const NodeId a = condition_of(enclosed());
      in_.expect(",");
      const NodeId b = condition_of(enclosed());
      in_.expect(")");
      return formula_.until(paths, a, b);
    }
    const FormulaScanner after = in_.after_token();
    if (in_.sees({"A", "E"}) && (after.sees(kUnaryPaths) || after.sees({"[", "("}))) {
      in_ = after;
      return path_formula(paths);
    }
    // Such as EF, or several in one word.
    if (!in_.rest().empty() && is_run_of_operators(in_.token())) {
      const char op = in_.skip(2)[1];
      refuse_time_bound();
      return temporal(paths, op, condition_of(unary()));
    }
    if (in_.sees({"X", "F", "G"}) && !ends_operand(after)) {
      in_.fail(fmt::format("CTL needs A or E before '{}'; LTL is not supported", in_.token()));
    }
    return std::nullopt;
  }

  void refuse_time_bound() const {
    if (FormulaScanner ahead = in_; relation(ahead)) {
      in_.fail("a bound on time or steps is not supported");
    }
  }

  static Paths paths_of(std::string_view word) {
    return word.starts_with('A') || word.starts_with('a') ? Paths::all : Paths::some;
  }

  static bool is_run_of_operators(std::string_view word) {
    for (std::size_t i = 0; i < word.size(); ++i) {
      const std::string_view allowed = i % 2 == 0 ? "AEae" : "XFGxfg";
      if (allowed.find(word[i]) == allowed.npos) return false;
    }
    return word.size() % 2 == 0;
  }

  NodeId temporal(Paths paths, char op, NodeId a) {
    if (op == 'X' || op == 'x') return formula_.next(paths, a);
    if (op == 'F' || op == 'f' || op == '<') return formula_.finally(paths, a);
    return formula_.globally(paths, a);
  }

  // What follows A or E: `G a`, `[G a]`, `[a U b]` or `(a) U (b)`.
  NodeId path_formula(Paths paths) {
    if (in_.sees(kUnaryPaths)) {
      const bool takes_the_rest = in_.sees({"<>", "[]"});
      const char op = in_.skip(in_.token().size())[0];
      refuse_time_bound();
      return temporal(paths, op, takes_the_rest ? open_scope() : condition_of(unary()));
    }
    const std::string_view close = in_.skip(1) == "[" ? "]" : ")";
    const bool is_unary = in_.sees(kUnaryPaths) && !sees_name();
    const char op = is_unary ? in_.skip(in_.token().size())[0] : '\0';
    refuse_time_bound();
    const NodeId a = condition_of(enclosed());
    const bool closed = in_.take({close});
    const NodeId result = is_unary ? temporal(paths, op, a) : until(paths, a, closed);
    if (!closed) in_.expect(close);
    return result;
  }

  NodeId until(Paths paths, NodeId a, bool binds_tightly) {
    const bool weak = in_.sees({"W"}), release = in_.sees({"R"});
    if (!in_.take(kUntils)) in_.fail_expecting("U, W or R");
    refuse_time_bound();
    const NodeId b = condition_of(binds_tightly ? unary() : enclosed());
    if (release) return formula_.release(paths, a, b);
    return weak ? formula_.weak_until(paths, a, b) : formula_.until(paths, a, b);
  }

  // ---- Comparisons

  static std::optional<Relation> relation(FormulaScanner& in) {
    if (in.take({"<"})) return Relation::less;
    if (in.take({"<=", "≤"})) return Relation::at_most;
    if (in.take({"==", "="})) return Relation::equal;
    if (in.take({"!=", "<>", "≠"})) return Relation::unequal;
    if (in.take({">=", "≥"})) return Relation::at_least;
    if (in.take({">"})) return Relation::greater;
    return std::nullopt;
  }

  // Otherwise `a <- b` and `a -- b` would be arithmetic on -b. `x<-3` is just that.
  void refuse_false_arrow() const {
    const std::string_view rest = in_.rest();
    if (in_.sees({"<", "-"}) && rest.substr(1).starts_with('-') &&
        rest.find_first_of("0123456789") != 2) {
      in_.fail(fmt::format("'{}' is no operator; for a minus sign, write '{} -'", rest.substr(0, 2),
                           rest[0]));
    }
  }

  Operand comparison() {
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
  std::optional<NodeId> has_value(const Operand& subject, const Operand& value) {
    if (!subject.name || !value.name) return std::nullopt;
    if (!names_.parts().knows(*subject.name)) {
      return subject.name == "state" ? std::optional(condition_of(value)) : std::nullopt;
    }
    const Quantity quantity = quantity_of(subject);
    if (quantity.kind != Quantity::Kind::number || !value.quoted) return std::nullopt;
    return is_positive(tokens_of_value(quantity.part, fmt::format("\"{}\"", *value.name)));
  }

  Operand sum() {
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

  Operand product() {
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

  Operand primary() {
    const FormulaScanner start = in_;
    if (in_.sees({"(", "["})) {
      const std::string_view close = in_.skip(1) == "(" ? ")" : "]";
      Operand inner = enclosed();
      in_.expect(close);
      return inner;
    }
    if (in_.take({"{"})) {
      if (in_.sees({"}"})) in_.fail_expecting("a condition");
      const NodeId node = formula_.add({.op = Formula::Op::predicate, .text = in_.take_until("}")});
      in_.expect("}");
      return {start, node};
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
    return word;
  }

  bool is_word() const {
    return !in_.rest().empty() && is_name_character(in_.rest()[0]) && in_.rest()[0] != '\'';
  }

  // A name, a number, or a word that could be either.
  Operand name() {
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

  bool sees_call(Spellings function) const {
    return in_.sees(function) && in_.after_token().sees({"("});
  }
  void open_call() { in_ = in_.after_token().after_token(); }

  std::optional<Operand> call() {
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
    if (sees_call({"enabled", "fireable", "firable", "is-fireable", "is_fireable", "isfireable"})) {
      open_call();
      std::vector<NodeId> any;
      do any.push_back(enabled());
      while (in_.take({","}));
      in_.expect(")");
      return Operand{start, formula_.any_of(std::move(any))};
    }
    if (sees_call({"entered"})) {
      open_call();
      std::vector<NodeId> any;
      do any.push_back(entered());
      while (in_.take({","}));
      in_.expect(")");
      return Operand{start, formula_.any_of(std::move(any))};
    }
    if (sees_call({"deadlock", "initial"})) {
      const auto op = in_.sees({"deadlock"}) ? Formula::Op::deadlock : Formula::Op::initial;
      open_call();
      in_.expect(")");
      return Operand{start, formula_.add({op})};
    }
    return std::nullopt;
  }

  Sum tokens_in(bool bracketed_list) {
    Sum total;
    do total.terms.push_back({1, quantity_of(name())});
    while (bracketed_list && in_.take({","}));
    if (bracketed_list) in_.expect(")");
    return total;
  }

  // The contest writes `bound(p, q)` for the sum, which nobody would expect of `max(p, q)`.
  Sum sum_of_list(bool takes_list) {
    Sum total;
    do total.add(sum_of(sum()));
    while (takes_list && in_.take({","}));
    if (in_.sees({","})) in_.fail("a bound is of one sum; write 'p + q', or ask for each alone");
    in_.expect(")");
    return total;
  }

  NodeId enabled() {
    const FormulaScanner start = in_;
    const std::optional<std::string> quoted = in_.take_quoted();
    const std::string text = quoted ? *quoted : in_.take_until(",)");
    if (names_.outline().inputs_carry_data && !names_.transitions().knows(text)) {
      std::vector<Formula::NodeId> with_any_data;
      for (const std::string& input : names_.outline().inputs) {
        if (event_of(input) == text)
          with_any_data.push_back(formula_.add({.op = Formula::Op::enabled, .text = input}));
      }
      if (!with_any_data.empty()) return formula_.any_of(std::move(with_any_data));
    }
    if (!names_.transitions().knows(text) && could_be_input(text)) {
      return formula_.add({.op = Formula::Op::enabled, .text = text});
    }
    const std::uint32_t transition =
        located(start, [&] { return names_.transitions().find(text); });
    return formula_.add({.op = Formula::Op::enabled, .transitions = {transition}});
  }

  NodeId entered() {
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

  // Where the outline lists no inputs, a machine's transitions are named after theirs, and a net's
  // inputs after their transitions.
  bool could_be_input(const std::string& text) {
    const Outline& outline = names_.outline();
    if (!outline.inputs.empty()) return std::ranges::count(outline.inputs, text) != 0;
    if (outline.inputs_are_free_text()) return !text.empty();
    return std::ranges::any_of(outline.transitions, [&](const Transition& transition) {
      if (outline.inputs_name_transitions()) return text.starts_with(transition.name + " {");
      return transition.name.find(text) != std::string::npos;
    });
  }

  // ---- Meanings

  template <class LookUp>
  static auto located(const FormulaScanner& place, const LookUp& look_up) -> decltype(look_up()) {
    try {
      return look_up();
    } catch (const InputError& error) {
      place.fail(error.what());
    }
  }

  Quantity quantity_of(const Operand& word) {
    return located(word.start, [&] { return names_.quantity(word.name.value_or("")); });
  }

  static Sum tokens_of_value(std::uint32_t part, std::string value) {
    return {{{1, {Quantity::Kind::tokens_of_value, part, std::move(value)}}}};
  }

  NodeId is_positive(const Sum& total) { return formula_.compare(total, Relation::greater, {}); }

  Sum sum_of(const Operand& operand) {
    if (operand.sum) return *operand.sum;
    if (!operand.name) operand.start.fail("expected a number, but this is a condition");
    return {{{1, quantity_of(operand)}}};
  }

  NodeId condition_of(const Operand& operand) {
    if (operand.condition) return *operand.condition;
    if (!operand.name) operand.start.fail("expected a condition, but this is a number");
    const Quantity quantity = quantity_of(operand);
    const NodeId positive = is_positive({{{1, quantity}}});
    if (quantity.kind == Quantity::Kind::tokens) return positive;
    return formula_.any_of({positive, is_positive({{{-1, quantity}}})});
  }

  FormulaScanner in_;
  Vocabulary& names_;
  Formula formula_;
  int depth_ = 0;
  bool is_uppaal_query_ = false;
  bool in_open_scope_ = false;  // within open_scope(), and no bracket has been opened since
  std::optional<FormulaScanner> disputed_;  // an operator that UPPAAL would group in another way
};

}  // namespace

const NameIndex& Vocabulary::parts() {
  const char* noun = outline_.has_places() ? "place" : "state or variable";
  return parts_ ? *parts_ : parts_.emplace(outline_.parts, noun);
}

const NameIndex& Vocabulary::transitions() {
  return transitions_ ? *transitions_ : transitions_.emplace(outline_.transitions, "transition");
}

Quantity Vocabulary::quantity(std::string_view part) {
  const std::uint32_t found = parts().find(part);
  const bool is_variable = outline_.parts[found].kind == Part::Kind::variable;
  return {is_variable ? Quantity::Kind::number : Quantity::Kind::tokens, found};
}

Formula parse_formula(std::string_view text, Vocabulary& vocabulary) {
  return FormulaParser(text, vocabulary).parse();
}

}  // namespace trawl
