#include "formats/markov/chain_draft.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "engine/graph/reachable.hpp"
#include "engine/support/memory.hpp"
#include "formats/markov/data_lines.hpp"

namespace trawl {
namespace {

StateId state_number(const LineReader& lines, std::string_view text, StateId limit,
                     const char* what) {
  const auto number = number_of<StateId>(text);
  if (number && *number < limit) return *number;
  lines.fail(fmt::format("{} '{:.40}' is not a whole number below {}", what, text, limit));
}

}  // namespace

ChainDraft::ChainDraft(const std::filesystem::path& path, const LoadOptions& options)
    : file_(path.string()), given_start_(options.start) {
  if (options.overrides.empty()) return;
  throw InputError({file_}, fmt::format("cannot set '{}': a listed chain has no parameters",
                                        options.overrides.begin()->first));
}

void ChainDraft::refuse_choices(const LineReader& lines) {
  lines.fail("it has choices (an MDP or the like), so it is no Markov chain");
}

void ChainDraft::note_kind(const LineReader& lines, std::string_view text) {
  if (boost::icontains(text, "(mdp)")) refuse_choices(lines);
  if (boost::icontains(text, "ctmc")) continuous_ = true;
  if (boost::icontains(text, "dtmc")) continuous_ = false;
}

void ChainDraft::set_states(const LineReader& lines, std::string_view count) {
  states_ = state_number(lines, count, kNoState, "the number of states");
  states_known_ = true;
}

StateId ChainDraft::state(const LineReader& lines, std::string_view text) {
  const StateId state =
      state_number(lines, text, states_known_ ? states_ : kNoState - 1, "the state");
  states_ = std::max(states_, state + 1);
  return state;
}

void ChainDraft::add_edge(const LineReader& lines, StateId source, std::string_view target,
                          std::string_view value, std::string_view action) {
  const std::optional<double> amount = amount_in(value);
  if (!amount) lines.fail(fmt::format("'{:.40}' is no probability or rate", value));
  const std::pair key{actions_.intern(action), *amount};
  const auto [known, added] = labels_.try_emplace(key, labels_.size());
  if (added) {
    chain_.action_of_label.push_back(key.first);
    amounts_.push_back(*amount);
  }
  edges_.push_back({source, state(lines, target), known->second});
}

StateId ChainDraft::close_states() {
  if (states_ == 0) throw InputError({file_}, "the chain has no state");
  constexpr std::size_t kBytesPerState = 64;
  require_memory(states_ * kBytesPerState);
  states_known_ = true;
  return states_;
}

ModelPtr ChainDraft::finish() && {
  close_states();
  const auto by_source = [](const Edge& a, const Edge& b) { return a.source < b.source; };
  if (!std::ranges::is_sorted(edges_, by_source)) std::ranges::stable_sort(edges_, by_source);
  for (auto& [name, states] : marked_) {
    std::ranges::sort(states);
    states.erase(std::unique(states.begin(), states.end()), states.end());
  }
  build_graph();
  settle_kind();
  settle_start();
  for (TextId action = 0; action < actions_.size(); ++action)
    chain_.actions.push_back(actions_[action]);
  for (auto& [name, states] : marked_) chain_.labels.push_back({name, std::move(states)});
  for (RewardDraft& reward : rewards_) {
    if (reward.name.empty())
      reward.name =
          rewards_.size() == 1 ? "reward" : fmt::format("reward {}", chain_.rewards.size() + 1);
    chain_.rewards.push_back(std::move(reward).finish(chain_.graph));
  }
  return markov::make_model(std::move(chain_));
}

// PRISM and Storm give a dead state a loop and the label `deadlock`. Here the state is dead again,
// and every dead state gets that label, if the file has it.
void ChainDraft::build_graph() {
  const auto deadlocks = marked_.find("deadlock");
  const bool has_label = deadlocks != marked_.end();
  std::vector<StateId> labelled;
  std::erase_if(edges_, [&](const Edge& edge) { return amounts_[edge.label] == 0; });
  markov::RateGraphBuilder builder;
  auto rest = edges_.begin();
  for (StateId state = 0; state < states_; ++state, builder.end_state()) {
    const auto first = rest;
    while (rest != edges_.end() && rest->source == state) ++rest;
    const bool marked = has_label && std::ranges::binary_search(deadlocks->second, state);
    if (has_label && (marked || first == rest)) labelled.push_back(state);
    if (marked && rest - first == 1 && first->target == state) continue;
    for (const Edge& edge : std::span(first, rest)) builder.add(edge.target, edge.label);
  }
  if (has_label) deadlocks->second = std::move(labelled);
  chain_.graph = std::move(builder).finish(markov::RateGraph::table_of(std::move(amounts_)));
}

void ChainDraft::settle_kind() {
  for (StateId state = 0; state < states_ && continuous_ != true; ++state) {
    const double total = chain_.graph.total_rate(state);
    if (total == 0 || std::abs(total - 1) <= markov::kPrintedDigits) continue;
    if (continuous_) {
      throw InputError({file_, 0, fmt::format("state {}", state)},
                       fmt::format("its probabilities add up to {}, not to 1", total));
    }
    continuous_ = true;
  }
  chain_.continuous = continuous_.value_or(false);
  chain_.kind_is_open = !continuous_;
}

void ChainDraft::settle_start() {
  if (!given_start_.empty()) {
    const auto start = number_of<StateId>(given_start_);
    if (!start || *start >= states_) {
      throw InputError({file_}, fmt::format("cannot start in '{}': the states are numbered 0 to {}",
                                            given_start_, states_ - 1));
    }
    marked_["init"] = {*start};
  }
  if (const auto starts = marked_.find("init"); starts != marked_.end()) {
    if (!starts->second.empty()) return void(chain_.initial = starts->second);
    marked_.erase(starts);
  }
  if (first_state_ != FirstState::start) judge_first_state();
}

// PRISM lists only the states that can be reached, sorted by their values. So the start is among
// the states that lead to all others. A search, or a person, lists the start first and every other
// state after one that leads to it.
void ChainDraft::judge_first_state() {
  const markov::RateGraph& graph = chain_.graph;
  std::vector<bool> follows_earlier(states_);
  bool first_is_reentered = false;
  for (StateId state = 0; state < states_; ++state) {
    for (const StateId next : graph.successors(state)) {
      if (next > state) follows_earlier[next] = true;
      first_is_reentered |= next == 0 && state != 0;
    }
  }
  const bool in_order = std::count(follows_earlier.begin() + 1, follows_earlier.end(), false) == 0;
  if (in_order && first_state_ == FirstState::start_if_in_order) return;
  const StateId first = 0;
  chain_.first_leads_to_all = reachable_from(graph, {&first, 1}).states.size() == states_;
  chain_.start_is_open = first_is_reentered || !chain_.first_leads_to_all;
}

}  // namespace trawl
