#include "engine/models/script/budget.hpp"

#include <cstdlib>

#include <fmt/core.h>

#include "engine/models/script/sandbox.hpp"

namespace trawl {

bool ScriptBudget::charge(std::size_t more) {
  steps += more;
  if (steps > Sandbox::kMaxSteps && refusal.empty()) {
    refusal = fmt::format("the script does not end within {} steps", Sandbox::kMaxSteps);
  }
  return !refusal.empty();
}

// Allocation counts as work too, which bounds the loops inside built-in functions.
void* resize_block(void* user, void* block, duk_size_t bytes) {
  constexpr std::size_t kHeader = alignof(std::max_align_t), kBytesPerStep = 64;
  auto& budget = *static_cast<ScriptBudget*>(user);
  void* header = block != nullptr ? static_cast<char*>(block) - kHeader : nullptr;
  const std::size_t old = header != nullptr ? *static_cast<std::size_t*>(header) : 0;
  if (bytes == 0) {
    budget.bytes -= old;
    std::free(header);
    return nullptr;
  }
  if (bytes > old) {
    const bool too_much = bytes - old > Sandbox::kMaxBytes - budget.bytes;
    if (too_much && budget.refusal.empty()) {
      budget.refusal = fmt::format("the script needs more than {} MB", Sandbox::kMaxBytes >> 20);
    }
    // Other refusals leave the memory alone: Duktape answers a lack of it with many collections.
    budget.charge(1 + (bytes - old) / kBytesPerStep);
    if (too_much || budget.steps > Sandbox::kMaxSteps) return nullptr;
  }
  void* moved = std::realloc(header, kHeader + bytes);
  if (moved == nullptr) return nullptr;
  *static_cast<std::size_t*>(moved) = bytes;
  budget.bytes += bytes - old;
  return static_cast<char*>(moved) + kHeader;
}

ScriptBudget& budget_of(duk_context* js) {
  duk_memory_functions functions;
  duk_get_memory_functions(js, &functions);
  return *static_cast<ScriptBudget*>(functions.udata);
}

duk_ret_t refuse_script(duk_context* js, const std::string& cause) {
  if (budget_of(js).refusal.empty()) budget_of(js).refusal = cause;
  return duk_generic_error(js, "refused");
}

bool charge_instructions(void* budget) {
  constexpr std::size_t kBetweenInterrupts = 256 * 1024;
  return static_cast<ScriptBudget*>(budget)->charge(kBetweenInterrupts);
}

bool charge_native_step(void* budget) { return static_cast<ScriptBudget*>(budget)->charge(1); }

}  // namespace trawl
