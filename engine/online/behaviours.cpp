#include "engine/online/behaviours.hpp"

#include "engine/testing/active_parts.hpp"

namespace trawl::online {

Behaviours::Behaviours(const Outline& outline, const std::vector<Requirement>& requirements)
    : requirements_(outline.transitions.size()) {
  for (const Transition& transition : outline.transitions) names_.push_back(transition.name);
  names_.insert(names_.end(), outline.branches.begin(), outline.branches.end());
  first_requirement_ = names_.size();
  for (const Requirement& requirement : requirements) {
    for (const std::uint32_t transition : requirement.transitions) {
      requirements_[transition].push_back(names_.size());
    }
    names_.push_back(requirement.id);
  }
  first_limit_ = names_.size();
  names_.resize(first_limit_ + 2 * outline.code.comparisons.size());
  first_node_ = names_.size();
  if (outline.notes_entered) {
    nodes_.resize(outline.parts.size());
    for (const std::uint32_t part : nodes_of(outline)) {
      nodes_[part] = names_.size();
      names_.push_back(outline.parts[part].name);
    }
  }
  covered_ = std::vector<std::atomic<bool>>(names_.size());
}

std::vector<BehaviourId> Behaviours::of(const Step& step) const {
  std::vector<BehaviourId> shown = step.transitions;
  for (const std::uint32_t transition : step.transitions) {
    shown.insert(shown.end(), requirements_[transition].begin(), requirements_[transition].end());
  }
  for (const std::uint32_t branch : step.branches) shown.push_back(requirements_.size() + branch);
  for (const std::uint32_t limit : step.limits) shown.push_back(first_limit_ + limit);
  for (const std::uint32_t part : step.entered) shown.push_back(nodes_[part]);
  return shown;
}

bool Behaviours::cover(std::span<const BehaviourId> shown) {
  bool any = false;
  for (const BehaviourId behaviour : shown) {
    if (covered_[behaviour] || covered_[behaviour].exchange(true) || behaviour >= size()) continue;
    ++count_;
    any = true;
  }
  return any;
}

double Behaviours::coverage() const {
  return size() == 0 ? 1 : static_cast<double>(count_) / static_cast<double>(size());
}

std::vector<Behaviours::Group> Behaviours::groups() const {
  const auto group = [&](std::string_view kind, std::size_t begin, std::size_t end) {
    Group made{kind, end - begin};
    for (std::size_t behaviour = begin; behaviour < end; ++behaviour) {
      if (!covered_[behaviour]) made.missed.push_back(names_[behaviour]);
    }
    return made;
  };
  return {group("transitions", 0, requirements_.size()),
          group("branches", requirements_.size(), first_requirement_),
          group("requirements", first_requirement_, size()),
          group("nodes", first_node_, names_.size())};
}

}  // namespace trawl::online
