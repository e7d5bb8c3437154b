#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "formats/comparison/comparison.hpp"

namespace trawl {

// Runs this program again, with arguments that include --json, and measures the whole process. A
// new process finds no memory, threads or remembered values of an earlier run. Empty if `interrupt`
// was raised, which ends the run at once.
std::optional<comparison::Run> measured_run(std::vector<std::string> arguments,
                                            const std::atomic<bool>& interrupt);

// Such as "AMD EPYC 7763, 2 cores".
std::string machine_text(unsigned cores);

}  // namespace trawl
