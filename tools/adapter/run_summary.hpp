#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/online/campaign.hpp"
#include "tools/session.hpp"

namespace trawl {

// What a campaign has shown so far.
class RunSummary {
 public:
  RunSummary(const Outline& outline, const std::vector<Requirement>& requirements,
             bool only_generated)
      : behaviours(outline, requirements), only_generated_(only_generated) {}

  void add(const online::TestReport& report);
  // One line. Coverage is rounded down, so that 100% means all.
  std::string summary() const;
  // Returns the result as JSON. `judge` is the model without its restrictions.
  Json print(Session& session, const ModelPtr& judge, const Outline& outline, const Suite* suite,
             bool complete) const;
  // The shortest test of each cause.
  void write_causes(TestSink& sink) const;
  // Whether most tests came to no verdict because they were too slow for a real clock.
  bool is_mostly_late() const { return 2 * late_ > totals.tests; }

  online::Behaviours behaviours;
  online::Totals totals;
  std::optional<online::Watchlist> watchlist;  // none if no system is tested

 private:
  struct Cause {
    online::TestReport shortest;
    std::uint64_t first = 0, tests = 0;
  };

  std::vector<const Cause*> causes_in_order() const;
  void add_failures(Json& json, std::string& text) const;

  bool only_generated_;
  std::uint64_t late_ = 0;
  std::map<std::string, Cause> causes_;
  std::map<std::uint64_t, online::TestReport> failures_;  // the first, by test
};

}  // namespace trawl
