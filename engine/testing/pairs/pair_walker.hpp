#pragma once

// Makes long tests for ordered pairs, one step at a time. Where a model can come back to its
// states, two rounds cover all pairs: one meets each element that begins an open pair, and the next
// each that completes one. Where it cannot, it is better to complete a pair whenever that is
// possible. So each test is tried both ways. If no step leads on, random walks look for the nearest
// element that does, and the way to it is shortened.

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/testing/pairs/element_game.hpp"
#include "engine/testing/pairs/open_pairs.hpp"
#include "engine/testing/partial/way_out.hpp"

namespace trawl {

struct PairTest {
  Choices run;
  Meetings meetings;
  std::uint64_t gain = 0;  // the open pairs that it covered when it was made
};

class PairWalker {
 public:
  // The open pairs and the options must outlive it.
  PairWalker(const ModelPtr& model, const PairTerms& terms, const OpenPairs& open,
             const TestOptions& options, Job& job);

  // A test that keeps to the options and covers some open pair, if it finds one. It starts with
  // `beginning`. A search for the way on takes up to `patience` steps, and none begins once work()
  // has reached `until`.
  std::optional<PairTest> find_test(const Choices& beginning, std::uint64_t patience, Work until);
  Meetings meetings_of(const Choices& run);
  Work work() const { return game_->work() + work_; }

 private:
  enum class Aim { begin, complete, either };

  Choices walk(const Choices& beginning, bool in_rounds, std::uint64_t max_length);
  void take(std::uint32_t choice);
  void choose_aims(Aim aim);
  bool step_towards_aims(Aim aim);
  bool search_for_aims();
  std::optional<PairTest> finished(Choices run);
  void drop_idle_steps(PairTest& test);

  PairTerms terms_;
  const OpenPairs& open_;
  const TestOptions& options_;
  Job& job_;
  std::shared_ptr<ElementGame> game_;
  WayOut way_out_;
  Random random_;
  Work work_ = 0, until_ = 0;
  std::uint64_t patience_ = 0;

  // Of the present walk.
  PairProgress progress_;
  Choices run_;
  std::size_t useful_ = 0;  // the steps up to the last that completed a pair
  std::vector<Word> beginners_, aims_;
};

}  // namespace trawl
