#pragma once

#include <string>
#include <string_view>
#include <utility>

// How an exported graph spells a text that its format cannot hold, or that would be misread: a
// character becomes its code, such as \x0a for a line break.
namespace trawl {

// Spells line breaks, zeros and the characters in `also`, which may be any of " / \ i and t.
std::string with_codes(std::string_view text, std::string_view also = {});
std::string without_codes(std::string_view text);

// "input / output", or the input alone. Only the separator is a slash between blanks.
std::string exact_label(std::string_view input, std::string_view output,
                        std::string_view also = {});
std::pair<std::string, std::string> input_and_output(std::string_view exact_label);

}  // namespace trawl
