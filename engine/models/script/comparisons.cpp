#include "engine/models/script/comparisons.hpp"

#include <optional>

#include "engine/models/script/translation.hpp"

namespace trawl {
namespace {

bool is_ordering(const ScriptToken& token) {
  return token.is_one_of({"<", "<=", ">", ">=", "in", "instanceof"});
}

// Whether it binds no tighter than a comparison.
bool bounds_operand(const ScriptToken& token) {
  return token.kind == ScriptToken::Kind::end || is_ordering(token) || token.is_assignment() ||
         token.is_one_of({"==", "===", "!=", "!==", "&", "|", "^", "&&", "||", "?", ":", ",", ";",
                          "return", "throw", "case", "else", "do"});
}

// `openers` has, for each closing bracket, where it was opened.
std::size_t operand_begin(const ScriptTokens& tokens, const std::vector<std::size_t>& openers,
                          std::size_t at) {
  while (at > 0 && !tokens.line_starts_statement(at)) {
    const ScriptToken& before = tokens[at - 1];
    if (bounds_operand(before) || before.is_opening() || before.is("}")) break;
    const std::size_t start = before.is_closing() ? openers[at - 1] : at - 1;
    if (before.is(")") && tokens[start - 1].is_one_of({"if", "while", "for", "with"})) break;
    at = start;
  }
  return at;
}

std::size_t operand_end(const ScriptTokens& tokens, std::size_t at) {
  while (!bounds_operand(tokens[at]) && !tokens[at].is_closing() &&
         !tokens.line_starts_statement(at))
    at = std::min((tokens[at].is_opening() ? tokens.closing(at) : at) + 1, tokens.size());
  return at;
}

bool is_only(const ScriptTokens& tokens, std::size_t begin, std::size_t end,
             ScriptToken::Kind kind) {
  if (tokens[begin].is("-")) ++begin;
  return begin + 1 == end && tokens[begin].kind == kind;
}

bool may_compare_numbers(const ScriptTokens& tokens, const ScriptComparison& one) {
  const auto either_is = [&](ScriptToken::Kind kind) {
    return is_only(tokens, one.begin, one.sign, kind) ||
           is_only(tokens, one.sign + 1, one.end, kind);
  };
  if (one.begin == one.sign || one.sign + 1 == one.end || is_ordering(tokens[one.begin - 1]) ||
      tokens[one.begin].is("."))
    return false;
  if (one.relation == Relation::equal || one.relation == Relation::unequal) {
    return either_is(ScriptToken::Kind::number) && !is_ordering(tokens[one.end]) &&
           !relation_of(tokens[one.begin - 1].text == "=" ? "" : tokens[one.begin - 1].text);
  }
  const bool is_loop_of_translation = is_made_up(tokens[one.begin].text) &&
                                      is_made_up(tokens[one.sign + 1].text) &&
                                      tokens[one.end - 1].is("length");
  return !either_is(ScriptToken::Kind::quoted) && !is_loop_of_translation;
}

// The last token outside all brackets that passes the test.
template <class Test>
std::optional<std::size_t> last_outer(const ScriptTokens& tokens, std::size_t begin,
                                      std::size_t end, Test test) {
  std::optional<std::size_t> found;
  for (std::size_t at = begin; at < end; ++at) {
    if (test(at)) found = at;
    if (tokens[at].is_opening()) at = tokens.closing(at);
  }
  return found;
}

void take_apart(const ScriptTokens& tokens, std::size_t begin, std::size_t end,
                ScriptGuard& guard) {
  using Node = Decision::Node;
  const auto is_bracketed = [&](std::size_t from) {
    return tokens[from].is("(") && tokens.closing(from) + 1 == end;
  };
  const bool is_whole = last_outer(tokens, begin, end, [&](std::size_t at) {
                          return tokens[at].is_one_of({"?", ",", ";"}) ||
                                 tokens[at].is_assignment() ||
                                 (at > begin && tokens.line_starts_statement(at));
                        }).has_value();
  for (const char* sign : {"||", "&&"}) {
    const auto split = last_outer(tokens, begin, end, [&](auto at) { return tokens[at].is(sign); });
    if (is_whole || !split) continue;
    take_apart(tokens, begin, *split, guard);
    take_apart(tokens, *split + 1, end, guard);
    return guard.decision.nodes.push_back(*sign == '|' ? Node::either : Node::both);
  }
  if (is_bracketed(begin)) return take_apart(tokens, begin + 1, end - 1, guard);
  if (tokens[begin].is("!") && is_bracketed(begin + 1)) {
    take_apart(tokens, begin + 1, end, guard);
    return guard.decision.nodes.push_back(Node::negation);
  }
  guard.conditions.push_back({begin, end});
  guard.decision.nodes.push_back(Node::condition);
}

}  // namespace

std::vector<ScriptComparison> comparisons_in(const ScriptTokens& tokens) {
  std::vector<ScriptComparison> found;
  std::vector<std::size_t> openers(tokens.size()), open;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const ScriptToken& token = tokens[at];
    if (token.is_opening()) open.push_back(at);
    if (token.is_closing() && !open.empty()) {
      openers[at] = open.back();
      open.pop_back();
    }
    const std::optional<Relation> relation = token.is("=") ? std::nullopt : relation_of(token.text);
    if (!relation) continue;
    const ScriptComparison one{operand_begin(tokens, openers, at), at, operand_end(tokens, at + 1),
                               *relation};
    if (may_compare_numbers(tokens, one)) found.push_back(one);
  }
  return found;
}

ScriptGuard guard_in(const ScriptTokens& tokens) {
  std::size_t end = tokens.size();
  while (tokens[end - 1].is(";")) --end;
  ScriptGuard guard;
  const bool is_constant = end == 1 && tokens[0].is_one_of({"true", "false"});
  if (end > 0 && !is_constant) take_apart(tokens, 0, end, guard);
  return guard;
}

}  // namespace trawl
