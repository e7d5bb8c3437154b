#include <numeric>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "engine/ranking/apfd.hpp"
#include "engine/ranking/rankings.hpp"
#include "engine/ranking/split_tests.hpp"
#include "formats/markov/readers.hpp"
#include "formats/suite/suite_file.hpp"
#include "tools/suite_options.hpp"

namespace trawl {
namespace {

using ranking::Ranker;
using ranking::Ranking;

class Rank final : public Command {
 public:
  void declare(Options& options) override {
    options.input("SUITE", suite_path_, "The suite to put in order");
    options.require("SUITE");
    options.choice("--by", by_, Ranker::names(), "The ranking (default coverage)");
    options.output("-o,--output", path_, "Write the suite in its new order");
    options.add("--budget", budget_,
                "Keep the first tests up to this cost: steps plus one reset a test");
    options.flag("--split", splits_,
                 "First cut each test wherever it returns to the initial state");
    options.flag("--compare", compare_, "Measure the APFD of every ranking on the model's mutants");
    options.input("--weights", weights_path_, "A file of weights, by input or transition");
    options.input(
        "--limits", limits_path_,
        "For `limit-product`: a file of probabilities, by state or as markov -o writes it");
    options.flag("--over-edges", options_.over_edges,
                 "For `limit-product`: multiply the frequencies of edges, not of states");
    options.flag("--largest-first", options_.largest_first,
                 "For `limit-product`: the opposite order");
    options.add("--operators", options_.mutants.operators, "The mutation operators (default all)",
                ',');
    options.add("--sample", options_.mutants.sample,
                "The most mutants to use (default 20000; 0 for all)");
    marks_.declare(options);
    options.only_if([this] { return uses("limit-product"); },
                    {"--limits", "--over-edges", "--largest-first"}, "needs --by limit-product");
    options.only_if([this] { return uses("mutation"); }, {"--operators", "--sample"},
                    "needs --by mutation or --compare");
    options.only_if([this] { return uses("likelihood") || uses("limit-product"); }, {"--weights"},
                    "needs --by likelihood, --by limit-product or --compare");
    options.only_if(
        [this] { return uses("likelihood") || limits_path_.empty() || options_.over_edges; },
        {"--weights"}, "has no effect with --limits, unless --over-edges is given");
  }

  Exit run(Session& session) override {
    ModelPtr model = session.load_model();
    SuiteOptions().tell_if_unchecked(model->outline(), session);
    options_.weights = read_named_numbers(weights_path_);
    options_.listed_limits = read_vector(limits_path_);
    if (options_.listed_limits.empty()) options_.limits = read_named_numbers(limits_path_);
    Suite suite = read_suite(suite_path_, origin_of(*model));
    require_steps(suite, suite_path_);
    const Marking marking = marks_.resolve(model->outline(), session, {{suite_path_, &suite}});
    model = take_suite(model, suite, marking.roles, session.job());
    if (splits_) suite = ranking::split_at_start(model, suite, marking.roles, session.job());
    options_.roles = marking.roles;
    SuiteOrigin origin = origin_of(model, marking, session);
    origin.restrictions = restrictions_of(suite, {});
    const auto writer = path_.empty() ? nullptr : open_suite(path_, origin);

    Ranker ranker(model, suite, options_, session.job());
    Ranking ranked = ranker.rank(by_);
    cut_to_budget(ranked, suite, budget_);
    Json json{{"by", by_}, {"score", ranked.meaning}};
    std::string text = describe(ranked, suite, json);
    if (compare_) text += compare(ranker, suite, json);
    add_restrictions(model->outline(), &suite,
                     "probabilities and mutants are the whole model's, and only `coverage` counts",
                     json, text);
    if (writer) {
      for (const std::uint32_t test : ranked.order) suite.send(test, *writer);
      writer->commit();
    }
    if (session.options().json) {
      json["scores"] = ranked.scores;
      json["order"] = ranked.order;
    }
    json["complete"] = true;
    session.print(json, text);
    return Exit::done;
  }

 private:
  bool uses(std::string_view ranking) const { return compare_ || by_ == ranking; }

  std::string describe(const Ranking& ranked, const Suite& suite, Json& json) const {
    constexpr std::size_t kMostLines = 20;
    std::uint64_t steps = suite.steps();
    const std::size_t tests = ranked.order.size();
    if (tests < suite.size()) {
      steps = 0;
      for (const std::uint32_t test : ranked.order) steps += suite.test(test).size();
    }
    json.update({{"tests", tests},
                 {"steps", steps},
                 {"cost", tests + steps},
                 {"dropped", suite.size() - tests}});
    std::string text =
        fmt::format("{}, {}, by {}", counted(tests, "test"), counted(steps, "step"), by_);
    if (tests < suite.size())
      text += fmt::format("; {} over the budget", counted(suite.size() - tests, "test"));
    text += "\nscore: " + ranked.meaning;
    for (std::size_t i = 0; i < std::min(tests, kMostLines); ++i) {
      text += fmt::format("\n{:>12.6g}  {}", ranked.scores[i], suite.name(ranked.order[i]));
    }
    return tests > kMostLines ? text + "\n         ..." : text;
  }

  static std::string compare(Ranker& ranker, const Suite& suite, Json& json) {
    const mutation::KillMatrix& kills = ranker.kills();
    const std::uint64_t killed = ranking::killed_mutants(kills);
    json.update({{"mutants", kills.mutants}, {"killed", killed}});
    if (killed == 0) return "\nno test kills a mutant, so there is no APFD";
    std::string text = fmt::format("\nAPFD on the {} killed of {}\n{:<16}{:>10}{:>10}", killed,
                                   counted(kills.mutants, "mutant"), "", "by tests", "by cost");
    const auto add = [&](const std::string& name, ranking::Apfd apfd) {
      json["apfd"][name] = apfd.by_tests;
      json["apfd_by_cost"][name] = apfd.by_cost;
      text += fmt::format("\n{:<16}{:>10.4f}{:>10.4f}", name, apfd.by_tests, apfd.by_cost);
    };
    for (const std::string& name : Ranker::names())
      add(name, ranking::apfd_of(ranker.rank(name).order, kills, suite));
    std::vector<std::uint32_t> given(suite.size());
    std::iota(given.begin(), given.end(), 0);
    add("given", ranking::apfd_of(given, kills, suite));
    add("random", ranking::apfd_at_random(kills, suite));
    return text;
  }

  std::string suite_path_, path_, by_ = "coverage", weights_path_, limits_path_;
  std::uint64_t budget_ = kUnlimited;
  bool compare_ = false, splits_ = false;
  ranking::RankOptions options_{.mutants = {.sample = 20'000}};
  MarkOptions marks_;
};

const bool kRankAdded =
    add_command<Rank>("rank", "Put a suite's most valuable tests first",
                      "trawl tests data/turnstile.dot --criterion wp -o suite.jsonl\n"
                      "trawl rank data/turnstile.dot suite.jsonl --by coverage -o ranked.jsonl");

}  // namespace
}  // namespace trawl
