#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/diff/diff.hpp"

namespace trawl::diff {

// Says one model's inputs and outputs as the other would. A net's names lose their page if the
// other model has none of them, and the tokens that a step produces count only beside another
// net's.
class Wording {
 public:
  Wording(const Compared& own, const Compared& other, const DiffOptions& options);

  std::string input(std::string_view text) const;
  // Notes in `used` which renamings it applies.
  std::string output(std::string_view text, std::set<std::string>& used) const;
  // False only if no state takes the input, as input() says it, with any data.
  bool may_take(std::string_view input) const;

 private:
  using Shorter = std::map<std::string, std::string, std::less<>>;

  std::string tokens(std::string_view text) const;

  const DiffOptions& options_;
  bool is_marked_, has_tokens_, compares_tokens_, unwraps_answers_, has_data_;
  Shorter transitions_, places_;  // all of a net's, by their full names
  std::set<std::string, std::less<>> inputs_;
};

}  // namespace trawl::diff
