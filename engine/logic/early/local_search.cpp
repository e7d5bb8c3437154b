#include "engine/logic/early/local_search.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "engine/logic/ctl.hpp"
#include "engine/logic/early/part_conditions.hpp"
#include "engine/search/edge_work.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

class LocalSearch {
 public:
  LocalSearch(const Formula& formula, ExploredPart& part, Work work, Job& job)
      : formula_(formula),
        part_(part),
        budget_(work),
        job_(job),
        roots_(conditions_in(formula)),
        conditions_(part, formula, roots_),
        columns_(formula.nodes().size()),
        random_(work + job.seed()) {
    constexpr Work kForState = 600, kForPart = 4, kForTerm = 25, kForNode = 30;
    for (const NodeId root : roots_) columns_[root] = width_++;
    work_to_read_ = kForState + kForPart * part.lazy().model()->outline().parts.size();
    for (NodeId id = 0; id < columns_.size(); ++id) {
      if (formula[id].is_about_a_path()) columns_[id] = width_++;
      work_to_read_ += kForNode + kForTerm * formula[id].sum.terms.size();
    }
  }

  // Each size of attempt gets the same share of the work, for each verdict.
  std::optional<bool> verdict() {
    constexpr std::uint64_t kLeastVisits = 32, kFactor = 8;
    const std::uint64_t most_visits = budget_ / work_to_read_;
    const int sizes = std::max(1, static_cast<int>(std::bit_width(most_visits / kLeastVisits)) / 3);
    std::uint64_t visits = kLeastVisits;
    for (int size = 1; size <= sizes; ++size, visits *= kFactor) {
      for (const bool wanted : {true, false}) {
        const Work share =
            (budget_ - std::min(work_, budget_)) / (2 * (sizes - size) + (wanted ? 2 : 1));
        for (stop_ = work_ + share; !is_spent();) {
          // The last size has no limit, so that a search of all that lies ahead can end.
          const bool is_endless = size == sizes && random_.below(2) == 0;
          const Truth truth = attempt(wanted, is_endless ? kFactor * most_visits : visits);
          if (truth != Truth::unknown) return truth == Truth::yes;
        }
      }
    }
    return std::nullopt;
  }

 private:
  using NodeId = Formula::NodeId;
  using Op = Formula::Op;
  // Greater numbers in a cell are the marks of searches, and stand for unknown.
  enum class Truth : std::uint32_t { unknown, no, yes };
  enum class Policy : std::uint8_t { priorities, turns, chance, count };

  // What a caller hopes for, and the count of visits at which the search follows no more edges. It
  // gives up as soon as the value that is wanted is out of its reach.
  struct Aim {
    bool wanted;
    std::uint64_t limit;
  };
  struct Branch {
    std::uint32_t rank, edge;
    auto operator<=>(const Branch&) const = default;
  };
  struct Frame {
    StateId state;
    std::size_t first_branch;
    bool is_sure;  // the first operand surely holds on the path, up to and including this state
    bool is_whole = true;  // nothing that was seen from here is unknown
    std::uint32_t tried = 0;
  };

  static Truth truth_of(bool value) { return value ? Truth::yes : Truth::no; }
  static Truth opposite(Truth truth) {
    return truth == Truth::unknown ? truth : truth_of(truth == Truth::no);
  }

  bool is_spent() const { return work_ >= stop_; }

  Truth attempt(bool wanted, std::uint64_t visits) {
    const int bits = std::bit_width(visits);
    inner_visits_ = random_.below(3) == 0 ? 0 : std::uint64_t{1} << random_.below(bits * 2 / 3);
    ranks_.clear();
    read(kInitialState);
    return value(formula_.root(), kInitialState, {wanted, visits_ + visits});
  }

  std::uint32_t& cell(NodeId node, StateId state) {
    return cells_[state * width_ + columns_[node]];
  }
  Truth known(NodeId node, StateId state) {
    const auto truth = static_cast<Truth>(cell(node, state));
    return truth <= Truth::yes ? truth : Truth::unknown;
  }
  Truth settle(NodeId node, StateId state, Truth truth) {
    cell(node, state) = static_cast<std::uint32_t>(truth);
    return truth;
  }

  Work work_for(StateId state) { return edge_work_.to_expand(part_.visit(state).size()); }

