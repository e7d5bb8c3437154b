#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/code_map.hpp"
#include "engine/models/script/duktape_config.hpp"

namespace trawl {

// What the running script has used, and why it must stop. A script can catch an error, but it
// cannot take a refusal back.
struct ScriptBudget {
  std::size_t steps = 0, bytes = 0;
  std::string refusal;
  std::uint32_t branch_count = 0, comparison_count = 0;
  std::vector<std::uint32_t> branches;  // those that it has taken
  CodeReadings readings;
  std::vector<double> left_operands;  // of the comparisons that are being evaluated

  // Says whether the script must stop.
  bool charge(std::size_t more);
};

// The allocator of a Duktape heap whose user data is a ScriptBudget.
void* resize_block(void* user, void* block, duk_size_t bytes);
ScriptBudget& budget_of(duk_context* js);

// Throws. The first cause becomes the InputError of the run.
duk_ret_t refuse_script(duk_context* js, const std::string& cause);

}  // namespace trawl
