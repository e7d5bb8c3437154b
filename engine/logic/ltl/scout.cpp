#include "engine/logic/ltl/scout.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>
#include <vector>

#include "engine/logic/early/part_conditions.hpp"
#include "engine/logic/ltl/automaton.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

class Scout {
 public:
  Scout(ExploredPart& part, const Formula& formula, Formula::NodeId path, Job& job)
      : part_(part),
        automaton_(formula, path),
        job_(job),
        conditions_(part, formula, {automaton_.atoms().begin(), automaton_.atoms().end()}) {}

  // Returns whether it has seen all that matters.
  bool spread(std::uint64_t visits) {
    seen_ = {key_of(kFirst)};
    std::vector<Pair> queue{kFirst};
    std::size_t done = 0;
    for (; done < queue.size() && queue.size() < visits && may_go_on(); ++done) {
      for (const Automaton::Move& move : moves(queue[done])) {
        for (std::size_t edge = 0; edge < part_.visit(queue[done].state).size(); ++edge) {
          const Pair next{part_.follow(queue[done].state, edge), move.target};
          if (seen_.insert(key_of(next)).second) queue.push_back(next);
        }
      }
    }
    return settled_ || done == queue.size();
  }

  // Each depth gets the same share.
  void dive_often(std::uint64_t visits) {
    constexpr std::uint64_t kLeastDepth = 16, kFactor = 4, kVisitsForStep = 4;
    const std::uint64_t depths = std::max(1, std::countr_zero(std::bit_floor(visits)) / 2 - 2);
    random_ = Random(visits);
    for (std::uint64_t depth = kLeastDepth, i = 0; i < depths; ++i, depth *= kFactor) {
      for (std::uint64_t spent = 0; spent < visits / depths && may_go_on();)
        spent += dive(depth, kVisitsForStep * depth);
    }
  }

 private:
  struct Pair {
    StateId state;
    Automaton::State stage;
  };
  enum class Policy : std::uint8_t { priorities, turns, chance };
  // A pair that a dive has yet to try.
  struct Branch {
    std::uint64_t rank;  // the greatest goes first
    StateId source;
    std::uint32_t edge, depth;
    LabelId label;
    Automaton::State stage;
  };
  static constexpr Pair kFirst{kInitialState, Automaton::kStart};
  static constexpr Automaton::LetterId kUnread = ~Automaton::LetterId{0};

  bool may_go_on() const { return !settled_ && part_.visited_count() < job_.max_states(); }

  static std::uint64_t key_of(Pair pair) { return std::uint64_t{pair.state} << 32 | pair.stage; }

  std::span<const Automaton::Move> moves(Pair pair) {
    job_.check();
    if (pair.state >= letters_.size()) letters_.resize(2 * std::size_t{pair.state} + 1, kUnread);
    if (letters_[pair.state] == kUnread) letters_[pair.state] = read_letter(pair.state);
    const std::span<const Automaton::Move> all = automaton_.moves(pair.stage, letters_[pair.state]);
    for (const Automaton::Move& move : all) settled_ |= automaton_.is_universal(move.target);
    return all;
  }

  Automaton::LetterId read_letter(StateId state) {
    const Conditions& conditions = conditions_.read(state);
    return automaton_.id_of(automaton_.letter_where(
        [&](Formula::NodeId atom) { return (conditions.lanes(atom) & 1) != 0; }));
  }

  // Returns the number of its visits.
  std::uint64_t dive(std::uint32_t most_depth, std::uint64_t most_visits) {
    on_the_way_ = static_cast<Policy>(random_.below(3));
    in_cycles_ = static_cast<Policy>(random_.below(2));
    chance_until_ = random_.below(2) * random_.below(most_depth / 2);
    ranks_.clear();
    seen_ = {key_of(kFirst)};
    branches_.clear();
    add_branches(kFirst, 1);
    std::uint64_t visits = 1;
    for (; !branches_.empty() && visits < most_visits && may_go_on(); ++visits) {
      const Branch branch = branches_.back();
      branches_.pop_back();
      const Pair pair{part_.follow(branch.source, branch.edge), branch.stage};
      if (!seen_.insert(key_of(pair)).second) continue;
      ranks_[branch.label].turn = kRanks - visits;
      if (branch.depth < most_depth) add_branches(pair, branch.depth + 1);
    }
    return visits;
  }

  // The moves that come nearest to acceptance go first.
  void add_branches(Pair from, std::uint32_t depth) {
    const std::size_t first = branches_.size();
    for (const Automaton::Move& move : moves(from)) {
      const bool can_stay = automaton_.can_stay(move.target);
      const bool goes_on = !automaton_.same_component(from.stage, move.target);
      const std::uint64_t nearness =
          (can_stay ? 256 : 0) + (goes_on ? 128 : 0) + std::popcount(~move.promises);
      const Policy policy = depth <= chance_until_ ? Policy::chance
                            : can_stay             ? in_cycles_
                                                   : on_the_way_;
      const Arrows arrows = part_.visit(from.state);
      for (std::uint32_t edge = 0; edge < arrows.size(); ++edge) {
        const LabelId label = part_.lazy().label(arrows[edge]);
        branches_.push_back({nearness * 2 * kRanks + rank_of(label, policy), from.state, edge,
                             depth, label, move.target});
      }
    }
    std::ranges::stable_sort(std::span(branches_).subspan(first), {}, &Branch::rank);
  }

  std::uint64_t rank_of(LabelId label, Policy policy) {
    while (ranks_.size() <= label) {
      const std::uint64_t priority = random_.below(kRanks);
      ranks_.push_back({priority, kRanks + priority});
    }
    if (policy == Policy::chance) return random_.below(kRanks);
    return policy == Policy::priorities ? ranks_[label].priority : ranks_[label].turn;
  }

  struct Ranks {
    std::uint64_t priority, turn;
  };
  static constexpr std::uint64_t kRanks = std::uint64_t{1} << 40;

  ExploredPart& part_;
  Automaton automaton_;
  Job& job_;
  PartConditions conditions_;
  std::vector<Automaton::LetterId> letters_;  // by state
  bool settled_ = false;                      // some run satisfies the formula however it goes on
  std::unordered_set<std::uint64_t> seen_;

  Random random_{0};
  Policy on_the_way_{}, in_cycles_{};
  std::uint64_t chance_until_ = 0;  // a depth
  std::vector<Ranks> ranks_;        // by label
  std::vector<Branch> branches_;
};

}  // namespace

void scout_for(const Formula& formula, ExploredPart& part, std::uint64_t visits, Job& job) {
  const auto paths =
      std::ranges::count(formula.nodes(), Formula::Op::exists_path, &Formula::Node::op);
  for (const Formula::Node& node : formula.nodes()) {
    if (node.op != Formula::Op::exists_path) continue;
    const std::uint64_t share = visits / paths;
    Scout scout(part, formula, node.operands[0], job);
    if (!scout.spread(share / 2)) scout.dive_often(share / 2);
  }
}

}  // namespace trawl
