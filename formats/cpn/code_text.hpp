#pragma once

// CPN ML as text, for the writers of both formats.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "engine/models/ml/syntax/lexer.hpp"

namespace trawl::cpn {

// The names of values in the code, and not the labels of records.
std::set<std::string> names_in(std::string_view code);
std::string renamed(std::string_view code, const std::string& name, const std::string& new_name);

// Trimmed, with the further lines moved together so that the leftmost has this indentation. The
// result does not depend on how they were indented as a whole. Strings stay as they are.
std::string indented(std::string_view code, std::size_t indentation);

}  // namespace trawl::cpn
