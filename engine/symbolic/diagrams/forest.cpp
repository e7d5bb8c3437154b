#include "engine/symbolic/diagrams/forest.hpp"

#include <algorithm>
#include <utility>

#include "engine/symbolic/diagrams/deep_stack.hpp"

namespace trawl::diagrams {
namespace {

struct BudgetSpent {};

std::uint32_t hash_of(std::span<const Arc> arcs) {
  std::uint64_t hash = 0;
  for (const Arc& arc : arcs) {
    hash = (hash ^ (std::uint64_t{arc.tokens} << 32 | arc.child)) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  }
  return static_cast<std::uint32_t>((hash * 0xd6e8feb86659fd93) >> 32);
}

}  // namespace

std::uint32_t arc_tokens(petri::Tokens tokens) {
  if (tokens > std::numeric_limits<std::uint32_t>::max()) {
    throw LimitReached(Limit::size, "a decision diagram holds fewer than 2^32 tokens in a place");
  }
  return static_cast<std::uint32_t>(tokens);
}

Forest::Forest(Level levels) : scratch_(std::size_t{levels} + 1) {
  store(0, {});  // kEmpty
  store(0, {});  // kOne
}

void Forest::add_block(std::size_t least_arcs) {
  constexpr std::size_t kMostPagesAtOnce = 512;
  const std::size_t count = std::max(std::clamp<std::size_t>(pages_.size(), 1, kMostPagesAtOnce),
                                     (least_arcs >> kPageBits) + 1);
  if ((pages_.size() + count) << kPageBits > std::numeric_limits<Node>::max()) {
    throw LimitReached(Limit::size, "a decision diagram has outgrown 2^32 arcs");
  }
  Arc* first = blocks_.emplace_back((count << kPageBits) * sizeof(Arc)).as<Arc>();
  next_ = pages_.size() << kPageBits;
  for (std::size_t page = 0; page < count; ++page) pages_.push_back(first + (page << kPageBits));
}

Node Forest::store(Level level, std::span<const Arc> arcs) {
  if (next_ + arcs.size() >= pages_.size() << kPageBits) add_block(arcs.size());
  const auto node = static_cast<Node>(next_);
  Arc* first = pages_[node >> kPageBits] + (node % (1 << kPageBits));
  *first = {static_cast<std::uint32_t>(arcs.size()), level};
  std::ranges::copy(arcs, first + 1);
  next_ += arcs.size() + 1;
  return node;
}

void Forest::grow_unique_table() {
  const std::size_t slots = std::max<std::size_t>(1024, unique_slots_ * 2);
  Pages larger(slots * sizeof(Slot));
  for (std::size_t from = 0; from < unique_slots_; ++from) {
    if (from % 65536 == 0) WorkingFor::check();
    const Slot slot = unique_.as<Slot>()[from];
    if (slot.node == kEmpty) continue;
    std::size_t at = slot.hash & (slots - 1);
    while (larger.as<Slot>()[at].node != kEmpty) at = (at + 1) & (slots - 1);
    larger.as<Slot>()[at] = slot;
  }
  unique_ = std::move(larger);
  unique_slots_ = slots;
}

// The children tell the level, so the arcs alone identify a node.
Node Forest::make(Level level, std::span<const Arc> arcs) {
  if (arcs.empty()) return kEmpty;
  work_ += kLookupWork + (kArcWork * arcs.size());
  if (node_count_ * 8 >= unique_slots_ * 5) grow_unique_table();
  const std::uint32_t hash = hash_of(arcs);
  for (std::size_t at = hash;; ++at) {
    Slot& slot = unique_.as<Slot>()[at & (unique_slots_ - 1)];
    if (slot.node == kEmpty) {
      slot = {hash, store(level, arcs)};
      ++node_count_;
      return slot.node;
    }
    if (slot.hash == hash && std::ranges::equal(this->arcs(slot.node), arcs)) return slot.node;
  }
}

template <Forest::Operation operation>
Node Forest::combine(Node a, Node b, PairCache& cache) {
  constexpr bool kKeepsLeft = operation != Operation::intersect;
  constexpr bool kKeepsRight = operation == Operation::unite;
  if (a == b) return operation == Operation::subtract ? kEmpty : a;
  if (a == kEmpty) return kKeepsRight ? b : kEmpty;
  if (b == kEmpty) return kKeepsLeft ? a : kEmpty;
  if (operation != Operation::subtract && a > b) std::swap(a, b);
  work_ += kLookupWork;
  if (const auto known = cache.find(a, b)) return *known;

  const std::span<const Arc> left = arcs(a);
  const std::span<const Arc> right = arcs(b);
  std::vector<Arc>& out = scratch_[level(a)];
  out.clear();
  auto l = left.begin();
  auto r = right.begin();
  while (l != left.end() && r != right.end()) {
    if (l->tokens < r->tokens) {
      if (kKeepsLeft) out.push_back(*l);
      ++l;
    } else if (r->tokens < l->tokens) {
      if (kKeepsRight) out.push_back(*r);
      ++r;
    } else {
      const Node child = combine<operation>(l->child, r->child, cache);
      if (child != kEmpty) out.push_back({l->tokens, child});
      ++l;
      ++r;
    }
  }
  if (kKeepsLeft) out.insert(out.end(), l, left.end());
  if (kKeepsRight) out.insert(out.end(), r, right.end());
  const Node result = std::ranges::equal(out, left)    ? a
                      : std::ranges::equal(out, right) ? b
                                                       : make(level(a), out);
  cache.add(a, b, result);
  spend(kLookupWork + (kArcWork * (left.size() + right.size())));
  return result;
}

Node Forest::unite(Node a, Node b) { return combine<Operation::unite>(a, b, unions_); }
Node Forest::intersect(Node a, Node b) {
  return combine<Operation::intersect>(a, b, intersections_);
}
Node Forest::subtract(Node a, Node b) { return combine<Operation::subtract>(a, b, differences_); }

void Forest::check() {
  constexpr Work kBetweenChecks = 100'000;
  WorkingFor::check();
  if (work_ >= limit_) throw BudgetSpent();
  next_check_ = std::min(limit_, work_ + kBetweenChecks);
}

bool Forest::run(Work budget, Job& job, const std::function<void()>& operation) {
  limit_ = work_ + std::min(budget, kAllWork - work_);
  next_check_ = work_;
  bool ended = true;
  with_deep_stack(levels(), job, [&] {
    try {
      operation();
    } catch (const BudgetSpent&) {
      ended = false;
    }
  });
  limit_ = kAllWork;
  return ended;
}

}  // namespace trawl::diagrams
