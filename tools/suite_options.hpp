#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/testing/counts.hpp"
#include "engine/testing/generate.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/command.hpp"
#include "tools/fairness_options.hpp"
#include "tools/mark_options.hpp"

namespace trawl {

// The options that mean the same to the commands that make suites and those that take them.
class SuiteOptions {
 public:
  // `criterion` is the variable of the command's --criterion.
  void declare(Options& options, const std::string& criterion);
  // Without those that only some other criterion than `requirements` uses.
  void declare_requirements(Options& options);
  // The same without the fairness, for a command that has its own or no use for any.
  void declare_requirements_file(Options& options);
  // Before any formula is read that resolve() does not read.
  void apply_fairness(Vocabulary& vocabulary) const { fairness_.apply(vocabulary); }
  // Looks the names up in the model, and leaves the roles to the caller. Throws InputError.
  TestOptions resolve(std::string_view criterion, Vocabulary& vocabulary,
                      const Session& session) const;
  // For a command that does not look for violations: says so, if there could be one.
  void tell_if_unchecked(const Outline& outline, const Session& session) const;
  // The one that is given, or else the one beside the model. Empty if there is neither.
  std::filesystem::path requirements_file(const Session& session) const;
  // For `check`: those of the model and of its file. None unless the file is given or `by_default`.
  std::vector<Requirement> requirements_to_check(bool by_default, Vocabulary& vocabulary,
                                                 const Session& session) const;

 private:
  std::string requirements_path_;
  FairnessOptions fairness_;
  std::uint64_t chain_ = TestOptions().chain;
};

// Refuses the options unless the command's --criterion reads the setting.
void only_for(CriterionSetting setting, std::vector<std::string> names,
              const std::string& criterion, Options& options);

// Spells out the suite's short names. Returns the model that also lists the suite's data.
ModelPtr take_suite(const ModelPtr& model, Suite& suite, const Roles& roles, Job& job);

// The restrictions that the suite was made within and the model's, each once.
std::string restrictions_of(const Suite& suite, const Outline& outline);

// Adds to a result the restrictions that the suite was made within, if any, and those of the model
// with what they mean for this command.
void add_restrictions(const Outline& outline, const Suite* suite, std::string_view effect,
                      Json& json, std::string& text);

// A heading and the first few of `total` names, each on its own line. Empty if there are none.
std::string listed(std::string_view heading, std::span<const std::string> names,
                   std::uint64_t total);

}  // namespace trawl
