#include "engine/online/fence.hpp"

#include <cstddef>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/wrapper.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"

namespace trawl::online {

ModelPtr unfenced(const ModelPtr& model) {
  if (judging_model(model) == model) return model;
  return {model, &dynamic_cast<const Wrapper&>(*model).inner()};
}

const Fence::Inputs& Fence::cut_from(StateId state) {
  if (std::exchange(generation_, graph_.generation()) != graph_.generation()) cuts_.clear();
  if (const auto known = cuts_.find(state); known != cuts_.end()) return known->second;
  const Arrows arrows = graph_.arrows(state);
  if (packing_ != graph_.model() || samples_ != graph_.samples()) {
    packing_ = graph_.model();
    samples_ = graph_.samples();
    restricted_ = restricted_like(*model_, packing_);
    walker_.emplace(restricted_, samples_ ? Edges::sampled : Edges::every);
  }
  walker_->go_to(*restricted_, graph_.packed(state));
  const Successors& edges = walker_->edges();
  const auto seen = [&](Word label) {
    const Arrow arrow =
        arrow_of(walker_->model()->step(label), graph_.roles(), graph_.texts(), graph_.texts());
    return std::pair(arrow.input, arrow.output);
  };
  Inputs cut;
  for (const Cut& one : edges.cuts) cut.insert(seen(one.label));
  if (cut.empty()) return cuts_[state];
  std::set<TextId> kept;
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    const auto step = seen(edges.labels()[edge]);
    cut.erase(step);
    kept.insert(step.first);
  }
  // A sampled output is seldom drawn twice.
  for (const Arrow& arrow : arrows) {
    if (!kept.contains(arrow.input)) cut.emplace(arrow.input, arrow.output);
  }
  return cuts_[state] = std::move(cut);
}

}  // namespace trawl::online
