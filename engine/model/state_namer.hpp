#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/model/outline.hpp"

namespace trawl {

// Writes the name of a state, such as "Buffer=1`3++2`5, level=4", from its holdings in their order.
class StateNamer {
 public:
  // A plain token has no value. The part must outlive the namer.
  void add(const Part& part, std::uint64_t count, std::optional<std::string_view> value = {});
  std::string finish() &&;

 private:
  std::string name_;
  const Part* last_ = nullptr;
};

}  // namespace trawl
