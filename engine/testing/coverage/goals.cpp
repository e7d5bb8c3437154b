#include "engine/testing/coverage/goals.hpp"

#include <algorithm>

#include "engine/testing/coverage/pruning.hpp"
#include "engine/testing/coverage/scout.hpp"

namespace trawl {
namespace {

constexpr std::size_t kMostListed = 1000;

// Builds one suite. Each test goes on to the nearest open goal while that is cheaper than a reset.
class GreedyCover {
 public:
  GreedyCover(const TestGraph& test_graph, const Goals& goals, Job& job)
      : test_graph_(test_graph),
        goals_(goals),
        job_(job),
        scout_(test_graph),
        covered_(goals.count) {
    if (!test_graph.fits(0, kInitialState)) return;
    for (const Goal goal : goals.at_start) covered_[goal] = true;
  }

  // For each goal, the edge that reaches it in the fewest steps; in the order of those steps.
  std::vector<EdgeId> first_edges() && {
    std::vector<EdgeId> edges;
    for (const StateId state : test_graph_.order()) {
      job_.check();
      for (const EdgeId edge : test_graph_.graph().edges(state)) {
        if (test_graph_.usable(state, edge) && cover(edge)) edges.push_back(edge);
      }
    }
    return edges;
  }

  // Where the guide would make a test too long, a new test takes it up at its next open goal.
  void follow(Walk guide, bool going_on) {
    Path path;
    std::size_t useful = 0;
    const auto finish_useful_part = [&] {
      path.resize(std::exchange(useful, 0));
      if (!path.empty()) going_on ? finish(path) : close(path);
      path.clear();
    };
    bool following = true;
    StateId state = kInitialState;
    for (const EdgeId edge : guide) {
      const StateId target = test_graph_.graph().target(edge);
      if (following && !test_graph_.fits(path.size() + 1, target)) {
        finish_useful_part();
        following = false;
      }
      if (!following && test_graph_.usable(state, edge) && gains(edge)) {
        path = test_graph_.path_to(state);
        cover(path);
        following = true;
      }
      if (following) {
        path.push_back(edge);
        if (cover(edge)) useful = path.size();
      }
      state = target;
    }
    finish_useful_part();
  }

  void start_with(EdgeId edge) {
    if (!gains(edge)) return;
    Path path = test_graph_.path_to(test_graph_.graph().source(edge));
    path.push_back(edge);
    cover(path);
    finish(path);
  }

  Covering result() && {
    if (walks_.size() == 0 && !goals_.at_start.empty() && test_graph_.fits(0, kInitialState)) {
      Path path;
      scout_.extend(path, kAnyEdge, kAnyEdge);  // a test with no step would check nothing
      finish(path);
    }
    drop_needless(walks_, goals_, job_);
    return {std::move(walks_), std::move(covered_)};
  }

 private:
  bool gains(EdgeId edge) {
    found_.clear();
    goals_.along(edge, found_);
    return std::ranges::any_of(found_, [&](Goal goal) { return !covered_[goal]; });
  }
  bool cover(EdgeId edge) {
    if (!gains(edge)) return false;
    for (const Goal goal : found_) covered_[goal] = true;
    return true;
  }
  void cover(Walk walk) {
    for (const EdgeId edge : walk) cover(edge);
  }

  // After a free allowance, a search may take time in proportion to the steps that it can save.
  std::uint64_t effort_at(StateId state) const {
    constexpr std::uint64_t kAllowance = 10'000'000, kLeast = 256, kPerStep = 32;
    return scout_.spent() < kAllowance ? kUnlimited : kLeast + kPerStep * test_graph_.depth(state);
  }

  void finish(Path& path) {
    const auto wanted = [&](EdgeId edge, StateId /*target*/) { return gains(edge); };
    for (;;) {
      job_.check();
      const std::size_t length = path.size();
      const StateId state = test_graph_.end_of(path);
      if (!scout_.extend(path, wanted, kAnyEdge, effort_at(state))) break;
      const std::size_t detour = path.size() - 1 - length;
      const StateId source = test_graph_.end_of(Walk(path).first(path.size() - 1));
      if (detour > std::size_t{test_graph_.to_end(state)} + 1 + test_graph_.depth(source)) {
        path.resize(length);
        break;
      }
      cover(path.back());
    }
    close(path);
  }

  void close(Path& path) {
    const std::size_t length = path.size();
    test_graph_.lead_out(path);
    cover(Walk(path).subspan(length));
    walks_.add(path);
  }

  const TestGraph& test_graph_;
  const Goals& goals_;
  Job& job_;
  Scout scout_;
  std::vector<bool> covered_;
  std::vector<Goal> found_;
  Walks walks_;
};

}  // namespace

Goals edge_goals(const Adjacency& graph, EdgeId first) {
  return {.count = graph.edge_count() - first,
          .along = [first](EdgeId edge, std::vector<Goal>& out) {
            if (edge >= first) out.push_back(edge - first);
          }};
}

Covering cover_goals(const TestGraph& test_graph, const Goals& goals, const Walks& guide,
                     Job& job) {
  enum Strategy { far_first, near_first, guided, guided_and_going_on };
  const std::vector<EdgeId> edges = GreedyCover(test_graph, goals, job).first_edges();
  std::vector<Covering> suites(guide.size() > 0 ? 4 : 2);
  job.for_each_block(suites.size(), 1, [&](std::size_t begin, std::size_t end, unsigned) {
    for (std::size_t strategy = begin; strategy < end; ++strategy) {
      GreedyCover cover(test_graph, goals, job);
      for (std::size_t i = 0; strategy >= guided && i < guide.size(); ++i) {
        cover.follow(guide[i], strategy == guided_and_going_on);
      }
      for (std::size_t i = 0; i < edges.size(); ++i) {
        cover.start_with(edges[strategy == near_first ? i : edges.size() - 1 - i]);
      }
      suites[strategy] = std::move(cover).result();
    }
  });
  const auto cost = [](const Covering& suite) { return suite.walks.cost(); };
  return std::move(*std::ranges::min_element(suites, {}, cost));
}

void drop_needless(Walks& walks, const Goals& goals, Job& job) {
  std::vector<Goal> found;
  const auto coverage_of = [&](Walk walk, std::vector<RequirementBits>& out) {
    found.clear();
    for (const EdgeId edge : walk) goals.along(edge, found);
    found.insert(found.end(), goals.at_start.begin(), goals.at_start.end());
    for (const Goal goal : found) out.push_back(RequirementBits::only(goal));
  };
  drop_needless(walks, goals.count, coverage_of, job);
}

void add_infeasible(Achieved& achieved, const std::function<std::string()>& name) {
  if (++achieved.infeasible <= kMostListed) achieved.infeasible_names.push_back(name());
}

void add_open(Achieved& achieved, const std::function<std::string()>& name) {
  if (++achieved.open <= kMostListed) achieved.open_names.push_back(name());
}

Achieved achieved_by(const std::vector<bool>& covered,
                     const std::function<std::string(Goal)>& name) {
  Achieved achieved{.required = covered.size()};
  for (Goal goal = 0; goal < covered.size(); ++goal) {
    if (!covered[goal]) add_infeasible(achieved, [&] { return name(goal); });
  }
  achieved.covered = achieved.required - achieved.infeasible;
  return achieved;
}

}  // namespace trawl
