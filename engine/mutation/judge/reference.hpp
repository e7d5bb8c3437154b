#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/lazy_graph.hpp"
#include "engine/model/cubes.hpp"
#include "engine/support/texts.hpp"

namespace trawl::mutation {

// In place of an arrow's output: the input is not taken.
inline constexpr TextId kRefused = kNoText - 1;

// Numbers texts for all threads. The numbers of those that only mutants use depend on timing.
// Copies share their texts.
class Symbols {
 public:
  TextId intern(std::string_view text) {
    const std::scoped_lock lock(shared_->mutex);
    return shared_->texts.intern(text);
  }
  const std::string& operator[](TextId id) const {
    const std::scoped_lock lock(shared_->mutex);
    return shared_->texts[id];
  }

 private:
  struct Shared {
    std::mutex mutex;
    Texts texts;
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

// The original's behaviour, which its mutants share wherever they do not differ from it. Of a very
// large model it is a part: some states are then known only as targets.
class Reference : public LazyGraph {
 public:
  // What a state does with an input. The output is kNoText where there are several ways.
  struct Cell {
    TextId output;
    StateId target;
  };

  Reference() : LazyGraph(Order::by_input) {}

  using LazyGraph::arrows;
  Arrows arrows(StateId state, TextId input) const {
    if (input >= width_) return with_input(arrows(state), input);
    const std::uint32_t* first = &firsts_[std::size_t{state} * (width_ + 1) + input];
    return {all_arrows() + first[0], all_arrows() + first[1]};
  }

  // Makes what follows, once every state is explored.
  void tabulate(std::size_t input_count);

  // Inputs below this have cells. It is 0 where the table would be too large.
  TextId width() const { return width_; }
  const Cell* cells() const { return cells_.data(); }  // by state, then input
  // Of the shortest path from the initial state, or kUnreached.
  std::uint32_t depth(StateId state) const { return tree_[state].depth; }
  std::vector<Arrow> path_to(StateId state) const;

  // Whether a test that expects the one output passes the other.
  bool allows(TextId expected, TextId given) const {
    return expected == given ||
           (std::max(expected, given) < cubes.size() && cube_allows(cubes[expected], cubes[given]));
  }

  static constexpr std::uint32_t kUnreached = ~0U;

  StateId initial = 0;
  std::string start_output;  // that a tester sees
  bool whole = true;         // every reachable state is explored
  bool marked = false;
  bool drawn = false;  // it has only some outcomes of random draws; see seeded_draws.hpp
  mutable Symbols inputs, outputs;
  std::vector<std::string> cubes;  // the outputs once more, if they may leave bits open

 private:
  struct Branch {
    std::uint32_t depth = kUnreached, arrow = 0;
    StateId parent = kNoState;
  };

  TextId width_ = 0;
  std::vector<Cell> cells_;
  std::vector<std::uint32_t>
      firsts_;  // arrows' numbers: by state, each input's first, then the end
  std::vector<Branch> tree_;
};

}  // namespace trawl::mutation
