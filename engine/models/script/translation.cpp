#include "engine/models/script/translation.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/models/script/library.hpp"

namespace trawl {
namespace {

struct ScriptSyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void refuse_form(const Location& where, std::string_view form) {
  throw InputError(where, fmt::format("trawl does not run {}; write it in ECMAScript 5", form));
}

bool is_reserved_word(const ScriptToken& token) {
  return token.is_one_of({"break",    "case",    "catch",  "class",      "const", "continue",
                          "debugger", "default", "delete", "do",         "else",  "enum",
                          "export",   "extends", "false",  "finally",    "for",   "function",
                          "if",       "import",  "in",     "instanceof", "new",   "null",
                          "return",   "super",   "switch", "this",       "throw", "true",
                          "try",      "typeof",  "var",    "void",       "while", "with"});
}

// What newer JavaScript means by a token that ECMAScript 5 does not allow where it stands.
std::string_view newer_form(const ScriptToken& token) {
  if (token.is("...")) return "spread and rest ('...')";
  if (token.is("?.")) return "optional chaining ('?.')";
  if (token.is("??")) return "the operator '?\?'";
  if (token.is_one_of({"&&=", "||=", "?\?="})) return "logical assignment ('&&=', '||=', '?\?=')";
  if (token.is_one_of({"class", "super", "#", "@"})) return "classes";
  if (token.is_one_of({"import", "export"})) return "modules ('import', 'export')";
  if (token.is_one_of({"async", "await"})) return "'async' and 'await'";
  if (token.is("using")) return "'using'";
  return "";
}

class ScriptTranslator {
 public:
  ScriptTranslator(const ScriptTokens& tokens, const ScriptSource& source,
                   const ScriptDialect& dialect)
      : tokens_(tokens), source_(source), dialect_(dialect) {}

  Translation translated() {
    read_all();
    if (scopes_.size() == 1 && !has_lexical_ && !exposes_built_ins_) return std::move(result_);
    knows_scopes_ = true;
    read_all();
    return std::move(result_);
  }

 private:
  using Kind = ScriptToken::Kind;

  struct Declared {
    bool lexical = false, constant = false;
    std::size_t ready = 0;  // the token from which a lexical name has its value
  };
  struct Scope {
    // A callback is a function that is called only before the call that it is passed to returns.
    enum Type : std::uint8_t { script, function, callback, block, loop };
    Type type = script;
    std::size_t outer = 0;
    bool arrow = false, uses_this = false;
    std::map<std::string, Declared> names;

    bool is_function() const { return type == function || type == callback; }
  };
  // An expression that has been read.
  struct Operand {
    enum Form : std::uint8_t { other, name, member, call, pattern };
    Form form = other;
    std::size_t begin = 0, last_step = 0;   // in the code: its start, and its last `.` or `[`
    std::string root;                       // the name that it starts with, if any
    bool global = false, constant = false;  // of that name
  };

  // Reading tokens and writing code.

  const ScriptToken& next(std::size_t ahead = 0) const { return tokens_[at_ + ahead]; }
  bool touches(std::size_t ahead, Kind kind) const {
    return next(ahead).kind == kind && next(ahead).gap.empty();
  }
  bool is_identifier(std::size_t ahead = 0) const {
    return next(ahead).kind == Kind::word && !is_reserved_word(next(ahead));
  }
  void take_as(std::string_view text) { code_.append(tokens_[at_++].gap).append(text); }
  void take() { take_as(next().text); }
  bool accept(std::string_view text) { return next().is(text) && (take(), true); }
  void expect(std::string_view text) {
    if (!accept(text)) unexpected();
  }
  // Where the next token will stand in the code.
  std::size_t here() const { return code_.size() + next().gap.size(); }
  std::string cut_from(std::size_t begin) {
    std::string text = code_.substr(begin);
    code_.resize(begin);
    return text;
  }
  std::string made_up(std::string_view name, std::size_t number) const {
    return fmt::format("{}{}{}", name, kMadeUpMark, number);
  }

