#pragma once

#include <cstddef>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/models/script/tokens.hpp"

// Finds the comparisons in a script and the conditions of a guard, by their tokens alone.
namespace trawl {

// The left operand reaches from `begin` up to the sign, and the right one from there up to `end`.
struct ScriptComparison {
  std::size_t begin, sign, end;
  Relation relation;
};
// Those that may compare numbers. An equality counts only if one side is a written number.
std::vector<ScriptComparison> comparisons_in(const ScriptTokens& tokens);

struct ScriptGuard {
  struct Condition {
    std::size_t begin, end;
  };
  Decision decision;
  std::vector<Condition> conditions;
};
// Takes the guard apart at `&&`, `||` and `!`. One of several statements is a single condition.
ScriptGuard guard_in(const ScriptTokens& tokens);

}  // namespace trawl
