#include "engine/models/script/branches.hpp"

#include <optional>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/models/script/comparisons.hpp"

namespace trawl {
namespace {

// One pass over the tokens, which parses no more than it takes to find where a statement starts and
// how far the operands of `||` reach.
class BranchNoter {
 public:
  BranchNoter(const ScriptTokens& tokens, bool statements, const CodeNumberer& number,
              NotedScript::Insertions& out)
      : tokens_(tokens), number_(number.branch), before_(out.before), after_(out.after) {
    levels_.push_back({.of_statements = statements});
    for (std::size_t at = 0; at < tokens.size(); ++at) read(at);
    end_operand(tokens.size());
  }

 private:
  struct Question {
    std::size_t begin, end;  // of the condition and its `?`
    bool noted;
  };
  // What lies between two brackets.
  struct Level {
    bool of_statements = false;
    std::size_t statement = 0, operand = 0;  // where the current ones start
    bool follows_or = false;
    std::vector<Question> questions;     // that wait for their `:`
    std::optional<std::size_t> keyword;  // that waits for its `(...)`, or a case for its `:`
    std::size_t bracket = 0;             // the last that was opened in it
  };

  void read(std::size_t at) {
    const ScriptToken& token = tokens_[at];
    Level& level = levels_.back();
    if (level.of_statements && at != level.statement && tokens_.line_starts_statement(at)) {
      end_operand(at);
      start_statement(at);
    }
    if (level.of_statements && at == level.statement && read_keyword(at)) return;
    if (token.is_opening()) return open(at);
    if (token.is_closing()) return close(at);
    if (token.is("?")) return read_question(at);
    if (token.is(":")) return read_colon(at);
    if (token.is("||")) {
      level.follows_or = true;
      end_operand(at);
      level.follows_or = true;
    } else if (token.is(";")) {
      end_operand(at);
      start_statement(at + 1);
    } else if (token.is(",") || token.is_assignment() || is_in_of_loop(at)) {
      end_operand(at);
    }
  }

  bool is_in_of_loop(std::size_t at) const {
    return tokens_[at].is("in") && (tokens_[at - 2].is("var") || tokens_[at - 3].is("for"));
  }

  bool read_keyword(std::size_t at) {
    const ScriptToken& token = tokens_[at];
    if (token.is_one_of({"else", "do", "try", "finally"})) {
      start_statement(at + 1);
      return true;
    }
    if (token.is_one_of(
            {"if", "while", "for", "with", "switch", "catch", "function", "case", "default"})) {
      levels_.back().keyword = at;
    } else if (!token.is_one_of({"var", "return", "throw"})) {
      return false;
    }
    levels_.back().operand = at + 1;
    return true;
  }

  void open(std::size_t at) {
    Level& outer = levels_.back();
    outer.bracket = at;
    const bool block = tokens_[at].is("{") &&
                       (tokens_[at - 1].is(")") || (outer.of_statements && at == outer.statement));
    levels_.push_back({.of_statements = block, .statement = at + 1, .operand = at + 1});
  }

  void close(std::size_t at) {
    end_operand(at);
    if (levels_.size() == 1) return;  // Duktape will object
    const bool block = levels_.back().of_statements;
    levels_.pop_back();
    const Level& level = levels_.back();
    if (block && level.of_statements && level.bracket == level.statement) {
      return start_statement(at + 1);
    }
    if (!level.keyword || tokens_[*level.keyword].is_one_of({"case", "default"})) return;
    if (const std::size_t keyword = *level.keyword; tokens_[keyword].is("if")) {
      after_[level.bracket] = fmt::format("{}({},(", kNoteBranch, number_(keyword, at + 1, "then"));
      before_[at] = fmt::format("))||!{}", call(keyword, at + 1, "else"));
    }
    start_statement(at + 1);
  }

  // `c ? a : b` becomes `c ? !note ? 0 : a : !note ? 0 : b`, wherever the arms end.
  void read_question(std::size_t at) {
    Level& level = levels_.back();
    const std::size_t begin = level.operand;
    const bool constant = !level.follows_or && begin + 1 == at && tokens_[begin].is("true");
    end_operand(at);
    level.questions.push_back({begin, at + 1, !constant});
    if (!constant) after_[at] = fmt::format("!{}?0:", call(begin, at + 1, "then"));
  }

  void read_colon(std::size_t at) {
    end_operand(at);
    Level& level = levels_.back();
    if (!level.questions.empty()) {
      const auto [begin, end, noted] = level.questions.back();
      level.questions.pop_back();
      if (noted) after_[at] = fmt::format("!{}?0:", call(begin, end, "else"));
    } else if (level.of_statements) {
      if (level.keyword) after_[at] = call(*level.keyword, at, "case") + ';';
      start_statement(at + 1);
    }
  }

  void start_statement(std::size_t at) {
    Level& level = levels_.back();
    level.statement = level.operand = at;
    level.keyword.reset();
  }

  // The next one starts after the token at `end`.
  void end_operand(std::size_t end) {
    Level& level = levels_.back();
    const std::size_t begin = std::exchange(level.operand, end + 1);
    if (!std::exchange(level.follows_or, false) || begin >= end) return;
    // The default in `n || 0` can never hold, so it counts once it is reached.
    const ScriptToken& first = tokens_[begin];
    const bool literal = begin + 1 == end && (first.kind != ScriptToken::Kind::word ||
                                              first.is_one_of({"false", "null", "undefined"}));
    before_[begin] = literal ? fmt::format("({},(", call(begin, end, "default"))
                             : fmt::format(" {}({},(", kNoteBranch, number_(begin, end, "holds"));
    after_[end - 1] = "))";
  }

  std::string call(std::size_t begin, std::size_t end, std::string_view kind) const {
    return fmt::format("{}({},1)", kNoteBranch, number_(begin, end, kind));
  }

  const ScriptTokens& tokens_;
  const decltype(CodeNumberer::branch)& number_;
  std::vector<std::string>&before_, &after_;
  std::vector<Level> levels_;
};

}  // namespace

NotedScript::NotedScript(const ScriptTokens& tokens, bool statements, const CodeNumberer& number)
    : tokens_(tokens),
      comparisons_{std::vector<std::string>(tokens.size()),
                   std::vector<std::string>(tokens.size())},
      branches_(comparisons_) {
  const BranchNoter noter(tokens, statements, number, branches_);
  for (const auto& [begin, sign, end, relation] : comparisons_in(tokens)) {
    comparisons_.before[begin] += fmt::format(" {}(", kNoteLeft);
    comparisons_.before[sign] = ")";
    comparisons_.after[sign] =
        fmt::format("{}({},{},", kNoteRight, number.comparison(begin, end, relation),
                    static_cast<int>(relation));
    comparisons_.after[end - 1] += ')';
  }
}

std::string NotedScript::code() const {
  std::string code;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    code += tokens_[at].gap + branches_.before[at] + comparisons_.before[at] + tokens_[at].text +
            comparisons_.after[at] + branches_.after[at];
  }
  return code;
}

std::string NotedScript::part(std::size_t begin, std::size_t end) const {
  std::string code;
  for (std::size_t at = begin; at < end; ++at)
    code += tokens_[at].gap + comparisons_.before[at] + tokens_[at].text + comparisons_.after[at];
  return code;
}

}  // namespace trawl
