#include "formats/markov/reward_draft.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "engine/testing/counts.hpp"
#include "formats/markov/data_lines.hpp"

namespace trawl {

void RewardDraft::add_to_state(StateId state, double amount) {
  if (state >= of_state_.size()) of_state_.resize(std::size_t{state} + 1);
  of_state_[state] = amount;
}

void RewardDraft::add_to_step(StateId source, StateId target, double amount) {
  if (amount != 0) of_steps_.push_back({source, target, amount});
}

// Several edges may join the same two states. They have one entry for all, or one each, in order.
markov::ListedChain::Rewards RewardDraft::finish(const markov::RateGraph& graph) && {
  const auto before = [](const Entry& a, const Entry& b) {
    return std::tie(a.source, a.target) < std::tie(b.source, b.target);
  };
  std::ranges::stable_sort(of_steps_, before);
  of_state_.resize(graph.state_count());
  std::vector<double> of_edge(of_steps_.empty() ? 0 : graph.edge_count());
  std::vector<EdgeId> edges;
  const auto target_of = [&](EdgeId edge) { return graph.target(edge); };
  for (auto entry = of_steps_.begin(); entry != of_steps_.end();) {
    if (entry == of_steps_.begin() || entry[-1].source != entry->source) {
      edges.clear();
      for (const EdgeId edge : graph.edges(entry->source)) edges.push_back(edge);
      std::ranges::stable_sort(edges, {}, target_of);
    }
    const auto end = std::upper_bound(entry, of_steps_.end(), *entry, before);
    const bool is_any = entry->target == kNoState;
    auto first =
        is_any ? edges.begin() : std::ranges::lower_bound(edges, entry->target, {}, target_of);
    const auto last =
        is_any ? edges.end() : std::ranges::upper_bound(edges, entry->target, {}, target_of);
    if (edges.empty() && (is_any || entry->target == entry->source)) {
      // The exporter's loop, with the value 1, was taken off this dead state.
      of_state_[entry->source] += entry->amount;
    } else if (first == last || (end - entry != 1 && end - entry != last - first)) {
      throw InputError({file_of_steps},
                       fmt::format("it has {} from state {} to {}, where the chain has {}",
                                   counted(end - entry, "reward"), entry->source, entry->target,
                                   counted(last - first, "transition")));
    }
    for (; first != last; ++first) of_edge[*first] = (entry + 1 == end ? entry : entry++)->amount;
    entry = end;
  }
  return {std::move(name), std::move(of_state_), std::move(of_edge)};
}

double reward_in(const LineReader& lines, std::string_view text) {
  const std::optional<double> amount = fraction_in(text);
  if (!amount) lines.fail(fmt::format("the reward '{:.40}' is no number", text));
  return *amount;
}

}  // namespace trawl
