#include "engine/testing/partial/beginning.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "engine/graph/build.hpp"
#include "engine/graph/ordered_search.hpp"
#include "engine/graph/paths.hpp"
#include "engine/graph/size_watch.hpp"
#include "engine/support/call_meter.hpp"
#include "engine/support/setting.hpp"
#include "engine/testing/counts.hpp"

namespace trawl {
namespace {

// These count states of the plainest kind.
constexpr std::uint64_t kChoiceOfWays = 20'000;  // explored even if the goals are met sooner
constexpr std::uint64_t kSizeIfInfinite = 200'000, kSizeIfGrowing = 1'000'000, kSize = 10'000'000;

// Which goals a search has met so far.
class GoalTally {
 public:
  GoalTally(const Aims& aims, const Outline& outline) : aims_(aims), met_(aims.size()) {
    left_ = std::count(aims.cut_off.begin(), aims.cut_off.end(), false);
    meet(outline.start);
  }

  // Returns whether the step meets a goal for the first time.
  bool meet(const Step& step) {
    found_.clear();
    aims_.along(step, found_);
    return meet(found_);
  }
  bool meet(const std::vector<Goal>& goals) {
    bool any = false;
    for (const Goal goal : goals) {
      if (met_[goal]) continue;
      met_[goal] = any = true;
      left_ -= aims_.cut_off[goal] ? 0 : 1;
    }
    return any;
  }
  // Apart from those that are cut off.
  bool has_all() const { return left_ == 0; }

 private:
  const Aims& aims_;
  std::vector<bool> met_;
  std::size_t left_ = 0;
  std::vector<Goal> found_;
};

// By part: about how many bytes the state holds there.
std::vector<std::size_t> bulk_of(const Model& model, StateView state) {
  std::vector<Holding> held;
  model.contents(state, held);
  std::vector<std::size_t> bytes(model.outline().parts.size());
  for (const Holding& holding : held)
    bytes[holding.part] += sizeof(Holding) + model.value_text(holding.value).size();
  return bytes;
}

// Follows one search, and says when it has gone far enough.
class Lookout {
 public:
  Lookout(const Model& model, const Aims& aims, bool needs_whole, std::uint64_t max_length,
          const Job& job)
      : aims_(aims),
        needs_whole_(needs_whole),
        any_cut_off_(std::count(aims.cut_off.begin(), aims.cut_off.end(), true) > 0),
        max_length_(max_length),
        max_states_(job.max_states()),
        tally_(aims, model.outline()) {}

  bool is_far_enough(const OrderedSearch& search, const std::vector<Step>& steps) {
    for (; known_steps_ < steps.size(); ++known_steps_) tally_.meet(steps[known_steps_]);
    if (!aims_.by_held.empty()) scan_new_states(search);
    weigh(search);
    weigh_code(search);
    expanded = search.expanded();
    const bool met = tally_.has_all();
    settled = !needs_whole_ && (met || search.depth() > max_length_);
    // A finite model is explored to its end if that may show more about the goals.
    if (met && !needs_whole_ && !any_cut_off_ &&
        std::max<std::uint64_t>(expanded, piled_) >= kChoiceOfWays)
      return true;

    const std::uint64_t size = size_of(search, steps);
    const bool limited = max_states_ != kUnlimited;
    if (search.unbounded() && (met || settled || (!limited && size >= kSizeIfInfinite))) {
      shortfall = search.unbounded()->what();
    } else if (limited ? search.found() > max_states_
                       : size >= kSize || keeps_growing(search, size)) {
      shortfall = fmt::format("the model has more than {} states",
                              readable_count(limited ? max_states_ : expanded));
    }
    return !shortfall.empty();
  }

  bool is_growing(const OrderedSearch& search, const std::vector<Step>& steps) {
    weigh(search);
    return keeps_growing(search, size_of(search, steps));
  }

  StateId expanded = 0;
  bool settled = false;
  std::string shortfall;
  std::vector<StateId> holders;  // the states that were the first to hold some part

 private:
  std::uint64_t size_of(const OrderedSearch& search, const std::vector<Step>& steps) const {
    constexpr std::uint64_t kEdgesInState = 16, kStatesInStep = 4;
    return search.expanded() + piled_ + edges_ / kEdgesInState + kStatesInStep * steps.size();
  }

  void scan_new_states(const OrderedSearch& search) {
    constexpr StateId kBatch = 256;
    const std::size_t words = search.model()->state_words();
    while (scanned_ < search.found() && !tally_.has_all()) {
      search.states()->read(scanned_, std::min(kBatch, search.found() - scanned_), packed_);
      for (std::size_t at = 0; at < packed_.size(); at += words, ++scanned_) {
        held_.clear();
        search.model()->contents(StateView(packed_).subspan(at, words), held_);
        for (const Holding& holding : held_) {
          if (tally_.meet(aims_.by_held[holding.part])) holders.push_back(scanned_);
        }
      }
    }
  }

