#pragma once

#include <string>
#include <vector>

#include "engine/logic/check.hpp"
#include "formats/logic/formula_text.hpp"
#include "tools/options.hpp"

namespace trawl {

// Named by its text, which also stands in front of an InputError.
Question read_question(const std::string& text, Vocabulary& vocabulary,
                       decltype(parse_formula)* parse = parse_formula);

// Likewise for the texts of --reward.
std::vector<Reward> read_rewards(const std::vector<std::string>& texts, Vocabulary& vocabulary);

// The options of a command that gives verdicts on formulas.
class FormulaOptions {
 public:
  void declare(Options& options);
  bool empty() const { return ctl_.empty() && ltl_.empty(); }
  std::vector<Question> questions(Vocabulary& vocabulary) const;

 private:
  std::vector<std::string> ctl_, ltl_;
};

}  // namespace trawl