  [[noreturn]] void refuse(std::string_view form) const { refuse_form(source_.where, form); }
  [[noreturn]] void unexpected() const {
    for (const ScriptToken* token : {&next(), &tokens_[at_ - 1]}) {
      if (!newer_form(*token).empty()) refuse(newer_form(*token));
    }
    // The tokenizer only guesses whether a slash divides or starts a regular expression.
    const bool unclear =
        next().kind == Kind::quoted ? tokens_[at_ - 1].is("}") : tokens_.ends_operand(at_ - 1);
    if (next().text.starts_with('/') && unclear) refuse("a '/' in this place without brackets");
    if (next().kind == Kind::end) throw ScriptSyntaxError("unexpected end of the script");
    throw ScriptSyntaxError(fmt::format("unexpected '{}'", next().text.substr(0, 40)));
  }

  // Bounds the parser's recursion.
  class Nesting {
   public:
    explicit Nesting(ScriptTranslator& reader) : depth_(reader.depth_) {
      constexpr int kDeepest = 2000;
      if (++depth_ > kDeepest)
        throw InputError(reader.source_.where, "the script is nested too deeply");
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    int& depth_;
  };

  // Scopes and names. Both readings open the same scopes in the same order.

  void open(Scope::Type type) {
    if (opened_ == scopes_.size()) scopes_.push_back({type, scope_});
    scope_ = opened_++;
  }
  void close() { scope_ = scopes_[scope_].outer; }
  std::size_t function_around(std::size_t scope) const {
    while (scope != 0 && !scopes_[scope].is_function()) scope = scopes_[scope].outer;
    return scope;
  }
  std::string spelling(const std::string& name, std::size_t scope) const {
    const bool renamed = scope != function_around(scope) && scopes_[scope].names.at(name).lexical;
    return renamed ? made_up(name, scope) : name;
  }

  void declare(std::size_t scope, Declared how) {
    if (next().is_one_of({"[", "{"})) refuse("destructuring");
    if (!is_identifier()) unexpected();
    const std::string& name = next().text;
    if (scope == 0 && dialect_.is_read_only(name)) {
      throw ScriptSyntaxError(fmt::format("'{}' is read-only, and cannot be declared", name));
    }
    const auto [known, fresh] = scopes_[scope].names.try_emplace(name, how);
    if (!knows_scopes_ && !fresh && (how.lexical || known->second.lexical)) {
      throw InputError(source_.where, fmt::format("'{}' is declared twice", name));
    }
    if (scope == 0 && how.constant) result_.constants.insert(name);
    take_as(spelling(name, scope));
  }

  Operand reference() {
    Operand operand{.form = Operand::name, .begin = here(), .root = next().text};
    const std::string& name = operand.root;
    if (name == "arguments" && scopes_[function_around(scope_)].arrow) {
      refuse("'arguments' in an arrow function");
    }
    std::size_t scope = scope_;
    bool may_outlive = false;
    for (; scope != 0 && !scopes_[scope].names.contains(name); scope = scopes_[scope].outer) {
      may_outlive |= scopes_[scope].type == Scope::function;
    }
    operand.global = scope == 0;
    const auto found = scopes_[scope].names.find(name);
    if (found == scopes_[scope].names.end() || !found->second.lexical) return take(), operand;
    operand.constant = found->second.constant;
    if (knows_scopes_) check_lexical_use(scope, found->second, may_outlive);
    take_as(spelling(name, scope));
    return operand;
  }

  // A `var` differs from a `let` before its declaration, and in that a loop has only one.
  void check_lexical_use(std::size_t scope, const Declared& declared, bool may_outlive) const {
    if (at_ < declared.ready && !may_outlive) {
      refuse(fmt::format("a use of '{}' before its 'let' or 'const'", next().text));
    }
    if (may_outlive && is_in_loop(scope)) {
      refuse(fmt::format("a function that keeps '{}', a 'let' or 'const' of a loop", next().text));
    }
  }

  bool is_in_loop(std::size_t scope) const {
    while (scope != function_around(scope) && scopes_[scope].type != Scope::loop)
      scope = scopes_[scope].outer;
    return scopes_[scope].type == Scope::loop;
  }

