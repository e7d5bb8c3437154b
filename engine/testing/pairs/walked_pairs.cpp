#include "engine/testing/pairs/walked_pairs.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/logic/replay.hpp"
#include "engine/model/walker.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/pairs/pair_prover.hpp"
#include "engine/testing/pairs/pair_walker.hpp"
#include "engine/testing/partial/net_goals.hpp"

namespace trawl {
namespace {

void add_run(const ModelPtr& model, const Choices& run, const Roles& roles, TestStream& tests,
             Job& job) {
  std::vector<Step> steps;
  std::vector<std::string> states(1);
  Walker walker(model);
  for (const std::uint32_t choice : run) {
    job.check();
    const StepId step = walker.edges().labels()[choice];
    steps.push_back(walker.model()->step(step));
    walker.take(choice);
    const bool named = tests.wants_states() || roles.marked();
    states.push_back(named ? walker.model()->state_name(walker.state()) : "");
  }
  if (roles.marked()) {
    std::vector<const Step*> taken(steps.size());
    std::ranges::transform(steps, taken.begin(), [](const Step& step) { return &step; });
    const std::vector<ObservedStep> observed = observe(taken, roles);
    std::string identity;
    for (const ObservedStep& step : observed) identity += states[step.end];
    return tests.add_observed(observed, std::move(identity),
                              [&](std::size_t count) -> std::string_view { return states[count]; });
  }
  tests.add(steps.size(), [&](TestSink& sink) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
      TestStep texts{steps[at].input, steps[at].output};
      texts.model = model->outline().model_of(steps[at]);
      if (tests.wants_states()) texts.state = states[at + 1];
      sink.add_step(texts);
    }
  });
}

class PairSuite {
 public:
  PairSuite(const ModelPtr& model, PairTerms::Kind kind, const TestOptions& options, Job& job)
      : model_(model),
        terms_{model->outline(), kind},
        options_(options),
        job_(job),
        open_(terms_, job),
        all_(open_.count()),
        walker_(model, terms_, open_, options, job) {
    const CutOff cut = model->cut_off();
    for (const Element element : kind == PairTerms::Kind::states ? cut.parts : cut.transitions)
      rule_out({element, element}, "ruled out by the drawing");
  }

  void take_as_covered(const Choices& run) { open_.close(walker_.meetings_of(run)); }

  // Proofs come early, or the walks would keep looking for what cannot happen.
  void cover() {
    constexpr std::size_t kFirstTests = 8, kVainTries = 4;
    const std::shared_ptr<const PlainNet> net = plain_net_for_tests(*model_, job_);
    walk(kFirstTests, 1);
    if (net && open_.count() > 0) decide_the_rest(net);
    walk(SIZE_MAX, kVainTries);
  }

  void send(TestStream& stream) {
    Walks kept;  // each is just the number of a test
    for (EdgeId test = 0; test < tests_.size(); ++test) kept.add({&test, 1});
    const auto coverage_of = [&](Walk test, std::vector<RequirementBits>& out) {
      tests_[test[0]].meetings.for_each_row([&](Element first, ConstElementBits later) {
        for (std::size_t i = 0; i < later.size(); ++i) {
          if (later[i] != 0) out.push_back({first * later.size() + i, later[i]});
        }
      });
    };
    drop_needless(kept, open_.rows().words() * kWordBits, coverage_of, job_);
    for (std::size_t at = 0; at < kept.size(); ++at)
      add_run(model_, tests_[kept[at][0]].run, options_.roles, stream, job_);
  }

  Achieved achieved(const std::string& shortfall) const {
    Achieved achieved{.required = all_ - impossible_};
    for_each_open([&](ElementPair pair) {
      add_open(achieved,
               [&] { return terms_.name(pair.first) + ", then " + terms_.name(pair.second); });
    });
    achieved.covered = achieved.required - achieved.open;
    achieved.method = method_without_graph("found by walks", methods_);
    if (impossible_ > 0) {
      achieved.notes.push_back(
          fmt::format("No run has any of the other pairs, which number {}.", impossible_));
    }
    if (achieved.open > 0) {
      achieved.why_open =
          shortfall + "; walks found no test for the rest, and no proof rules it out";
    }
    return achieved;
  }

