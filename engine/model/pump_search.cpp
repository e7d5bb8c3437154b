#include "engine/model/pump_search.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>

#include "engine/support/call_meter.hpp"
#include "engine/support/error.hpp"
#include "engine/support/random.hpp"

namespace trawl {
namespace {

class PumpSearch {
 public:
  PumpSearch(const Model& model, PumpTest test)
      : model_(model),
        test_(std::move(test)),
        expander_(model.expander(Edges::every, 1)),
        edges_(model.state_words()) {}

  std::optional<PumpingRun> from(StateView start, std::uint64_t effort) {
    const std::uint64_t end = spent_ + effort;
    go_breadth_first(start, spent_ + effort / 2);
    for (std::size_t walks = 0; !found_ && spent_ < end; ++walks) {
      const std::uint64_t length = std::uint64_t{128} << std::min<std::size_t>(walks / 4, 32);
      walk(start, std::min(end, spent_ + length), walks % 2 == 0);
    }
    return found_;
  }

 private:
  static constexpr std::size_t kNearAncestors = 32, kLongestValue = 1 << 14;

  // A state in the tree of runs. The root is node 0.
  struct Node {
    std::vector<Word> state;
    std::size_t parent = 0, depth = 0;
    StepId step = 0;
    std::vector<Holding> totals = {};  // one for each part that holds something
    bool bulky = false;                // a value is so long that further steps would be dear
  };

  void go_breadth_first(StateView start, std::uint64_t end) {
    plant(start);
    std::set<std::vector<Word>> seen{nodes_[0].state};
    for (std::size_t at = 0; at < nodes_.size() && !found_ && spent_ < end; ++at) {
      expand(at);
      for (std::size_t edge = 0; edge < edges_.size() && !found_ && spent_ < end; ++edge) {
        const StateView target = edges_.state(edge);
        if (seen.emplace(target.begin(), target.end()).second) add(at, edge);
      }
    }
  }

  // A loyal walk always takes its favourite transition, so it soon runs in a circle while the rest
  // of the model stands still. A circle that changes nothing is erased, and ends that loyalty.
  void walk(StateView start, std::uint64_t end, bool loyal) {
    plant(start);
    std::map<std::vector<Word>, std::size_t> seen{{nodes_[0].state, 0}};
    Word salt = random_.bits();
    for (std::size_t at = 0; !found_ && spent_ < end;) {
      expand(at);
      if (edges_.size() == 0) return;
      const std::size_t edge = loyal ? favourite(salt) : random_.below(edges_.size());
      const StateView target = edges_.state(edge);
      const auto [known, fresh] =
          seen.emplace(std::vector(target.begin(), target.end()), nodes_.size());
      if (fresh) add(at, edge);
      if (!fresh) salt = random_.bits();
      at = known->second;
    }
  }

  std::size_t favourite(Word salt) {
    std::pair<Word, std::size_t> best;
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      const auto [known, fresh] = transitions_.try_emplace(edges_.labels()[edge]);
      if (fresh) {
        for (const std::uint32_t fired : model_.step(known->first).transitions)
          known->second = 31 * known->second + fired + 1;
      }
      const Word mixed = (known->second + 1) * (salt | 1);
      best = std::max(best, {(mixed ^ mixed >> 32) * (salt | 1), edge});
    }
    return best.second;
  }

  void expand(std::size_t node) {
    edges_.clear();
    const CallMeter meter;
    try {
      if (!nodes_[node].bulky)
        expander_->expand({.states = nodes_[node].state.data(), .size = 1}, edges_);
    } catch (const InputError&) {  // a search reports these when it gets there
      edges_.clear();
    } catch (const LimitReached&) {
      edges_.clear();
    }
    spent_ += 1 + edges_.size() / 4 + meter.calls() / 256;
  }

  void plant(StateView start) {
    nodes_.assign(1, {.state = {start.begin(), start.end()}});
    count_tokens(nodes_[0]);
  }