  // The operand, which ends the code so far, is assigned to or deleted.
  void write_to(const Operand& target) {
    if (target.form == Operand::pattern) refuse("destructuring");
    if (target.form == Operand::other) throw ScriptSyntaxError("invalid target of an assignment");
    if (target.form == Operand::name &&
        std::ranges::find(pending_, target.root) != pending_.end()) {
      refuse(fmt::format("an expression that uses '{}' and then changes it", target.root));
    }
    if (target.form == Operand::member && target.global) result_.changed.insert(target.root);
    if (target.global && dialect_.is_read_only(target.root)) {
      code_.resize(target.begin);
      code_ += fmt::format("{}(TypeError(\"'{}' is read-only\")).value", kThrow, target.root);
    } else if (target.form == Operand::member && exposes_built_ins_) {
      code_.insert(target.last_step, ")").insert(target.begin, std::string(kRequireOwn) + '(');
    } else if (target.form == Operand::name && target.global) {
      result_.assigned.insert(target.root);
    } else if (target.form == Operand::name && target.constant && knows_scopes_) {
      throw InputError(source_.where,
                       fmt::format("the script assigns to the constant '{}'", target.root));
    }
  }

  // Statements.

  void read_all() {
    at_ = scope_ = 0;
    opened_ = 1;
    code_.clear();
    result_ = {};
    if (source_.use == ScriptUse::payload) {
      expression();
      while (accept(";")) {
      }
    } else {
      statements();
    }
    if (next().kind != Kind::end) unexpected();
    result_.code = code_;
  }

  void statements() {
    while (!next().is_one_of({"", "}", "case", "default"})) statement();
  }

  void block() {
    expect("{");
    open(Scope::block);
    statements();
    close();
    expect("}");
  }

  bool statement_ends() const { return next().is_one_of({"", ";", "}"}) || next().starts_line(); }
  void end_statement() {
    if (!statement_ends()) unexpected();
    accept(";");
  }

  void condition() {
    expect("(");
    expression();
    expect(")");
  }

  void body(Scope::Type type) {
    open(type);
    statement();
    close();
  }

  void statement() {
    const Nesting nesting(*this);
    if (accept(";")) return;
    if (next().is("{")) return block();
    if (next().is("for")) return for_loop();
    if (next().is("try")) return try_statement();
    if (next().is("function")) return function_declaration();
    if (accept("if")) {
      do {
        condition();
        statement();
        if (!accept("else")) return;
      } while (accept("if"));
      statement();
    } else if (next().is_one_of({"while", "with"})) {
      const Scope::Type type = next().is("with") ? Scope::block : Scope::loop;
      take();
      condition();
      body(type);
    } else if (accept("do")) {
      body(Scope::loop);
      expect("while");
      condition();
      if (!accept(";")) code_ += ';';
    } else if (accept("switch")) {
      condition();
      cases();
    } else if (is_identifier() && next(1).is(":")) {
      take(), take();
      statement();
    } else {
      simple_statement();
      end_statement();
    }
  }

  void simple_statement() {
    if (starts_declaration()) {
      declarations(false);
    } else if (next().is("return")) {
      if (function_around(scope_) == 0) throw ScriptSyntaxError("'return' outside a function");
      take();
      if (!statement_ends()) expression();
    } else if (next().is_one_of({"break", "continue"})) {
      take();
      if (!statement_ends() && is_identifier()) return take();
      if (scope_ == function_around(scope_))
        throw ScriptSyntaxError("'break' or 'continue' outside a loop");
    } else if (!accept("debugger")) {
      accept("throw");
      expression();
    }
  }

  void cases() {
    expect("{");
    open(Scope::block);
    while (!accept("}")) {
      if (!accept("default")) expect("case"), expression();
      expect(":");
      statements();
    }
    close();
  }

  void try_statement() {
    take();
    block();
    if (!next().is_one_of({"catch", "finally"})) unexpected();
    if (accept("catch")) {
      open(Scope::block);
      if (accept("(")) {
        declare(scope_, {});
        expect(")");
      } else {
        code_ += fmt::format(" ({})", made_up("error", scope_));
      }
      block();
      close();
    }
    if (accept("finally")) block();
  }

  bool starts_declaration() const {
    return next().is_one_of({"var", "const"}) ||
           (next().is("let") && (is_identifier(1) || next(1).is_one_of({"[", "{"})));
  }