  void read(StateId state) {
    if (cells_.size() <= state * width_) cells_.resize((state + std::size_t{1}) * width_);
    if (known(roots_[0], state) != Truth::unknown) return;
    const Conditions& conditions = conditions_.read(state);
    for (const NodeId root : roots_) settle(root, state, truth_of(conditions.lanes(root) != 0));
    work_ += work_to_read_ + work_for(state);
    expanded_last_ = state;
  }

  // To come back to a state means to expand it again, so all its targets are then numbered.
  StateId follow(StateId state, std::uint32_t edge, bool comes_back) {
    constexpr Work kForVisit = 60, kForTarget = 120, kForWord = 24;
    job_.check();
    ++visits_;
    work_ += kForVisit;
    const auto number = [&](std::uint32_t position) {
      if (part_.visit(state)[position].target != kNoState) return;
      if (std::exchange(expanded_last_, state) != state) work_ += work_for(state);
      work_ += kForTarget + kForWord * part_.lazy().model()->state_words();
      part_.follow(state, position);
    };
    if (comes_back && expanded_last_ != state && part_.visit(state)[edge].target == kNoState) {
      for (std::uint32_t other = 0; other < part_.visit(state).size(); ++other) number(other);
    }
    number(edge);
    const Arrow& arrow = part_.visit(state)[edge];
    const StateId target = arrow.target;
    ranks_of(part_.lazy().label(arrow)).turn = ~static_cast<std::uint32_t>(visits_) >> 1;
    read(target);
    return target;
  }

  struct Ranks {
    std::uint32_t priority = 0, turn = 0;
  };
  Ranks& ranks_of(LabelId label) {
    while (ranks_.size() <= label) {
      const auto priority = static_cast<std::uint32_t>(random_.bits());
      ranks_.push_back({priority, priority | 1U << 31});
      work_ += 4;
    }
    return ranks_[label];
  }

  // Among many concurrent steps a random path never closes a cycle, and never piles tokens up.
  // Fixed priorities do both, and taking turns finds the fair cycles.
  void add_branches(StateId state, Policy policy) {
    constexpr Work kForBranch = 12;
    const std::size_t first = branches_.size();
    for (std::uint32_t edge = 0; const Arrow& arrow : part_.visit(state)) {
      const Ranks& ranks = ranks_of(part_.lazy().label(arrow));
      const auto rank = policy == Policy::chance  ? static_cast<std::uint32_t>(random_.bits())
                        : policy == Policy::turns ? ranks.turn
                                                  : ranks.priority;
      branches_.push_back({rank, edge++});
    }
    std::ranges::make_heap(std::span(branches_).subspan(first));
    work_ += kForBranch * (branches_.size() - first);
  }
  std::uint32_t next_branch(std::size_t first) {
    std::ranges::pop_heap(std::span(branches_).subspan(first));
    const std::uint32_t edge = branches_.back().edge;
    branches_.pop_back();
    return edge;
  }

  // For a question to which there are alternatives. It gets little, and now and then much more.
  Aim briefly(Aim aim) {
    const int doublings = std::countr_zero(random_.bits() | 1U << 24) * 2 / 3;
    return {aim.wanted, std::min(aim.limit, visits_ + (inner_visits_ << doublings))};
  }

  Truth value(NodeId id, StateId state, Aim aim) {
    constexpr Work kForValue = 15;
    const Formula::Node& node = formula_[id];
    work_ += kForValue;
    if (!node.temporal) return known(id, state);
    if (is_spent()) return Truth::unknown;
    if (node.op == Op::negation)
      return opposite(value(node.operands[0], state, {!aim.wanted, aim.limit}));
    if (!node.is_about_a_path()) return boolean_value(node, state, aim);
    if (const Truth truth = known(id, state); truth != Truth::unknown) return truth;
    const std::size_t branches = branches_.size();
    const Truth truth =
        node.op == Op::exists_next ? next_value(id, state, aim) : path_value(id, state, aim);
    branches_.resize(branches);
    return truth;
  }