  // A list or a place that keeps growing makes each state dearer than the last. Now and then, the
  // newest state stands for all that were found since the last look.
  void weigh(const OrderedSearch& search) {
    constexpr std::size_t kFirstLook = 128, kFreeBytes = 2048, kBytesInState = 16;
    if (search.found() < std::max<std::size_t>(kFirstLook, weighed_ + weighed_ / 16)) return;
    const Model& model = *search.model();
    if (first_bulk_.empty()) first_bulk_ = bulk_of(model, model.initial_state());
    search.states()->read(search.found() - 1, 1, packed_);
    const std::vector<std::size_t> bulk = bulk_of(model, packed_);
    excess_ = 0;
    for (std::size_t part = 0; part < bulk.size(); ++part) {
      const std::size_t free = first_bulk_[part] + kFreeBytes;
      excess_ = std::max(excess_, (std::max(bulk[part], free) - free) / kBytesInState);
    }
    piled_ += excess_ * (search.found() - std::exchange(weighed_, search.found()));
    edges_ = search.figures().edges;
  }

  // So does code that makes many calls. One expander of its own counts them, since what a search's
  // threads remember depends on their number.
  void weigh_code(const OrderedSearch& search) {
    constexpr std::uint64_t kFirstLook = 16, kCallsInState = 256;
    if (search.expanded() < std::max<std::uint64_t>(kFirstLook, tried_ + tried_ / 4)) return;
    if (!expander_) expander_ = search.model()->expander(Edges::every, 1);
    search.states()->read(search.expanded() - 1, 1, packed_);
    Successors edges(packed_.size());
    const CallMeter meter;
    expander_->expand({.states = packed_.data(), .size = 1, .depth = 0}, edges);
    const StateId before = std::exchange(tried_, search.expanded());
    piled_ += meter.calls() / kCallsInState * (tried_ - before);
  }

  bool keeps_growing(const OrderedSearch& search, std::uint64_t size) {
    constexpr StateId kRecent = 256, kEffort = 2048;
    if (size < next_question_) return false;
    next_question_ = 2 * size;
    if (excess_ > 0) return true;
    const StateId count = std::min(kRecent, search.found());
    search.states()->read(search.found() - count, count, packed_);
    return !search.model()
                ->growth({.states = packed_.data(), .size = count}, kEffort)
                .parts.empty();
  }

  const Aims& aims_;
  bool needs_whole_, any_cut_off_;
  std::uint64_t max_length_, max_states_;
  GoalTally tally_;
  std::size_t known_steps_ = 0;
  StateId scanned_ = 0, weighed_ = 0, tried_ = 0;
  std::shared_ptr<Expander> expander_;
  std::vector<std::size_t> first_bulk_;
  std::size_t excess_ = 0;  // of the state that was weighed last
  std::uint64_t piled_ = 0, edges_ = 0, next_question_ = kSizeIfGrowing;
  std::vector<Word> packed_;
  std::vector<Holding> held_;
};

std::vector<Choices> runs_to_goals(const Graph& graph, const Aims& aims,
                                   const std::vector<StateId>& holders, Job& job) {
  std::vector<Choices> runs;
  if (aims.size() == 0) return runs;
  const ShortestPaths tree(graph, job);
  runs.reserve(holders.size());
  for (const StateId state : holders) runs.push_back(choices_of(graph, tree.path_to(state)));
  GoalTally tally(aims, graph.outline());
  LabelId next = 0;  // labels are numbered by their first edge
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge) {
    if (graph.label(edge) != next || !tally.meet(graph.steps()[next++])) continue;
    Path path = tree.path_to(graph.source(edge));
    path.push_back(edge);
    runs.push_back(choices_of(graph, path));
  }
  return runs;
}

}  // namespace

Beginning explore_beginning(const ModelPtr& model, const Aims& aims, bool needs_whole,
                            std::uint64_t max_length, Job& job) try {
  std::optional<Lookout> lookout;
  SizeWatch watch(*model, job, kSize);
  const Graph graph =
      build_beginning(model, job, [&](const OrderedSearch& search, const std::vector<Step>& steps) {
        // The search begins again whenever the model is outgrown.
        if (search.expanded() == 0) lookout.emplace(*model, aims, needs_whole, max_length, job);
        if (lookout->is_far_enough(search, steps)) return true;
        if (watch.must_give_up(search)) lookout->shortfall = "the model's graph is too large";
        return !lookout->shortfall.empty();
      });
  if (!lookout || !graph.figures().stopped) return {Excerpt{graph, graph.state_count()}};
  if (lookout->settled) return {Excerpt{graph, lookout->expanded}};
  return {Excerpt{graph, lookout->expanded}, lookout->shortfall,
          runs_to_goals(graph, aims, lookout->holders, job)};
} catch (const GraphCutShort& cut) {
  if (cut.limit() != Limit::size) throw;
  return {.shortfall = cut.what()};
}

FarEnough stop_if_growing(const Job& job) {
  if (job.max_states() != kUnlimited) return {};
  static const Aims kNoAims;
  return [&job, lookout = std::optional<Lookout>()](const OrderedSearch& search,
                                                    const std::vector<Step>& steps) mutable {
    if (search.unbounded()) throw LimitReached(*search.unbounded());
    if (!lookout || search.expanded() == 0)
      lookout.emplace(*search.model(), kNoAims, true, kUnlimited, job);
    if (!lookout->is_growing(search, steps)) return false;
    throw LimitReached(
        Limit::states,
        fmt::format("the model has more than {} states, and {} looks further",
                    readable_count(search.expanded()), spelled(Setting::max_states)));
  };
}

void fall_short(Beginning& beginning, const Aims& aims, std::string why, Job& job) {
  if (!beginning.part) return;
  beginning.shortfall = std::move(why);
  beginning.runs = runs_to_goals(beginning.part->graph, aims, {}, job);
  beginning.is_exhaustive = true;
}

}  // namespace trawl