  void declarations(bool in_for) {
    const Declared how{.lexical = !next().is("var"), .constant = next().is("const")};
    take_as("var");
    do {
      const std::size_t scope = how.lexical ? scope_ : function_around(scope_);
      const std::string name = next().text;
      declare(scope, how);
      if (accept("=")) {
        assignment(!in_for);
      } else if (how.lexical && !(in_for && next().is_one_of({"in", "of"}))) {
        if (how.constant) throw ScriptSyntaxError("'const' needs a value");
        // The next line could continue the value, though not the bare name.
        code_ += next().starts_line() && !next().is_one_of({",", ";"}) ? " = undefined;"
                                                                       : " = undefined";
      }
      scopes_[scope].names[name].ready = at_;
      has_lexical_ |= how.lexical;
    } while (accept(","));
  }

  void for_loop() {
    take();
    expect("(");
    open(Scope::loop);
    const std::size_t head = code_.size();
    if (starts_declaration()) {
      declarations(true);
    } else if (!next().is(";")) {
      const Operand first = expression(false);
      if (next().is_one_of({"in", "of"})) write_to(first);
    }
    if (next().is("of")) {
      const std::string item = cut_from(head), list = made_up("list", scope_),
                        index = made_up("index", scope_);
      take_as(fmt::format("var {} = {}(", list, kItemsOf));
      assignment();
      code_ += fmt::format("), {0} = 0; {0} < {1}.length; {0}++", index, list);
      expect(")");
      code_ += fmt::format(" {{{} = {}[{}];", item, list, index);
      statement();
      code_ += '}';
      return close();
    }
    if (!accept("in")) {
      expect(";");
      if (!next().is(";")) expression();
      expect(";");
    }
    if (!next().is(")")) expression();
    expect(")");
    statement();
    close();
  }

  // Functions.

  // Duktape moves a block's function to the top of the function around it.
  void function_declaration() {
    take();
    if (next().is("*")) refuse("generators");
    const std::size_t scope = function_around(scope_);
    if (!knows_scopes_ && scope != scope_ && scopes_[scope].names.contains(next().text)) {
      refuse(fmt::format("a second declaration of the function '{}' in a block", next().text));
    }
    declare(scope, {});
    open(Scope::function);
    parameters();
    function_body();
    close();
  }

  void open_function_value() {
    const bool callback = tokens_[at_ - 1].is_one_of({"(", ","}) && in_call_of_method_;
    open(callback ? Scope::callback : Scope::function);
  }

  void parameters() {
    expect("(");
    list_until(")", [&] {
      declare(scope_, {});
      if (next().is("=")) refuse("default values of parameters");
    });
  }

  template <class Read>
  void list_until(std::string_view closer, Read read) {
    while (!accept(closer)) {
      read();
      if (next().is(closer)) continue;
      if (!next().is(",")) unexpected();
      take_as(next(1).is(")") ? "" : ",");
    }
  }

  // A strict script's functions stay strict when they are split off.
  void open_function_body() {
    if (is_strict(tokens_) && function_around(scopes_[scope_].outer) == 0) code_ += "'use strict';";
  }

  void function_body() {
    const bool was_in_call = std::exchange(in_call_of_method_, false);
    std::vector<std::string> pending = std::exchange(pending_, {});
    expect("{");
    open_function_body();
    statements();
    expect("}");
    pending_ = std::move(pending);
    in_call_of_method_ = was_in_call;
  }

  void function_expression() {
    open_function_value();
    take();
    if (next().is("*")) refuse("generators");
    const std::string name = is_identifier() ? next().text : "";
    if (!name.empty()) take();
    parameters();
    function_body();
    scopes_[scope_].names.try_emplace(name);
    close();
  }

  bool starts_arrow() const {
    if (next().is("(")) return tokens_[tokens_.closing(at_) + 1].is("=>");
    return is_identifier() && next(1).is("=>");
  }

  void arrow_function(bool in_allowed) {
    open_function_value();
    scopes_[scope_].arrow = true;
    code_ += " function ";
    if (next().is("(")) {
      parameters();
    } else {
      code_ += '(';
      declare(scope_, {});
      code_ += ')';
    }
    take_as("");
    if (next().is("{")) {
      function_body();
    } else {
      code_ += '{';
      open_function_body();
      code_ += "return (";
      const bool was_in_call = std::exchange(in_call_of_method_, false);
      assignment(in_allowed);
      in_call_of_method_ = was_in_call;
      code_ += ")}";
    }
    if (scopes_[scope_].uses_this) code_ += ".bind(this)";
    if (next().starts_line() && next().is_one_of({"(", "["})) code_ += ';';
    close();
  }

  // Expressions.

