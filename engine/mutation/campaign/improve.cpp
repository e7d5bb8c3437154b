#include "engine/mutation/campaign/improve.hpp"

#include <algorithm>
#include <set>

#include "engine/mutation/judge/transcript.hpp"
#include "engine/support/set_cover.hpp"
#include "engine/testing/conformance/replay.hpp"

namespace trawl::mutation {
namespace {

using Killers = std::vector<std::uint32_t>;

// Steps after the last test that kill the judge's live mutant for less than a new test would cost.
std::vector<Arrow> continuation(Judge& judge, const Reference& reference, const Traces& traces,
                                std::size_t fresh_steps) {
  constexpr std::size_t kLongTest = 100, kArrowsWorthTrying = 30'000;
  if (traces.test(traces.size() - 1).size() >= std::max(kLongTest, 2 * fresh_steps)) return {};
  const std::size_t degree = 1 + reference.arrow_count() / reference.size();
  try {
    const Fate fate = judge.checker.separate_from(
        traces.last_state(), judge.runner.last_state(),
        {1 + kArrowsWorthTrying / degree, static_cast<std::uint32_t>(fresh_steps + 1)});
    if (fate != Fate::alive) return {};
    // With marks, a refused step has no place for outputs.
    std::vector<Arrow> steps = judge.checker.witness();
    if (steps[0].is_input() || traces.test(traces.size() - 1).back().output != kRefused)
      return steps;
  } catch (const LimitReached& reached) {
    if (!Judge::is_explosion(reached)) throw;
  }
  return {};
}

// Marks cheap tests as kept, so that each row has one of its killers.
void keep_a_cover(const Traces& traces, const std::vector<const Killers*>& rows,
                  std::vector<bool>& kept, Job& job) {
  std::vector<std::vector<std::uint32_t>> rows_of(traces.size());
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    for (const std::uint32_t test : *rows[row]) rows_of[test].push_back(row);
  }
  const auto cost = [&](std::uint32_t test) { return traces.test(test).size() + 1; };
  std::vector<std::uint32_t> chosen, hits(rows.size());
  for (const CoverChoice& choice : greedy_cover(rows_of, rows.size(), cost, job)) {
    chosen.push_back(choice.set);
    for (const std::uint32_t row : rows_of[choice.set]) ++hits[row];
  }
  // Tests that later choices made needless are left out, the longest first.
  std::ranges::stable_sort(chosen, std::greater(), cost);
  for (const std::uint32_t test : chosen) {
    kept[test] = std::ranges::any_of(rows_of[test], [&](auto row) { return hits[row] == 1; });
    if (kept[test]) continue;
    for (const std::uint32_t row : rows_of[test]) --hits[row];
  }
}

void add_killing_tests(const Campaign& campaign, Traces& traces, const MayAdd& may_add) {
  const std::uint32_t given = traces.size();
  Judge judge(campaign.subject, campaign.job);
  const auto kill = [&](const Row& row) {
    // Tests that were added since the row was decided may kill it already.
    if (judge.decide(row.changes, traces) != Fate::alive) return false;
    const std::vector<Arrow> fresh = judge.checker.witness();
    if (may_add && !may_add(test_of(campaign.subject, fresh))) return false;
    std::vector<Arrow> steps;
    if (traces.size() > given && !may_add) {
      steps = continuation(judge, campaign.subject.reference(), traces, fresh.size());
    }
    if (steps.empty()) traces.begin_test();
    for (const Arrow& step : steps.empty() ? fresh : steps) traces.append(step);
    return true;
  };
  const auto is_alive = [](const Row& row) { return row.fate == Fate::alive; };
  campaign.run(traces, {.on_row = kill, .wanted = is_alive});
}

// By test: whether to keep it, as the first `fixed` must be. The matrix is never held. A mutant's
// only killer must stay, and a row that has such a test is settled, so only the distinct rows that
// are not need memory.
std::vector<bool> needed_tests(const Campaign& campaign, const Traces& traces,
                               std::uint32_t fixed) {
  std::vector<bool> kept(traces.size());
  std::fill_n(kept.begin(), fixed, true);
  if (fixed == traces.size()) return kept;
  const auto is_kept = [&](std::uint32_t test) -> bool { return kept[test]; };
  std::set<Killers> open;
  const auto is_open = [&](const Row& row) {
    return !row.killers.empty() && std::ranges::none_of(row.killers, is_kept);
  };
  const auto note = [&](const Row& row) {
    if (!is_open(row)) return false;
    if (row.killers.size() > 1) return open.emplace(row.killers.begin(), row.killers.end()).second;
    kept[row.killers[0]] = true;
    return true;
  };
  campaign.run(traces, {.enough = is_kept, .separate = false, .on_row = note, .wanted = is_open});

  std::vector<const Killers*> rows;
  for (const Killers& killers : open) {
    if (std::ranges::none_of(killers, is_kept)) rows.push_back(&killers);
  }
  keep_a_cover(traces, rows, kept, campaign.job);
  return kept;
}

}  // namespace

MayAdd staying_inside(const ModelPtr& model, const Roles& roles, Job& job) {
  if (!model->is_restricted()) return {};
  return [model, roles, &job](const Suite& test) {
    return !replay(model, test, roles, job).runs[0].crosses_cut;
  };
}

Suite strengthened(const Campaign& campaign, const Suite& suite, const MayAdd& may_add) {
  Traces traces(campaign.subject, suite, campaign.job);
  add_killing_tests(campaign, traces, may_add);
  const std::vector<bool> kept = needed_tests(campaign, traces, suite.size());

  Suite stronger;
  suite.send_all(stronger);
  std::set<std::string_view> taken;
  for (std::size_t test = 0; test < suite.size(); ++test) taken.insert(suite.name(test));
  for (std::uint32_t test = suite.size(), number = 0; test < traces.size(); ++test) {
    if (!kept[test]) continue;
    std::string name;
    while (name.empty() || taken.contains(name)) name = 'm' + std::to_string(++number);
    begin_model_test(stronger, name, campaign.subject.reference().start_output);
    const std::vector<Arrow> run(traces.test(test).begin(), traces.test(test).end());
    write_steps(campaign.subject, run, stronger);
    stronger.end_test();
  }
  return stronger;
}

Suite shrunken(const Campaign& campaign, const Suite& suite, const Traces& traces) {
  const std::vector<bool> kept = needed_tests(campaign, traces, 0);
  Suite part;
  for (std::size_t test = 0; test < suite.size(); ++test) {
    if (kept[test]) suite.send(test, part);
  }
  return part;
}

}  // namespace trawl::mutation
