#include "engine/store/state_tree.hpp"

#include <algorithm>
#include <bit>

#include "engine/support/bytes.hpp"
#include "engine/support/scratch.hpp"

namespace trawl {
namespace {

constexpr unsigned kRecentBits = 13;

// The left child's id is the low half of a pair.
unsigned shift_of(std::size_t child) { return child % 2 * 32; }
std::uint32_t id_of(std::size_t child, Word pair) {
  return static_cast<std::uint32_t>(pair >> shift_of(child));
}
Word with_id(Word pair, std::size_t child, std::uint32_t id) {
  return (pair & ~(Word{0xFFFFFFFF} << shift_of(child))) | Word{id} << shift_of(child);
}

}  // namespace

StateTree::StateTree(std::size_t state_words)
    : first_leaf_(std::bit_ceil(state_words)), leaves_(state_words), passes_on_(2 * first_leaf_) {
  place_leaves(1, 0, state_words);
}

void StateTree::place_leaves(std::size_t node, std::size_t first, std::size_t count) {
  if (count == 0) return;
  if (node >= first_leaf_) {
    leaves_[first] = static_cast<std::uint32_t>(node);
    return;
  }
  passes_on_[node] = count == 1 ? 1 : 0;
  const std::size_t left = (count + 1) / 2;
  place_leaves(2 * node, first, left);
  place_leaves(2 * node + 1, first + left, count - left);
}

// The steps of pack_successors. Each runs over one level of the tree for the whole batch, without
// branching on the data, so that the look-ups overlap.
struct StateTree::Worker::Passes {
  TRAWL_HOT static std::size_t changed_words(Worker& w, const Word* states,
                                             std::span<const std::uint32_t> sources) {
    const std::size_t words = w.tree_.state_words();
    const std::uint32_t* leaves = w.tree_.leaves_.data();
    const Word* unpacked = w.unpacked_.data();
    Change* changes = nullptr;
    std::size_t room = 0;
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < sources.size(); ++i, states += words) {
      if (count + words > room) {
        changes = room_for(w.changes_, count + words);
        room = w.changes_.size();
      }
      const Word* source = unpacked + sources[i] * words;
      for (std::size_t k = 0; k < words; ++k) {
        const Word content = states[k];
        const bool changed = content != source[k];
        changes[count] = {i, leaves[k], content};
        count += changed ? 1 : 0;
      }
    }
    return count;
  }

