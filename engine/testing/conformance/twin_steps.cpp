#include "engine/testing/conformance/twin_steps.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace trawl {

TwinSteps::TwinSteps(ModelPtr model, Roles roles)
    : graph_(std::move(model), std::move(roles),
             {[this](const Step& step, LabelId) { steps_.push_back(step); }}) {}

std::optional<std::uint32_t> TwinSteps::twin_of(StateId state, const Step& step,
                                                const std::function<std::string()>& target_name) {
  const auto is_alike = [&](LabelId label) {
    const Step& own = steps_[label];
    return own.transitions == step.transitions && own.input == step.input &&
           own.output == step.output;
  };
  std::vector<std::uint32_t> alike;
  const Arrows arrows = graph_.arrows(state);
  for (std::uint32_t choice = 0; choice < arrows.size(); ++choice) {
    if (is_alike(graph_.label(arrows[choice]))) alike.push_back(choice);
  }
  if (alike.size() == 1 && std::ranges::none_of(graph_.cuts(state), is_alike)) return alike[0];
  const std::string name = target_name();
  for (const std::uint32_t choice : alike) {
    if (graph_.state_name(target_of(state, choice)) == name) return choice;
  }
  return std::nullopt;
}

}  // namespace trawl
