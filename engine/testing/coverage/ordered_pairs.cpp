// The criteria `ordered-state-pairs` and `ordered-transition-pairs`: s, and then or at once t.

#include <algorithm>

#include "engine/graph/components.hpp"
#include "engine/graph/path_search.hpp"
#include "engine/testing/active_parts.hpp"
#include "engine/testing/coverage/bit_rows.hpp"
#include "engine/testing/coverage/criteria.hpp"
#include "engine/testing/coverage/goals.hpp"
#include "engine/testing/coverage/pruning.hpp"
#include "engine/testing/coverage/scout.hpp"

namespace trawl {
namespace {

// The states or transitions of the specification, and where a run meets them.
struct Specification {
  std::size_t count = 0;
  std::function<Elements(EdgeId)> along;  // kNoEdge stands for the start
  std::function<std::string(Element)> name;
};

class PairCover {
 public:
  PairCover(const Graph& graph, const Specification& specification, const TestOptions& options,
            Job& job)
      : graph_(graph),
        along_(specification.along),
        specification_(specification),
        job_(job),
        test_graph_(graph, options, job),
        components_(graph, job),
        scout_(test_graph_),
        ahead_(components_.count(), specification.count),
        open_(specification.count, specification.count),
        progress_(open_) {
    find_pairs();
  }

  Achieved solve(WalkSink& sink) && {
    Achieved achieved;
    for (Element first = 0; first < specification_.count; ++first) {
      job_.check();
      achieved.required += count_of(open_[first]);
    }
    if (test_graph_.fits(0, kInitialState)) {
      while (add_test({})) sink.expect_steps(walks_.size());
    }
    // A limit on the length or the ending can hide a pair from the greedy search.
    for (Element first = 0; first < specification_.count; ++first) {
      job_.check();
      if (!meet(open_[first], open_[first])) continue;
      add_shortest_witnesses(first);
      for (Element second = 0; second < specification_.count; ++second) {
        if (!has(open_[first], second)) continue;
        add_infeasible(achieved, [&] {
          return specification_.name(first) + ", then " + specification_.name(second);
        });
      }
    }
    achieved.covered = achieved.required - achieved.infeasible;
    drop_needless(
        walks_, open_.words() * kWordBits,
        [&](Walk walk, std::vector<RequirementBits>& out) {
          for_each_row(walk, [&](Element first, ConstElementBits later) {
            for (std::size_t i = 0; i < later.size(); ++i) {
              if (later[i] != 0) out.push_back({first * open_.width() + i, later[i]});
            }
          });
        },
        job_);
    walks_.send(sink);
    return achieved;
  }

 private:
  ElementBits ahead_of(StateId state) { return ahead_[components_.of(state)]; }

  void find_pairs() {
    for (ComponentId component = components_.count(); component-- > 0;) {
      for (const StateId state : components_.members(component)) {
        job_.check();
        for (const EdgeId edge : graph_.edges(state)) {
          insert(ahead_[component], along_(edge));
          const ComponentId next = components_.of(graph_.target(edge));
          if (next != component) unite(ahead_[component], ahead_[next]);
        }
      }
    }
    std::vector<Word> later(open_.width());
    const auto open_pairs = [&](EdgeId edge, StateId target) {
      std::ranges::copy(ahead_of(target), later.begin());
      insert(later, along_(edge));
      for (const Element first : along_(edge)) unite(open_[first], later);
    };
    open_pairs(kNoEdge, kInitialState);
    for (EdgeId edge = 0; edge < graph_.edge_count(); ++edge) {
      job_.check();
      open_pairs(edge, graph_.target(edge));
    }
  }

  // Calls `visit` once for each element of a test, with all that the test meets from then on.
  template <class Visit>
  void for_each_row(Walk walk, const Visit& visit) {
    const auto at = [&](std::size_t moment) {
      return along_(moment == 0 ? kNoEdge : walk[moment - 1]);
    };
    std::vector<Word> met(open_.width()), later(open_.width());
    std::vector<std::pair<std::size_t, Element>> firsts;
    for (std::size_t moment = 0; moment <= walk.size(); ++moment) {
      for (const Element element : at(moment)) {
        if (!has(met, element)) firsts.emplace_back(moment, element);
      }
      insert(met, at(moment));
    }
    for (std::size_t moment = walk.size(); !firsts.empty(); --moment) {
      insert(later, at(moment));
      for (; !firsts.empty() && firsts.back().first == moment; firsts.pop_back()) {
        job_.check();
        visit(firsts.back().second, later);
      }
    }
  }

