#pragma once

// People shorten the names of a net's steps: `Send` or `Send {n=1}` for `Page'Send 1 {n = 1, d =
// "a"}`. A change of the model can rename a page or a variable. This finds what such a text means.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trawl {

enum class NameMatch {
  shortened,  // it may leave out the page, the instance and any variables
  renamed,    // it may also have another page, other names for its variables, or further ones
};

// The positions of the steps that fit the text best. Several mean that it is ambiguous.
std::vector<std::size_t> steps_meant_by(std::string_view text, std::span<const std::string> steps,
                                        NameMatch match = NameMatch::shortened);

}  // namespace trawl
