#include "formats/markov/chain_draft.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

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
    : file_(path.string()) {
  if (options.overrides.empty()) return;
  throw InputError({file_}, fmt::format("cannot set '{}': a listed chain has no parameters",
                                        options.overrides.begin()->first));
}

void ChainDraft::refuse_choices(const LineReader& lines) {
  lines.fail("it has choices (an MDP or the like), so it is no Markov chain");
}

void ChainDraft::note_kind(const LineReader& lines, std::string_view text) {
  if (boost::icontains(text, "(mdp)")) refuse_choices(lines);
  if (continuous_) return;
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
  markov::RateGraphBuilder builder;
  auto edge = edges_.begin();
  for (StateId state = 0; state < states_; ++state) {
    for (; edge != edges_.end() && edge->source == state; ++edge) {
      if (amounts_[edge->label] > 0) builder.add(edge->target, edge->label);
    }
    builder.end_state();
  }
  chain_.graph = std::move(builder).finish(markov::RateGraph::table_of(std::move(amounts_)));
  chain_.continuous = is_continuous();
  for (TextId action = 0; action < actions_.size(); ++action)
    chain_.actions.push_back(actions_[action]);
  for (auto& [name, states] : marked_) {
    std::ranges::sort(states);
    states.erase(std::unique(states.begin(), states.end()), states.end());
    if (name == "init" && !states.empty()) chain_.initial = states;
    chain_.labels.push_back({name, std::move(states)});
  }
  return markov::make_model(std::move(chain_));
}

// A file that does not say is discrete if it can be.
bool ChainDraft::is_continuous() const {
  constexpr double kPrintedDigits = 1e-4;
  for (StateId state = 0; state < states_ && continuous_ != true; ++state) {
    const double total = chain_.graph.total_rate(state);
    if (total == 0 || std::abs(total - 1) <= kPrintedDigits) continue;
    if (!continuous_) return true;
    throw InputError({file_, 0, fmt::format("state {}", state)},
                     fmt::format("its probabilities add up to {}, not to 1", total));
  }
  return continuous_.value_or(false);
}

}  // namespace trawl