  bool completes_pair(EdgeId edge) const {
    return std::ranges::any_of(along_(edge),
                               [&](Element second) { return has(progress_.wanted(), second); });
  }
  bool begins_pair(EdgeId edge, StateId target) {
    const Elements elements = along_(edge);
    return std::ranges::any_of(elements, [&](Element first) {
      const auto is_open = [&](Element second) { return has(open_[first], second); };
      return !has(progress_.seen(), first) &&
             (std::ranges::any_of(elements, is_open) || meet(open_[first], ahead_of(target)));
    });
  }

  // Inside a component, a test first meets all that begins a pair and then all that completes one:
  // two rounds, where going to the nearest of either kind would go back after every new element.
  bool go_on(Path& path, ComponentId& all_begun) {
    const ComponentId here = components_.of(test_graph_.end_of(path));
    const auto inside = [&](EdgeId /*edge*/, StateId target) {
      return components_.of(target) == here;
    };
    const auto begins = [&](EdgeId edge, StateId target) { return begins_pair(edge, target); };
    const auto completes = [&](EdgeId edge, StateId /*target*/) { return completes_pair(edge); };
    if (components_.cyclic(here)) {
      if (all_begun != here && scout_.extend(path, begins, inside)) return true;
      all_begun = here;
      if (meet(progress_.wanted(), ahead_[here]) && scout_.extend(path, completes, inside))
        return true;
    }
    const auto either = [&](EdgeId edge, StateId target) {
      return completes(edge, target) || begins(edge, target);
    };
    return scout_.extend(path, either, kAnyEdge);
  }

  // Extends the path greedily. Returns whether it covers an open pair, and so became a test.
  bool add_test(Path path) {
    progress_.restart();
    bool gained = progress_.meet(along_(kNoEdge));
    std::size_t met = 0, useful = 0;
    ComponentId all_begun = components_.count();
    do {
      job_.check();
      for (; met < path.size(); ++met) {
        if (progress_.meet(along_(path[met]))) useful = met + 1;
      }
    } while (go_on(path, all_begun));
    if (!gained && useful == 0) return false;
    path.resize(useful);
    if (path.empty()) scout_.extend(path, kAnyEdge, kAnyEdge);
    test_graph_.lead_out(path);
    for_each_row(path, [&](Element first, ConstElementBits later) {
      for (std::size_t i = 0; i < later.size(); ++i) open_[first][i] &= ~later[i];
    });
    walks_.add(path);
    return true;
  }

  // Searches two copies of the graph: node 2s is state s before the run has met `first`, and node
  // 2s + 1 is the same state afterwards.
  void add_shortest_witnesses(Element first) {
    if (graph_.state_count() > kNoState / 2) {
      throw LimitReached(Limit::size, "the graph has too many states to search for pairs");
    }
    const auto node = [](StateId state, bool after) { return 2 * state + (after ? 1 : 0); };
    const auto meets_first = [&](EdgeId edge) {
      return std::ranges::count(along_(edge), first) > 0;
    };
    const auto is_open = [&](Element second) { return has(open_[first], second); };
    PathSearch<> search;
    for (search.start(node(kInitialState, meets_first(kNoEdge))); search.advance();) {
      job_.check();
      const auto from = search.current();
      for (const EdgeId edge : graph_.edges(from.state / 2)) {
        const StateId target = graph_.target(edge);
        if (!test_graph_.fits(from.distance + 1, target)) continue;
        const bool after = from.state % 2 == 1 || meets_first(edge);
        if (after && std::ranges::any_of(along_(edge), is_open)) {
          Path path = search.path_to(from);
          path.push_back(edge);
          add_test(std::move(path));
        }
        search.reach(edge, node(target, after));
      }
    }
  }

  const Graph& graph_;
  const std::function<Elements(EdgeId)>& along_;
  const Specification& specification_;
  Job& job_;
  TestGraph test_graph_;
  Components components_;
  Scout scout_;
  BitRows ahead_;          // by component: what a run can still meet
  BitRows open_;           // by element: what no test has yet met after it
  PairProgress progress_;  // of the test being built
  Walks walks_;
};

}  // namespace

Achieved state_pair_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                          Job& job) {
  const std::vector<Part>& parts = graph.outline().parts;
  const ActiveParts active(graph, job);
  const Specification states{parts.size(), [&](EdgeId edge) { return active.along(edge); },
                             [&](Element part) { return parts[part].name; }};
  return PairCover(graph, states, options, job).solve(sink);
}

Achieved transition_pair_tests(const Graph& graph, const TestOptions& options, WalkSink& sink,
                               Job& job) {
  const std::vector<Transition>& transitions = graph.outline().transitions;
  const Specification fired{
      transitions.size(),
      [&](EdgeId edge) {
        return Elements(
            (edge == kNoEdge ? graph.outline().start : graph.step_of(edge)).transitions);
      },
      [&](Element transition) { return transitions[transition].name; }};
  return PairCover(graph, fired, options, job).solve(sink);
}

}  // namespace trawl
