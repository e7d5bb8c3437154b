#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace trawl {

// Which steps of a model are left out, as the user wrote it. docs/restrictions.md says what each
// means, and logic/restriction/restricted_model.hpp how the steps that were cut are known.
struct Restrictions {
  std::vector<std::string> constraints = {};    // conditions that a step's target must meet
  std::vector<std::string> disabled = {};       // patterns of transitions
  std::optional<std::uint64_t> max_depth = {};  // a state this far from the start takes no step
  std::string horizon = {};                     // the last model time at which a step happens

  bool empty() const { return *this == Restrictions(); }
  bool operator==(const Restrictions&) const = default;

  // Such as `--constraint 'p <= 2' --max-depth 40`.
  std::string text() const;
};

}  // namespace trawl
