#include "engine/support/error.hpp"

namespace trawl {
namespace {

std::string prefix_of(const Location& where) {
  std::string text = where.file;
  if (where.line != 0) text += (text.empty() ? "line " : ":") + std::to_string(where.line);
  if (!text.empty()) text += ": ";
  if (!where.element.empty()) text += where.element + ": ";
  return text;
}

}  // namespace

InputError::InputError(const Location& where, const std::string& cause)
    : std::runtime_error(prefix_of(where) + cause) {}

LimitReached no_more_memory() { return {Limit::memory, "the system has no more memory"}; }

}  // namespace trawl
