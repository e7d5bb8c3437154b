#include "engine/testing/code/code_search.hpp"

#include <algorithm>
#include <cmath>

#include "engine/support/bytes.hpp"

namespace trawl {

CodeSearch::CodeSearch(Responder& responder, CodeGoals& goals, Allows allows, Job& job)
    : responder_(responder),
      goals_(goals),
      allows_(std::move(allows)),
      job_(job),
      candidates_(responder, job.seed()) {}

std::vector<Word> CodeSearch::state(std::uint32_t number) const {
  std::vector<Word> words;
  read_bytes(states_[number], words);
  return words;
}

std::optional<bool> CodeSearch::is_dead(std::uint32_t number) const {
  return known_[number].is_expanded ? std::optional(known_[number].is_dead) : std::nullopt;
}

// Limits meet most goals cheaply. Only trying every argument can show that the rest are infeasible.
void CodeSearch::run(std::uint64_t work, bool goes_on) {
  constexpr std::size_t kFew = 64, kMany = 20'000;
  const std::uint64_t end = responder_.calls() + work;
  states_.intern("");
  known_.push_back({.is_expanded = true});
  Outcomes start = goals_.start();
  add(kOutside, "", start);
  candidates_.list_up_to(kFew);
  explore(end, goes_on);
  if (!has_tried_all_ && next_in_order_ == known_.size() && !has_met_all()) {
    for (Known& one : std::span(known_).subspan(1)) one.is_expanded = false;
    next_in_order_ = 1;
    has_tried_all_ = true;
    candidates_.list_up_to(kMany);
    explore(end, goes_on);
  }
  is_exhaustive_ =
      has_tried_all_ && !has_cut_ && !responder_.has_skipped_races() && !next_state(false);
}

bool CodeSearch::has_met_all() const {
  if (goals_.criterion() == CodeCriterion::refusals) return false;
  for (std::uint32_t goal = 0; goal < goals_.size(); ++goal) {
    if (goals_.is_goal(goal) && !is_met(goal)) return false;
  }
  return true;
}

void CodeSearch::explore(std::uint64_t end, bool goes_on) {
  bool is_done = has_met_all();
  for (bool greedy = false;
       responder_.calls() < end && states_.size() <= job_.max_states() && (goes_on || !is_done);
       greedy = !greedy) {
    const std::optional<std::uint32_t> next = next_state(greedy);
    if (!next) return;
    const auto before = std::ranges::count(met_, true);
    expand(*next);
    job_.show_progress("states", states_.size());
    if (std::ranges::count(met_, true) != before) is_done = has_met_all();
  }
}

std::optional<std::uint32_t> CodeSearch::next_state(bool greedy) {
  for (; greedy && !promising_.empty(); promising_.pop_back()) {
    if (!known_[promising_.back()].is_expanded) return promising_.back();
  }
  while (next_in_order_ < known_.size() && known_[next_in_order_].is_expanded) ++next_in_order_;
  return next_in_order_ < known_.size() ? std::optional(next_in_order_) : std::nullopt;
}

void CodeSearch::expand(std::uint32_t source) {
  const std::vector<Word> words = state(source);
  known_[source].is_expanded = known_[source].is_dead = true;
  first_own_edge_ = edges_.size();
  const std::size_t states_before = states_.size();
  bool is_near = false;
  Outcomes outcomes;
  has_tried_all_ &=
      candidates_.visit_all(words, [&](const std::string& input) -> const CodeReadings& {
        job_.check();
        const std::size_t known = states_.size();
        outcomes = goals_.outcomes(words, input);
        add(source, input, outcomes);
        const bool is_nearer = comes_nearer(outcomes.readings);
        is_near |= is_nearer && states_.size() == known;
        for (std::size_t fresh = known; is_nearer && fresh < states_.size(); ++fresh)
          promising_.push_back(fresh);
        return outcomes.readings;
      });
  // One step may read a counter that another one raises.
  for (std::size_t fresh = states_before; is_near && fresh < states_.size(); ++fresh)
    promising_.push_back(fresh);
}

void CodeSearch::add(std::uint32_t source, const std::string& input, Outcomes& outcomes) {
  // A goal that the state's earlier edges meet needs no further edge.
  const auto keep = [&](Edge edge, const std::string* output, bool is_first) {
    const auto serves = [&](const Edge& other) {
      return other.target == edge.target && std::ranges::includes(other.goals, edge.goals);
    };
    const bool is_needless = edge.target == source && edge.goals.empty();
    if (!is_first &&
        (is_needless || std::ranges::any_of(std::span(edges_).subspan(first_own_edge_), serves)))
      return;
    edge.input = texts_.intern(input);
    if (output != nullptr) edge.output = texts_.intern(*output);
    if (meets_new(edge.goals)) promising_.push_back(edge.target);
    edges_.push_back(std::move(edge));
  };
  if (outcomes.is_refused())
    keep({.source = source, .target = source, .goals = outcomes.refusal_goals}, nullptr, false);
  for (auto& [response, goals] : outcomes.ways) {
    known_[source].is_dead &= response.is_ignored;
    if (source != kOutside && allows_ && !allows_(response, known_[source].depth)) {
      has_cut_ = true;
      continue;
    }
    const std::uint32_t target = states_.intern(bytes_of(response.state));
    const bool is_first = target == known_.size();
    if (is_first) known_.push_back({source == kOutside ? 0 : known_[source].depth + 1});
    keep({source, target, kNoText, kNoText, std::move(goals), response.step.model},
         &response.step.output, is_first);
  }
}

bool CodeSearch::meets_new(const std::vector<std::uint32_t>& goals) {
  met_.resize(goals_.size());
  bool any = false;
  for (const std::uint32_t goal : goals) {
    any |= !met_[goal];
    met_[goal] = true;
  }
  return any;
}

bool CodeSearch::comes_nearer(const CodeReadings& readings) {
  bool any = false;
  for (const CodeReading& one : readings) {
    if (one.kind != CodeReading::Kind::comparison) continue;
    const double gap = std::abs(one.left - one.right);
    const auto [least, is_first] =
        nearest_.try_emplace({one.site, (one.left > one.right) - (one.left < one.right)}, gap);
    any |= is_first || gap < least->second;
    least->second = std::min(least->second, gap);
  }
  return any;
}

}  // namespace trawl
