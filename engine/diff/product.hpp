#pragma once

// Searches the pairs of beliefs that two models reach on the same trace, breadth first. Where the
// two can answer in other ways, it notes a difference, and goes on along the answers that they
// share.
//
// With marks a pair has one of two phases. While the models answer, the tester sees an output or
// silence. After silence they rest, and take or refuse an input. If both have marks the tester may
// also hurry, and give an input before the silence.

#include <array>
#include <cstdint>
#include <vector>

#include "engine/diff/side.hpp"
#include "engine/support/word_map.hpp"

namespace trawl::diff {

class Product {
 public:
  // A graph may be null. All arguments must outlive it.
  Product(const Compared& first, const Compared& second, std::array<const Graph*, 2> graphs,
          const DiffOptions& options, Job& job);

  // Goes on until it has compared so many pairs in all. Returns whether none is left. Throws
  // LimitReached, and keeps what it has found.
  bool search(std::uint64_t most_pairs);
  bool differs() const { return found_.count > 0; }
  std::uint64_t pairs() const { return next_; }
  Differences result() const;

 private:
  // In place of an output.
  static constexpr TextId kRefusal = kNoText - 1, kSilence = kNoText - 2;

  struct Pair {
    BeliefId first, second;
    std::uint32_t parent;
    TextId input, output;  // what has led here
  };
  // One thing that a side can do with an input, or with no input.
  struct Reaction {
    TextId output;
    Ways ways;
    BeliefId target = 0;  // of a refusal or of silence
  };
  using Reactions = std::vector<Reaction>;

  bool rests(const Pair& pair) const {
    return !is_marked_ || pair.output == kSilence || pair.output == kRefusal;
  }
  void add(const Pair& pair);
  void compare(const Pair& pair);
  bool is_left_out(TextId input);
  void compare(TextId input, Ways first, Ways second, bool resting);
  static void list_reactions(Side& side, TextId input, Ways ways, bool resting, Reactions& out);
  std::optional<BeliefId> target_of_match(const Reaction& own);
  void note_difference(TextId input, TextId output, Ways first, Ways second);
  void add_to_trace(TextId input, TextId output, std::vector<Difference::Exchange>& trace) const;

  const DiffOptions& options_;
  Job& job_;
  SharedTexts shared_;
  Side first_, second_;
  bool is_marked_, hurries_, has_cubes_, refusals_count_;

  std::vector<Pair> pairs_;
  std::uint32_t next_ = 0;
  // By phase. Most beliefs of the first meet one of the second, which needs no hashing.
  std::array<std::vector<BeliefId>, 2> partners_;
  std::array<WordMap, 2> further_pairs_;
  std::vector<std::optional<bool>> left_out_;  // by input
  Reactions ours_, theirs_;
  Texts kinds_;  // of the differences
  Differences found_;
};

}  // namespace trawl::diff
