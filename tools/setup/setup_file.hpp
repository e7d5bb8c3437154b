#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/support/error.hpp"

namespace trawl {

// One key of a setup file, with its values as they would be typed on the command line.
struct SetupEntry {
  enum class Kind {
    values,  // a string or a number, or an array of them
    truth,   // true or false
    table,   // each value is NAME=VALUE
  };

  std::string key;
  Location where;
  Kind kind = Kind::values;
  std::vector<std::string> values = {};
};

struct Interface;

struct SetupFile {
  std::vector<SetupEntry> entries;  // in the order of the file
  std::shared_ptr<const Interface> interface;
};

// Reads TOML. Throws InputError.
SetupFile parse_setup(const std::string& text, const std::filesystem::path& path);

}  // namespace trawl
