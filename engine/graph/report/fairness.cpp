// Grades all transitions, by the cheap arguments first.

#include "engine/graph/report/fairness.hpp"

#include <algorithm>
#include <iterator>
#include <memory>

#include "engine/graph/report/cycle_search.hpp"
#include "engine/graph/report/neglect.hpp"
#include "engine/support/varint.hpp"

namespace trawl {
namespace {

// The sources of a label's edges, among the states that are on a cycle.
class LabelSites {
 public:
  void add(StateId source) {
    if (source - last_ < 0x80) {
      gaps_ += static_cast<char>(source - last_);
    } else {
      append_varint(gaps_, source - last_);
    }
    last_ = source;
    ++edges_;
  }

  EdgeId edges() const { return edges_; }
  StateId last() const { return last_; }
  void append_to(std::vector<StateId>& states, std::size_t most) const {
    StateId state = 0;
    for (std::string_view gaps = gaps_; !gaps.empty() && states.size() < most;) {
      states.push_back(state += take_varint(gaps));
    }
  }

 private:
  std::string gaps_;
  StateId last_ = 0;
  EdgeId edges_ = 0;
};

class FairnessAnalysis {
 public:
  FairnessAnalysis(const Graph& graph, const Components& components, Job& job)
      : graph_(graph),
        components_(components),
        job_(job),
        sites_(graph.steps().size()),
        labels_of_(graph.outline().transitions.size()),
        edges_of_(labels_of_.size()),
        grades_(labels_of_.size(), Fairness::fair),
        searches_(job.threads()) {}

  std::vector<Fairness> run() && {
    find_sites();
    if (std::ranges::all_of(sites_, [](const LabelSites& sites) { return sites.edges() == 0; })) {
      return {};
    }
    grade_single_edges();
    find_impartial();
    grade_by_search();
    grade_with_cuts();
    return std::move(grades_);
  }

 private:
  bool on_cycle(StateId state) const { return components_.cyclic(components_.of(state)); }
  bool stays_inside(StateId source, StateId target) const {
    return components_.of(source) == components_.of(target);
  }

  CycleSearch& search_for(unsigned worker) {
    if (!searches_[worker]) {
      searches_[worker] = std::make_unique<CycleSearch>(graph_, components_, job_);
    }
    return *searches_[worker];
  }

  void find_sites() {
    for (StateId state = 0; state < graph_.state_count(); ++state) {
      if (!on_cycle(state)) continue;
      for (const EdgeId edge : graph_.edges(state)) sites_[graph_.label(edge)].add(state);
    }
    for (LabelId label = 0; label < sites_.size(); ++label) {
      for (const std::uint32_t transition : graph_.steps()[label].transitions) {
        labels_of_[transition].push_back(label);
        edges_of_[transition] += sites_[label].edges();
      }
    }
  }

  // A transition with one edge, as in a flat machine, is graded by the other edges of its state.
  void grade_single_edges() {
    std::vector<StateId> sources;
    for (const LabelSites& sites : sites_) {
      if (sites.edges() == 1) sources.push_back(sites.last());
    }
    std::ranges::sort(sources);
    sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
    for (const StateId state : sources) {
      std::size_t loops = 0, inside = 0;
      for (const StateId target : graph_.successors(state)) {
        loops += target == state ? 1 : 0;
        inside += stays_inside(state, target) ? 1 : 0;
      }
      for (const EdgeId edge : graph_.edges(state)) {
        const StateId target = graph_.target(edge);
        for (const std::uint32_t transition : graph_.step_of(edge).transitions) {
          if (edges_of_[transition] != 1) continue;
          if (inside > (stays_inside(state, target) ? 1 : 0)) grades_[transition] = Fairness::just;
          if (loops > (target == state ? 1 : 0)) grades_[transition] = Fairness::none;
        }
      }
    }
  }

  // An impartial transition is on every cycle, so each cycle that is found rules many out.
  void find_impartial() {
    std::vector<std::uint32_t> candidates;
    for (std::uint32_t transition = 0; transition < grades_.size(); ++transition) {
      if (edges_of_[transition] > 0 && grades_[transition] == Fairness::fair) {
        candidates.push_back(transition);
      }
    }
    CycleSearch& search = search_for(0);
    std::vector<std::uint32_t> last_cycle(grades_.size());
    for (std::uint32_t round = 1; !candidates.empty(); ++round) {
      const std::uint32_t tried = candidates.back();
      search.avoid(labels_of_[tried]);
      const bool counted = edges_of_[tried] > 1 && counting_rules_cycles_out(search);
      if (const Path cycle = counted ? Path{} : search.find_cycle(round); !cycle.empty()) {
        for (const EdgeId edge : cycle) {
          for (const std::uint32_t fired : graph_.step_of(edge).transitions)
            last_cycle[fired] = round;
        }
        std::erase_if(candidates, [&](std::uint32_t other) { return last_cycle[other] != round; });
        continue;
      }
      grades_[tried] = Fairness::impartial;
      candidates.pop_back();
      if (edges_of_[tried] == 1) {
        grade_bridges(search);
        std::erase_if(candidates, [&](std::uint32_t other) { return edges_of_[other] == 1; });
      }
    }
  }

