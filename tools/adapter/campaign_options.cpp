#include "tools/adapter/campaign_options.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "engine/support/suggestion.hpp"
#include "engine/testing/editing/suite_update.hpp"
#include "formats/io/text.hpp"

namespace trawl {
namespace {

void require_range(std::string_view option, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    throw InputError(fmt::format("{} must be from {} to {}", option, least, most));
  }
}

auto weight_rule(std::string_view option) {
  return [option](const std::string& text) -> online::Weights::Rule {
    constexpr double kHeaviest = 1e9;
    const std::size_t equals = text.rfind('=');
    const auto weight = number_of<double>(std::string_view(text).substr(equals + 1));
    if (equals == std::string::npos || !weight) {
      throw InputError(fmt::format("{}: '{}' does not end in =WEIGHT", option, text));
    }
    require_range(option, *weight, 0, kHeaviest);
    return {text.substr(0, equals), *weight};
  };
}

}  // namespace

void CampaignArguments::declare(Options& options) {
  options.input("--suite", suite_path_, "Run this suite; generate further tests only if asked to");
  options.add("--tests", tests_, "Tests to generate (default 100)");
  options.add("--steps", steps_, "Steps of each generated test (default 100)");
  options.add("--duration", seconds_, "End after this many seconds");
  options.add("--coverage", percent_, "End when this percentage of the behaviours is covered");
  options.add("--max-failures", max_failures_, "End after this many failing tests");
  options.choice("--generator", weighted_, {{"weighted", true}, {"uniform", false}},
                 "Draw an operation and then its values (default), or any step alike");
  options.parsed_list("--weight", weights_.operations, weight_rule("--weight"),
                      "OPERATION=WEIGHT, such as 'Read*=3'");
  options.parsed_list("--value-weight", weights_.values, weight_rule("--value-weight"),
                      "VARIABLE=VALUE=WEIGHT, such as 'n=0=5'");
  options.parsed_list("--select", selectors_, selector_named,
                      "coverage (default), mixed, both of them, or any", ',');
  options.add("--errors", errors_, "For mixed: the outputs of error steps, such as '*Fail*'");
  options.add("--error-share", error_share_, "For mixed: the share of error steps (default 0.3)");
  options.input("--preamble", preamble_path_, "Start each test with a prefix of one of this suite");
  options.flag("--whole-preambles", whole_preambles_, "Start with a whole test of that suite");
  options.add("--copies", copies_, "Copies of the adapter that run side by side (default 1)");
  options.add("--shrink-runs", shrink_runs_, "Runs to spend on shrinking a failure (default 500)");
  options.only_if(
      [this] { return suite_path_.empty() || (tests_ != 0 && has_goal()); },
      {"--steps", "--generator", "--weight", "--value-weight", "--select", "--preamble"},
      "is for generated tests, and with --suite only --tests, --duration or --coverage asks for "
      "those");
  options.only_if([this] { return weighted_; }, {"--weight", "--value-weight"},
                  "needs --generator weighted");
  options.only_if([this] { return selects(Selector::mixed); }, {"--errors", "--error-share"},
                  "needs --select mixed");
  options.valid_if([this] { return !selects(Selector::any) || selectors_.size() == 1; }, "--select",
                   "takes any alone, and not with coverage or mixed");
  options.only_if([this] { return !preamble_path_.empty(); }, {"--whole-preambles"},
                  "needs --preamble");
  options.valid_if([this] { return seconds_ != 0; }, "--duration", "must be above 0");
  options.valid_if([this] { return percent_ != 0; }, "--coverage", "must be above 0");
}

bool CampaignArguments::selects(Selector selector) const {
  return std::ranges::count(selectors_, selector) > 0;
}

bool CampaignArguments::has_goal() const {
  return tests_ != kUnlimited || seconds_ > 0 || percent_ > 0;
}

CampaignArguments::Selector CampaignArguments::selector_named(const std::string& name) {
  constexpr std::array kNames{"coverage", "mixed", "any"};  // in the order of Selector
  const auto* found = std::ranges::find(kNames, name);
  if (found != kNames.end()) return static_cast<Selector>(found - kNames.begin());
  throw InputError(fmt::format("--select takes coverage, mixed or any, and not '{}'{}", name,
                               suggestion(name, kNames)));
}

std::vector<NamedSuite> CampaignArguments::suites() const {
  std::vector<NamedSuite> all;
  if (suite_) all.push_back({suite_path_, &*suite_});
  if (preambles_) all.push_back({preamble_path_, &*preambles_});
  return all;
}

online::StrategyOptions CampaignArguments::strategy(const Outline& outline) const {
  require_range("--error-share", error_share_, 0, 1);
  online::StrategyOptions strategy{
      .weighted = weighted_,
      .weights = weights_,
      .seek_coverage = selectors_.empty() || selects(Selector::coverage),
      .mix_errors = selects(Selector::mixed),
      .error_share = error_share_,
      .errors = errors_};
  if (outline.is_interfaced) {
    if (!weighted_ || strategy.mix_errors || !weights_.values.empty())
      throw InputError(
          "through an interface, values are drawn and not listed, so --generator uniform, --select "
          "mixed and --value-weight do not apply; a parameter's min, max or values narrow it");
    return strategy;
  }
  for (const auto& rule : strategy.weights.operations) {
    // A machine's transition has the input somewhere in its name.
    const std::string pattern =
        outline.inputs_name_transitions() ? rule.pattern : '*' + rule.pattern + '*';
    if (std::ranges::none_of(outline.transitions, [&](const Transition& transition) {
          return online::names_operation(pattern, transition.name);
        })) {
      throw InputError(
          fmt::format("--weight: no operation matches '{}'{}", rule.pattern,
                      suggestion(rule.pattern, outline.transitions, &Transition::name)));
    }
  }
  return strategy;
}

void CampaignArguments::spell_out(const ModelPtr& model, const Roles& roles, Job& job) {
  for (std::optional<Suite>* suite : {&suite_, &preambles_}) {
    if (*suite) **suite = with_full_names(model, std::move(**suite), roles, job);
  }
}

online::CampaignOptions CampaignArguments::resolve(const Outline& outline,
                                                   const SuiteOrigin& origin) {
  constexpr double kMostCopies = 128, kLongest = 1e9;
  require_range("--copies", static_cast<double>(copies_), 1, kMostCopies);
  require_range("--duration", seconds_, 0, kLongest);
  require_range("--coverage", percent_, 0, 100);
  if (max_failures_ == 0) throw InputError("--max-failures must be at least 1");
  online::CampaignOptions options{.strategy = strategy(outline),
                                  .whole_preambles = whole_preambles_,
                                  .max_failures = max_failures_,
                                  .shrink_runs = shrink_runs_,
                                  .copies = static_cast<unsigned>(copies_)};
  if (!suite_path_.empty()) options.suite = &suite_.emplace(read_suite(suite_path_, origin));
  if (!preamble_path_.empty()) {
    options.preambles = &preambles_.emplace(read_suite(preamble_path_, origin));
  }
  if (seconds_ > 0) options.seconds = seconds_;
  if (percent_ > 0) options.coverage = percent_ / 100;

  if (has_goal()) {
    options.tests = tests_;
  } else if (suite_) {
    options.tests = 0;
  }
  if (steps_ != kUnlimited) {
    options.steps = steps_;
  } else if (options.coverage) {
    options.steps.reset();
  }
  if (suite_ && options.tests == 0) require_steps(*suite_, suite_path_);
  return options;
}

}  // namespace trawl
