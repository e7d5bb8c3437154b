#pragma once

#include <string>
#include <vector>

#include "formats/logic/vocabulary.hpp"
#include "tools/options.hpp"

namespace trawl {

// The options of a command that reads temporal formulas.
class FairnessOptions {
 public:
  void declare(Options& options);
  // Before the formulas are read. Throws InputError for a pattern that matches nothing.
  void apply(Vocabulary& vocabulary) const;
  // As the user would write them. Empty if there are none.
  std::string text() const;

 private:
  std::vector<std::string> weak_, strong_;
};

}  // namespace trawl
