// A walk in a plain net. Each sum and each count of enabled rules that a goal reads is kept up to
// date as rules fire, so a step costs what it changes. A condition's score is minus its distance,
// as in TAPAAL's heuristic search (Jensen et al., "TAPAAL and reachability analysis of P/T nets",
// 2016): the tokens that a comparison or a rule lacks, added over a conjunction, and the least of a
// disjunction.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/model/token_game.hpp"
#include "engine/symbolic/walks/game.hpp"

namespace trawl {

// Its moves are positions in Rules::all.
class NetGame final : public Game {
 public:
  // The goals are in the net's terms, and have no `initial`. The rules must outlive the game.
  NetGame(const petri::Rules& rules, std::span<const Formula> goals);

  void restart() override;
  std::span<const Move> moves() override { return tokens_.enabled(); }
  bool make(Move move) override;
  void take_back() override;
  double score(std::size_t goal) override;
  bool has_slopes() const override { return true; }
  std::span<const std::uint32_t> news() override;
  void forget(std::size_t goal) override;
  Work work() const override;

 private:
  // A node of a goal whose negations have been pushed down to the atoms.
  struct Node {
    Formula::Op op;
    bool negated = false;
    std::uint32_t goal = 0;
    std::vector<std::uint32_t> operands = {};  // or the rules of `enabled`
    double value = 0;                          // its sum, or how many of its rules are enabled
  };
  struct Reader {
    std::uint32_t node;
    double factor;
  };

  void add_goal(const Formula& goal);
  void note_changes();
  void add_to(std::uint32_t node, double change);
  void count_enabled_rules();
  double distance(const Node& node);
  double lack_of_nearest(const std::vector<std::uint32_t>& rules);

  const petri::Rules& rules_;
  petri::TokenGame tokens_;
  std::vector<Node> nodes_;                    // each after its operands
  std::vector<std::uint32_t> first_nodes_{0};  // by goal
  std::vector<std::vector<Reader>> by_place_;
  std::vector<std::vector<std::uint32_t>> by_rule_;  // the nodes `enabled`
  std::vector<std::uint32_t> enabled_nodes_, deadlock_nodes_;
  std::vector<double> distances_;                                // by node
  std::vector<std::pair<std::uint32_t, petri::Tokens>> before_;  // of the last move's places
  std::vector<std::uint32_t> news_, told_;
  std::vector<bool> in_news_;  // by goal
  std::uint64_t restarts_ = 0, tests_ = 0;
};

}  // namespace trawl
