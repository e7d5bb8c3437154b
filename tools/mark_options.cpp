#include "tools/mark_options.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "engine/logic/restriction/restricted_model.hpp"
#include "engine/model/timing.hpp"
#include "engine/testing/conformance/other_answers.hpp"
#include "engine/testing/conformance/restricted_runs.hpp"
#include "formats/suite/marks.hpp"

namespace trawl {
namespace {

constexpr std::string_view kChooseMarks =
    "--inputs and --outputs on the command line say which marks to use";

std::optional<Marks> stored_in(const NamedSuite& named, const Outline& outline) try {
  return marks_of(outline, *named.suite);
} catch (const InputError& error) {
  throw InputError({named.path, 0, "the suite's marks"},
                   fmt::format("{}\n{}.", error.what(), kChooseMarks));
}

Marking standing_marking(const Outline& outline, const Marks& marks, const Session& session) try {
  return {marks, roles_of(outline, marks)};
} catch (const InputError& error) {
  throw InputError({session.options().setup.path}, error.what());
}

}  // namespace

void MarkOptions::declare(Options& options) {
  options.add("--inputs", given_.inputs,
              "The transitions that a tester causes, such as 'Press*,Insert'");
  options.add("--outputs", given_.outputs,
              "The transitions that a tester sees; all others are internal");
  options.load_for_tests_if([] { return true; });
  options_ = &options;
}

Marking MarkOptions::resolve(const Outline& outline, const Session& session,
                             const std::vector<NamedSuite>& suites) const {
  if (outline.is_interfaced) {
    const auto has_marks = [](const NamedSuite& named) {
      return !std::ranges::all_of(named.suite->marks(), &Marks::empty);
    };
    if (given_.empty() && std::ranges::none_of(suites, has_marks)) return {};
    const SharedOptions& shared = session.options();
    throw InputError({shared.setup.interface ? shared.setup.path : shared.model},
                     "its interface says what a tester does and sees, so it takes no inputs and "
                     "outputs, and no suite that was made with those");
  }
  if (are_typed()) {
    Marking typed{given_, roles_of(outline, given_)};
    for (const NamedSuite& named : suites) warn_if_overruled(outline, named, session);
    return typed;
  }

  Marking standing = standing_marking(outline, given_, session);
  std::optional<Marks> chosen;
  std::string source;
  const auto refuse_unless_same = [&](const Marks& other, const std::string& other_source) {
    if (select_the_same(outline, *chosen, other)) return;
    throw InputError(fmt::format("{} was made with {}, but {} has {}\n{}.", source,
                                 marks_text(*chosen), other_source, marks_text(other),
                                 kChooseMarks));
  };
  for (const NamedSuite& named : suites) {
    const std::optional<Marks> stored = stored_in(named, outline);
    if (stored && chosen) {
      refuse_unless_same(*stored, named.path);
    } else if (stored) {
      chosen = stored;
      source = named.path;
    }
  }
  if (!chosen) return standing;

  // Some commands see every step whatever the setup file marks, and their suites say so.
  if (!given_.empty() && chosen->empty()) {
    session.tell(fmt::format("{} was made with no marks, so those of {} are not used", source,
                             session.options().setup.path));
  } else if (!given_.empty()) {
    refuse_unless_same(given_, session.options().setup.path);
  }
  for (const NamedSuite& named : suites) {
    if (!named.suite->marks().empty() || named.suite->size() == 0 || chosen->empty()) continue;
    session.tell(
        fmt::format("{} stores no marks, so it is read with those of {}", named.path, source));
  }
  return {*chosen, roles_of(outline, *chosen)};
}

void MarkOptions::warn_if_overruled(const Outline& outline, const NamedSuite& named,
                                    const Session& session) const {
  for (const Marks& stored : named.suite->marks()) {
    try {
      if (select_the_same(outline, stored, given_)) continue;
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // Marks that no longer fit the model differ from those that do.
    }
    return session.tell(fmt::format("warning: {} was made with {}, and is now read with {}",
                                    named.path, marks_text(stored), marks_text(given_)));
  }
}

SuiteOrigin origin_of(const ModelPtr& model, const Marking& marking, const Session& session) {
  SuiteOrigin origin = origin_of(*model);
  origin.restrictions = model->outline().restrictions.text();
  const ModelPtr whole = uncut(model);
  origin.other_answers = [whole, roles = marking.roles, job = session.options().job] {
    return make_other_answers(judging_model(whole), roles, job);
  };
  // A suite that stores nothing would later be read with the setup file's marks.
  if (!marking.marks.empty() || session.options().setup.has_marks) origin.marks = marking.marks;
  if (!marking.roles.marked() && has_timers(model->outline())) origin.timed_model = whole;
  return origin;
}

}  // namespace trawl