  Truth boolean_value(const Formula::Node& node, StateId state, Aim aim) {
    const bool is_any = node.op == Op::disjunction;
    const Truth decisive = truth_of(is_any);
    for (const NodeId operand : node.operands) {
      if (!formula_[operand].temporal && known(operand, state) == decisive) return decisive;
    }
    const bool one_suffices = aim.wanted == is_any;
    const std::size_t count = node.operands.size(), first = random_.below(count);
    Truth truth = opposite(decisive);
    for (std::size_t i = 0; i < count; ++i) {
      Aim share = aim;
      if (one_suffices && aim.limit > visits_)
        share.limit = visits_ + (aim.limit - visits_) / (count - i);
      const Truth found = value(node.operands[(first + i) % count], state, share);
      if (found == decisive || (found == Truth::unknown && !one_suffices)) return found;
      if (found == Truth::unknown) truth = found;
    }
    return truth;
  }

  bool has_cuts(StateId state) {
    return part_.lazy().model()->is_restricted() && !part_.lazy().cuts(state).empty();
  }

  Truth next_value(NodeId id, StateId state, Aim aim) {
    const std::size_t first = branches_.size(), degree = part_.visit(state).size();
    if (degree != 0 && visits_ >= aim.limit) return Truth::unknown;
    const bool spreads = aim.wanted && random_.below(2) == 0;
    add_branches(state, Policy::chance);
    bool is_whole = !has_cuts(state);
    for (std::size_t tried = 0; tried < degree; ++tried) {
      if (visits_ >= aim.limit || is_spent() || (!is_whole && !aim.wanted)) return Truth::unknown;
      const StateId target = follow(state, next_branch(first), tried != 0);
      const Truth found = value(formula_[id].operands[0], target, spreads ? briefly(aim) : aim);
      if (found == Truth::yes) return settle(id, state, found);
      is_whole &= found == Truth::no;
    }
    return is_whole ? settle(id, state, Truth::no) : Truth::unknown;
  }

  // What a state means for a path of an EU or EG that has come to it.
  enum class Outlook : std::uint8_t { success, dead_end, goes_on, may_go_on, unknown };
  struct Arrival {
    Outlook outlook;
    bool may_succeed = false;  // if it is no success, it is not known to be none
  };

  Arrival arrive(NodeId id, StateId state, Aim aim) {
    const Formula::Node& node = formula_[id];
    bool may_succeed = false;
    if (node.op == Op::exists_until) {
      const Truth goal = value(node.operands[1], state, aim.wanted ? briefly(aim) : aim);
      if (goal == Truth::yes) return {Outlook::success};
      may_succeed = goal == Truth::unknown;
      if (may_succeed && !aim.wanted) return {Outlook::unknown};
    }
    const bool insists = aim.wanted && random_.below(4) != 0;
    const Truth inside = value(node.operands[0], state, insists ? aim : briefly(aim));
    if (inside == Truth::no) return {Outlook::dead_end, may_succeed};
    const bool is_cut = has_cuts(state);
    if (node.op == Op::exists_globally && part_.visit(state).empty() && !is_cut)
      return {inside == Truth::yes ? Outlook::success : Outlook::unknown};
    if (inside == Truth::yes) return {Outlook::goes_on, may_succeed || is_cut};
    return {aim.wanted ? Outlook::unknown : Outlook::may_go_on, may_succeed || is_cut};
  }