  void count_tokens(Node& node) {
    held_.clear();
    model_.contents(node.state, held_);
    spent_ += held_.size() / 32;
    for (const Holding& holding : held_) {
      if (node.totals.empty() || node.totals.back().part != holding.part)
        node.totals.push_back({.part = holding.part});
      node.totals.back().count += holding.count;
      if (holding.value == kPlainToken || !measured_.insert(holding.value).second) continue;
      const std::size_t length = model_.value_text(holding.value).size();
      spent_ += length / 256;
      node.bulky |= length > kLongestValue;
    }
  }

  static bool holds_no_less(const Node& later, const Node& earlier) {
    auto total = later.totals.begin();
    return std::ranges::all_of(earlier.totals, [&](const Holding& before) {
      while (total != later.totals.end() && total->part < before.part) ++total;
      return total != later.totals.end() && total->part == before.part &&
             total->count >= before.count;
    });
  }

  // Besides the near ancestors, it tries the one whose depth is a power of two, as in Brent's
  // method. So a cycle of any length is caught in the end.
  void add(std::size_t parent, std::size_t edge) {
    const StateView target = edges_.state(edge);
    nodes_.push_back({{target.begin(), target.end()},
                      parent,
                      nodes_[parent].depth + 1,
                      static_cast<StepId>(edges_.labels()[edge])});
    Node& last = nodes_.back();
    count_tokens(last);
    const std::size_t mark = std::bit_floor(last.depth - 1);
    std::vector<StepId> backwards;
    for (const Node* node = &last; node->depth != 0 && !found_;) {
      backwards.push_back(node->step);
      node = &nodes_[node->parent];
      const bool near = backwards.size() <= kNearAncestors;
      if (!near && node->depth < mark) break;
      if ((!near && node->depth != mark) || !holds_no_less(last, *node)) continue;
      if (++tests_ % 8 == 0) spent_ += 1 + backwards.size() / 8;
      const std::vector<StepId> cycle(backwards.rbegin(), backwards.rend());
      if (auto parts = test_({node->state, last.state, cycle}); !parts.empty())
        found_ = {.moves = run_to(last), .loop_start = node->depth, .parts = std::move(parts)};
    }
    spent_ += backwards.size() / 256;
  }

  std::vector<PumpingRun::Move> run_to(const Node& last) const {
    std::vector<PumpingRun::Move> moves(last.depth);
    for (const Node* node = &last; node->depth != 0; node = &nodes_[node->parent])
      moves[node->depth - 1] = {node->step, node->state};
    return moves;
  }

  const Model& model_;
  PumpTest test_;
  std::unique_ptr<Expander> expander_;
  Successors edges_;
  Random random_{1};
  std::vector<Node> nodes_;
  std::vector<Holding> held_;
  std::set<ValueId> measured_;
  std::unordered_map<StepId, Word> transitions_;  // a digest of those that each step fires
  std::uint64_t spent_ = 0, tests_ = 0;
  std::optional<PumpingRun> found_;
};

}  // namespace

std::optional<PumpingRun> seek_pump(const Model& model, const Batch& starts, std::uint64_t effort) {
  constexpr std::size_t kMostStarts = 4;
  PumpTest test = model.pump_test();
  if (!test) return std::nullopt;
  PumpSearch search(model, std::move(test));
  const std::size_t tried = std::min(starts.size, kMostStarts), words = model.state_words();
  for (std::size_t i = 0; i < tried; ++i) {
    const std::size_t start = i * starts.size / tried;
    if (auto run = search.from({starts.states + start * words, words}, effort / tried)) {
      run->start = start;
      return run;
    }
  }
  return std::nullopt;
}

std::vector<std::uint32_t> pumped_parts(const Model& model, const Batch& recent,
                                        std::uint64_t effort) try {
  std::vector<Word> starts = model.initial_state();
  const std::size_t words = starts.size();
  if (recent.size != 0) starts.insert(starts.end(), recent.states, recent.states + words);
  auto run = seek_pump(model, {.states = starts.data(), .size = starts.size() / words}, effort);
  return run ? std::move(run->parts) : std::vector<std::uint32_t>();
} catch (const Outgrown&) {
  return {};  // the search will widen the packing, and ask again
}

}  // namespace trawl
