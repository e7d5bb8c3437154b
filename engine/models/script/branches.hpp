#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/models/script/tokens.hpp"

namespace trawl {

// `branch$(n, value)` gives its value, and notes branch n if that is truthy.
inline constexpr const char* kNoteBranch = "branch$";

// `left$(a) < right$(n, relation, b)` is `a < b`, and notes that as comparison n.
inline constexpr const char *kNoteLeft = "left$", *kNoteRight = "right$";

// Each numbers what the tokens from `begin` up to `end` stand for.
struct CodeNumberer {
  std::function<std::uint32_t(std::size_t begin, std::size_t end, std::string_view kind)> branch;
  std::function<std::uint32_t(std::size_t begin, std::size_t end, Relation relation)> comparison;
};

// A script with calls that note what it does.
class NotedScript {
 public:
  // The tokens are statements, or else one expression. They must outlive this.
  NotedScript(const ScriptTokens& tokens, bool statements, const CodeNumberer& number);

  // It notes its comparisons, the arms of each `if` and `?:`, the cases of each `switch`, and the
  // sides of each `||` that hold.
  std::string code() const;
  // An expression in it, which notes only its comparisons.
  std::string part(std::size_t begin, std::size_t end) const;

  struct Insertions {
    std::vector<std::string> before, after;  // by token
  };

 private:
  const ScriptTokens& tokens_;
  Insertions comparisons_, branches_;
};

}  // namespace trawl
