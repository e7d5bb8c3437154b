#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/outline.hpp"

namespace trawl {

// The transitions that a pattern matches: a name, wildcards separated by commas, or else a regular
// expression. Throws InputError if there is none.
std::vector<std::uint32_t> transitions_matching(const Outline& outline, const std::string& pattern);
// The same for places, states and variables.
std::vector<std::uint32_t> parts_matching(const Outline& outline, const std::string& pattern);
// The listed inputs that one wildcard or regular expression matches, if any. An input with data
// also answers to its event.
std::vector<std::string> inputs_matching(const Outline& outline, const std::string& pattern);

}  // namespace trawl