  // Depth first. No search of this node runs inside another, so the marks can lie in its cells.
  Truth path_value(NodeId id, StateId start, Aim aim) {
    const bool is_until = formula_[id].op == Op::exists_until;
    const std::uint32_t on_path = marks_ += 2, left = on_path + 1;
    const std::uint64_t choice = random_.bits();
    const auto policy = static_cast<Policy>((choice >> 48) % static_cast<int>(Policy::count));
    const int bits = std::bit_width(aim.limit - std::min(aim.limit, visits_)) + 1;
    const std::size_t some_depth = std::size_t{1} << (choice & 0xffff) % bits;
    const std::size_t most_depth = aim.wanted && (choice >> 16) % 3 == 0 ? some_depth : SIZE_MAX;
    const std::size_t chance_until = (choice >> 16) % 3 == 1 ? random_.below(some_depth) : 0;
    std::vector<Frame> path;
    std::vector<StateId> seen;
    bool is_whole = true;
    const auto lose_sight = [&] {
      is_whole = false;
      if (!path.empty()) path.back().is_whole = false;
    };

    for (StateId state = start;;) {
      const std::uint32_t mark = cell(id, state);
      Arrival arrival{Outlook::dead_end};
      if (known(id, state) == Truth::yes) {
        arrival = {Outlook::success};
      } else if (mark == on_path && !is_until) {
        arrival = {formula_[id].fairness ? Outlook::unknown : Outlook::success};
      } else if (mark == left && !is_until) {
        arrival = {Outlook::unknown};
      } else if (mark != on_path && mark != left && known(id, state) != Truth::no) {
        arrival = arrive(id, state, aim);
        cell(id, state) = left;
        if (arrival.outlook == Outlook::dead_end && !arrival.may_succeed)
          settle(id, state, Truth::no);
      }
      const bool is_sure = path.empty() || path.back().is_sure;
      if (arrival.outlook == Outlook::success) {
        if (!is_sure) return Truth::unknown;
        for (const Frame& frame : path) settle(id, frame.state, Truth::yes);
        return settle(id, state, Truth::yes);
      }
      if (arrival.outlook == Outlook::goes_on || arrival.outlook == Outlook::may_go_on) {
        const bool is_dead = part_.visit(state).empty();
        if (!is_dead && visits_ >= aim.limit) return Truth::unknown;
        cell(id, state) = on_path;
        seen.push_back(state);
        path.push_back({state, branches_.size(), is_sure && arrival.outlook == Outlook::goes_on});
        if (path.size() <= most_depth) {
          add_branches(state, path.size() <= chance_until ? Policy::chance : policy);
        } else if (!is_dead) {
          lose_sight();
        }
      }
      if (arrival.outlook == Outlook::unknown || arrival.may_succeed) lose_sight();
      if (!is_whole && !aim.wanted) return Truth::unknown;

      while (!path.empty() && branches_.size() == path.back().first_branch) {
        const Frame done = path.back();
        path.pop_back();
        cell(id, done.state) = left;
        if (!done.is_whole) lose_sight();
        // A cycle would have ended the search of an EG, so all that lies ahead is settled.
        if (done.is_whole && !is_until) settle(id, done.state, Truth::no);
      }
      if (path.empty()) break;
      if (visits_ >= aim.limit || is_spent()) return Truth::unknown;
      Frame& top = path.back();
      state = follow(top.state, next_branch(top.first_branch), top.tried++ != 0);
    }
    if (!is_whole) return Truth::unknown;
    for (const StateId state : seen) settle(id, state, Truth::no);
    return Truth::no;
  }

  const Formula& formula_;
  ExploredPart& part_;
  Work budget_;
  EdgeWork edge_work_{*part_.lazy().model()};
  Job& job_;
  std::vector<NodeId> roots_;  // of the conditions
  PartConditions conditions_;
  std::vector<std::uint32_t> columns_;  // by node, for conditions and path operators
  std::size_t width_ = 0;
  std::vector<std::uint32_t> cells_;  // by state and column
  std::uint32_t marks_ = static_cast<std::uint32_t>(Truth::yes);
  Work work_ = 0, stop_ = 0, work_to_read_ = 0;
  std::uint64_t visits_ = 0;
  StateId expanded_last_ = kNoState;

  Random random_;
  std::uint64_t inner_visits_ = 0;
  std::vector<Ranks> ranks_;      // by label
  std::vector<Branch> branches_;  // a heap for each state on the paths of all running searches
};

}  // namespace

bool suits_local_search(const Formula& formula) {
  constexpr std::uint32_t kMostDepth = 200;
  std::vector<std::uint32_t> depths;
  for (const Formula::Node& node : formula.nodes()) {
    if (node.on_path || node.deadline || node.op == Formula::Op::exists_path) return false;
    std::uint32_t depth = 0;
    for (const Formula::NodeId operand : node.operands) depth = std::max(depth, depths[operand]);
    depths.push_back(node.temporal ? depth + 1 : 0);
  }
  return depths.back() <= kMostDepth && !formula.asks_for_bound();
}

std::optional<bool> search_locally(const Formula& formula, ExploredPart& part, Work work,
                                   Job& job) {
  return LocalSearch(formula, part, work, job).verdict();
}

}  // namespace trawl