  TRAWL_HOT static void find_ids(Worker& w, std::size_t count) {
    const Change* changes = w.changes_.data();
    const std::uint8_t* passes_on = w.tree_.passes_on_.data();
    std::uint32_t* ids = room_for(w.ids_, count);
    std::uint32_t* missed = room_for(w.missed_, count);
    Word* contents = room_for(w.missed_contents_, count);
    Recent* recent = w.recent_.data();
    const auto recent_for = [=](Word content) -> Recent& {
      return recent[content * 0x9E3779B97F4A7C15 >> (64 - kRecentBits)];
    };
    std::size_t misses = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Word content = changes[i].content;
      const Recent known = recent_for(content);
      const std::uint32_t passes = passes_on[changes[i].node];
      ids[i] = (static_cast<std::uint32_t>(content) & -passes) | (known.id & (passes - 1));
      missed[misses] = i;
      contents[misses] = content;
      misses += static_cast<std::uint32_t>(known.content != content) & (passes ^ 1);
    }
    std::uint32_t* found = room_for(w.missed_ids_, misses);
    if (misses != 0) w.interner_.intern({contents, misses}, found);
    for (std::size_t k = 0; k < misses; ++k) {
      ids[missed[k]] = found[k];
      recent_for(contents[k]) = {contents[k], found[k]};
    }
  }

  // Turns the changes of one level into those of the level above. Siblings are adjacent.
  TRAWL_HOT static std::size_t climb(Worker& w, std::size_t count, const std::uint32_t* sources) {
    Change* changes = w.changes_.data();
    const Word* pairs = w.pairs_.data();
    const std::uint32_t* ids = w.ids_.data();
    const std::size_t batch = w.batch_;
    std::size_t size = 0;
    Change last{0, 0, 0};
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t successor = changes[i].successor;
      const std::uint32_t node = changes[i].node;
      const Word joins = ((successor ^ last.successor) | (node / 2 ^ last.node)) == 0 ? 1 : 0;
      const Word before = pairs[node / 2 * batch + sources[successor]];
      const Word base = (last.content & -joins) | (before & (joins - 1));
      last = {successor, node / 2, with_id(base, node, ids[i])};
      size += 1 - joins;
      changes[size - 1] = last;
    }
    return size;
  }

  // The steps of pack_all. A node's column holds its content in each state.
  struct Column {
    const Word* first;
    std::size_t stride;
    Word operator[](std::size_t state) const { return first[state * stride]; }
  };

  // Notes where the column differs from the state before.
  TRAWL_HOT static std::size_t note_runs(Worker& w, std::size_t count, std::uint32_t node,
                                         Column column) {
    const std::size_t batch = w.batch_;
    Change* changes = room_for(w.changes_, count + batch + 1);
    Word before = ~column[0];
    for (std::uint32_t i = 0; i < batch; ++i) {
      const Word content = column[i];
      changes[count] = {i, node, content};
      count += content != before ? 1 : 0;
      before = content;
    }
    return count;
  }

  // Writes the ids of the column's runs, from `run` on, into the column above.
  TRAWL_HOT static std::size_t spread_ids(Worker& w, std::size_t run, std::uint32_t node,
                                          Column column) {
    const std::size_t batch = w.batch_;
    const std::uint32_t* ids = w.ids_.data();
    Word* above = &w.pairs_[node / 2 * batch];
    const Word kept = node % 2 == 0 ? 0 : ~Word{0};
    Word before = ~column[0];
    for (std::size_t i = 0; i < batch; ++i) {
      const Word content = column[i];
      run += content != before ? 1 : 0;
      above[i] = (above[i] & kept) | Word{ids[run - 1]} << shift_of(node);
      before = content;
    }
    return run;
  }

  template <class Lookup>
  static const Word* unpack(Worker& w, std::span<const Word> keys, Lookup content_of) {
    const StateTree& tree = w.tree_;
    const std::size_t words = tree.state_words();
    if (words == 1) return keys.data();
    const std::size_t batch = w.batch_ = keys.size();
    Word* pairs = room_for(w.pairs_, tree.first_leaf_ * batch);
    Word* states = room_for(w.unpacked_, words * batch);
    const auto descend = [&](std::size_t node, Word* out, std::size_t stride) {
      const Word* above = pairs + node / 2 * batch;
      if (tree.passes_on_[node] != 0) {
        for (std::size_t i = 0; i < batch; ++i) out[i] = id_of(node, above[i]);
      } else {
        for (std::size_t i = 0; i < batch; ++i) out[i * stride] = content_of(id_of(node, above[i]));
      }
    };
    std::copy(keys.begin(), keys.end(), pairs + batch);
    for (std::size_t node = 2; node < tree.first_leaf_; ++node)
      descend(node, pairs + node * batch, 1);
    for (std::size_t k = 0; k < words; ++k) descend(tree.leaves_[k], states + k, words);
    return states;
  }

  static void prepare_cache(Worker& w) {
    if (w.recent_.empty()) w.recent_.assign(1U << kRecentBits, {0, w.interner_.intern(0)});
  }
};

std::span<const Word> StateTree::Worker::pack_all(std::span<const Word> states) {
  const std::size_t words = tree_.state_words();
  if (words == 1 || states.empty()) return states;
  Passes::prepare_cache(*this);
  batch_ = states.size() / words;
  const Word* pairs = room_for(pairs_, tree_.first_leaf_ * batch_);
  for (std::size_t level = tree_.first_leaf_; level > 1; level /= 2) {
    const auto over_level = [&](auto pass) {
      const bool leaves = level == tree_.first_leaf_;
      std::size_t runs = 0;
      for (std::size_t k = 0; k < (leaves ? words : level); ++k) {
        runs = leaves ? pass(*this, runs, tree_.leaves_[k], {&states[k], words})
                      : pass(*this, runs, level + k, {pairs + (level + k) * batch_, 1});
      }
      return runs;
    };
    Passes::find_ids(*this, over_level(Passes::note_runs));
    over_level(Passes::spread_ids);
  }
  return {pairs + batch_, batch_};
}

const Word* StateTree::Worker::unpack(std::span<const Word> keys) {
  return Passes::unpack(*this, keys, [this](std::uint32_t id) { return tree_.nodes_[id]; });
}

const Word* StateTree::Worker::unpack(std::span<const Word> keys, std::span<const Word> nodes) {
  return Passes::unpack(*this, keys, [nodes](std::uint32_t id) {
    require_sound(id < nodes.size(), "a state has an unknown part");
    return nodes[id];
  });
}

std::span<const Word> StateTree::Worker::pack_successors(const Word* states,
                                                         std::span<const std::uint32_t> sources) {
  if (tree_.state_words() == 1) return {states, sources.size()};
  Passes::prepare_cache(*this);
  std::size_t count = Passes::changed_words(*this, states, sources);
  for (std::size_t width = tree_.first_leaf_; width > 1; width /= 2) {
    Passes::find_ids(*this, count);
    count = Passes::climb(*this, count, sources.data());
  }
  Word* keys = room_for(keys_, sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) keys[i] = pairs_[batch_ + sources[i]];
  for (std::size_t i = 0; i < count; ++i) keys[changes_[i].successor] = changes_[i].content;
  return {keys, sources.size()};
}

}  // namespace trawl
