#pragma once

// Fits UTF-8 text to the columns of a terminal.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

// A character takes one, and an East Asian character or an emoji two. A control character takes
// the four in which it is spelled out.
std::size_t columns_of(std::string_view text);

// The longest beginning that fits.
std::string_view first_columns(std::string_view text, std::size_t room);

// The items with ", " between them, in lines of at most `room` columns, which must be 6 or more.
// Only an item that is longer than a line is broken. It stops after `most` lines and one more.
std::vector<std::string> in_lines(std::span<const std::string> items, std::size_t room,
                                  std::size_t most);

}  // namespace trawl
