#include "engine/testing/partial/aims.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/testing/active_parts.hpp"
#include "engine/testing/requirements.hpp"

namespace trawl {

Goal Aims::add(std::string name, bool is_cut_off) {
  names.push_back(std::move(name));
  cut_off.push_back(is_cut_off);
  return names.size() - 1;
}

void Aims::along(const Step& step, std::vector<Goal>& out) const {
  const auto append = [&](const auto& goals, const std::vector<std::uint32_t>& ids) {
    if (goals.empty()) return;
    for (const std::uint32_t id : ids) out.insert(out.end(), goals[id].begin(), goals[id].end());
  };
  append(by_transition, step.transitions);
  append(by_entered, step.entered);
}

Aims transition_aims(const Model& model, const TestOptions& /*options*/) {
  Aims aims;
  for (const Transition& transition : model.outline().transitions)
    aims.by_transition.push_back({aims.add(transition.name, false)});
  for (const std::uint32_t transition : model.cut_off().transitions)
    aims.cut_off[transition] = true;
  return aims;
}

Aims requirement_aims(const Model& model, const TestOptions& options) {
  const CutOff cut = model.cut_off();
  const auto is_cut_off = [&](std::uint32_t transition) {
    return std::ranges::binary_search(cut.transitions, transition);
  };
  Aims aims;
  aims.by_transition.resize(model.outline().transitions.size());
  for (const Requirement& one : all_requirements(model.outline(), options)) {
    const Goal goal =
        aims.add(one.id, one.formulas.empty() && std::ranges::all_of(one.transitions, is_cut_off));
    for (const std::uint32_t transition : one.transitions)
      aims.by_transition[transition].push_back(goal);
    for (const Formula& formula : one.formulas) {
      if (const auto condition = condition_to_reach(formula)) {
        aims.conditions.push_back({goal, formula.part(*condition)});
      } else {
        aims.by_whole_runs.push_back(goal);
      }
    }
  }
  return aims;
}

Aims node_aims(const Model& model, const TestOptions& /*options*/) {
  const Outline& outline = model.outline();
  const CutOff cut = model.cut_off();
  Aims aims;
  std::vector<std::vector<Goal>>& by_part = outline.notes_entered ? aims.by_entered : aims.by_held;
  by_part.resize(outline.parts.size());
  for (const std::uint32_t part : nodes_of(outline))
    by_part[part] = {
        aims.add(outline.parts[part].name, std::ranges::binary_search(cut.parts, part))};
  return aims;
}

}  // namespace trawl
