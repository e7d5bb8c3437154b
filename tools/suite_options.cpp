#include "tools/suite_options.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/model/guesses.hpp"
#include "engine/testing/editing/suite_update.hpp"
#include "engine/testing/requirements.hpp"
#include "engine/testing/violations.hpp"
#include "formats/suite/requirements_file.hpp"

namespace trawl {

void SuiteOptions::declare_requirements(Options& options) {
  declare_requirements_file(options);
  fairness_.declare(options);
}

void SuiteOptions::declare_requirements_file(Options& options) {
  options.input(
      "--requirements", requirements_path_,
      "A file of requirements (default: the model's name with .requirements, if it exists)");
}

void SuiteOptions::declare(Options& options, const std::string& criterion) {
  declare_requirements(options);
  options.add("--chain", chain_, "The adjacent edges that `switch` covers (default 2)");
  only_for(CriterionSetting::chain, {"--chain"}, criterion, options);
  only_for(CriterionSetting::requirements, {"--requirements", "--fair", "--strongly-fair"},
           criterion, options);
}

TestOptions SuiteOptions::resolve(std::string_view criterion, Vocabulary& vocabulary,
                                  const Session& session) const {
  constexpr std::uint64_t kLongestChain = 64;
  if (chain_ < 1 || chain_ > kLongestChain) {
    throw InputError(fmt::format("--chain must be from 1 to {}", kLongestChain));
  }
  TestOptions options{.chain = chain_};
  if (!vocabulary.fairness()) apply_fairness(vocabulary);  // unless the command has done so
  if (const std::filesystem::path file = requirements_file(session);
      criterion == "requirements" && !file.empty()) {
    if (requirements_path_.empty()) session.tell("reading the requirements in " + file.string());
    options.requirements = read_requirements(file, vocabulary);
  }
  return options;
}

std::vector<Requirement> SuiteOptions::requirements_to_check(bool by_default,
                                                             Vocabulary& vocabulary,
                                                             const Session& session) const {
  if (!by_default && requirements_path_.empty()) return {};
  std::vector<Requirement> all =
      all_requirements(vocabulary.outline(), resolve("requirements", vocabulary, session));
  if (const std::filesystem::path file = requirements_file(session); all.empty() && !file.empty())
    throw InputError({file.string()}, "it has no requirement, so there is nothing to check");
  return all;
}

void SuiteOptions::tell_if_unchecked(const Outline& outline, const Session& session) const {
  const std::filesystem::path file = requirements_file(session);
  if (file.empty()) return;
  try {
    Vocabulary vocabulary(outline);
    const TestOptions read{.requirements = read_requirements(file, vocabulary)};
    if (std::ranges::none_of(all_requirements(outline, read), can_be_violated)) return;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // The file has no bearing on this command's answer, and `report` will name the fault.
  }
  session.tell(
      fmt::format("this command does not check whether the model violates the requirements in {}; "
                  "'trawl check' does",
                  file.string()));
}

std::filesystem::path SuiteOptions::requirements_file(const Session& session) const {
  if (!requirements_path_.empty()) return requirements_path_;
  const auto beside =
      std::filesystem::path(session.options().model).replace_extension(".requirements");
  return std::filesystem::exists(beside) ? beside : std::filesystem::path();
}

void only_for(CriterionSetting setting, std::vector<std::string> names,
              const std::string& criterion, Options& options) {
  const std::vector<std::string> readers = criteria_that_read(setting);
  options.only_if([readers, &criterion] { return std::ranges::count(readers, criterion) != 0; },
                  std::move(names),
                  fmt::format("needs --criterion {}", fmt::join(readers, " or ")));
}

ModelPtr take_suite(const ModelPtr& model, Suite& suite, const Roles& roles, Job& job) {
  suite = with_full_names(model, std::move(suite), roles, job);
  return with_samples(model, suite.inputs().list());
}

std::string restrictions_of(const Suite& suite, const Outline& outline) {
  std::set<std::string> all = suite.restrictions();
  if (!outline.restrictions.empty()) all.insert(outline.restrictions.text());
  return fmt::format("{}", fmt::join(all, "; "));
}

void add_restrictions(const Outline& outline, const Suite* suite, std::string_view effect,
                      Json& json, std::string& text) {
  if (suite != nullptr && !suite->restrictions().empty()) {
    const std::string made = restrictions_of(*suite, {});
    json["suite_within"] = made;
    text += "\nthe suite was made within " + made;
  }
  if (outline.restrictions.empty()) return;
  json["within"] = outline.restrictions.text();
  text += fmt::format("\n{} within {}", effect, outline.restrictions.text());
}

std::string listed(std::string_view heading, std::span<const std::string> names,
                   std::uint64_t total) {
  constexpr std::size_t kMostShown = 20;
  if (names.empty()) return {};
  names = names.first(std::min(names.size(), kMostShown));
  std::string text = fmt::format("\n{}:", heading);
  for (const std::string& name : names) text += "\n  " + name;
  if (total > names.size()) text += fmt::format("\n  and {} more", total - names.size());
  return text;
}

}  // namespace trawl
