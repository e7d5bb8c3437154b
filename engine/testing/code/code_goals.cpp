#include "engine/testing/code/code_goals.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/interface/limits.hpp"
#include "engine/support/sorted.hpp"

namespace trawl {
namespace {

constexpr std::uint32_t kNoPart = ~0U;

bool result_of(const CodeMap& code, const CodeReading& comparison) {
  return relates(code.comparisons[comparison.site].relation, comparison.left, comparison.right);
}

}  // namespace

std::optional<CodeCriterion> code_criterion(std::string_view name) {
  const auto* found = std::ranges::find(kCodeCriteria, name);
  if (found == std::end(kCodeCriteria)) return std::nullopt;
  return static_cast<CodeCriterion>(found - std::begin(kCodeCriteria));
}

CodeGoals::CodeGoals(CodeCriterion criterion, Responder& responder)
    : criterion_(criterion), responder_(responder), outline_(responder.model().outline()) {
  const auto add = [&](CodeCriterion own, std::size_t count) -> std::optional<std::uint32_t> {
    if (criterion != own && criterion != CodeCriterion::sample) return std::nullopt;
    return std::exchange(fixed_, fixed_ + count);
  };
  limits_ = add(CodeCriterion::boundaries, 2 * outline_.code.comparisons.size());
  conditions_ = add(CodeCriterion::mcdc, 2 * outline_.code.conditions.size());
  branches_ = add(CodeCriterion::branches, outline_.branches.size());
  transitions_ = add(CodeCriterion::sample, outline_.transitions.size());
}

std::size_t CodeGoals::size() const { return fixed_ + refusals_.size(); }

bool CodeGoals::is_goal(std::uint32_t goal) const {
  const std::vector<CodeMap::Comparison>& all = outline_.code.comparisons;
  return !limits_ || goal / 2 >= all.size() || !all[goal / 2].defines;
}

std::optional<std::uint32_t> CodeGoals::limit_goal(std::uint32_t comparison, bool result) const {
  const std::uint32_t goal = goal_of(comparison, result);
  return limits_ && is_goal(goal) ? std::optional(goal) : std::nullopt;
}

std::string CodeGoals::name(std::uint32_t goal) const {
  if (limits_) return limit_name(outline_.code, goal);
  if (conditions_) return condition_name(outline_.code, goal);
  if (branches_) return outline_.branches[goal];
  const auto [operation, part] = refusals_[goal];
  const std::string& input = responder_.operations()[operation].name;
  if (part == kNoPart) return input + " is refused";
  const Part& where = outline_.parts[part];
  return fmt::format(
      fmt::runtime(where.kind == Part::Kind::place ? "{} is refused while {} is marked"
                                                   : "{} is refused in {}"),
      input, where.name);
}

bool CodeGoals::was_refused(std::uint32_t operation) const {
  return std::ranges::any_of(refusals_, [&](auto refusal) { return refusal.first == operation; });
}

void CodeGoals::add_goals(const Step& step, const CodeReadings& readings,
                          std::vector<std::uint32_t>& goals) {
  const CodeMap& code = outline_.code;
  decisive_readings(code, readings, decisive_);
  for (const CodeReading& one : decisive_) {
    if (one.kind == CodeReading::Kind::condition) {
      if (conditions_)
        goals.push_back(*conditions_ + goal_of(one.site, one.truth == Decision::Truth::yes));
    } else if (const auto goal = limit_goal(one.site, result_of(code, one));
               goal && is_at_limit(code.comparisons[one.site].relation, one.left, one.right)) {
      goals.push_back(*goal);
    }
  }
  for (const std::uint32_t branch : step.branches) {
    if (branches_) goals.push_back(*branches_ + branch);
  }
  for (const std::uint32_t transition : step.transitions) {
    if (transitions_) goals.push_back(*transitions_ + transition);
  }
  sort_unique(goals);
}

// The sides of `60 * hours <= 1000` never come near each other. It is at its limit all the same
// where the least change of an argument changes its result.
void CodeGoals::add_flips(StateView state, const Call& call, const CodeReadings& readings,
                          std::vector<std::uint32_t>& goals) {
  const CodeMap& code = outline_.code;
  const Operation& operation = responder_.operations()[call.operation];
  CodeReadings own;
  decisive_readings(code, readings, own);
  std::erase_if(own, [&](const CodeReading& one) {
    const auto goal = one.kind == CodeReading::Kind::comparison
                          ? limit_goal(one.site, result_of(code, one))
                          : std::nullopt;
    return !goal || std::ranges::binary_search(goals, *goal);
  });
  if (own.empty() || operation.is_wait) return;
  const Call free = responder_.with_free_arguments(call);
  for (const Knob& knob : knobs_of(operation, free.arguments)) {
    for (const double change : {-knob.notch(), knob.notch()}) {
      const CodeReadings others =
          readings_at(responder_, state, free, knob, knob.get(free.arguments) + change);
      for (const CodeReading& one : own) {
        const auto gives = [&](bool result) {
          return std::ranges::any_of(others, [&](const CodeReading& other) {
            return other.kind == one.kind && other.site == one.site &&
                   result_of(code, other) == result;
          });
        };
        const bool result = result_of(code, one);
        if (gives(!result) && !gives(result)) insert_sorted(goals, goal_of(one.site, result));
      }
    }
  }
}

void CodeGoals::add_refusals(StateView state, std::uint32_t operation,
                             std::vector<std::uint32_t>& goals) {
  std::vector<Holding> held;
  responder_.model().contents(responder_.model_state(state), held);
  std::erase_if(held, [&](const Holding& one) {
    return outline_.parts[one.part].kind == Part::Kind::variable ||
           outline_.parts[one.part].is_partner;
  });
  if (held.empty()) held.push_back({kNoPart});
  for (const Holding& one : held) {
    const auto [known, is_new] =
        refusal_numbers_.try_emplace({operation, one.part}, refusals_.size());
    if (is_new) refusals_.push_back(known->first);
    insert_sorted(goals, known->second);
  }
}

Outcomes CodeGoals::outcomes(StateView state, std::string_view input, const Datum* given) {
  Outcomes made;
  const std::optional<Call> call = responder_.read(input);
  if (!call) return made;
  Responses& responses = responder_.respond(state, *call, Responder::Detail::all, given);
  made.is_unspecified = responses.is_unspecified;
  made.readings = readings_in(responses);
  const bool is_refused = responses.is_refused();
  for (Response& response : responses.list) made.ways.push_back({std::move(response)});
  const auto find_goals = [&](const Step& step, const CodeReadings& readings,
                              std::vector<std::uint32_t>& goals) {
    add_goals(step, readings, goals);
    if (criterion_ == CodeCriterion::boundaries) add_flips(state, *call, readings, goals);
    if (criterion_ == CodeCriterion::refusals && is_refused)
      add_refusals(state, call->operation, goals);
  };
  for (auto& [response, goals] : made.ways) find_goals(response.step, response.readings, goals);
  if (made.ways.empty() && is_refused) find_goals({}, made.readings, made.refusal_goals);
  return made;
}

Outcomes CodeGoals::start() {
  Outcomes made;
  for (Response& response : responder_.open(Responder::Detail::all).list) {
    Outcomes::Way& way = made.ways.emplace_back(Outcomes::Way{std::move(response)});
    add_goals(outline_.start, {}, way.goals);
    add_goals(way.response.step, way.response.readings, way.goals);
  }
  return made;
}

}  // namespace trawl
