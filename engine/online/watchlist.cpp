#include "engine/online/watchlist.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/interface/interfaced_model.hpp"
#include "engine/logic/passed_states.hpp"
#include "engine/logic/split_zones.hpp"
#include "engine/logic/vacuity.hpp"
#include "engine/online/fence.hpp"
#include "engine/online/safety_part.hpp"
#include "engine/testing/violations.hpp"

namespace trawl::online {
namespace {

constexpr const char* kNeedsClock =
    "a run does not watch time; `check` proves deadlines on the model";

// A horizon adds a chart's clock as a further part, which the model that judges lacks.
bool reads_clock(const Outline& judge, const Formula& formula) {
  const auto is_clock = [&](const Sum::Term& term) {
    return term.quantity.part >= judge.parts.size();
  };
  return asks_about_points(judge, formula) ||
         std::ranges::any_of(formula.nodes(), [&](const Formula::Node& node) {
           return std::ranges::any_of(node.sum.terms, is_clock);
         });
}

// Only a condition that must hold in every state says the same if some states are left out.
bool holds_of_fewer_states(const Formula& conjunct) {
  return std::ranges::none_of(conjunct.nodes(), [&](const Formula::Node& node) {
    const bool waits = node.op == Formula::Op::until && !conjunct[node.operands[0]].is_true();
    return waits || node.op == Formula::Op::next || node.op == Formula::Op::enabled ||
           node.op == Formula::Op::deadlock || node.is_about_last_step();
  });
}

std::string omissions_of(const SafetyPart& part) {
  std::vector<std::string_view> reasons;
  if (part.omits_liveness) reasons.emplace_back("only an endless run breaks liveness");
  if (part.omits_time) reasons.emplace_back(kNeedsClock);
  if (part.omits_other_runs) reasons.emplace_back("one run does not tell what others can do");
  return fmt::to_string(fmt::join(reasons, "; "));
}

}  // namespace

Watchlist::Watchlist(const ModelPtr& model, std::span<const Requirement> requirements, Job& job) {
  const Outline& outline = unfenced(model)->outline();
  joins_steps_ =
      outline.is_interfaced && without_interface(unfenced(model))->outline().has_places();
  std::vector<Question> watched;
  for (const Requirement& requirement : requirements) {
    if (!can_be_violated(requirement)) continue;
    Entry& entry = entries_.emplace_back(Entry{requirement.id});
    const auto needs_clock = [&](const Formula& formula) { return reads_clock(outline, formula); };
    if (std::ranges::any_of(requirement.formulas, needs_clock)) {
      entry.left_out = kNeedsClock;
    } else {
      add_monitors(requirement);
    }
    if (!entry.is_watched) continue;
    for (const Formula& formula : requirement.formulas) {
      compile_predicates(*model, formula);
      add_premises(formula);
      watched.push_back({requirement.id, formula});
    }
  }
  refuse_passed_states(model, watched, job);
  for (Formula::NodeId id = 0; id < formula_.nodes().size(); ++id) {
    const Formula::Op op = formula_[id].op;
    if (op == Formula::Op::enabled || op == Formula::Op::fired ||
        (op == Formula::Op::entered && !enters_what_is_active(outline))) {
      events_.push_back(event_in(formula_[id]));
      event_nodes_.push_back(id);
    }
  }
}

void Watchlist::add_monitors(const Requirement& requirement) {
  Entry& entry = entries_.back();
  const SafetyPart part = safety_part(requirement.formulas);
  entry.left_out = omissions_of(part);
  for (const Formula& conjunct : part.conjuncts) {
    try {
      if (joins_steps_ && !holds_of_fewer_states(conjunct))
        throw InputError("the interface shows only the states between its commands");
      const Automaton automaton(formula_, formula_.include(conjunct));
      const auto first_state = static_cast<std::uint32_t>(monitor_of_.size());
      monitor_of_.resize(first_state + automaton.size(), monitors_.size());
      monitors_.push_back(
          {static_cast<std::uint32_t>(entries_.size() - 1), automaton, first_state});
      entry.is_watched = true;
    } catch (const InputError& unfit) {
      entry.left_out += (entry.left_out.empty() ? "" : "; ") + std::string(unfit.what());
    }
  }
}

void Watchlist::add_premises(const Formula& formula) {
  if (!formula.premises) return;
  const Formula& written = formula.premises->written;
  std::vector<Entry::Premise>& listed = entries_.back().premises;
  for (const Premise& premise : formula.premises->list) {
    if (std::ranges::count(listed, premise.text, &Entry::Premise::text) != 0) continue;
    listed.push_back({premise.text});
    if (written[premise.cause].temporal) continue;
    listed.back().occurred = 0;
    premises_.push_back(
        {entries_.size() - 1, listed.size() - 1, formula_.include(written.part(premise.cause))});
  }
}

void Watchlist::add_test(std::span<const std::uint64_t> occurred,
                         std::span<const std::uint32_t> violated) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < occurred.size(); ++i) {
    std::optional<std::uint64_t>& count =
        entries_[premises_[i].entry].premises[premises_[i].premise].occurred;
    count = count.value_or(0) + occurred[i];
  }
  for (const std::uint32_t entry : violated) ++entries_[entry].violations;
}

void Watchlist::note_hidden_draw() {
  const std::scoped_lock lock(mutex_);
  for (Entry& entry : entries_) {
    if (std::exchange(entry.is_watched, false))
      entry.left_out = "the system does not tell the outcome of a draw that cannot be listed";
  }
}

std::vector<Watchlist::Entry> Watchlist::entries() const {
  const std::scoped_lock lock(mutex_);
  return entries_;
}

}  // namespace trawl::online
