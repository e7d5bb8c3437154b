#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/picture/drawing.hpp"

namespace trawl {

// The text if it has at most `longest` bytes. Otherwise so much of it, in whole characters, and an
// ellipsis.
std::string shortened(std::string_view text, std::size_t longest);

// A quoted string of the DOT language.
std::string dot_string(std::string_view text);
// A label that is drawn as the text reads, shortened.
std::string dot_caption(std::string_view text, std::size_t longest = 400);

// The drawing in the DOT language, after `settings`, which are statements of it. In SVG, nodes and
// edges have the ids "node1" and "edge1" and so on, and their marks as classes.
std::string dot_text(const Drawing& drawing, std::string_view settings);

}  // namespace trawl
