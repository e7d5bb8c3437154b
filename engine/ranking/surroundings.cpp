#include "engine/ranking/surroundings.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "engine/model/walker.hpp"

namespace trawl::ranking {
namespace {

class Surroundings {
 public:
  explicit Surroundings(const ModelPtr& model) : walker_(model), packed_for_(model) { meet(); }

  StateId after(StateId state, std::uint32_t choice) {
    const EdgeId edge = arrays_->offsets[state] + choice;
    if (arrays_->targets[edge] == kNoState) {
      walker_.go_to(*packed_for_, words_of(state));
      walker_.take(choice);
      const StateId target = meet();
      arrays_->targets[edge] = target;
    }
    return arrays_->targets[edge];
  }

  Graph graph() && {
    std::ranges::replace(arrays_->targets, kNoState, static_cast<StateId>(states_.size()));
    arrays_->offsets.push_back(arrays_->targets.size());
    return Graph({.adjacency = {arrays_->offsets, arrays_->targets},
                  .labels = {arrays_->labels.data(), sizeof(LabelId)},
                  .memory = arrays_,
                  .steps = std::make_shared<const std::vector<Step>>(std::move(steps_)),
                  .model = packed_for_});
  }

 private:
  struct Arrays {
    std::vector<EdgeId> offsets{0};
    std::vector<StateId> targets;
    std::vector<LabelId> labels;
  };

  static std::string_view bytes_of(StateView state) {
    return {reinterpret_cast<const char*>(state.data()), state.size_bytes()};
  }
  std::vector<Word> words_of(StateId state) const {
    std::vector<Word> words(packed_for_->state_words());
    std::memcpy(words.data(), states_[state].data(), states_[state].size());
    return words;
  }

  // The number of the walker's state.
  StateId meet() {
    if (const StateId known = states_.find(bytes_of(walker_.state())); known != kNoText) {
      return known;
    }
    const Successors& edges = walker_.edges();
    if (walker_.model() != packed_for_) repack();
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const auto [known, added] = labels_.try_emplace(edges.labels()[edge], steps_.size());
      if (added) steps_.push_back(packed_for_->step(known->first));
      arrays_->labels.push_back(known->second);
      arrays_->targets.push_back(kNoState);
    }
    arrays_->offsets.push_back(arrays_->targets.size());
    return states_.intern(bytes_of(walker_.state()));
  }

  // A model that was outgrown packs its states and numbers its steps anew.
  void repack() {
    Texts wider;
    for (StateId state = 0; state < states_.size(); ++state) {
      wider.intern(bytes_of(walker_.model()->adopt(*packed_for_, words_of(state))));
    }
    states_ = std::move(wider);
    packed_for_ = walker_.model();
    labels_.clear();
  }

  Walker walker_;
  ModelPtr packed_for_;
  Texts states_;
  std::unordered_map<StepId, LabelId> labels_;
  std::vector<Step> steps_;
  std::shared_ptr<Arrays> arrays_ = std::make_shared<Arrays>();
};

}  // namespace

Graph surroundings_of(const ModelPtr& model, std::span<const TestRun> runs, Job& job) {
  Surroundings surroundings(model);
  for (const TestRun& run : runs) {
    StateId state = kInitialState;
    for (const std::uint32_t choice : run.choices) {
      job.check();
      state = surroundings.after(state, choice);
    }
  }
  return std::move(surroundings).graph();
}

}  // namespace trawl::ranking
