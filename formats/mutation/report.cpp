#include "formats/mutation/report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/mutation/judge/transcript.hpp"

namespace trawl::mutation {
namespace {

using Json = nlohmann::ordered_json;
using Table = std::vector<std::vector<std::string>>;

// The first column stands left, and the others right.
std::string table_text(const Table& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("\n{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
  }
  return text;
}

// Rounded down, so that 100% means all.
std::string percent(double share) {
  return fmt::format("{:.2f}%", std::floor(share * 10'000 + 1e-11) / 100);
}

Json account_json(const Account& account) {
  Json json{{"mutant", account.name}, {"change", account.change}};
  if (!account.place.empty()) json["place"] = account.place;
  return json;
}

std::string account_text(const Account& account) {
  return fmt::format("{}  {}{}", account.name, account.change,
                     account.place.empty() ? "" : "  (" + account.place + ')');
}

}  // namespace

Json Reporter::figures(const Counts& counts) const {
  Json json{{"mutants", counts.mutants()}};
  for (const Fate fate : kFates) json[std::string(fate_name(fate))] = counts[fate];
  json["score"] = counts.score();
  if (campaign_.population.sampled()) json["score_interval"] = counts.interval();
  if (matrix_) json["passed_runs"] = counts.passed_runs;
  return json;
}

std::string Reporter::score_text(const Counts& counts) const {
  if (!campaign_.population.sampled()) return percent(counts.score());
  const auto [low, high] = counts.interval();
  return fmt::format("{} ({} to {})", percent(counts.score()), percent(low), percent(high));
}

std::vector<std::string> Reporter::headings(const std::string& first) const {
  std::vector<std::string> row{first, "mutants"};
  for (const Fate fate : kFates) row.emplace_back(fate_name(fate));
  row.emplace_back(campaign_.population.sampled() ? "score (95% interval)" : "score");
  if (matrix_) row.emplace_back("passed runs");
  return row;
}

std::vector<std::string> Reporter::cells(const std::string& name, const Counts& counts) const {
  std::vector row{name, std::to_string(counts.mutants())};
  for (const Fate fate : kFates) row.push_back(std::to_string(counts[fate]));
  row.push_back(counts.mutants() == counts[Fate::equivalent] ? "-" : score_text(counts));
  if (matrix_) row.push_back(std::to_string(counts.passed_runs));
  return row;
}

void Reporter::add_score(const Scored& suite) {
  const Tally& tally = suite.tally;
  json_.update(figures(tally.total));
  json_.update({{"tests", suite.tests}, {"steps", suite.steps}});
  Table table{headings("operator")};
  for (const std::uint32_t op : campaign_.population.operators()) {
    const std::string name(campaign_.subject.operators()[op].name);
    json_["operators"][name] = figures(tally.by_operator[op]);
    if (tally.by_operator[op].mutants() != 0) table.push_back(cells(name, tally.by_operator[op]));
  }
  table.push_back(cells("all", tally.total));
  text_ += fmt::format("{}: tests {}, steps {}\n{}", suite.name, suite.tests, suite.steps,
                       table_text(table));
  if (!matrix_ || !tally.closest) return;

  std::vector<Change> changes;
  campaign_.population.changes_at(tally.closest->rank, changes);
  const Account account = account_of(campaign_.subject, changes);
  json_["closest"] = account_json(account);
  json_["closest"]["passes"] = tally.closest->passes;
  text_ += fmt::format("\n\nclosest to living, with {} of {} tests passed:\n  {}",
                       tally.closest->passes, suite.tests, account_text(account));
}

// The judge has just decided it.
void Reporter::add_mutant(Judge& judge, Changes changes, Fate fate, Json& entry) {
  constexpr std::size_t kMostShownSteps = 12;
  const Account account = account_of(campaign_.subject, changes);
  entry.update(account_json(account));
  entry["verdict"] = fate_name(fate);
  text_ += account_text(account);
  if (fate != Fate::alive) return;

  const Suite witness = test_of(campaign_.subject, judge.checker.witness());
  const std::size_t steps = witness.steps(), hidden = steps - std::min(steps, kMostShownSteps);
  text_ += hidden == 0 ? "\n    would be killed by:"
                       : fmt::format("\n    would be killed by: {} steps, then", hidden);
  if (steps == 0) {
    text_ += " any test, since it starts with another output";
    entry["sequence"] = Json::array();
  }
  for (std::size_t at = 0; at < steps; ++at) {
    const TestStep step = witness.texts_of(witness.test(0)[at]);
    const std::string_view output = step.output.value_or("");
    entry["sequence"].push_back(step.refused ? Json{{"input", step.input}, {"refused", true}}
                                             : Json{{"input", step.input}, {"output", output}});
    if (at < hidden) continue;
    text_ += fmt::format("{} {}{}", at > hidden ? ";" : "", step.input,
                         step.refused ? " (refused)" : "");
    if (campaign_.subject.reference().marked && !output.empty())
      text_ += fmt::format(" [{}]", output);
  }
}

void Reporter::add_survivors(const Tally& tally, const Traces& traces) {
  Judge judge(campaign_.subject, campaign_.job);
  std::vector<Change> changes;
  Json survivors = Json::array();
  for (const Fate fate : {Fate::alive, Fate::undecided, Fate::equivalent}) {
    const std::vector<std::uint64_t>& ranks = tally.survivors[static_cast<std::size_t>(fate)];
    if (ranks.empty()) continue;
    text_ += fmt::format("\n\n{}:", fate_name(fate));
    for (const std::uint64_t rank : ranks) {
      campaign_.population.changes_at(rank, changes);
      text_ += "\n  ";
      add_mutant(judge, changes, fate == Fate::alive ? judge.decide(changes, traces) : fate,
                 survivors.emplace_back(Json::object()));
    }
    if (const std::uint64_t more = tally.total[fate] - ranks.size(); more != 0) {
      text_ += fmt::format("\n  and {} more", more);
    }
  }
  json_["survivors"] = std::move(survivors);
}

void Reporter::add_comparison(std::span<const Scored> suites) {
  Table table{headings("suite")};
  table[0].insert(table[0].begin() + 1, {"tests", "steps"});
  for (const Scored& suite : suites) {
    Json entry{{"suite", suite.name}, {"tests", suite.tests}, {"steps", suite.steps}};
    entry.update(figures(suite.tally.total));
    json_["suites"].push_back(std::move(entry));
    auto& row = table.emplace_back(cells(suite.name, suite.tally.total));
    row.insert(row.begin() + 1, {std::to_string(suite.tests), std::to_string(suite.steps)});
  }
  text_ += '\n' + table_text(table);
}

void Reporter::add_runs(Changes changes, const Suite& suite, const Traces& traces) {
  Judge judge(campaign_.subject, campaign_.job);
  const Fate fate = judge.decide(changes, traces);
  add_mutant(judge, changes, fate, json_);
  text_ += fmt::format("\nit is {}", fate_name(fate));
  json_["results"] = Json::array();
  for (std::uint32_t test = 0; test < traces.size(); ++test) {
    campaign_.job.check();
    const Runner::Stop stop = judge.runner.run(traces, test);
    const std::string state = judge.mutant->state_name(stop.state);
    const std::size_t steps = suite.test(test).size();
    const std::size_t left = std::ranges::count_if(
        traces.test(test).subspan(stop.at - traces.start(test)),
        [&](const Arrow& arrow) { return ends_step(campaign_.subject.reference(), arrow); });
    const std::size_t passed = steps - std::min(left, steps);
    json_["results"].push_back({{"name", suite.name(test)},
                                {"verdict", verdict_name(stop.verdict)},
                                {"state", state},
                                {"steps_passed", passed}});
    text_ += fmt::format("\n  {}: {} in {}, with {} of {} steps passed", suite.name(test),
                         verdict_name(stop.verdict), state, passed, steps);
  }
}

}  // namespace trawl::mutation
