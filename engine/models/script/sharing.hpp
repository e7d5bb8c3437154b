#pragma once

// Foresees which variables may come to hold one object, as after `current = items[i]`.
//
// A script is given only the variables that it mentions. But a variable that shares an object is
// written with a path through the other one (see value_text.hpp), so the two form a group, which
// every script gets whole. Functions and constants that a variable may hold join its group too.
//
// Each assignment, argument and `return` is a flow between names. The flows carry an estimate of
// how deeply the objects in a name nest, and a flow that carries an object joins its two names, as
// in Steensgaard, "Points-to analysis in almost linear time", POPL 1996. No answer rests on the
// estimate: the sandbox refuses any sharing that was not foreseen, and a needless group only costs
// time.

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

// The codes are translated scripts and declarations of functions. Each group has a variable and
// at least one more of the given names.
std::vector<std::set<std::string>> sharing_groups(
    const std::vector<std::string_view>& codes, const std::set<std::string>& variables,
    const std::set<std::string>& functions_and_constants);

}  // namespace trawl
