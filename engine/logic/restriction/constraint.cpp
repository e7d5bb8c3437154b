#include "engine/logic/restriction/constraint.hpp"

#include <algorithm>
#include <optional>

#include "engine/logic/goal.hpp"

namespace trawl {
namespace {

constexpr unsigned kVerdictBits = 12;

PartBits bits_read_by(const Model& model, const Formula& condition) {
  const std::optional<std::vector<std::uint32_t>> parts = Constraint::parts_read(model, condition);
  return parts ? model.bits_of(*parts) : PartBits{std::vector<Word>(model.state_words(), ~Word{0})};
}

}  // namespace

std::optional<std::vector<std::uint32_t>> Constraint::parts_read(const Model& model,
                                                                 const Formula& condition) {
  using Op = Formula::Op;
  std::vector<std::uint32_t> parts;
  bool reads_all = false;
  const auto add_reads_of = [&](std::string_view code) {
    const std::optional<std::vector<std::uint32_t>> read = model.parts_read_by(code);
    if (read) parts.insert(parts.end(), read->begin(), read->end());
    reads_all |= !read;
  };
  for (const Formula::Node& node : condition.nodes()) {
    for (const auto& [factor, quantity] : node.sum.terms) {
      if (quantity.kind == Quantity::Kind::expression) {
        add_reads_of(quantity.value);
      } else {
        parts.push_back(quantity.part);
      }
    }
    if (node.op == Op::predicate) {
      add_reads_of(node.text);
    } else {
      const bool compares = node.op >= Op::less && node.op <= Op::equal;
      reads_all |= !compares && (node.op < Op::negation || node.op > Op::disjunction);
    }
  }
  if (reads_all) return std::nullopt;
  return parts;
}

void Constraint::compile(const Model& model, const Formula& condition) {
  const Formula::NodeId root = condition.root();
  const Conditions compiled(model, condition, {&root, 1});
}

Constraint::Constraint(const Model& model, const Formula& condition, Edges edges,
                       std::uint64_t seed)
    : model_(model),
      root_(condition.root()),
      conditions_(model, condition, {&root_, 1}),
      initial_(model.initial_state()),
      bits_(bits_read_by(model, condition)),
      edges_(model.state_words()) {
  for (std::size_t word = 0; word < bits_.stored.size(); ++word) {
    if (bits_.stored[word] != 0) key_.push_back({word, bits_.stored[word]});
  }
  table_.resize((1 + key_.size()) << kVerdictBits, kUnknown);
  if (reads_edges(condition, {&root_, 1}))
    expander_ = model.expander(edges == Edges::sampled ? edges : Edges::every, seed);
}

bool Constraint::evaluate(const Word* state) {
  const Batch one{.states = state, .size = 1};
  edges_.clear();
  if (expander_) expander_->expand(one, edges_);
  const bool is_initial = std::ranges::equal(initial_, StateView(state, initial_.size()));
  evaluate_batch(model_, conditions_, one, &edges_, is_initial, 1, [](std::size_t) {});
  return conditions_.lanes(root_) != 0;
}

// 0 words stands for any number.
template <std::size_t kKeyWords>
void Constraint::scan(const Successors& edges, std::size_t first, std::vector<std::size_t>& out) {
  const std::size_t words = bits_.stored.size(), count = edges.size();
  const std::span<const KeyWord> key(key_.data(), kKeyWords != 0 ? kKeyWords : key_.size());
  Word* const table = table_.data();
  const Word* state = edges.states() + first * words;
  for (std::size_t edge = first; edge < count; ++edge, state += words) {
    Word hash = 0;
    for (const auto [word, mask] : key) {
      hash = (hash ^ hash >> 32 ^ (state[word] & mask)) * 0x9E3779B97F4A7C15;
    }
    Word* const entry = table + (hash >> (64 - kVerdictBits)) * (1 + key.size());
    Word differs = 0;
    for (std::size_t i = 0; i < key.size(); ++i)
      differs |= entry[1 + i] ^ (state[key[i].word] & key[i].mask);
    if ((differs | (entry[0] ^ kHolds)) == 0) continue;
    if (differs != 0 || entry[0] == kUnknown) {
      entry[0] = evaluate(state) ? kHolds : kBroken;
      for (std::size_t i = 0; i < key.size(); ++i) entry[1 + i] = state[key[i].word] & key[i].mask;
    }
    if (entry[0] == kBroken) out.push_back(edge);
  }
}

void Constraint::find_breaches(const Successors& edges, std::size_t first,
                               std::vector<std::size_t>& out) {
  return key_.size() == 1 ? scan<1>(edges, first, out) : scan<0>(edges, first, out);
}

}  // namespace trawl
