#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"
#include "tests/engine/logic/deadlines/timed_systems.hpp"
#include "tests/engine/logic/deadlines/timed_words.hpp"

namespace trawl::test {
namespace {

// One position of each region, with each time that a deadline can still have to go, or with none.
// The operators are then the textbook's fixed points.
class BudgetGraph {
 public:
  using Holds = std::vector<bool>;  // by node; only those without a deadline are of use
  struct Piece {
    std::string text;
    Holds holds;
  };

  static constexpr int kWeak = 2, kStrong = 3;  // the fair events

  // It stays incomplete if it would have more nodes.
  BudgetGraph(const TimedSystem& system, std::size_t most_nodes)
      : system_(system), unit_(system.fine_unit()) {
    number({system.start(unit_), kNoDeadline});
    while (nodes_.size() < keys_.size() && keys_.size() <= most_nodes)
      add_node(keys_[nodes_.size()]);
  }

  bool is_complete() const { return nodes_.size() == keys_.size(); }

  Piece piece(int depth, bool fairly, std::mt19937& random) const {
    if (depth == 0) {
      const int atom = static_cast<int>(random() % (kFiredAtom + 1));
      return {atom_text(atom),
              where([&](auto at) { return system_.holds(keys_[at].first, atom); })};
    }
    Piece a = piece(depth - 1, fairly, random);
    const Piece b = piece(static_cast<int>(random() % depth), fairly, random);
    if (random() % 2 == 0) a = {"!" + a.text, negated(a.holds)};
    const int limit = static_cast<int>(random() % (kLatestDeadline + 1));
    const Holds always(nodes_.size(), true);
    const Holds not_a = negated(a.holds), not_b = negated(b.holds);
    const auto text = [&](const char* form) {
      return fmt::format(fmt::runtime(form), a.text, b.text, limit);
    };
    switch (random() % 11) {
      case 0:
        return {text("(EF<={2} {0})"), until(always, a.holds, limit)};
      case 1:
        return {text("(AG<={2} {0})"), negated(until(always, not_a, limit))};
      case 2:
        return {text("(EG<={2} {0})"), outlasts(a.holds, limit)};
      case 3:
        return {text("(AF<={2} {0})"), negated(outlasts(not_a, limit))};
      case 4:
        return {text("E[{0} U<={2} {1}]"), until(a.holds, b.holds, limit)};
      case 5:
        return {text("A[{0} U<={2} {1}]"), both(negated(outlasts(not_b, limit)),
                                                negated(until(not_b, both(not_a, not_b), limit)))};
      case 6:
        return {text("(EF ({0} & {1}))"), until(always, both(a.holds, b.holds), kNoDeadline)};
      case 7:
        return {text("(AG ({1} -> {0}))"),
                negated(until(always, both(not_a, b.holds), kNoDeadline))};
      case 8:
      case 9:
        return {text("(EG {0})"), stays(a.holds, fairly)};
      default:
        return {text("(AG ({1} -> AF<={2} {0}))"),
                negated(until(always, both(outlasts(not_a, limit), b.holds), kNoDeadline))};
    }
  }

 private:
  using Key = std::pair<Position, std::int64_t>;
  static constexpr int kNoDeadline = -1, kNoEvent = -1;

  struct Node {
    std::set<std::size_t> next;
    std::set<std::pair<int, std::size_t>> steps;  // events and targets, if there is no deadline
    bool can_be_late = false;
    std::size_t plain = 0;                // the same position without a deadline
    std::vector<std::size_t> with_limit;  // and with each whole one
  };

  // Only the order of the fractions matters, so they are kept two ticks apart.
  std::size_t number(Key key) {
    std::vector<std::int64_t*> times;
    times.reserve(key.first.running.size() + 1);
    for (auto& [timer, ticks] : key.first.running) times.push_back(&ticks);
    if (key.second != kNoDeadline) times.push_back(&key.second);
    std::set<std::int64_t> fractions{0};
    for (const std::int64_t* time : times) fractions.insert(*time % unit_);
    for (std::int64_t* time : times)
      *time += 2 * std::distance(fractions.begin(), fractions.find(*time % unit_)) - *time % unit_;
    const auto [entry, is_new] = numbers_.try_emplace(key, keys_.size());
    if (is_new) keys_.push_back(key);
    return entry->second;
  }

  void add_node(Key key) {
    auto& [position, left] = key;
    Node node{.plain = number({position, kNoDeadline})};
    for (int limit = 0; left == kNoDeadline && limit <= kLatestDeadline; ++limit)
      node.with_limit.push_back(number({position, limit * unit_}));
    const std::vector<TimedSystem::Move> moves = system_.moves(position);
    for (const auto& [event, wait, to] : moves) {
      node.can_be_late |= left != kNoDeadline && wait > left;
      if (left == kNoDeadline)
        node.next.insert(node.steps.emplace(event, number({to, left})).first->second);
      if (wait <= left) node.next.insert(number({to, left - wait}));
    }
    if (moves.empty()) {  // a dead state repeats at once, and then lasts
      node.can_be_late = !std::exchange(position.fired, false);
      node.next.insert(node.steps.emplace(kNoEvent, number(key)).first->second);
    }
    nodes_.push_back(std::move(node));
  }

