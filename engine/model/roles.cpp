#include "engine/model/roles.hpp"

#include <algorithm>

namespace trawl {

Role Roles::of(const Step& step) const {
  Role role = marked() ? Role::internal : Role::input;
  if (!marked()) return role;
  for (const std::uint32_t fired : step.transitions) role = std::max(role, by_transition_[fired]);
  return role;
}

std::vector<ObservedStep> observe(std::span<const Step* const> run, const Roles& roles) {
  std::vector<ObservedStep> observed;
  for (std::size_t taken = 0; taken < run.size(); ++taken) {
    const Step& step = *run[taken];
    const Role role = roles.of(step);
    if (role == Role::input) {
      observed.push_back({step.input, roles.marked() ? "" : step.output, 0, step.model});
    } else if (role == Role::output) {
      std::string& output = (observed.empty() ? observed.emplace_back() : observed.back()).output;
      Roles::append_output(output, step.input);
    }
    if (!observed.empty()) observed.back().end = taken + 1;
  }
  if (observed.empty() && !run.empty()) observed.push_back({.end = run.size()});
  return observed;
}

}  // namespace trawl
