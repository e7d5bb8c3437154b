#include "formats/logic/formula_text.hpp"

#include <algorithm>
#include <cctype>
#include <functional>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "engine/logic/dead_repeats.hpp"
#include "engine/logic/ltl/question.hpp"
#include "engine/logic/vacuity.hpp"
#include "formats/io/text.hpp"
#include "formats/logic/condition_parser.hpp"

namespace trawl {
namespace {

constexpr int kMaxFormulaDepth = 500;

using Spellings = FormulaScanner::Spellings;

const Spellings kLeadsTo{"-->"};
const Spellings kIff{"<->", "<=>", "iff", "↔", "⇔"};
const Spellings kImplies{"->", "=>", "==>", "implies", "→", "⇒"};
// UPPAAL's `imply` binds like `or`, and groups to the left.
const Spellings kOr{"|", "||", "or", "orelse", "\\/", "∨", "imply"};
const Spellings kAnd{"&", "&&", "and", "andalso", "/\\", "∧"};
const Spellings kNot{"!", "~", "not", "¬"};
const Spellings kUntils{"U", "until", "W", "R", "V"};
const Spellings kUnaryPaths{"X", "F", "G", "<>", "[]"};

enum class Logic { ctl, ltl };

class FormulaParser final : ConditionParser {
 public:
  FormulaParser(std::string_view text, Vocabulary& names, Logic logic)
      : ConditionParser(text, names), logic_(logic) {}

  Formula parse() && {
    if (logic_ == Logic::ctl && sees_call({"max", "bound"})) {
      const bool takes_list = in_.sees({"bound"});
      open_call();
      formula_.add({.op = Formula::Op::bound, .sum = sum_of_list(takes_list)});
    } else {
      const NodeId root = condition_of(enclosed());
      if (root != formula_.root()) formula_.all_of({root});
    }
    refuse_bare_until();
    if (in_.sees({")", "]"})) in_.fail(fmt::format("'{}' closes no bracket", in_.token()));
    if (!in_.rest().empty()) in_.fail_expecting("an operator or the end");
    if (is_uppaal_query_ && disputed_) {
      disputed_->fail(
          fmt::format("UPPAAL and CTL differ on how tightly '{}' binds here; add brackets",
                      disputed_->token()));
    }
    Formula question = logic_ == Logic::ltl ? ltl_question(formula_) : formula_;
    if (speaks_of_last_step(question)) question = with_dead_repeats(question);
    question.assume(names_.fairness());
    question.is_users = true;
    if (!premises_.empty()) {
      question.premises = std::make_shared<Premises>(
          Premises{std::move(formula_), std::move(premises_), names_.fairness()});
    }
    return question;
  }

  Reward parse_reward() && {
    Reward reward{std::string(trimmed(in_.rest()))};
    // `Busy = 0` compares, so a name of the model names no reward.
    if (is_word() && in_.after_token().sees({"="}) && !names_.parts().knows(in_.token())) {
      reward.name = in_.token();
      in_ = in_.after_token().after_token();
    }
    const FormulaScanner start = in_;
    bool negative = in_.take({"-"});
    while (!in_.sees(kNot)) {
      reward.terms.push_back(reward_term(negative ? -1 : 1));
      if (!in_.sees({"+", "-"})) break;
      negative = in_.skip(1) == "-";
    }
    if (!in_.rest().empty() || reward.terms.empty()) {
      in_ = start;
      reward.terms = {{.factors = {factor_of(enclosed())}}};
    }
    if (!in_.rest().empty()) in_.fail_expecting("an operator or the end");
    reward.formula = std::move(formula_);
    return reward;
  }

 private:
  // ---- Rewards

