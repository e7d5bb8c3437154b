#pragma once

// For `trawl bench`: one run of a generator that writes its suite, which is then scored.

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/comparison/comparison.hpp"

namespace trawl {

// From NAME=COMMAND, or from a command alone. Throws InputError.
comparison::Variant outside_generator(const std::string& text);

struct SuiteTrial {
  std::vector<std::string> generating;  // the arguments of `trawl tests`, for a criterion
  std::vector<std::string> shared;      // those of every run, with the model last
  std::uint64_t sample = 0;             // of the mutants
  double time_limit = 0;
};

// Adds a run to the variant, unless it is interrupted. The first also gives the score, which is not
// timed. A suite that the model does not pass makes the run fail.
void try_suite(SuiteTrial trial, comparison::Variant& variant, const std::atomic<bool>& interrupt);

}  // namespace trawl
