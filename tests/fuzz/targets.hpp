#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

// Every reader behind one signature, for the fuzzer and for the tests that cover all formats.
namespace trawl::fuzz {

struct Target {
  enum class Form {
    text,
    xml,
    phrase,  // a text inside some other file; each line of an example is a seed
    binary,
    sealed,  // binary, and ended by a checksum, which an input leaves out
  };

  std::string_view name;
  Form form;
  // An input holds a file for each, separated by form feeds.
  std::vector<std::string_view> extensions;
  // Reads the first file, uses what it holds, and describes that.
  std::string (*read)(const std::filesystem::path&);
  // Files of the repository, besides tests/fuzz/seeds/NAME.*.
  std::vector<std::string_view> examples = {};
  // For a binary format: makes a seed of each example.
  std::string (*seed_from)(const std::filesystem::path& model) = nullptr;
};

std::span<const Target> targets();
// Throws std::invalid_argument.
const Target& target_named(std::string_view name);

// Sound inputs. The first one of a text or XML format has an "é" in a name.
std::vector<std::string> seeds_of(const Target& target);

// The files that an input holds, in the order of the target's extensions.
std::vector<std::string> files_in(const Target& target, std::string_view input);

// What the reader finds in the input, or "refused: " and the message of an InputError or
// LimitReached. Any other exception is a fault, and passes through.
std::string outcome_of(const Target& target, std::string_view input, const test::Scratch& folder);

}  // namespace trawl::fuzz
