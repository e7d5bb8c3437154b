#pragma once

#include <filesystem>
#include <functional>

#include "engine/testing/logs/log_checker.hpp"
#include "formats/suite/suite_file.hpp"

namespace trawl::online {

// Gives the checker each line as it is read; "-" is standard input. A line is one JSON object: a
// step of some session, or a whole test. A file with the extension of another kind of suite is read
// as that. `checker_for` is asked before the first step, with a suite that has only the marks that
// the file stores so far. Throws InputError.
using CheckerFor = std::function<LogChecker&(const Suite& stored)>;
void read_log(const std::filesystem::path& path, const SuiteOrigin& origin,
              const CheckerFor& checker_for);

}  // namespace trawl::online
