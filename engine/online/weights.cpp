#include "engine/online/weights.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "engine/model/named_input.hpp"
#include "engine/model/short_names.hpp"

namespace trawl::online {
namespace {

double product_of(const std::vector<Weights::Rule>& rules, const std::string& text,
                  bool (&fits)(const std::string&, const std::string&)) {
  double product = 1;
  for (const auto& [pattern, weight] : rules) product *= fits(pattern, text) ? weight : 1;
  return product;
}

}  // namespace

bool matches(const std::string& pattern, const std::string& text) {
  std::string literal;
  for (const char c : pattern) {
    if (c == '[' || c == '\\') literal += '\\';
    literal += c;
  }
  return fnmatch(literal.c_str(), text.c_str(), 0) == 0;
}

bool names_operation(const std::string& pattern, const std::string& name) {
  const auto shorter = short_names_of(name);
  return matches(pattern, name) || (shorter && matches(pattern, std::string(shorter->own)));
}

std::string_view operation_of(const Step& step) {
  const std::string_view input = step.input;
  return step.binding.empty() ? input : name_in(input);
}

double Weights::of_operation(const Step& step) const {
  constexpr double kLeast = 1e-9;  // only the user can rule a step out
  return std::max(step.weight.value_or(step.rate.value_or(1)), kLeast) *
         product_of(operations, std::string(operation_of(step)), names_operation);
}

double Weights::of_values(const Step& step) const {
  double product = 1;
  if (values.empty()) return product;
  for (auto [text, value] : step.binding) {
    product *= product_of(values, (text += '=') += value, matches);
  }
  return product;
}

}  // namespace trawl::online
