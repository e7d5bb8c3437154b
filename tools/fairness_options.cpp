#include "tools/fairness_options.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "engine/support/error.hpp"

namespace trawl {
namespace {

std::vector<Action> actions_of(const char* option, const std::vector<std::string>& patterns,
                               Vocabulary& vocabulary) {
  std::vector<Action> actions;
  for (const std::string& pattern : patterns) {
    try {
      std::ranges::move(vocabulary.actions(pattern), std::back_inserter(actions));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} '{:.200}': {}", option, pattern, error.what()));
    }
  }
  return actions;
}

}  // namespace

void FairnessOptions::declare(Options& options) {
  options.add("--fair", weak_,
              "Only paths on which each of these transitions fires if it stays enabled");
  options.add("--strongly-fair", strong_, "The same if it is enabled again and again");
}

void FairnessOptions::apply(Vocabulary& vocabulary) const {
  vocabulary.assume({actions_of("--fair", weak_, vocabulary),
                     actions_of("--strongly-fair", strong_, vocabulary)});
}

std::string FairnessOptions::text() const {
  std::string text;
  for (const std::string& pattern : weak_) text += fmt::format(" --fair '{}'", pattern);
  for (const std::string& pattern : strong_) text += fmt::format(" --strongly-fair '{}'", pattern);
  return text.empty() ? text : text.substr(1);
}

}  // namespace trawl
