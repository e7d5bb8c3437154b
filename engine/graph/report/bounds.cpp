#include "engine/graph/report/bounds.hpp"

#include <algorithm>
#include <limits>

#include "engine/model/value_syntax.hpp"
#include "engine/store/byte_interner.hpp"
#include "engine/store/word_interner.hpp"

namespace trawl {
namespace {

// States list only what they hold, so the lower bound is 0 unless every state was counted.
struct RangeSoFar {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max(), most = 0, states = 0;

  void add(std::uint64_t tokens) { add({tokens, tokens, 1}); }
  void add(const RangeSoFar& other) {
    *this = {std::min(least, other.least), std::max(most, other.most), states + other.states};
  }
  TokenRange range(StateId all_states) const { return {states == all_states ? least : 0, most}; }
};

// Ids for the values without their time stamps, and for the pairs of a part and such a colour.
struct Colours {
  ByteInterner texts;
  WordInterner pairs;
};

struct alignas(kCacheLine) Tallies {
  Tallies(const Model& of, Colours& colours)
      : model(of),
        of_parts(of.outline().parts.size()),
        texts(colours.texts),
        pairs(colours.pairs) {}

  void add_state(StateView state) {
    held.clear();
    model.contents(state, held);
    for (std::size_t i = 0; i < held.size();) {
      const std::size_t first = i++;
      std::uint64_t tokens = held[first].count;
      for (; i < held.size() && held[i].part == held[first].part; ++i) tokens += held[i].count;
      of_parts[held[first].part].add(tokens);
      if (held[first].value != kPlainToken) add_multiset({&held[first], i - first});
    }
    if (waiting_pairs.size() > kMostWaiting) count_waiting_values();
  }

  void add_multiset(std::span<Holding> tokens) {
    for (Holding& token : tokens) token.value = colour_of(token.value);
    if (meets_stamps) std::ranges::sort(tokens, {}, &Holding::value);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (i == 0 || tokens[i].value != tokens[i - 1].value) {
        waiting_pairs.push_back(Word{tokens[i].part} << 32 | tokens[i].value);
        waiting_counts.push_back(0);
      }
      waiting_counts.back() += tokens[i].count;
    }
  }

  std::uint32_t colour_of(ValueId value) {
    if (value >= colour_ids.size()) colour_ids.resize(std::size_t{value} + 1, kUnknownColour);
    if (colour_ids[value] == kUnknownColour) {
      const std::string text = model.value_text(value);
      meets_stamps |= without_stamp(text) != text;
      colour_ids[value] = texts.intern(without_stamp(text)).id;
    }
    return colour_ids[value];
  }

  void count_waiting_values() {
    std::vector<std::uint32_t> ids(waiting_pairs.size());
    pairs.intern(waiting_pairs, ids.data());
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] >= of_values.size()) of_values.resize(std::size_t{ids[i]} + 1);
      of_values[ids[i]].add(waiting_counts[i]);
    }
    waiting_pairs.clear();
    waiting_counts.clear();
  }

  static constexpr std::uint32_t kUnknownColour = ~0U;
  static constexpr std::size_t kMostWaiting = 4096;

  const Model& model;
  std::vector<RangeSoFar> of_parts, of_values;  // the latter by the id of the pair
  std::vector<std::uint32_t> colour_ids;        // by value
  bool meets_stamps = false;
  ByteInterner::Worker texts;
  WordInterner::Worker pairs;
  std::vector<Holding> held;
  std::vector<Word> waiting_pairs, waiting_counts;
};

void merge_into(std::vector<RangeSoFar>& total, const std::vector<RangeSoFar>& more) {
  total.resize(std::max(total.size(), more.size()));
  for (std::size_t i = 0; i < more.size(); ++i) total[i].add(more[i]);
}

}  // namespace

void sort_values(std::vector<PartBounds::Value>& values) {
  std::vector<std::pair<double, PartBounds::Value>> keyed;
  keyed.reserve(values.size());
  for (PartBounds::Value& value : values) {
    const double number = number_in(value.text).value_or(std::numeric_limits<double>::infinity());
    keyed.emplace_back(number, std::move(value));
  }
  std::ranges::sort(keyed, [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second.text) < std::tie(b.first, b.second.text);
  });
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::move(keyed[i].second);
}

std::vector<PartBounds> find_bounds(const Graph& graph, Job& job) {
  return find_bounds(*graph.model(), graph.packed_states(), graph.state_count(), job);
}

std::vector<PartBounds> find_bounds(const Model& model, const PackedStates& states, StateId count,
                                    Job& job) {
  std::vector<PartBounds> bounds(model.outline().parts.size());
  Colours colours;
  std::vector<std::unique_ptr<Tallies>> workers(job.threads());
  job.for_each_block(count, 1024, [&](std::size_t begin, std::size_t end, unsigned worker) {
    if (!workers[worker]) workers[worker] = std::make_unique<Tallies>(model, colours);
    Tallies& tallies = *workers[worker];
    states.for_each(begin, end, model.state_words(),
                    [&](StateId, StateView state) { tallies.add_state(state); });
    tallies.count_waiting_values();
  });

  std::vector<RangeSoFar> of_parts, of_values;
  for (const auto& tallies : workers) {
    if (!tallies) continue;
    merge_into(of_parts, tallies->of_parts);
    merge_into(of_values, tallies->of_values);
  }
  for (std::uint32_t id = 0; id < of_values.size(); ++id) {
    if (of_values[id].states == 0) continue;
    const Word pair = colours.pairs[id];
    bounds[pair >> 32].values.push_back(
        {std::string(colours.texts[static_cast<std::uint32_t>(pair)]), of_values[id].range(count)});
  }
  for (std::size_t part = 0; part < bounds.size(); ++part) {
    bounds[part].tokens = of_parts[part].range(count);
    sort_values(bounds[part].values);
  }
  return bounds;
}

}  // namespace trawl
