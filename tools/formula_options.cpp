#include "tools/formula_options.hpp"

#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl {

Question read_question(const std::string& text, Vocabulary& vocabulary,
                       decltype(parse_formula)* parse) try {
  return {text, parse(text, vocabulary)};
} catch (const InputError& error) {
  throw InputError(fmt::format("'{:.200}': {}", text, error.what()));
}

void FormulaOptions::declare(Options& options) {
  options.add("--ctl", ctl_, "A CTL formula to check, such as 'AG (p + q <= 1)'; may be repeated");
  options.add("--ltl", ltl_, "An LTL formula to check, such as 'G (p -> F q)'; may be repeated");
}

std::vector<Question> FormulaOptions::questions(Vocabulary& vocabulary) const {
  std::vector<Question> all;
  all.reserve(ctl_.size() + ltl_.size());
  for (const std::string& text : ctl_) all.push_back(read_question(text, vocabulary));
  for (const std::string& text : ltl_) all.push_back(read_question(text, vocabulary, parse_ltl));
  return all;
}

}  // namespace trawl
