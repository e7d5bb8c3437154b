#pragma once

#include <string>
#include <string_view>

// Keeps users' text text in the files that trawl writes.
namespace trawl {

// In quotes where it needs them, and after an apostrophe where a spreadsheet would run it as a
// formula.
std::string csv_cell(std::string_view text);
// The text of a cell that was read, without that apostrophe.
std::string_view without_apostrophe(std::string_view cell);

// For the content or a quoted attribute of XML, SVG or HTML. What they cannot hold (control
// characters, and bytes that are not UTF-8) becomes U+FFFD.
std::string xml_escaped(std::string_view text);

}  // namespace trawl
