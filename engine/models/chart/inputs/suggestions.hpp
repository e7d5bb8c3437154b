#pragma once

// Turns what the scripts do with an event into values to try, as boundary-value testing does: each
// constant that the data is compared with, its neighbours, and one value that equals none. Members
// make objects, with all combinations of their values while those are few.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/models/chart/inputs/event_uses.hpp"

namespace trawl {

// Gives an expression's value as Sandbox writes it, or nothing if it has none.
using Evaluator = std::function<std::string(const std::string&)>;

// Values for `_event.data`. `undefined` is among them unless a script would fail on it and
// `may_fail` is false.
std::vector<std::string> suggested_data(std::span<const EventUse> uses, const Evaluator& evaluate,
                                        bool may_fail);
// Values for `_event.name`, without quotes.
std::vector<std::string> suggested_names(std::span<const EventUse> uses, const Evaluator& evaluate);

}  // namespace trawl
