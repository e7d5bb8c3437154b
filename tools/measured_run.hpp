#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "formats/comparison/comparison.hpp"
#include "tools/json.hpp"

namespace trawl {

// Runs this program again, with arguments that include --json, and measures the whole process. A
// new process finds no memory, threads or remembered values of an earlier run. Empty if `interrupt`
// was raised, which ends the run at once.
std::optional<comparison::Run> measured_run(std::vector<std::string> arguments,
                                            const std::atomic<bool>& interrupt,
                                            Json* result = nullptr);

// The same for a shell command that writes a suite. Its arguments are $1 and on. It is stopped
// after `time_limit` seconds, unless that is 0. What it prints goes to `printed`.
std::optional<comparison::Run> measured_command(const std::string& command,
                                                const std::vector<std::string>& arguments,
                                                double time_limit, std::string& printed,
                                                const std::atomic<bool>& interrupt);

// Such as "AMD EPYC 7763, 2 cores".
std::string machine_text(unsigned cores);

}  // namespace trawl
