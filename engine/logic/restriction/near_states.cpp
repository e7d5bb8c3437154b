#include "engine/logic/restriction/near_states.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "engine/model/not_explorable.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/support/bytes.hpp"
#include "engine/support/job.hpp"
#include "engine/support/setting.hpp"

namespace trawl {
namespace {

class DepthExpander final : public ExpanderWrapper {
 public:
  DepthExpander(const Model& model, MakeExpander make, Edges edges, std::uint64_t limit,
                std::shared_ptr<NearStates> near)
      : ExpanderWrapper(make(edges)),
        model_(model),
        make_(std::move(make)),
        limit_(limit),
        near_(std::move(near)) {}

  void expand(const Batch& batch, Successors& out) override {
    if (batch.depth < limit_) return inner().expand(batch, out);
    const std::size_t words = model_.state_words(), first = out.size();
    depths_.assign(batch.size, batch.depth);
    for (std::size_t i = 0; batch.depth == kUnknownDepth && i < batch.size; ++i) {
      depths_[i] = depth_of({batch.states + i * words, words});
    }
    // Without arrivals no edge is skipped, so each can be cut.
    inner().expand({.states = batch.states, .size = batch.size}, out);
    cut_.clear();
    for (std::size_t edge = first; edge < out.size(); ++edge) {
      const std::uint64_t depth = depths_[out.sources()[edge]];
      if (depth >= limit_) {
        cut_.push_back(edge);
      } else if (depth + 1 < limit_) {
        note_way(out.state(edge), depth + 1);
      }
    }
    out.cut(cut_);
  }

 private:
  // The length of some way to the state, which is below the limit if the shortest is.
  std::uint64_t depth_of(StateView state) {
    if (const TextId known = met_.find(bytes_of(state)); known != kNoText) return ways_[known];
    return near_->distance(state, limit_, model_, make_).value_or(limit_);
  }

  void note_way(StateView state, std::uint64_t length) {
    constexpr std::size_t kMostStates = 1 << 18, kMostBytes = 16 << 20;
    if (met_.size() >= kMostStates || met_.bytes() > kMostBytes) {
      met_.clear();
      ways_.clear();
    }
    const TextId id = met_.intern(bytes_of(state));
    if (id == ways_.size()) ways_.push_back(length);
    ways_[id] = std::min(ways_[id], length);
  }

  const Model& model_;
  MakeExpander make_;
  std::uint64_t limit_;
  std::shared_ptr<NearStates> near_;
  Texts met_;
  std::vector<std::uint64_t> ways_;    // by state that was met
  std::vector<std::uint64_t> depths_;  // by state of the batch
  std::vector<std::size_t> cut_;
};

}  // namespace

std::optional<std::uint64_t> NearStates::distance(StateView state, std::uint64_t limit,
                                                  const Model& model,
                                                  const MakeExpander& make) try {
  if (limit == 0) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (distances_.empty()) {
    states_.intern(bytes_of(model.initial_state()));
    distances_.push_back(0);
  }
  const Texts::Key key(bytes_of(state));
  while (states_.find(key) == kNoText) {
    if (expanded_ == states_.size() || distances_[expanded_] + 1 == limit) return std::nullopt;
    if (!expander_) expander_ = make(Edges::every);
    expand_next(model);
  }
  return distances_[states_.find(key)];
} catch (const NotExplorable& reason) {
  throw InputError(fmt::format("{} needs each state's shortest distance from the start: {}",
                               spelled(Setting::max_depth), reason.what()));
}

// Takes the next states of one level. If it throws, the next call takes the same ones.
void NearStates::expand_next(const Model& model) {
  constexpr std::size_t kAtOnce = 64;
  WorkingFor::check();
  const std::uint32_t level = distances_[expanded_];
  std::vector<Word> sources, one;
  std::size_t count = 0;
  for (TextId id = expanded_; id < states_.size() && distances_[id] == level && count < kAtOnce;
       ++id, ++count) {
    read_bytes(states_[id], one);
    sources.insert(sources.end(), one.begin(), one.end());
  }
  Successors edges(model.state_words());
  expander_->expand({.states = sources.data(), .size = count}, edges);
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    if (states_.intern(bytes_of(edges.state(edge))) == distances_.size())
      distances_.push_back(level + 1);
  }
  expanded_ += count;
}

std::unique_ptr<Expander> within_depth(const Model& model, MakeExpander make, Edges edges,
                                       std::uint64_t limit, std::shared_ptr<NearStates> near) {
  return std::make_unique<DepthExpander>(model, std::move(make), edges, limit, std::move(near));
}

}  // namespace trawl
