#include "engine/testing/paths/simple_paths.hpp"

#include <charconv>
#include <map>
#include <unordered_map>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/core.h>

#include "engine/graph/components.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/counts.hpp"
#include "engine/testing/test_stream.hpp"

namespace trawl {
namespace {

// Johnson's search: a state from which no path got out stays blocked until the path in its way is
// shortened, so the time between two paths is at most linear.
class SimplePathSearch {
 public:
  SimplePathSearch(const TestGraph& test_graph, Job& job)
      : test_graph_(test_graph),
        job_(job),
        marks_(test_graph.graph().state_count()),
        waiting_(test_graph.graph().state_count()) {}

  // Calls `leave` with each path from `start` whose last edge is the first to leave the inside.
  // Returns false as soon as that does, or when it has made `most_moves` moves in all its runs.
  template <class Inside, class Leave>
  bool run(StateId start, const Inside& inside, const Leave& leave, std::uint64_t most_moves) {
    const Adjacency& graph = test_graph_.graph();
    frames_.clear();
    path_.clear();
    enter(start);
    while (!frames_.empty()) {
      job_.check();
      if (++moves_ > most_moves) return false;
      Frame& frame = frames_.back();
      if (frame.next == graph.edges(frame.state).last) {
        go_back();
        continue;
      }
      const EdgeId edge = frame.next++;
      const StateId target = graph.target(edge);
      if (!test_graph_.can_end(target) || marks_[target] != Mark::free) continue;
      if (!test_graph_.fits(test_graph_.depth(start) + path_.size() + 1, target)) {
        frame.got_out = true;  // a shorter path may yet pass here
        continue;
      }
      path_.push_back(edge);
      if (inside(target)) {
        enter(target);
        continue;
      }
      frame.got_out = true;
      if (!leave(Walk(path_))) return false;
      path_.pop_back();
    }
    return true;
  }

  // Call it between runs, for all states inside.
  void forget(std::span<const StateId> states) {
    moves_ += states.size();
    for (const StateId state : states) {
      marks_[state] = Mark::free;
      waiting_[state].clear();
    }
  }

 private:
  enum class Mark : std::uint8_t { free, on_path, blocked };
  struct Frame {
    StateId state;
    EdgeId next;
    bool got_out = false;
  };

  void enter(StateId state) {
    marks_[state] = Mark::on_path;
    frames_.push_back({state, test_graph_.graph().edges(state).first});
  }

  void go_back() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    marks_[frame.state] = Mark::blocked;
    if (frames_.empty()) return;
    path_.pop_back();
    if (frame.got_out) {
      frames_.back().got_out = true;
      return unblock(frame.state);
    }
    for (const StateId next : test_graph_.graph().successors(frame.state)) {
      std::vector<StateId>& waiting = waiting_[next];
      if (marks_[next] != Mark::free && std::ranges::find(waiting, frame.state) == waiting.end()) {
        waiting.push_back(frame.state);
      }
    }
  }

  void unblock(StateId first) {
    for (freed_.assign(1, first); !freed_.empty();) {
      const StateId state = freed_.back();
      freed_.pop_back();
      if (marks_[state] != Mark::blocked) continue;
      marks_[state] = Mark::free;
      freed_.insert(freed_.end(), waiting_[state].begin(), waiting_[state].end());
      waiting_[state].clear();
    }
  }

  const TestGraph& test_graph_;
  Job& job_;
  std::vector<Mark> marks_;
  std::vector<std::vector<StateId>> waiting_;  // by state: those that it blocks
  std::vector<StateId> freed_;
  std::vector<Frame> frames_;
  Path path_;
  std::uint64_t moves_ = 0;
};

// Carries the number of paths forward through the components, and lists paths only inside them.
class PathCounter {
 public:
  PathCounter(const TestGraph& test_graph, std::span<const std::uint8_t> steps, Job& job)
      : test_graph_(test_graph),
        graph_(test_graph.graph()),
        steps_(steps),
        job_(job),
        components_(graph_, job),
        search_(test_graph, job),
        arriving_(graph_.state_count()),
        entered_(graph_.state_count()),
        passed_(graph_.state_count()),
        capped_(test_graph.max_length() < graph_.state_count()) {}

