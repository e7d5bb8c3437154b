#include "engine/online/prediction.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace trawl::online {

Prediction predict_from(State state, Navigator& navigator, Random& random) {
  constexpr std::size_t kLongestAnswer = 10'000;  // steps
  std::string output;
  std::optional<Prediction> pause;  // where it first could have taken an input
  for (std::size_t taken = 0; taken < kLongestAnswer; ++taken) {
    const Expansion& edges = navigator.expand(state);
    const std::vector<const Label*>& labels = edges.labels;
    if (edges.waits) return {std::move(output), std::move(state)};
    if (!pause && std::ranges::count(labels, Role::input, &Label::role) > 0) {
      pause = {output, state, false};
    }
    std::size_t edge = random.below(labels.size());
    while (labels[edge]->role == Role::input) edge = random.below(labels.size());
    if (labels[edge]->role == Role::output) {
      if (!output.empty()) output += Roles::kBetweenOutputs;
      output += navigator.texts()[labels[edge]->input];
    }
    state = edges.target(edge);
  }
  return pause.value_or(Prediction{std::move(output), std::move(state), false});
}

Prediction predict(const Tracker::Choice& choice, const Tracker& tracker, Navigator& navigator,
                   Random& random) {
  if (navigator.marked()) return predict_from(tracker.target(choice), navigator, random);
  return {navigator.texts()[choice.label->output], tracker.target(choice)};
}

}  // namespace trawl::online
