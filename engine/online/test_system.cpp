#include "engine/online/test_system.hpp"

#include <memory>
#include <string_view>

#include "engine/online/campaign.hpp"
#include "engine/support/error.hpp"
#include "engine/testing/requirements.hpp"

namespace trawl::online {
namespace {

// A campaign owns the systems that it starts, and this one stays the caller's.
class BorrowedSystem final : public System {
 public:
  explicit BorrowedSystem(System& system) : system_(system) {}

  Answer reset() override { return system_.reset(); }
  void send(std::string_view input) override { system_.send(input); }
  void send_to(std::string_view model, std::string_view input) override {
    system_.send_to(model, input);
  }
  Answer receive() override { return system_.receive(); }
  bool listen(Answer& answer) override { return system_.listen(answer); }
  Duration lag() override { return system_.lag(); }
  void forget_lag() override { system_.forget_lag(); }

 private:
  System& system_;
};

}  // namespace

Tested test_system(const ModelPtr& model, System& system, const OnlineOptions& options, Job& job) {
  const CampaignOptions campaign{
      .roles = options.roles,
      .suite = options.suite,
      .tests = options.tests,
      .steps = options.steps,
      .max_failures = options.max_failures,
      .start_system = [&] { return std::make_unique<BorrowedSystem>(system); }};
  Tested tested;
  const auto on_test = [&](const TestReport& report) {
    if (is_failure(report.verdict))
      tested.failures.push_back({report.name, report.verdict, report.message, report.shrunk});
  };
  Behaviours behaviours(model->outline(), all_requirements(model->outline(), {}));
  Totals totals;
  run_campaign(model, campaign, {on_test}, behaviours, totals, job);
  const bool has_saved_steps = options.suite != nullptr && options.suite->steps() > 0;
  if (totals.steps == 0 && totals.failed == 0 && !has_saved_steps)
    throw InputError("the system was given no input, so nothing was tested");
  tested.tests = totals.tests;
  tested.steps = totals.steps;
  tested.inconclusive = totals.inconclusive;
  tested.coverage = behaviours.coverage();
  return tested;
}

}  // namespace trawl::online