  SuiteSize count() && {
    if (test_graph_.fits(0, kInitialState)) arriving_[kInitialState][0].paths = 1;
    for (ComponentId component = 0; component < components_.count(); ++component) {
      const auto members = components_.members(component);
      if (members.size() > 1 && cross_exactly(component)) continue;
      exact_ &= members.size() == 1;
      // Paths in the order of a depth-first search are far more, but those by number are shorter.
      if (members.size() == 1 || capped_) {
        for (const StateId state : members) pass_on(state);
      } else {
        for (const StateId state : depth_first_order(component)) pass_on(state);
      }
    }
    return {total_.paths.str(), total_.steps.str(), exact_};
  }

 private:
  template <class Number>
  struct PathCount {
    Number paths = 0, steps = 0;
  };
  using BigCount = boost::multiprecision::cpp_int;
  using BigPathCount = PathCount<BigCount>;
  using ByLength = std::map<std::uint32_t, BigPathCount>;  // all at 0 unless lengths matter

  void extend(const ByLength& from, StateId target, std::uint32_t length,
              PathCount<std::uint64_t> ways) {
    for (const auto& [so_far, tally] : from) {
      const std::uint32_t whole = capped_ ? so_far + length : 0;
      if (!test_graph_.fits(whole, target)) break;
      BigPathCount& sum = arriving_[target][whole];
      if (ways.paths == 1 && ways.steps == 1) {  // spares three temporary numbers
        sum.paths += tally.paths;
        (sum.steps += tally.steps) += tally.paths;
        continue;
      }
      sum.paths += tally.paths * ways.paths;
      sum.steps += tally.steps * ways.paths + tally.paths * ways.steps;
    }
  }

  // Only edges that close a cycle lead to an earlier state. The search keeps away from the ends for
  // as long as it can, so that many paths lead to them.
  std::vector<StateId> depth_first_order(ComponentId component) {
    std::vector<StateId> order, stack;
    const auto appeal = [&](StateId state) -> std::uint32_t {
      return components_.of(state) != component || entered_[state] ? 0 : test_graph_.to_end(state);
    };
    const auto enter = [&](StateId state) {
      if (appeal(state) == 0) return false;
      entered_[state] = true;
      stack.push_back(state);
      return true;
    };
    for (const StateId entry : components_.members(component)) {
      if (!arriving_[entry].empty()) enter(entry);
      while (!stack.empty()) {
        job_.check();
        if (enter(std::ranges::max(graph_.successors(stack.back()), {}, appeal))) continue;
        order.push_back(stack.back());
        stack.pop_back();
      }
    }
    std::ranges::reverse(order);
    return order;
  }

  // Inside a component it takes only edges to states that are still to come, which gives a lower
  // bound. A bound need not grow for ever.
  void pass_on(StateId state) {
    static const BigCount kPlenty = pow(BigCount(10), 30);
    job_.check();
    ByLength here = std::exchange(arriving_[state], {});
    for (auto& [length, tally] : here) {
      if (!exact_ && tally.paths > kPlenty) tally = {kPlenty, kPlenty * test_graph_.depth(state)};
    }
    passed_[state] = true;
    for (const EdgeId edge : graph_.edges(state)) {
      const StateId target = graph_.target(edge);
      if (passed_[target]) continue;
      extend(here, target, 1, {1, steps_.empty() ? 1U : steps_[edge]});
    }
    if (!test_graph_.is_end(state)) return;
    for (const auto& [length, tally] : here) {
      total_.paths += tally.paths;
      total_.steps += tally.steps;
    }
  }

  bool cross_exactly(ComponentId component) {
    constexpr std::uint64_t kMostMoves = 20'000'000;
    using Exits =
        std::unordered_map<std::uint64_t, PathCount<std::uint64_t>>;  // by length and target
    const auto members = components_.members(component);
    std::vector<std::pair<StateId, Exits>> crossings;
    for (const StateId entry : members) {
      if (arriving_[entry].empty()) continue;
      Exits& exits = crossings.emplace_back(entry, Exits()).second;
      const auto inside = [&](StateId state) { return components_.of(state) == component; };
      const auto leave = [&](Walk path) {
        auto& [paths, steps] =
            exits[(capped_ ? path.size() << 32 : 0) | graph_.target(path.back())];
        ++paths;
        steps += path.size();
        return true;
      };
      const bool finished = search_.run(entry, inside, leave, kMostMoves);
      search_.forget(members);
      if (!finished) return false;
    }
    for (const auto& [entry, exits] : crossings) {
      const ByLength here = std::exchange(arriving_[entry], {});
      for (const auto& [exit, ways] : exits)
        extend(here, static_cast<StateId>(exit), exit >> 32, ways);
    }
    return true;
  }

