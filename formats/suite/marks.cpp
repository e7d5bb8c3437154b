#include "formats/suite/marks.hpp"

#include <vector>

#include <fmt/format.h>

#include "engine/support/error.hpp"
#include "engine/support/setting.hpp"
#include "formats/logic/transition_patterns.hpp"

namespace trawl {
namespace {

std::vector<Role> role_by_transition(const Outline& outline, const Marks& marks) {
  if (marks.empty()) return outline.own_roles;
  const auto is_hidden = [&](std::uint32_t transition) {
    return !outline.own_roles.empty() && outline.own_roles[transition] == Role::internal;
  };
  std::vector<Role> roles(outline.transitions.size(), Role::internal);
  for (const Role role : {Role::input, Role::output}) {
    for (const std::string& pattern : role == Role::input ? marks.inputs : marks.outputs) {
      std::vector<std::uint32_t> matching = transitions_matching(outline, pattern);
      std::erase_if(matching, is_hidden);
      if (matching.empty()) {
        throw InputError(fmt::format(
            "'{}' matches only internal actions, which a tester neither causes nor sees", pattern));
      }
      for (const std::uint32_t transition : matching) {
        if (roles[transition] == Role::input && role == Role::output) {
          throw InputError(fmt::format("'{}' matches both {} and {}",
                                       outline.transitions[transition].name,
                                       spelled(Setting::inputs), spelled(Setting::outputs)));
        }
        roles[transition] = role;
      }
    }
  }
  return roles;
}

}  // namespace

Roles roles_of(const Outline& outline, const Marks& marks) {
  if (!outline.why_untestable.empty()) {
    throw InputError(fmt::format(
        "the model cannot be tested in this form, since {}; test the machine's own file, and not a "
        "saved graph (a program loads it with LoadOptions::for_tests)",
        outline.why_untestable));
  }
  return Roles(role_by_transition(outline, marks));
}

std::optional<Marks> marks_of(const Outline& outline, const Suite& suite) {
  if (suite.marks().empty()) return std::nullopt;
  const Marks& first = *suite.marks().begin();
  for (const Marks& marks : suite.marks()) {
    if (select_the_same(outline, first, marks)) continue;
    throw InputError(fmt::format("some tests were made with {}, and others with {}",
                                 marks_text(first), marks_text(marks)));
  }
  return first;
}

bool select_the_same(const Outline& outline, const Marks& one, const Marks& other) {
  return role_by_transition(outline, one) == role_by_transition(outline, other);
}

std::string marks_text(const Marks& marks) {
  if (marks.empty()) return "no marks";
  const auto side = [](std::string_view name, const std::vector<std::string>& patterns) {
    return patterns.empty() ? fmt::format("no {}", name)
                            : fmt::format("{} '{}'", name, fmt::join(patterns, "', '"));
  };
  return side("inputs", marks.inputs) + " and " + side("outputs", marks.outputs);
}

}  // namespace trawl
