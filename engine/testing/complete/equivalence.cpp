#include "engine/testing/complete/equivalence.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_set>
#include <utility>

#include <boost/container_hash/hash.hpp>

namespace trawl::complete {
namespace {

// The blocks of states, as they are refined round by round.
class Refinement {
 public:
  explicit Refinement(const InputGraph& graph)
      : graph_(graph),
        order_(graph.states()),
        block_of_(graph.states()),
        cut_before_(graph.states()),
        blocks_{{0, graph.states()}} {
    std::iota(order_.begin(), order_.end(), 0);
    position_ = order_;
  }

  // Returns the states whose block has a new number.
  std::vector<StateId> split(const std::vector<StateId>& suspects, std::uint32_t round) {
    const std::vector<Member> members = by_behaviour(suspects);
    std::vector<StateId> moved;
    for (auto first = members.begin(); first != members.end();) {
      const auto last = std::find_if(first, members.end(),
                                     [&](const Member& m) { return m.block != first->block; });
      split_block({first, last}, round, moved);
      first = last;
    }
    return moved;
  }

  Equivalence result() const {
    Equivalence result;
    result.class_of.resize(order_.size());
    for (std::size_t at = 0; at < order_.size(); ++at) {
      if (cut_before_[at] != 0) result.gaps.push_back(cut_before_[at]);
      result.class_of[order_[at]] = result.gaps.size();
    }
    return result;
  }

 private:
  struct Block {
    std::uint32_t begin, end;
  };
  struct Member {
    std::uint32_t block;
    StateId leader;  // the first suspect that behaves like it
    StateId state;
  };

  // With choices, arcs that lead to one block in the same way count once, and in a fixed order.
  using Arcs = std::vector<InputGraph::Arc>;
  std::span<const InputGraph::Arc> arcs_of(StateId state, Arcs& room) const {
    const std::span<const InputGraph::Arc> all = graph_.arcs(state);
    if (!graph_.has_choices()) return all;
    const auto key = [&](auto& arc) {
      return std::tuple(arc.input, arc.output, block_of_[arc.target]);
    };
    room.assign(all.begin(), all.end());
    std::ranges::sort(room, {}, key);
    const auto same = [&](auto& a, auto& b) { return key(a) == key(b); };
    return {room.begin(), std::unique(room.begin(), room.end(), same)};
  }

  std::vector<Member> by_behaviour(const std::vector<StateId>& suspects) const {
    Arcs room, other_room;
    const auto hash = [&](StateId state) {
      std::size_t seed = block_of_[state];
      for (const auto& arc : arcs_of(state, room)) {
        boost::hash_combine(seed, (std::uint64_t{arc.output} << 32 | block_of_[arc.target]) +
                                      (std::uint64_t{arc.input} << 48));
      }
      return seed;
    };
    const auto alike = [&](StateId one, StateId other) {
      return block_of_[one] == block_of_[other] &&
             std::ranges::equal(arcs_of(one, room), arcs_of(other, other_room),
                                [&](auto& a, auto& b) {
                                  return a.input == b.input && a.output == b.output &&
                                         block_of_[a.target] == block_of_[b.target];
                                });
    };
    std::unordered_set<StateId, decltype(hash), decltype(alike)> leaders(suspects.size(), hash,
                                                                         alike);
    std::vector<Member> members;
    members.reserve(suspects.size());
    for (const StateId state : suspects) {
      members.push_back({block_of_[state], *leaders.insert(state).first, state});
    }
    std::ranges::sort(members, {}, [](Member m) { return std::tuple(m.block, m.leader, m.state); });
    return members;
  }

  // The block's states that are not suspects stay together, after the others.
  void split_block(std::span<const Member> members, std::uint32_t round,
                   std::vector<StateId>& moved) {
    const std::uint32_t number = members.front().block;
    const Block whole = blocks_[number];
    std::vector<Block> pieces;
    std::uint32_t at = whole.begin;
    for (std::size_t i = 0; i < members.size(); ++i, ++at) {
      if (i == 0 || members[i].leader != members[i - 1].leader) pieces.push_back({at, at});
      ++pieces.back().end;
      const StateId state = members[i].state, displaced = order_[at];
      std::swap(order_[at], order_[position_[state]]);
      std::swap(position_[state], position_[displaced]);
    }
    if (at < whole.end) pieces.push_back({at, whole.end});

    blocks_[number] = std::ranges::max(pieces, {}, [](Block b) { return b.end - b.begin; });
    for (const Block piece : pieces) {
      if (piece.begin != whole.begin) cut_before_[piece.begin] = round;
      if (piece.begin == blocks_[number].begin) continue;
      for (at = piece.begin; at < piece.end; ++at) {
        block_of_[order_[at]] = blocks_.size();
        moved.push_back(order_[at]);
      }
      blocks_.push_back(piece);
    }
  }

  const InputGraph& graph_;
  std::vector<StateId> order_;
  std::vector<std::uint32_t> position_, block_of_;
  std::vector<std::uint32_t> cut_before_;  // by position: the round that cut there, or 0
  std::vector<Block> blocks_;
};

}  // namespace

Equivalence find_equivalence(const InputGraph& graph, const Predecessors& before, Job& job) {
  Refinement refinement(graph);
  std::vector<StateId> suspects(graph.states());
  std::iota(suspects.begin(), suspects.end(), 0);
  std::vector<std::uint32_t> suspected_after(graph.states());
  for (std::uint32_t round = 1; !suspects.empty(); ++round) {
    job.check();
    const std::vector<StateId> moved = refinement.split(suspects, round);
    suspects.clear();
    for (const StateId state : moved) {
      for (const StateId source : before.sources(state)) {
        if (std::exchange(suspected_after[source], round) != round) suspects.push_back(source);
      }
    }
  }
  return refinement.result();
}

}  // namespace trawl::complete