  // Counts the avoided edges on each state's path in the breadth-first tree. If no edge leads to a
  // higher count than it should, and each edge to an earlier state leads to a lower one, then every
  // cycle has an avoided edge. This reads the graph in order, so it is far cheaper than a search.
  bool counting_rules_cycles_out(const CycleSearch& search) const {
    std::vector<std::uint32_t> counts(graph_.state_count());
    StateId found = 1;
    for (StateId state = 0; state < graph_.state_count(); ++state) {
      for (const EdgeId edge : graph_.edges(state)) {
        const StateId target = graph_.target(edge);
        const std::uint32_t count = counts[state] + (search.avoids(edge) ? 1 : 0);
        counts[target] = target == found ? count : counts[target];
        found += target == found ? 1 : 0;
        const bool fits = counts[target] + (target <= state ? 1 : 0) <= count;
        if (!fits && stays_inside(state, target)) return false;
      }
    }
    return true;
  }

  // All cycles share the one edge that the search avoided, and the rest is in topological order.
  // The other edges on every cycle are those that are alone in crossing their gap in that order.
  void grade_bridges(const CycleSearch& search) {
    std::vector<std::uint32_t> entering(graph_.state_count());
    std::size_t crossing = 0;
    for (std::size_t left = search.finished().size(); left > 0; --left) {
      const StateId state = search.finished()[left - 1];
      crossing -= entering[state];
      EdgeId last = kNoEdge;
      for (const EdgeId edge : graph_.edges(state)) {
        if (!stays_inside(state, graph_.target(edge))) continue;
        ++entering[graph_.target(edge)];
        ++crossing;
        last = edge;
      }
      if (crossing != 1) continue;
      for (const std::uint32_t fired : graph_.step_of(last).transitions) {
        grades_[fired] = Fairness::impartial;
      }
    }
  }

  // A transition that can be neglected mostly shows it among its first states.
  void grade_by_search() {
    constexpr std::size_t kFirstStates = 2048;
    std::vector<std::uint32_t> open;
    for (std::uint32_t transition = 0; transition < grades_.size(); ++transition) {
      if (edges_of_[transition] > 1 && grades_[transition] == Fairness::fair) {
        open.push_back(transition);
      }
    }
    grade_each(open, [&](std::uint32_t transition, CycleSearch& search) {
      const bool neglected = search.finds_cycle_within(enabling(transition, kFirstStates));
      return neglected ? Fairness::none : Fairness::fair;
    });
    std::erase_if(open,
                  [&](std::uint32_t transition) { return grades_[transition] == Fairness::none; });
    if (open.empty()) return;

    const Neglect neglect(graph_, open, job_);
    grade_each(open, [&](std::uint32_t transition, CycleSearch& search) {
      const std::vector<StateId> states = enabling(transition, edges_of_[transition]);
      std::vector<StateId> suspects;
      std::ranges::copy_if(states, std::back_inserter(suspects),
                           [&](StateId state) { return neglect.possible(state, transition); });
      if (search.finds_cycle_within(suspects)) return Fairness::none;
      return search.finds_cycle_through(states) ? Fairness::just : Fairness::fair;
    });
  }

  // A transition is enabled where its step is cut, too.
  void grade_with_cuts() {
    const Cuts& cuts = graph_.all_cuts();
    std::vector<std::vector<StateId>> cut_in(grades_.size());
    std::vector<std::uint32_t> open;
    for (std::size_t cut = 0; cut < cuts.sources.size(); ++cut) {
      if (!on_cycle(cuts.sources[cut])) continue;
      for (const std::uint32_t transition : cuts.steps[cuts.labels[cut]].transitions) {
        if (grades_[transition] == Fairness::impartial) continue;
        if (cut_in[transition].empty()) open.push_back(transition);
        cut_in[transition].push_back(cuts.sources[cut]);
      }
    }
    grade_each(open, [&](std::uint32_t transition, CycleSearch& search) {
      std::vector<StateId> states = enabling(transition, edges_of_[transition]);
      states.insert(states.end(), cut_in[transition].begin(), cut_in[transition].end());
      if (search.finds_cycle_within(states)) return Fairness::none;
      return search.finds_cycle_through(states) ? Fairness::just : Fairness::fair;
    });
  }

  template <class Grade>
  void grade_each(std::span<const std::uint32_t> transitions, Grade grade) {
    job_.for_each_block(transitions.size(), 1, [&](std::size_t i, std::size_t, unsigned worker) {
      CycleSearch& search = search_for(worker);
      search.avoid(labels_of_[transitions[i]]);
      grades_[transitions[i]] = grade(transitions[i], search);
    });
  }

  // A state comes once for each of the transition's edges.
  std::vector<StateId> enabling(std::uint32_t transition, std::size_t most) const {
    std::vector<StateId> states;
    states.reserve(std::min<std::size_t>(most, edges_of_[transition]));
    for (const LabelId label : labels_of_[transition]) sites_[label].append_to(states, most);
    return states;
  }

  const Graph& graph_;
  const Components& components_;
  Job& job_;
  std::vector<LabelSites> sites_;
  std::vector<std::vector<LabelId>> labels_of_;  // by transition
  std::vector<EdgeId> edges_of_;                 // by transition: those from states on a cycle
  std::vector<Fairness> grades_;
  std::vector<std::unique_ptr<CycleSearch>> searches_;
};

}  // namespace

std::vector<Fairness> find_fairness(const Graph& graph, const Components& components, Job& job) {
  return FairnessAnalysis(graph, components, job).run();
}

}  // namespace trawl
