#include "engine/models/chart/inputs/expressions.hpp"

namespace trawl {
namespace {

bool belongs_to_operand(const ScriptToken& token) {
  if (token.kind == ScriptToken::Kind::symbol) return is_arithmetic(token) || token.is(".");
  return token.kind != ScriptToken::Kind::end &&
         !token.is_one_of({"return", "typeof", "case", "var", "let", "const", "else", "in"});
}

}  // namespace

bool is_comparison(const ScriptToken& token) {
  return token.is_one_of({"==", "===", "!=", "!==", "<", "<=", ">", ">="});
}

bool is_arithmetic(const ScriptToken& token) { return token.is_one_of({"+", "-", "*", "/", "%"}); }

bool is_string(const ScriptToken& token) {
  return token.kind == ScriptToken::Kind::quoted && token.text.size() > 1 && token.text[0] != '/';
}

std::string bare_text(const ScriptToken& token) {
  return is_string(token) ? token.text.substr(1, token.text.size() - 2) : token.text;
}

std::size_t enclosing(const ScriptTokens& tokens, std::size_t at) {
  for (std::size_t depth = 0; at-- > 0;) {
    if (tokens[at].is_closing()) ++depth;
    if (tokens[at].is_opening() && depth-- == 0) return at;
  }
  return tokens.size();
}

std::size_t operand_begin(const ScriptTokens& tokens, std::size_t end) {
  std::size_t begin = end;
  while (begin == end || !tokens.line_starts_statement(begin)) {
    if (tokens[begin - 1].is_one_of({")", "]"})) {
      const std::size_t open = enclosing(tokens, begin - 1);
      if (open == tokens.size() || tokens[open - 1].is_one_of({"if", "while", "for"})) break;
      begin = open;
    } else if (belongs_to_operand(tokens[begin - 1])) {
      --begin;
    } else {
      break;
    }
  }
  return begin;
}

std::size_t operand_end(const ScriptTokens& tokens, std::size_t begin) {
  std::size_t end = begin;
  while (end == begin || !tokens.line_starts_statement(end)) {
    if (tokens[end].is_one_of({"(", "["})) {
      end = tokens.closing(end) + 1;
    } else if (belongs_to_operand(tokens[end])) {
      ++end;
    } else {
      break;
    }
  }
  return end;
}

std::vector<std::string> items_of(const ScriptTokens& tokens, std::size_t open) {
  std::vector<std::string> items;
  const std::size_t close = tokens.closing(open);
  for (std::size_t begin = open + 1, end = begin; begin < close; begin = ++end) {
    while (end < close && !tokens[end].is(","))
      end = (tokens[end].is_opening() ? tokens.closing(end) : end) + 1;
    items.push_back(tokens[begin].text + tokens.text(begin + 1, end));
  }
  return items;
}

}  // namespace trawl