  Operand expression(bool in_allowed = true) {
    Operand operand = assignment(in_allowed);
    for (; accept(","); operand = {}) assignment(in_allowed);
    return operand;
  }

  Operand assignment(bool in_allowed = true) {
    const Nesting nesting(*this);
    if (starts_arrow()) return arrow_function(in_allowed), Operand{};
    Operand operand = unary();
    if (next().is_assignment() && newer_form(next()).empty()) {
      write_to(operand);
      take();
      assignment(in_allowed);
      return {};
    }
    const std::size_t pending = pending_.size();
    for (Operand left = operand; binary_operator(in_allowed); operand = {}) {
      if (tokens_[at_ - 1].is_one_of({"&&", "||"})) {
        pending_.resize(pending);
      } else if (left.form == Operand::name && !left.global && function_around(scope_) != 0) {
        pending_.push_back(left.root);
      }
      left = unary();
    }
    pending_.resize(pending);
    if (!accept("?")) return operand;
    assignment();
    expect(":");
    assignment(in_allowed);
    return {};
  }

  // No rewriting depends on the operators' precedence.
  bool binary_operator(bool in_allowed) {
    if (next().is("*") && next(1).is("*") && touches(1, Kind::symbol)) take();
    if (!next().is_one_of({"+",   "-", "*",  "/",  "%",   "==",        "!=", "===",
                           "!==", "<", "<=", ">",  ">=",  "&&",        "||", "&",
                           "|",   "^", "<<", ">>", ">>>", "instanceof"}) &&
        !(in_allowed && next().is("in"))) {
      return false;
    }
    take();
    return true;
  }

  Operand unary() {
    const Nesting nesting(*this);
    if (next().is_one_of({"++", "--", "delete", "!", "~", "+", "-", "typeof", "void"})) {
      const ScriptToken& prefix = next();
      take();
      const Operand operand = unary();
      if (next().is("*") && next(1).is("*") && !prefix.is_one_of({"++", "--"})) unexpected();
      if (prefix.is_one_of({"++", "--"}) ||
          (prefix.is("delete") && operand.form == Operand::member)) {
        write_to(operand);
      }
      return {};
    }
    Operand operand = chain(true);
    if (!next().is_one_of({"++", "--"}) || next().starts_line()) return operand;
    write_to(operand);
    take();
    return {};
  }

  // An operand with the members that are taken of it, and perhaps the calls.
  Operand chain(bool with_calls) {
    const Nesting nesting(*this);
    Operand operand = primary();
    bool built_in = operand.global && is_built_in(operand.root);
    for (;;) {
      if (next().is(".") && next(1).kind == Kind::word) {
        built_in |= next(1).is_one_of({"prototype", "__proto__", "constructor"});
        exposes_built_ins_ |= next(1).is("getPrototypeOf");
        if (operand.global && next(1).is("prototype")) result_.changed.insert(operand.root);
        operand.form = Operand::member, operand.last_step = code_.size();
        take(), take();
      } else if (next().is("[")) {
        operand.form = Operand::member, operand.last_step = code_.size();
        take();
        expression();
        expect("]");
      } else if (with_calls && next().is("(")) {
        arguments(operand);
        operand = {.form = Operand::call, .begin = operand.begin};
        built_in = false;
      } else {
        exposes_built_ins_ |= built_in && with_calls && !is_numeric_constant(tokens_[at_ - 1]);
        return operand;
      }
    }
  }

  static bool is_numeric_constant(const ScriptToken& token) {
    return token.is_one_of({"PI", "E", "MAX_VALUE", "MAX_SAFE_INTEGER", "POSITIVE_INFINITY"});
  }

  void arguments(const Operand& callee) {
    if (callee.global) result_.called.insert(callee.root);
    const bool was_in_call = std::exchange(
        in_call_of_method_,
        callee.form == Operand::member &&
            tokens_[at_ - 1].is_one_of({"forEach", "map", "filter", "some", "every", "find",
                                        "findIndex", "reduce", "sort", "replace"}));
    const bool evaluates = callee.form == Operand::name && callee.global && callee.root == "eval";
    // An <assign> is strict only to find a missing location. An indirect eval() is not strict.
    if (evaluates && source_.role == ScriptRole::assignment && scope_ == 0) {
      const std::string direct = cut_from(callee.begin);
      code_ += "(0, " + direct + ')';
    }
    // Duktape takes `splice()` for `splice(0)`.
    take_as(tokens_[at_ - 1].is("splice") && next(1).is(")") ? "(0, 0" : "(");
    if (evaluates) code_.append(kRequireSyntax).append("(");
    list_until(")", [&] { assignment(); });
    if (evaluates) code_ += ')';
    in_call_of_method_ = was_in_call;
  }

