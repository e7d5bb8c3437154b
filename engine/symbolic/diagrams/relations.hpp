#pragma once

// Rules in the order of the levels. One rule is a chain of its effects, from its highest place
// down. Several are a trie of such chains, so a common beginning is followed once. Equal endings
// are the same Relation, and so share their entries in a cache. A level that a chain skips stays as
// it is.

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "engine/model/net_rules.hpp"
#include "engine/symbolic/diagrams/level_order.hpp"

namespace trawl::diagrams {

using Relation = std::uint32_t;
inline constexpr Relation kNoRules = 0;

// Use it within Forest::run(), for the stack.
class Relations {
 public:
  struct Branch {
    petri::Effect effect;  // its `place` means nothing
    Relation next;
  };

  Relation chain(std::span<const petri::Effect> effects, const LevelOrder& order);
  // The chain of a rule's tests, which changes nothing.
  Relation guard(const petri::Rule& rule, const LevelOrder& order);
  // All their rules, each as often as it occurs.
  Relation merge(std::vector<Relation> relations);

  // The highest that it touches. At 0 nothing is left to test or to change.
  Level level(Relation relation) const { return entries_[relation].level; }
  // For a relation of level 0: how many rules end in it.
  std::uint32_t rule_count(Relation relation) const { return entries_[relation].rule_count; }
  // What the relation does at a level that is not 0 and not below its own.
  std::span<const Branch> branches(Relation relation, Level at) const {
    const Entry& entry = entries_[relation];
    return at == entry.level ? std::span(entry.branches) : std::span(&entry.skip, 1);
  }

 private:
  struct Entry {
    Level level = 0;
    std::uint32_t rule_count = 0;
    std::vector<Branch> branches;
    Branch skip = {};
  };

  Relation intern(Level level, std::uint32_t rule_count, std::vector<Branch> branches);
  std::vector<Branch> join_equal_effects(std::vector<Branch> branches);

  std::vector<Entry> entries_{1};
  std::map<std::vector<std::uint64_t>, Relation> known_;
};

// Takes from a set the markings that enable some rule of a relation, whatever the priorities.
class DisabledFilter {
 public:
  // Both must outlive it.
  DisabledFilter(Forest& forest, const Relations& relations)
      : forest_(forest), relations_(relations), scratch_(forest.levels() + 1) {}

  Node apply(Node set, Relation relation);
  // What is left of the child of an arc that leaves a node of that level.
  Node below(Arc arc, Level level, Relation relation);

 private:
  Forest& forest_;
  const Relations& relations_;
  PairCache cache_;
  std::vector<std::vector<Arc>> scratch_;  // by level
};

}  // namespace trawl::diagrams
