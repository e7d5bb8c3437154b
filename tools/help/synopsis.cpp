#include "tools/help/synopsis.hpp"

#include <fmt/format.h>

namespace trawl::help {

std::string Option::heading() const {
  const bool is_argument = !names.front().starts_with('-');
  const char* more = !several ? "" : is_argument ? "..." : ",...";
  return fmt::format("{}{}{}{}", fmt::join(names, ", "), value.empty() ? "" : " ", value, more);
}

std::string Option::explanation() const {
  return choices.empty() ? description
                         : fmt::format("{} [{}]", description, fmt::join(choices, ", "));
}

std::string Usage::pattern() const {
  std::string text = "trawl " + name;
  for (const Option& argument : arguments)
    text += argument.required ? " " + argument.heading() : " [" + argument.heading() + "]";
  for (const Option& option : options)
    if (option.required) text += fmt::format(" {} {}", option.names.back(), option.value);
  return text + " [OPTION...]";
}

std::vector<Option> Usage::all_options() const {
  std::vector<Option> all = options;
  all.insert(all.end(), shared_options.begin(), shared_options.end());
  return all;
}

}  // namespace trawl::help
