#include <algorithm>
#include <utility>

#include "engine/models/ml/syntax/parser.hpp"

// What CPN ML adds to the syntax of Standard ML, and the recovery from a broken declaration.
namespace trawl::ml {
namespace {

bool starts_declaration(const Lexeme& lexeme) {
  return lexeme.is_any({"val", "fun", "type", "datatype", "exception", "structure", "signature",
                        "functor", "colset", "var", "globref", "local", "open"});
}

}  // namespace

// These words are not reserved, but no semicolon need come before them.
bool Parser::at_net_declaration() const {
  return at_any({"colset", "globref"}) && peek(1).kind == Lexeme::Kind::name && peek(2).is("=");
}

const Syntax& Parser::colour_set() {
  const std::size_t start = offset();
  std::string text = identifier();
  expect("=");
  // These two words end an expression here, and are ordinary names anywhere else.
  for (std::size_t i = at_; i < lexemes_.size() && !lexemes_[i].is(";"); ++i) {
    if (lexemes_[i].is_any({"timed", "declare"})) lexemes_[i].kind = Lexeme::Kind::reserved;
  }
  SyntaxList parts{&colour_form()};
  while (at_any({"timed", "declare"})) {
    if (take("timed")) {
      parts.push_back(&make(Kind::name, start, {}, "timed"));
    } else if (take("declare")) {
      for (const Syntax* each : separated(&Parser::name, ",")) parts.push_back(each);
    }
  }
  return make(Kind::colour_set, start, std::move(parts), std::move(text));
}

// The parts are what is written, in order: names, fields, and both ends of each range.
const Syntax& Parser::colour_form() {
  const std::size_t start = offset();
  std::string word = take("with") ? "with" : identifier();
  SyntaxList parts;
  if (word == "with") {
    parts = separated(&Parser::name, "|");
  } else if (word == "product") {
    parts = separated(&Parser::name, "*");
  } else if (word == "record" || word == "union") {
    parts = separated(&Parser::colour_field, word == "record" ? "*" : "+");
  } else if (word == "subset") {
    parts = {&name()};
    if (!take("by")) {
      expect("with");
      word = "subset with";
    }
    parts.push_back(&expression());
  } else if (word == "unit" || word == "bool") {
    if (take("with")) parts = variable_list().parts;
  } else {
    if (word == "list" || word == "index") parts = {&name()};
    if (take("with")) add_range(parts);
    if (word == "string" && take("and")) add_range(parts);
  }
  return make(Kind::colour_form, start, std::move(parts), std::move(word));
}

const Syntax& Parser::colour_field() {
  const Syntax& head = name();
  return make(Kind::field, head.offset, take(":") ? SyntaxList{&name()} : SyntaxList(), head.text);
}

void Parser::add_range(SyntaxList& parts) {
  parts.push_back(&expression());
  expect("..");
  parts.push_back(&expression());
}

const Syntax& Parser::variable_list() {
  const std::size_t start = offset();
  return make(Kind::tuple, start,
              take("(") ? enclosed(&Parser::name, ")") : separated(&Parser::name, ","));
}

// The only @+ outside brackets, unless it belongs to one summand or branch of several.
std::optional<std::size_t> Parser::sole_delay() const {
  std::optional<std::size_t> found;
  int depth = 0;
  for (std::size_t i = at_; i < lexemes_.size(); ++i) {
    depth += depth_change(lexemes_[i]);
    if (depth != 0) continue;
    if (lexemes_[i].is_any({"@+", "@++"})) {
      if (found) return std::nullopt;
      found = i;
    } else if (found && lexemes_[i].is_any({"if", "case"})) {
      break;
    } else if (lexemes_[i].is("+++") || (found && lexemes_[i].is_any({"++", "else", "|"}))) {
      return std::nullopt;
    }
  }
  return found;
}

// Makes a ++ b @+ 1 +++ c @+ 2 into (a ++ b) @+ 1 +++ c @+ 2.
void Parser::bracket_first_delayed() {
  const auto is_delay = [](const Lexeme& lexeme) { return lexeme.is_any({"@+", "@++"}); };
  const auto start = lexemes_.begin() + static_cast<std::ptrdiff_t>(at_);
  const auto first = std::find_if(start, lexemes_.end(), is_delay);
  if (first == lexemes_.end() || first == start) return;
  int depth = 0;
  for (const Lexeme& lexeme : std::span(start, first)) {
    depth += depth_change(lexeme);
    if (depth == 0 && lexeme.is_any({"if", "case", "+++", "@"})) return;
  }
  const auto is_timed_sum = [&](const Lexeme& each) { return each.is("+++") || is_delay(each); };
  if (depth != 0 || std::none_of(first + 1, lexemes_.end(), is_timed_sum)) return;
  const auto insert = [&](std::size_t at, const char* bracket) {
    lexemes_.insert(
        lexemes_.begin() + static_cast<std::ptrdiff_t>(at),
        {.kind = Lexeme::Kind::reserved, .offset = lexemes_[at].offset, .text = bracket});
  };
  insert(first - lexemes_.begin(), ")");
  insert(at_, "(");
}

const Syntax& Parser::arc_expression() {
  std::size_t brackets = 0;
  while (peek(brackets).is("(")) ++brackets;
  if (peek(brackets + 1).is("as")) return pattern();
  const std::optional<std::size_t> split = sole_delay();
  if (!split) {
    bracket_first_delayed();
    return expression();
  }
  Lexeme& sign = lexemes_[*split];
  sign.kind = Lexeme::Kind::reserved;
  const Syntax& tokens = expression();
  expect(sign.text);
  return pair_application(make(Kind::name, sign.offset, {}, sign.text), tokens, expression());
}

SyntaxList Parser::guard() { return separated(&Parser::expression, ","); }

const Syntax& Parser::code_segment() {
  const Syntax* none = &make(Kind::tuple, offset());
  const Syntax* inputs = take("input") ? &variable_list() : none;
  const Syntax* outputs = !at_end() && take("output") ? &variable_list() : none;
  if (!at_end()) expect("action");
  return make(Kind::group, 0, {inputs, outputs, at_end() ? none : &sequence()});
}

const Syntax* Parser::delay() {
  if (at_end()) return nullptr;
  if (!take("@++")) expect("@+");
  return at_end() ? nullptr : &expression();
}

void Parser::skip_declaration(std::size_t start) {
  const std::size_t fault = at_;
  int depth = 0;
  for (at_ = start; peek().kind != Lexeme::Kind::end; ++at_) {
    if (at_ > start && at_ >= fault && depth <= 0 && starts_declaration(peek())) break;
    depth += block_change(peek());
  }
}

std::vector<Mention> Parser::mentions_since(std::size_t start) const {
  std::vector<Mention> mentions;
  for (std::size_t i = start; i < at_; ++i) {
    if (lexemes_[i].kind != Lexeme::Kind::name) continue;
    mentions.push_back({lexemes_[i].text, i > start && lexemes_[i - 1].is("!")});
  }
  return mentions;
}

std::vector<DeclaredName> Parser::members_since(std::size_t start) const {
  while (start < at_ && !lexemes_[start].is("struct")) ++start;
  return declared_since(start, true);
}

std::vector<DeclaredName> Parser::declared_since(std::size_t start, bool in_structures) const {
  using Declared = DeclaredName::Kind;
  std::vector<DeclaredName> names;
  std::string_view keyword;
  bool in_head = false;  // before the = or : of a binding
  int depth = 0;
  int head_depth = 0;
  for (std::size_t i = start; i < at_; ++i) {
    const Lexeme& lexeme = lexemes_[i];
    const bool entered = lexeme.is("local") || (in_structures && lexeme.is("struct"));
    if (!in_head && !entered) depth = std::max(0, depth + block_change(lexeme));
    if (depth > 0) continue;
    head_depth = in_head ? head_depth + bracket_change(lexeme) : 0;
    if (starts_declaration(lexeme) || lexeme.is("and")) {
      if (!lexeme.is("and")) keyword = lexeme.text;
      in_head = !lexeme.is_any({"local", "open"});
    } else if (in_head && lexeme.is_any({":", "of", "="})) {
      in_head = head_depth > 0;
    } else if (lexeme.kind != Lexeme::Kind::name) {
      continue;
    } else if (!in_head) {
      const Lexeme& before = lexemes_[i - (i > 0 ? 1 : 0)];
      if ((keyword == "datatype" && before.is_any({"=", "|"})) ||
          (keyword == "colset" && (before.is_any({"|", "union", "index"}) ||
                                   (before.is("with") && lexemes_[i - 2].is("="))))) {
        names.push_back({Declared::constructor, lexeme.text});
      }
    } else if (keyword == "var") {
      names.push_back({Declared::variable, lexeme.text});
    } else if (keyword == "exception") {
      names.push_back({Declared::constructor, lexeme.text});
    } else if (keyword == "val" || keyword == "globref") {
      names.push_back({Declared::value, lexeme.text});
    } else if (keyword == "fun") {
      const bool infix = std::ranges::count(fixities_, lexemes_[i + 1].text, &Fixity::name) > 0;
      names.push_back({Declared::value, lexemes_[infix ? i + 1 : i].text});
      in_head = false;
    } else if (keyword == "functor") {
      names.push_back({Declared::functor, lexeme.text});
      in_head = false;
    } else {
      if (keyword != "structure") names.push_back({Declared::type, lexeme.text});
      if (keyword == "structure" || keyword == "colset") {
        names.push_back({Declared::structure, lexeme.text});
      }
    }
  }
  return names;
}

}  // namespace trawl::ml
