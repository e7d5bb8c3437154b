#pragma once

#include <filesystem>
#include <optional>

#include "engine/testing/suite.hpp"

namespace trawl {

// The traces in what a command has printed with --json, such as the counterexamples of `check`.
struct ResultTraces {
  Suite traces;            // each named after its question, or by its number
  bool are_tests = false;  // they have what a tester sees, and not each step of the model
};

// None if the file is no such result. Throws InputError.
std::optional<ResultTraces> read_result_traces(const std::filesystem::path& path);

}  // namespace trawl