  Reward::Term reward_term(double sign) {
    Reward::Term term{sign};
    for (bool divides = false;; divides = in_.skip(1) == "/") {
      const bool counts_steps = sees_call({"fired"});
      const NodeId first = formula_.nodes().size();
      const Operand factor = primary();
      const bool is_constant = factor.sum && factor.sum->terms.empty();
      if (divides && (!is_constant || factor.sum->constant == 0))
        factor.start.fail("a reward can be divided only by a constant other than 0");
      if (is_constant) {
        term.constant *= divides ? 1 / factor.sum->constant : factor.sum->constant;
      } else if (!counts_steps) {
        term.factors.push_back(factor_of(factor));
      } else {
        if (!term.steps.empty()) factor.start.fail("a product can have only one fired()");
        for (NodeId id = first; id < formula_.nodes().size(); ++id) {
          if (formula_[id].op == Formula::Op::fired)
            term.steps.add(id, formula_[id].transitions, formula_[id].text);
        }
      }
      if (!in_.sees({"*", "/"})) return term;
    }
  }

  NodeId factor_of(const Operand& factor) {
    if (!factor.condition) return formula_.add({.op = Formula::Op::bound, .sum = sum_of(factor)});
    const Formula condition = formula_.part(*factor.condition);
    factor.start.located([&] { condition.require_one_state(); });
    if (speaks_of_last_step(condition)) {
      factor.start.fail(
          "a reward counts steps by a factor of its own, as in '5 * fired(T) * (p > 0)'");
    }
    return *factor.condition;
  }

  // ---- Logic, from the loosest operator to the tightest

  Operand enclosed() override {
    const bool outer = std::exchange(in_open_scope_, false);
    Operand all = leads_to();
    all.joint.reset();
    in_open_scope_ = outer;
    return all;
  }

  // a --> b is AG (a -> AF b).
  Operand leads_to() {
    const FormulaScanner start = in_;
    Operand cause = equivalence();
    const std::string_view text = text_since(start);
    if (!in_.take(kLeadsTo)) return cause;
    const Paths paths = logic_ == Logic::ltl ? Paths::one : Paths::all;
    const NodeId a = condition_of(cause);
    const NodeId b = formula_.finally(paths, open_scope());
    premises_.push_back({std::string(text), a, b});
    return {cause.start, formula_.globally(paths, formula_.implication(a, b))};
  }

  std::string_view text_since(const FormulaScanner& start) const {
    return trimmed(start.rest().substr(0, start.rest().size() - in_.rest().size()));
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
    const FormulaScanner start = in_;
    FormulaScanner last_start = in_;
    Operand last = disjunction();
    if (!in_.sees(kImplies)) return last;
    std::vector<NodeId> ways;
    std::vector<Premise> premises;
    for (; in_.sees(kImplies); last = disjunction()) {
      premises.push_back({std::string(text_since(last_start)), condition_of(last)});
      ways.push_back(formula_.negation(premises.back().cause));
      in_.take(kImplies);
      last_start = in_;
    }
    ways.push_back(condition_of(last));
    for (Premise& premise : premises) {
      premise.effect = ways.back();
      premises_.push_back(std::move(premise));
    }
    return {start, formula_.any_of(std::move(ways))};
  }

  Operand disjunction() {
    return chain(kOr, Formula::Op::disjunction, &FormulaParser::conjunction);
  }
  Operand conjunction() { return chain(kAnd, Formula::Op::conjunction, &FormulaParser::binary); }

