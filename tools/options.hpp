#pragma once

#include "tools/command.hpp"

namespace trawl {

inline constexpr const char* kSharedGroup = "Shared options";
// An option's choices are its type name, with this between them.
inline constexpr char kChoiceSeparator = '|';

// MODEL, and the options that every command takes.
void declare_shared(CLI::App& app, SharedOptions& shared);

}  // namespace trawl
