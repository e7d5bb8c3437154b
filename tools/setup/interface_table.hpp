#pragma once

#include <string>

#include "engine/interface/interface.hpp"
#include "tools/setup/toml.hpp"

namespace trawl {

// Reads the table `interface` of a setup file. Throws InputError.
Interface read_interface(const toml::node& table, const std::string& file);

}  // namespace trawl