  Operand chain(Spellings symbol, Formula::Op op, Operand (FormulaParser::*next)()) {
    const FormulaScanner start = in_;
    Operand first = (this->*next)();
    if (!in_.sees(symbol)) return first;
    std::vector<NodeId> operands{condition_of(first)};
    FormulaScanner joint = in_;
    for (Operand last = first; in_.sees(symbol);) {
      const std::string_view so_far = text_since(start);
      std::optional<NodeId> cause;
      joint = in_;
      in_.take(symbol);
      if (joint.sees({"imply"})) {
        is_uppaal_query_ = true;
        cause = formula_.any_of(operands);
        operands = {formula_.negation(*cause)};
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
      operands.push_back(condition_of(last));
      if (cause) premises_.push_back({fmt::format("{:.200}", so_far), *cause, operands.back()});
    }
    return {
        .start = first.start, .condition = formula_.add({op, std::move(operands)}), .joint = joint};
  }

  void descend() {
    if (++depth_ > kMaxFormulaDepth) {
      in_.fail(fmt::format("it is nested more than {} deep", kMaxFormulaDepth));
    }
  }

  // LTL's `a U b`, grouped to the right.
  Operand binary() {
    Operand left = unary();
    if (logic_ != Logic::ltl || !in_.sees(kUntils)) return left;
    descend();
    const NodeId node = until(Paths::one, condition_of(left), &FormulaParser::binary);
    --depth_;
    return {left.start, node};
  }

  Operand unary() {
    descend();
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
    return ends_operand(in_.after_token()) && !sees_deadline(in_.after_token());
  }

  static bool ends_operand(FormulaScanner after) {
    return after.rest().empty() || relation(after) ||
           std::ranges::any_of(std::array{kLeadsTo, kIff, kImplies, kOr, kAnd, kUntils},
                               [&](Spellings infix) { return after.sees(infix); }) ||
           after.sees({")", "]", ",", "+", "-", "*", "xor"});
  }

  // A time, which may have a unit, and then an operand. Without that it is a comparison.
  static bool sees_deadline(FormulaScanner ahead) {
    return relation(ahead) && !take_time(ahead).empty() && !ends_operand(ahead);
  }

  static std::string_view take_time(FormulaScanner& in) {
    const std::string_view rest = in.rest();
    const auto in_time = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.'; };
    if (rest.empty() || std::isalpha(static_cast<unsigned char>(rest[0])) != 0) return {};
    return in.skip(std::ranges::find_if_not(rest, in_time) - rest.begin());
  }

  // What may follow F, G or U. The other operators take none.
  Deadline deadline(bool allowed) {
    FormulaScanner ahead = in_;
    const bool is_interval =
        ahead.take({"["}) &&
        (relation(ahead) || (!take_time(ahead).empty() && ahead.sees({",", ":", ";"})));
    ahead = in_;
    // LTL's diamond is spelled like "not equal".
    const std::optional<Relation> how = in_.sees({"<>"}) ? std::nullopt : relation(ahead);
    if (!how && !is_interval) return std::nullopt;
    if (!allowed) in_.fail("only F, G and U take a deadline");
    if (how != Relation::at_most) in_.fail("a deadline is written with '<=', as in F<=30");
    const FormulaScanner start = in_ = ahead;
    std::string time(take_time(in_));
    if (time.empty()) in_.fail_expecting("a time");
    if (in_.sees({"ms", "s", "m", "h", "d"}) && !in_.after_token().sees({"("}) &&
        !names_.parts().knows(in_.token()))
      time += in_.skip(in_.token().size());
    return start.located([&] { return read_model_time(time, names_.outline()); });
  }

  std::optional<NodeId> prefixed() {
    if (const FormulaScanner start = in_; in_.take(kNot)) {
      Operand denied = unary();
      // UPPAAL reads `not x > 3` as `(not x) > 3`.
      if (denied.joint && relation(*denied.joint)) disputed_ = start;
      return formula_.negation(condition_of(denied));
    }
    return logic_ == Logic::ltl ? linear_operator() : branching_operator();
  }

  // Such as G, [] and <>, or several in one word.
  std::optional<NodeId> linear_operator() {
    const std::string_view word = in_.token();
    const FormulaScanner after = in_.after_token();
    const bool has_operand = !ends_operand(after) || sees_deadline(after);
    if (has_operand &&
        (is_run_of_operators(word) ||
         (in_.sees({"A", "E"}) && (after.sees(kUnaryPaths) || after.sees({"[", "("})))))
      in_.fail(
          fmt::format("'{}' is CTL; an LTL formula is about all paths, and has no A or E", word));
    const bool is_run = !word.empty() && word.find_first_not_of("XFGxfg") == word.npos;
    const bool is_spelled = is_run || in_.sees({"always", "eventually"});
    if (!in_.sees({"<>", "[]"}) && !(is_spelled && (has_operand || after.sees(kUntils))))
      return std::nullopt;
    const char op = in_.sees({"eventually"}) ? 'F' : word[0];
    in_.skip(is_run ? 1 : word.size());
    return temporal(Paths::one, op, [this] { return condition_of(unary()); });
  }

  std::optional<NodeId> branching_operator() {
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
      return temporal(paths, in_.skip(2)[1], [this] { return condition_of(unary()); });
    }
    if ((in_.sees(kUnaryPaths) || in_.sees({"GF", "FG"})) &&
        (!ends_operand(after) || sees_deadline(after))) {
      in_.fail(fmt::format("CTL needs A or E before '{}'; or ask it as LTL", in_.token()));
    }
    return std::nullopt;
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

  // What follows the letter or symbol `op`.
  NodeId temporal(Paths paths, char op, const std::function<NodeId()>& operand) {
    const bool is_next = op == 'X' || op == 'x';
    const Deadline within = deadline(!is_next);
    const NodeId a = operand();
    if (is_next) return formula_.next(paths, a);
    if (op == 'F' || op == 'f' || op == '<') return formula_.finally(paths, a, within);
    return formula_.globally(paths, a, within);
  }

  // What follows A or E: `G a`, `[G a]`, `[a U b]` or `(a) U (b)`.
  NodeId path_formula(Paths paths) {
    if (in_.sees(kUnaryPaths)) {
      const bool takes_the_rest = in_.sees({"<>", "[]"});
      return temporal(paths, in_.skip(in_.token().size())[0],
                      [&] { return takes_the_rest ? open_scope() : condition_of(unary()); });
    }
    const std::string_view close = in_.skip(1) == "[" ? "]" : ")";
    const auto inside = [this] { return condition_of(enclosed()); };
    const bool is_unary = in_.sees(kUnaryPaths) && !sees_name();
    const NodeId a = is_unary ? temporal(paths, in_.skip(in_.token().size())[0], inside) : inside();
    if (!is_unary && in_.take({close})) return until(paths, a, &FormulaParser::unary);
    const NodeId result = is_unary ? a : until(paths, a, &FormulaParser::enclosed);
    in_.expect(close);
    return result;
  }

  NodeId until(Paths paths, NodeId a, Operand (FormulaParser::*right)()) {
    const bool weak = in_.sees({"W"}), release = in_.sees({"R", "V"});
    if (!in_.take(kUntils)) in_.fail_expecting("U, W or R");
    const Deadline within = deadline(!weak && !release);
    const NodeId b = condition_of((this->*right)());
    if (release) return formula_.release(paths, a, b);
    return weak ? formula_.weak_until(paths, a, b) : formula_.until(paths, a, b, within);
  }

  Logic logic_;
  std::vector<Premise> premises_;
  int depth_ = 0;
  bool is_uppaal_query_ = false;
  bool in_open_scope_ = false;  // within open_scope(), and no bracket has been opened since
  std::optional<FormulaScanner> disputed_;  // an operator that UPPAAL would group in another way
};

}  // namespace

Formula parse_formula(std::string_view text, Vocabulary& vocabulary) {
  return FormulaParser(text, vocabulary, Logic::ctl).parse();
}

Formula parse_ltl(std::string_view text, Vocabulary& vocabulary) {
  return FormulaParser(text, vocabulary, Logic::ltl).parse();
}

Reward parse_reward(std::string_view text, Vocabulary& vocabulary) {
  return FormulaParser(text, vocabulary, Logic::ctl).parse_reward();
}

}  // namespace trawl
