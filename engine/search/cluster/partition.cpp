#include "engine/search/cluster/partition.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>
#include <unordered_set>
#include <utility>

#include "engine/model/state_codec.hpp"
#include "engine/search/cluster/fingerprints.hpp"
#include "engine/store/slot_table.hpp"

namespace trawl {
namespace {

constexpr std::size_t kBeam = 256;

// Some states of each of the first levels, as the numbers in their fields.
struct Sample {
  explicit Sample(std::size_t fields) : columns(fields), changes(fields) {}

  std::vector<std::vector<Word>> columns;
  std::vector<std::size_t> level_ends;
  std::vector<std::uint64_t> changes;  // of each field, from a state's parent to the state
};

// A breadth-first search that keeps a random beam of each level. It may throw Outgrown.
void extend(Sample& sample, const Model& model, std::chrono::steady_clock::time_point deadline) {
  constexpr std::size_t kFewestStates = 2048, kMostNumbers = 1 << 20;
  const Layout layout = model.codec()->layout();
  const std::unique_ptr<Expander> expander = model.expander(Edges::every, 1);
  Fingerprints fingerprints(model);
  Successors edges(layout.words);
  std::unordered_set<Word> seen;
  std::mt19937 random(1);
  std::vector<Word> beam = model.initial_state(), next;
  const auto enough = [&] {
    return seen.size() * layout.fields.size() >= kMostNumbers ||
           (seen.size() >= kFewestStates && std::chrono::steady_clock::now() >= deadline);
  };
  for (std::uint64_t level = 0; !beam.empty() && !enough(); beam = std::exchange(next, {})) {
    edges.clear();
    expander->expand({.states = beam.data(), .size = beam.size() / layout.words, .depth = level++},
                     edges);
    const Word* hashes = fingerprints.of(edges.states(), edges.size());
    std::vector<std::uint32_t> order(edges.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::shuffle(order, random);
    for (const std::uint32_t edge : order) {
      if (next.size() == kBeam * layout.words || !seen.insert(hashes[edge]).second) continue;
      const StateView state = edges.state(edge);
      next.insert(next.end(), state.begin(), state.end());
      const Word* parent = &beam[edges.sources()[edge] * layout.words];
      for (std::size_t i = 0; i < layout.fields.size(); ++i) {
        sample.columns[i].push_back(get_field(layout.fields[i], state.data()));
        sample.changes[i] +=
            sample.columns[i].back() != get_field(layout.fields[i], parent) ? 1 : 0;
      }
    }
    sample.level_ends.push_back(sample.columns[0].size());
  }
}

// A limit or a fault of the model ends the sample early, and is left for the search to meet.
Sample sample_of(ModelPtr model, std::size_t fields) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
  for (;;) {
    Sample sample(fields);
    try {
      extend(sample, *model, deadline);
    } catch (const Outgrown& outgrown) {
      model = outgrown.roomier;
      continue;
    } catch (const std::runtime_error&) {
      return sample;
    }
    return sample;
  }
}

// The chance that two states of one level have the same hash.
double chance_of_a_match(const Sample& sample, const std::vector<Word>& hashes) {
  constexpr unsigned kSlotBits = 12;
  struct Slot {
    Word hash = 0;
    std::uint32_t level = 0, count = 0;
  };
  std::vector<Slot> slots(1U << kSlotBits);
  double matches = 1, pairs = 1;
  for (std::uint32_t level = 0, at = 0; level < sample.level_ends.size(); ++level) {
    for (std::uint32_t earlier = 0; at < sample.level_ends[level]; ++at, ++earlier) {
      Slot& slot = slots[hashes[at] >> (64 - kSlotBits)];
      if (slot.hash != hashes[at] || slot.level != level) slot = {hashes[at], level, 0};
      matches += slot.count++;
      pairs += earlier;
    }
  }
  return matches / pairs;
}

// A rank's part of a level then varies by about sqrt(ranks * chance) of its share.
std::string fields_to_ignore(const Sample& sample, unsigned ranks) {
  constexpr double kMostVariance = 0.02;
  std::vector<std::uint32_t> order(sample.columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](auto field) { return sample.changes[field]; });
  const auto toggled = [&](std::vector<Word> hashes, std::uint32_t field) {
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      hashes[i] ^= scramble(sample.columns[field][i] + scramble(field + 1));
    }
    return hashes;
  };
  std::vector<Word> hashes(sample.columns[0].size());
  for (const std::uint32_t field : order) hashes = toggled(std::move(hashes), field);
  std::string ignored(order.size(), 0);
  for (const std::uint32_t field : order) {
    if (sample.changes[field] == 0) break;
    std::vector<Word> without = toggled(hashes, field);
    if (ranks * chance_of_a_match(sample, without) > kMostVariance) continue;
    hashes = std::move(without);
    ignored[field] = 1;
  }
  return ignored;
}

}  // namespace

Partition::Partition(const ModelPtr& model, Ranks& ranks) {
  if (ranks.size() == 1) return;
  const Layout layout = model->codec()->layout();
  if (!layout.has_ids()) return;
  const std::string chosen = ranks.gather(
      ranks.leads() ? fields_to_ignore(sample_of(model, layout.fields.size()), ranks.size())
                    : "")[0];
  ignored_.assign(chosen.begin(), chosen.end());
}

bool Partition::give_up_if_uneven(std::span<const std::uint64_t> states_by_rank) {
  constexpr std::uint64_t kEnoughToJudge = 20'000;
  const std::uint64_t most = std::ranges::max(states_by_rank);
  const std::uint64_t share =
      std::accumulate(states_by_rank.begin(), states_by_rank.end(), std::uint64_t{0}) /
      states_by_rank.size();
  if (most < kEnoughToJudge || most <= share + share / 4 || std::ranges::count(ignored_, 1) == 0) {
    return false;
  }
  ignored_.clear();
  return true;
}

}  // namespace trawl