  Holds where(const std::function<bool(std::size_t)>& test) const {
    Holds holds(nodes_.size());
    for (std::size_t at = 0; at < holds.size(); ++at) holds[at] = test(at);
    return holds;
  }
  static Holds negated(Holds holds) {
    holds.flip();
    return holds;
  }
  Holds both(const Holds& a, const Holds& b) const {
    return where([&](auto at) { return a[at] && b[at]; });
  }

  // Adds the nodes from which a path through `a` leads to one of `holds`.
  Holds spread(const Holds& a, Holds holds, int limit) const {
    for (bool changed = true; std::exchange(changed, false);) {
      for (std::size_t at = holds.size(); at-- > 0;) {
        if (holds[at]) continue;
        holds[at] =
            a[nodes_[at].plain] &&
            std::ranges::any_of(nodes_[at].next, [&](auto to) -> bool { return holds[to]; });
        changed |= holds[at];
      }
    }
    if (limit == kNoDeadline) return holds;
    return where([&](auto at) { return holds[nodes_[nodes_[at].plain].with_limit[limit]]; });
  }
  Holds until(const Holds& a, const Holds& b, int limit) const {
    return spread(a, where([&](auto at) { return b[nodes_[at].plain]; }), limit);
  }
  Holds outlasts(const Holds& a, int limit) const {
    return spread(a, where([&](auto at) { return a[nodes_[at].plain] && nodes_[at].can_be_late; }),
                  limit);
  }

  bool enables(std::size_t at, int event) const {
    return std::ranges::count(nodes_[at].steps, event, &std::pair<int, std::size_t>::first) != 0;
  }
  // Some path stays in `a`, and takes a step of each kind again and again.
  using Duty = std::function<bool(std::size_t at, int event)>;
  Holds repeats(Holds a, const std::vector<Duty>& duties) const {
    for (Holds old; old != a;) {
      old = a;
      for (const Duty& duty : duties) {
        a = until(a, where([&](auto at) {
                    const auto does = [&](auto step) {
                      return a[step.second] && duty(at, step.first);
                    };
                    return a[at] && std::ranges::any_of(nodes_[at].steps, does);
                  }),
                  kNoDeadline);
      }
    }
    return a;
  }
  Holds stays(const Holds& a, bool fairly) const {
    if (!fairly) return repeats(a, {[](auto /*at*/, int /*event*/) { return true; }});
    const Duty weak = [this](auto at, int event) { return event == kWeak || !enables(at, kWeak); };
    const Duty strong = [](auto /*at*/, int event) { return event == kStrong; };
    const Holds takes = repeats(a, {weak, strong});
    const Holds avoids =
        repeats(where([&](auto at) { return a[at] && !enables(at, kStrong); }), {weak});
    return until(a, where([&](auto at) { return takes[at] || avoids[at]; }), kNoDeadline);
  }

  const TimedSystem& system_;
  std::int64_t unit_;
  std::map<Key, std::size_t> numbers_;
  std::vector<Key> keys_;
  std::vector<Node> nodes_;
};

struct Tally {
  int held = 0, failed = 0, sure_despite_cuts = 0;
};

// A verdict that a restriction leaves exact must be that of the whole model.
void compare_with_budgets(const TimedSystem& system, unsigned seed, Tally& tally) {
  const BudgetGraph oracle(system, 1500);
  if (!oracle.is_complete()) return;
  const ModelPtr model = system.model();
  Vocabulary names(model->outline());
  const auto fairness = std::make_shared<FairnessConstraints>(FairnessConstraints{
      {system.action(BudgetGraph::kWeak)}, {system.action(BudgetGraph::kStrong)}});
  std::mt19937 random(seed);
  std::vector<Question> questions;
  std::vector<bool> expected;
  for (int count = 0; count < 24; ++count) {
    const bool fairly = count % 2 == 0;
    const auto [text, holds] = oracle.piece(1 + count % 3, fairly, random);
    questions.push_back({text, parse_formula(text, names)});
    if (fairly) questions.back().formula.assume(fairness);
    expected.push_back(holds[0]);
  }
  Job job({.threads = 1});
  const Answers answers = check(model, questions, job);
  const Restrictions near =
      seed % 2 == 0 ? Restrictions{.horizon = "3"} : Restrictions{.max_depth = 3};
  const Answers within = check(restricted(model, near), questions, job);
  for (std::size_t i = 0; i < questions.size(); ++i) {
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, questions[i].name));
    EXPECT_EQ(answers.list[i].holds, expected[i]);
    EXPECT_TRUE(replayed(system, answers.list[i].trace.value_or(Trace())));
    EXPECT_TRUE(replayed(system, answers.list[i].standstill.value_or(Trace())));
    ++(expected[i] ? tally.held : tally.failed);
    if (!within.list[i].known() || !within.list[i].exact) continue;
    EXPECT_EQ(within.list[i].holds, expected[i]) << near.text();
    ++tally.sure_despite_cuts;
  }
}

template <class System>
void compare_on_seeds(unsigned seeds) {
  Tally tally;
  for (unsigned seed = 0; seed < seeds; ++seed) compare_with_budgets(System(seed), seed, tally);
  EXPECT_GT(std::min({tally.held, tally.failed, tally.sure_despite_cuts}), 50);
}

TEST(TimedCtl, NetsAgreeWithExplicitClocks) { compare_on_seeds<RandomNet>(24); }

TEST(TimedCtl, ChartsAgreeWithRegions) { compare_on_seeds<RandomChart>(12); }

}  // namespace
}  // namespace trawl::test
