#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/support/job.hpp"
#include "engine/testing/code/candidate_inputs.hpp"

// Explores a model input by input until each goal is met, or a budget of work is spent. Two orders
// take turns. One is breadth first, which finds short tests and can finish a finite model. The
// other goes on from whichever state has brought some comparison nearest to a result that it still
// lacks, and so climbs a counter to a distant limit. It reads no clock, so a seed gives one result.
namespace trawl {

class CodeSearch {
 public:
  static constexpr std::uint32_t kOutside = 0;  // the state before the start

  struct Edge {
    std::uint32_t source = kOutside, target = kOutside;
    TextId input = kNoText, output = kNoText;  // a refusal has no output, and stays where it is
    std::vector<std::uint32_t> goals = {};
    std::optional<std::uint32_t> model = {};  // as in a Step
  };
  // Whether a restriction allows a step that is so far from the start.
  using Allows = std::function<bool(const Response&, std::uint64_t depth)>;

  CodeSearch(Responder& responder, CodeGoals& goals, Allows allows, Job& job);

  // The work counts calls. With `goes_on` it does not stop once all goals are met.
  void run(std::uint64_t work, bool goes_on);

  // It has tried every input in every state.
  bool is_exhaustive() const { return is_exhaustive_; }
  bool is_met(std::uint32_t goal) const { return goal < met_.size() && met_[goal]; }
  std::size_t states() const { return states_.size(); }
  std::vector<Word> state(std::uint32_t number) const;
  // In the order of their sources' expansion. Of those that meet no goal, one is kept to each
  // target.
  const std::vector<Edge>& edges() const { return edges_; }
  const std::string& text(TextId id) const { return texts_[id]; }
  // None if it was not expanded.
  std::optional<bool> is_dead(std::uint32_t number) const;

 private:
  struct Known {
    std::uint64_t depth = 0;
    bool is_expanded = false, is_dead = false;
  };

  void explore(std::uint64_t end, bool goes_on);
  std::optional<std::uint32_t> next_state(bool greedy);
  void expand(std::uint32_t source);
  void add(std::uint32_t source, const std::string& input, Outcomes& outcomes);
  bool meets_new(const std::vector<std::uint32_t>& goals);
  bool comes_nearer(const CodeReadings& readings);
  bool has_met_all() const;

  Responder& responder_;
  CodeGoals& goals_;
  Allows allows_;
  Job& job_;
  CandidateInputs candidates_;

  Texts states_, texts_;
  std::vector<Known> known_;  // by state
  std::vector<Edge> edges_;
  std::size_t first_own_edge_ = 0;  // of the state that is being expanded
  std::uint32_t next_in_order_ = 1;
  std::vector<std::uint32_t> promising_;
  std::map<std::pair<std::uint32_t, int>, double> nearest_;  // by comparison and side
  std::vector<bool> met_;
  bool is_exhaustive_ = false, has_tried_all_ = true, has_cut_ = false;
};

}  // namespace trawl