 private:
  static constexpr Work kWorkOfWalks = 3'000'000'000;
  static constexpr std::uint64_t kPatience = 500;

  template <class Visit>
  void for_each_open(const Visit& visit) const {
    for (Element first = 0; first < terms_.count(); ++first) {
      job_.check();
      for (Element second = 0; open_.begun_by(first) != 0 && second < terms_.count(); ++second) {
        if (open_.is_open(first, second)) visit(ElementPair{first, second});
      }
    }
  }

  bool add_test(const Choices& beginning, std::uint64_t patience, Work until) {
    std::optional<PairTest> test = walker_.find_test(beginning, patience, until);
    if (!test) return false;
    open_.close(test->meetings);
    tests_.push_back(std::move(*test));
    job_.show_progress("tests", tests_.size());
    return true;
  }

  // Each try that is in vain makes the later ones look further.
  void walk(std::size_t most_tests, std::size_t most_vain) {
    const Work until = walker_.work() + kWorkOfWalks;
    for (std::size_t made = 0, vain = 0;
         made < most_tests && vain < most_vain && open_.count() > 0 && walker_.work() < until;)
      ++(add_test({}, kPatience << 2 * vain, until) ? made : vain);
  }

  // An element that no run meets is in no pair at all.
  void rule_out(ElementPair pair, const std::string& method) {
    const std::uint64_t before = open_.count();
    open_.close(pair.first, pair.second);
    for (Element other = 0; pair.first == pair.second && other < terms_.count(); ++other) {
      open_.close(pair.first, other);
      open_.close(other, pair.first);
    }
    impossible_ += before - open_.count();
    if (open_.count() < before) methods_.insert(method);
  }

  void decide_the_rest(const std::shared_ptr<const PlainNet>& net) {
    constexpr std::size_t kAtOnce = 4096, kMostPairs = 1 << 20;
    const PairProver prover(net, terms_, job_);
    const Work until = walker_.work() + kWorkOfWalks;
    const auto decide = [&](std::span<const ElementPair> pairs, Work& budget) {
      const std::vector<PairVerdict> verdicts = prover.decide(pairs, budget);
      for (std::size_t at = 0; at < pairs.size(); ++at) {
        if (verdicts[at].impossible) rule_out(pairs[at], verdicts[at].method);
      }
      for (std::size_t at = 0; at < pairs.size(); ++at) {
        const std::optional<RuleRun>& witness = verdicts[at].witness;
        if (witness && open_.is_open(pairs[at].first, pairs[at].second))
          add_test(choices_of(model_, *net, *witness, job_), kPatience, until);
      }
    };
    const auto is_unmet = [&](Element element) { return open_.is_open(element, element); };
    std::vector<ElementPair> pairs;
    for (Element element = 0; element < terms_.count(); ++element) {
      if (is_unmet(element)) pairs.push_back({element, element});
    }
    Work budget = budget_for_goals(*net);
    decide(pairs, budget);

    pairs.clear();
    for_each_open([&](ElementPair pair) {
      if (pairs.size() < kMostPairs && !is_unmet(pair.first) && !is_unmet(pair.second))
        pairs.push_back(pair);
    });
    budget = budget_for_goals(*net);
    for (auto next = pairs.begin(); next != pairs.end() && budget > 0;) {
      std::vector<ElementPair> some;
      for (; next != pairs.end() && some.size() < kAtOnce; ++next) {
        if (open_.is_open(next->first, next->second)) some.push_back(*next);
      }
      decide(some, budget);
    }
  }

  const ModelPtr& model_;
  PairTerms terms_;
  const TestOptions& options_;
  Job& job_;
  OpenPairs open_;
  std::uint64_t all_, impossible_ = 0;
  PairWalker walker_;
  std::vector<PairTest> tests_;
  std::set<std::string> methods_;  // of the proofs
};

}  // namespace

Achieved walked_pairs(const ModelPtr& model, PairTerms::Kind kind, const std::string& shortfall,
                      std::span<const Choices> known, const TestOptions& options, TestStream& tests,
                      Job& job) {
  PairSuite suite(model, kind, options, job);
  for (const Choices& run : known) suite.take_as_covered(run);
  suite.cover();
  suite.send(tests);
  return suite.achieved(shortfall);
}

}  // namespace trawl
