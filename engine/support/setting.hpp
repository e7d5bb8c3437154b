#pragma once

// A message often names the setting that caused it, or the one that is the way on. A user of the
// library knows a setting as a member of a struct, and a user of a program as one of its options.
// So a message asks for the name: fmt::format("{} allows 5 steps", spelled(Setting::max_steps)).

#include <string_view>

namespace trawl {

enum class Setting {
  overrides,
  data,
  readable_folders,
  time_mode,
  net,
  start,
  further_files,
  wide_integers,
  host,
  constraint,
  disable,
  max_depth,
  horizon,
  criterion,
  inputs,
  outputs,
  max_length,
  max_steps,
  max_states,
  ending,
  extra_states,
  chain,
  requirements,
  outcomes,
  simulation,
  uses,
  weights,
  discrete,
  continuous,
  all_tests,
};

// Such as "TestOptions::max_steps", unless the program has its own spelling.
std::string_view spelled(Setting setting);

// For the start of a program, before it has other threads.
void spell_settings_with(std::string_view (*spelling)(Setting));

}  // namespace trawl