  Operand primary() {
    Operand operand{.begin = here()};
    if (is_identifier()) {
      // Only a call of a function `async` can be followed by an arrow.
      if (next().is("async") && next(1).is("(") && tokens_[tokens_.closing(at_ + 1) + 1].is("=>")) {
        refuse(newer_form(next()));
      }
      return reference();
    }
    if (accept("(")) {
      const Operand inner = expression();
      expect(")");
      if (inner.form == Operand::other || inner.form == Operand::pattern) return operand;
      operand.form = Operand::call;
      if (dialect_.is_read_only(inner.root))
        operand.root = inner.root, operand.global = inner.global;
    } else if (accept("new")) {
      if (next().is(".")) refuse("'new.target'");
      const Operand callee = chain(false);
      if (callee.global) result_.called.insert(callee.root);
      if (next().is("(")) arguments(callee);
    } else if (next().is_one_of({"[", "{"})) {
      next().is("[") ? array_literal() : object_literal();
      operand.form = Operand::pattern;
    } else if (next().is("function")) {
      function_expression();
    } else if (accept("this")) {
      for (std::size_t scope = function_around(scope_); scopes_[scope].arrow;
           scope = function_around(scopes_[scope].outer)) {
        scopes_[scope].uses_this = true;
      }
    } else if (!accept("true") && !accept("false") && !accept("null")) {
      literal();
    }
    return operand;
  }

  void literal() {
    if (next().kind == Kind::number || (next().is(".") && touches(1, Kind::number)))
      return number();
    if (next().kind != Kind::quoted) unexpected();
    const std::string& text = next().text;
    if (!is_closed(next()))
      throw ScriptSyntaxError("a string or regular expression is never closed");
    take();
    if (text[0] != '/') return;
    if (text.find("(?<") != text.npos) refuse("named groups and lookbehind in regular expressions");
    if (!touches(0, Kind::word)) return;
    if (next().text.find_first_not_of("gim") != text.npos) {
      refuse(fmt::format("the flags '{}' of a regular expression", next().text));
    }
    take();
  }

  // A number's token takes in the members after it, as in `1.5.toFixed`, but `1.5.2` has none.
  static bool has_stray_tail(std::string_view number, bool is_fraction, const ScriptToken& after) {
    std::size_t end = number.find('.');
    if (end == number.npos) return false;
    const bool is_old_octal =
        number[0] == '0' && end > 1 && number.find_first_not_of("01234567") == end;
    if (!is_fraction && !is_old_octal && number.find_first_of("eE") > end)
      end = number.find_first_not_of("0123456789eE", end + 1);
    if (end == number.npos) return false;
    if (number[end] != '.') return true;
    if (end + 1 == number.size()) return after.kind != Kind::word;
    return number.find_first_of(".0123456789", end + 1) == end + 1;
  }

  // The tokenizer splits `.5e-3` at the point and around the sign.
  void number() {
    const std::size_t begin = here();
    const bool is_fraction = accept(".");
    const std::string& digits = next().text;
    if (digits.find('_') != digits.npos) refuse("'_' in a number");
    if (digits.ends_with('n')) refuse("BigInt");
    if (digits.find_first_of("xXoObB") == 1) return take();
    if (digits.find_first_not_of("0123456789eE") < digits.find('.')) unexpected();
    if (has_stray_tail(digits, is_fraction, next(1))) unexpected();
    take();
    if (digits.find_last_of("eE") == digits.size() - 1 && next().is_one_of({"+", "-"}) &&
        touches(1, Kind::number)) {
      take(), take();
    }
    // Duktape rounds a number that lies halfway between two doubles the wrong way.
    constexpr double kLeastHalfway = 0x1p53;
    double value = 0;
    const char* end = code_.data() + code_.size();
    if (std::from_chars(code_.data() + begin, end, value).ptr == end && value >= kLeastHalfway) {
      code_.replace(begin, code_.npos, fmt::format("{:.17g}", value));
    }
  }

