#include "tools/formula_options.hpp"

#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

template <class Parse>
auto quoting_faults(const std::string& text, Vocabulary& vocabulary, Parse parse) try {
  return parse(text, vocabulary);
} catch (const InputError& error) {
  throw InputError(fmt::format("'{:.200}': {}", text, error.what()));
}

}  // namespace

Question read_question(const std::string& text, Vocabulary& vocabulary,
                       decltype(parse_formula)* parse) {
  return {text, quoting_faults(text, vocabulary, parse)};
}

std::vector<Reward> read_rewards(const std::vector<std::string>& texts, Vocabulary& vocabulary) {
  std::vector<Reward> rewards;
  rewards.reserve(texts.size());
  for (const std::string& text : texts)
    rewards.push_back(quoting_faults(text, vocabulary, parse_reward));
  return rewards;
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
