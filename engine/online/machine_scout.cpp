#include "engine/online/machine_scout.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace trawl::online {

std::uint32_t MachineScout::place_of(Word state) {
  const auto [known, fresh] = numbers_.try_emplace(state, places_.size());
  if (fresh) {
    places_.push_back({state});
    met_in_.push_back(0);
  }
  return known->second;
}

void MachineScout::survey(Place& place) {
  Navigator& navigator = guide_.navigator();
  const Expansion& edges = navigator.expand({&navigator.model(), {place.state}});
  const std::vector<const Label*>& labels = edges.labels;
  std::unordered_set<Word> targets{place.state};
  for (std::size_t edge = 0; edge < labels.size(); ++edge) {
    if (guide_[labels[edge]].ruled_out()) continue;
    place.hopes.push_back(labels[edge]);
    const Word target = edges.target_words(edge)[0];
    if (targets.insert(target).second) place.exits.push_back({place_of(target), labels[edge]});
  }
}

Way MachineScout::find_way(std::span<const State> from, std::uint64_t max_inputs) {
  ++search_;
  visits_.clear();
  const auto meet = [&](const Visit& visit) {
    if (std::exchange(met_in_[visit.place], search_) != search_) visits_.push_back(visit);
  };
  for (const State& state : from) meet({place_of(state.words[0]), 0, 0, nullptr});
  for (std::uint32_t at = 0; at < visits_.size() && visits_[at].depth < max_inputs; ++at) {
    Place& here = places_[visits_[at].place];
    if (!std::exchange(here.known, true)) survey(here);
    while (!here.hopes.empty() && !is_wanted_(*here.hopes.back())) here.hopes.pop_back();
    if (!here.hopes.empty()) {
      Way way{{here.hopes.back()}};
      for (; visits_[at].label != nullptr; at = visits_[at].parent) {
        way.labels.push_back(visits_[at].label);
      }
      std::ranges::reverse(way.labels);
      return way;
    }
    for (const Exit& exit : here.exits) meet({exit.target, at, visits_[at].depth + 1, exit.label});
  }
  return {.exhaustive = true};
}

}  // namespace trawl::online
