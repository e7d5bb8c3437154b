#pragma once

#include <functional>
#include <string>

#include "formats/page/record.hpp"
#include "tools/options.hpp"

namespace trawl {

// The record of a page, with the model and the setup file.
page::Record begin_record(const SharedOptions& options);

// The command that makes a page again. It lacks the options that have no bearing on what the page
// says, and those that `leaves_out` names.
std::vector<std::string> command_words(
    const char* command, const Options& options,
    const std::function<bool(const std::string&)>& leaves_out = {});

}  // namespace trawl
