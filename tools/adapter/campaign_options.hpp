#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/online/campaign.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/command.hpp"
#include "tools/mark_options.hpp"

namespace trawl {

// The options of `trawl run` that say which tests to run and for how long.
class CampaignArguments {
 public:
  void declare(Options& options);
  // Reads the suites, which live as long as this object. Throws InputError.
  online::CampaignOptions resolve(const Outline& outline, const SuiteOrigin& origin);
  // Those that resolve() has read.
  std::vector<NamedSuite> suites() const;
  // Gives those their steps' full names.
  void spell_out(const ModelPtr& model, const Roles& roles, Job& job);

 private:
  enum class Selector { coverage, mixed, any };

  static Selector selector_named(const std::string& name);
  bool selects(Selector selector) const;
  // Whether an option says when the generation of tests ends.
  bool has_goal() const;
  online::StrategyOptions strategy(const Outline& outline) const;

  std::string suite_path_, preamble_path_;
  std::vector<Selector> selectors_;
  online::Weights weights_;
  std::vector<std::string> errors_;
  std::uint64_t tests_ = kUnlimited, steps_ = kUnlimited, max_failures_ = kUnlimited;
  std::uint64_t copies_ = 1, shrink_runs_ = online::CampaignOptions().shrink_runs;
  double seconds_ = 0, percent_ = 0, error_share_ = online::StrategyOptions().error_share;
  bool weighted_ = true, whole_preambles_ = false;
  std::optional<Suite> suite_, preambles_;
};

}  // namespace trawl
