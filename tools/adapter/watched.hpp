#pragma once

#include <span>
#include <string>

#include "engine/online/watchlist.hpp"
#include "tools/json.hpp"

namespace trawl {

// Sets the keys `watched` and `not_watched` of a campaign's result, and adds both lists to the
// text.
void add_watched(std::span<const online::Watchlist::Entry> entries, Json& result,
                 std::string& text);

}  // namespace trawl