  void array_literal() {
    take();
    list_until("]", [&] {
      if (!next().is(",")) assignment();
    });
  }

  void object_literal() {
    take();
    list_until("}", [&] { property(); });
  }

  void property() {
    if (next().is("*")) refuse("generators");
    if (is_identifier() && next(1).is_one_of({",", "}", "="})) {
      if (next(1).is("=")) refuse("destructuring");
      code_ += next().text + ':';
      reference();
      return;
    }
    const bool accessor = next().is_one_of({"get", "set"}) && !next(1).is_one_of({":", "("});
    if (accessor) take();
    if (next().text.find("__proto__") < 2) refuse("'__proto__' in an object literal");
    if (accept("[")) {
      assignment();
      expect("]");
    } else if (next().kind == Kind::word) {
      take();
    } else {
      literal();
    }
    if (!next().is("(")) {
      expect(":");
      assignment();
      return;
    }
    if (!accessor) code_ += ": function ";
    open(Scope::function);
    parameters();
    function_body();
    close();
  }

  const ScriptTokens& tokens_;
  const ScriptSource& source_;
  const ScriptDialect& dialect_;

  // What the first reading finds out for the second.
  std::vector<Scope> scopes_{1};
  bool exposes_built_ins_ = false;  // so that an assignment to a member may change one
  bool has_lexical_ = false, knows_scopes_ = false;

  std::size_t at_ = 0, scope_ = 0, opened_ = 0;
  int depth_ = 0;
  bool in_call_of_method_ = false;  // one that takes a callback
  // A function's variables that are left operands. Duktape reads them only after the right operand.
  std::vector<std::string> pending_;
  std::string code_;
  Translation result_;
};

// A template, with its backticks, as an expression.
std::string template_expression(std::string_view text) {
  std::string code = "\"";
  std::size_t values = 0;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text.substr(at).starts_with("${")) {
      const std::size_t length = substitution_length(text.substr(at));
      code += fmt::format("\"{}({}\n),\"", values++ == 0 ? ".concat(" : ",",
                          text.substr(at + 2, length - 3));
      at += length - 1;
    } else if (text[at] == '\\') {
      code += text.substr(at++, 2);
    } else if (text[at] == '\n' || text[at] == '\r') {
      if (!text.substr(at).starts_with("\r\n")) code += "\\n";
    } else {
      code += text[at] == '"' ? "\\\"" : text.substr(at, 1);
    }
  }
  return code + (values > 0 ? "\")" : "\"");
}

}  // namespace

Translation translate_script(const ScriptTokens& tokens, const ScriptSource& source,
                             const ScriptDialect& dialect) {
  // The tokenizer splits a name that is spelled with codes, as in \u006e, so Duktape must judge.
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is("\\") && tokens[at + 1].text.starts_with('u')) {
      return {.code = tokens.text(0, tokens.size())};
    }
  }
  try {
    return ScriptTranslator(tokens, source, dialect).translated();
  } catch (const ScriptSyntaxError& error) {
    // An expression can start with what would start another kind of statement.
    if (source.use != ScriptUse::action && tokens[0].is_one_of({"function", "{"})) {
      return translate_script(ScriptTokens('(' + tokens.text(0, tokens.size()) + ')'), source,
                              dialect);
    }
    const std::string message = fmt::format("SyntaxError: {}", error.what());
    return {.syntax_error = message, .code = fmt::format("{}({})", kThrow, script_string(message))};
  }
}

ScriptTokens without_templates(std::string_view text, const Location& where) {
  constexpr int kDeepest = 20;
  ScriptTokens tokens(text);
  for (int depth = 0; text.find('`') != text.npos; ++depth) {
    std::string code;
    bool found = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const bool is_template = tokens[at].text.starts_with('`') && is_closed(tokens[at]);
      if (is_template && tokens.ends_operand(at - 1)) refuse_form(where, "tagged templates");
      code +=
          tokens[at].gap + (is_template ? template_expression(tokens[at].text) : tokens[at].text);
      found |= is_template;
    }
    if (!found) break;
    if (depth == kDeepest) throw InputError(where, "the script is nested too deeply");
    tokens = ScriptTokens(code);
  }
  return tokens;
}

}  // namespace trawl