  const TestGraph& test_graph_;
  const Adjacency& graph_;
  std::span<const std::uint8_t> steps_;
  Job& job_;
  Components components_;
  SimplePathSearch search_;
  std::vector<ByLength> arriving_;
  std::vector<bool> entered_, passed_;
  bool capped_, exact_ = true;
  BigPathCount total_;
};

OwnedGraph with_returns_redirected(const Graph& graph) {
  OwnedGraph redirected{{graph.offsets().begin(), graph.offsets().end()},
                        {graph.targets().begin(), graph.targets().end()}};
  std::ranges::replace(redirected.targets, kInitialState, graph.state_count());
  redirected.end_state();
  return redirected;
}

std::vector<bool> ends_of_whole_runs(const Graph& graph, Ending ending) {
  // Unless a dead state is asked for, a run is also over where a restriction has cut all steps.
  const Adjacency& edges = graph;
  std::vector<bool> ends =
      ending == Ending::anywhere ? ends_of(edges, Ending::dead) : ends_of(graph, Ending::dead);
  if (ending == Ending::initial) ends.assign(ends.size(), false);
  if (may_return(ending)) ends.push_back(true);
  return ends;
}

}  // namespace

SuiteSize count_paths(const TestGraph& test_graph, Job& job, std::span<const std::uint8_t> steps) {
  return PathCounter(test_graph, steps, job).count();
}

bool for_each_path(const TestGraph& test_graph, Job& job, const std::function<bool(Walk)>& visit) {
  if (test_graph.is_end(kInitialState)) return visit({});
  const auto inside = [&](StateId state) { return !test_graph.is_end(state); };
  return SimplePathSearch(test_graph, job).run(kInitialState, inside, visit, kUnlimited);
}

std::uint64_t saturated(const std::string& decimal) {
  std::uint64_t number = kUnlimited;
  std::from_chars(decimal.data(), decimal.data() + decimal.size(), number);
  return number;
}

Achieved make_path_tests(const TestGraph& test_graph, const SuiteSize& size,
                         const TestOptions& options, Job& job,
                         const std::function<void(Walk)>& add) {
  Achieved achieved{.required = saturated(size.tests), .covered = saturated(size.tests)};
  if (options.count_only) {
    achieved.counted = size;
  } else if (saturated(size.steps) > options.max_steps) {
    refuse_suite(fmt::format("{}{} tests and {} steps", size.exact ? "" : "at least ",
                             readable_count(size.tests), readable_count(size.steps)),
                 options);
  } else {
    for_each_path(test_graph, job, [&](Walk path) {
      add(path);
      return true;
    });
  }
  return achieved;
}

WholeRuns::WholeRuns(const Graph& graph, const TestOptions& options, Job& job)
    : redirected_(may_return(options.ending) ? with_returns_redirected(graph) : OwnedGraph()),
      test_graph_(may_return(options.ending) ? redirected_.view() : Adjacency(graph),
                  ends_of_whole_runs(graph, options.ending), options.max_length, job) {}

void WholeRuns::add_notes(Achieved& achieved) const {
  if (!test_graph_.can_end(kInitialState)) {
    achieved.notes.emplace_back(
        redirected_.targets.empty()
            ? fmt::format(
                  "No run reaches a dead state. With {} initial, paths end in the initial state.",
                  spelled(Setting::ending))
            : fmt::format("No run ends as {} asks.", spelled(Setting::ending)));
  } else if (test_graph_.max_length() != kUnlimited) {
    achieved.notes.push_back(
        fmt::format("Paths of more than {} steps are left out.", test_graph_.max_length()));
  }
}

}  // namespace trawl
