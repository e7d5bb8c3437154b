#include "engine/diff/diff.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/diff/product.hpp"
#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/model/guesses.hpp"
#include "engine/model/timing.hpp"
#include "engine/mutation/judge/timing_checker.hpp"

namespace trawl::diff {
namespace {

// The search begins on demand, which finds the nearest differences of any model at once. The
// parallel search lists a whole large model much faster, so that is tried next.
class Comparison {
 public:
  Comparison(const Compared& first, const Compared& second, const DiffOptions& options, Job& job)
      : first_(first), second_(second), options_(options), job_(job) {}

  Differences run() && {
    try {
      search();
    } catch (const LimitReached& limit) {
      stopped_ = limit;
    }
    Differences found = on_graphs_ ? std::move(*on_graphs_) : lazy_.result();
    if (!found.stopped) found.stopped = stopped_;
    return found;
  }

 private:
  static constexpr std::uint64_t kFirstPairs = 3'000, kSampledPairs = 30'000;
  static constexpr std::uint64_t kManyPairs = 1'000'000, kAllPairs = ~std::uint64_t{0};
  static constexpr std::uint64_t kManyStates = 4'000'000, kManySteps = 200'000;

  void search() {
    if (lazy_.search(kFirstPairs)) return;
    if (samples(first_) || samples(second_)) {
      if (!search_until_different(kSampledPairs)) stop_here();
      return;
    }
    if (first_.model->is_restricted() || second_.model->is_restricted()) {
      if (!lazy_.search(kManyPairs) && !search_until_different(kAllPairs)) stop_here();
      return;
    }
    if (search_graphs(true) || search_until_different(kManyPairs)) return;
    if (lazy_.differs()) return stop_here();
    if (infinite_ || !search_graphs(false)) stopped_ = infinite_;
  }

  static bool samples(const Compared& one) { return one.model->input_expander() != nullptr; }

  // It goes on a little after the first difference. Returns whether no pair is left.
  bool search_until_different(std::uint64_t most_pairs) {
    while (!lazy_.differs() && lazy_.pairs() < most_pairs) {
      if (lazy_.search(std::min(2 * lazy_.pairs(), most_pairs))) return true;
    }
    return false;
  }

  void stop_here() {
    stopped_.emplace(Limit::size,
                     fmt::format("only the first {} pairs of states were compared", lazy_.pairs()));
  }

  std::optional<Graph> whole_graph(const ModelPtr& model, bool only_if_small) try {
    const auto is_large = [this](const OrderedSearch& search, const std::vector<Step>& steps) {
      return search.found() > (lazy_.differs() ? 1 : 8) * kManyStates || steps.size() > kManySteps;
    };
    Graph graph = build_beginning(model, job_, [&](const OrderedSearch& search, const auto& steps) {
      if (search.unbounded()) infinite_ = search.unbounded();
      return infinite_ || (only_if_small && is_large(search, steps));
    });
    return graph.figures().stopped ? std::nullopt : std::optional(std::move(graph));
  } catch (const GraphCutShort& cut) {
    if (cut.limit() != Limit::unbounded) throw;
    infinite_ = cut;
    return std::nullopt;
  }

  bool search_graphs(bool only_if_small) {
    const std::optional<Graph> ours = whole_graph(first_.model, only_if_small);
    const std::optional<Graph> theirs =
        ours ? whole_graph(second_.model, only_if_small) : std::nullopt;
    if (!ours || !theirs) return false;
    Product product(first_, second_, {&*ours, &*theirs}, options_, job_);
    try {
      product.search(kAllPairs);
    } catch (const LimitReached& limit) {
      stopped_ = limit;
    }
    on_graphs_ = product.result();
    return true;
  }

  const Compared &first_, &second_;
  const DiffOptions& options_;
  Job& job_;
  Product lazy_{first_, second_, {}, options_, job_};
  std::optional<Differences> on_graphs_;
  std::optional<LimitReached> stopped_, infinite_;
};

// A chart takes the data that the other was found to need, too.
Compared with_inputs_of(const Compared& other, Compared own) {
  if (!own.model->outline().is_interfaced)
    own.model = with_samples(own.model, other.model->outline().inputs);
  return own;
}

// Without an interface, a step that is a timer's expiry does not say when it happens.
bool may_differ_in_time(const Compared& first, const Compared& second, Job& job) {
  constexpr std::uint64_t kMostPairs = 1'000'000;
  const auto hides_delays = [](const Compared& one) {
    const Model& model = *one.model;
    return !model.outline().is_interfaced &&
           (has_timers(model.outline()) || (one.roles.marked() && model.waiting_time()));
  };
  return hides_delays(first) && hides_delays(second) &&
         !mutation::TimingChecker(first.model, job).agrees(second.model, kMostPairs);
}

}  // namespace

Differences compare(const Compared& first, const Compared& second, const DiffOptions& options,
                    Job& job) {
  const WorkingFor working(job);
  const Compared ours = with_inputs_of(second, first), theirs = with_inputs_of(first, second);
  Differences found = Comparison(ours, theirs, options, job).run();
  for (const Compared* one : {&ours, &theirs}) {
    if (!found.stopped) found.stopped = lack_of_inputs(one->model->outline());
  }
  if (!found.stopped && found.count == 0 && may_differ_in_time(ours, theirs, job)) {
    found.only_delays_are_open = true;
    found.stopped.emplace(
        Limit::guess,
        "the steps are the same, but their delays may differ; an interface with a "
        "clock lets tests see those");
  }
  return found;
}

}  // namespace trawl::diff
