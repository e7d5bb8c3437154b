#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/logic/check.hpp"
#include "formats/logic/formula_text.hpp"
#include "formats/restrict.hpp"
#include "tests/engine/logic/deadlines/timed_systems.hpp"
#include "tests/engine/logic/deadlines/timed_words.hpp"

namespace trawl::test {
namespace {

// A random formula, which judges a run straight by the definitions.
class TimedFormula {
 public:
  TimedFormula(int depth, std::mt19937& random) : negated_(random() % 3 == 0) {
    if (depth == 0) {
      atom_ = static_cast<int>(random() % (kFiredAtom + 1));
      return;
    }
    op_ = "&|XFFGGU"[random() % 8];
    if (random() % 4 != 0) limit_ = random() % (kLatestDeadline + 1);
    if (op_ == '&' || op_ == '|' || op_ == 'U') operands_.emplace_back(random() % depth, random);
    operands_.emplace_back(depth - 1, random);
  }

  std::string text() const {
    const std::string sign = negated_ ? "!" : "";
    if (operands_.empty()) return sign + atom_text(atom_);
    const bool is_timed = limit_ && op_ != '&' && op_ != '|' && op_ != 'X';
    return fmt::format("{}({} {}{} {})", sign, operands_.size() == 2 ? operands_[0].text() : "",
                       op_, is_timed ? fmt::format("<={}", *limit_) : "", operands_.back().text());
  }

  struct Reading {
    const TimedSystem& system;
    const TimedWord& word;
    bool beyond_end = false;  // what all questions about later positions give
  };

  // Whether the run shows that the formula has this value at the position.
  bool shows(const Reading& run, std::size_t at, bool value) const {
    value = value != negated_;
    if (operands_.empty()) return run.system.holds(run.word.positions[at], atom_) == value;
    const auto operand_shows = [&](const TimedFormula& one) { return one.shows(run, at, value); };
    if (op_ == (value ? '&' : '|')) return std::ranges::all_of(operands_, operand_shows);
    if (op_ == '&' || op_ == '|') return std::ranges::any_of(operands_, operand_shows);
    if (op_ != 'X') return shows_until(run, at, value == (op_ != 'G'), value);
    const std::optional<std::size_t> next = after(run.word, at);
    return next ? operands_[0].shows(run, *next, value) : run.beyond_end;
  }

 private:
  static std::optional<std::size_t> after(const TimedWord& word, std::size_t at) {
    return at + 1 < word.positions.size() ? at + 1 : word.loop_start;
  }

  // That the last operand gets the value in time, or else that it has it throughout.
  bool shows_until(const Reading& run, std::size_t at, bool once, bool value) const {
    std::int64_t passed = 0;
    for (std::size_t step = 0; step <= run.word.positions.size() * (limit_.value_or(0) + 2);
         ++step) {
      if (operands_.back().shows(run, at, value) == once) return once;
      if (op_ == 'U' && operands_[0].shows(run, at, value) != once) return !once;
      const std::optional<std::size_t> next = after(run.word, at);
      if (!next) return run.beyond_end;
      passed += run.word.waits[std::exchange(at, *next)];
      if (limit_ && passed > *limit_ * run.word.unit) return !once;
    }
    return !once && !limit_;  // time stands still
  }

  bool negated_;
  char op_ = 0;
  int atom_ = 0;
  std::optional<std::int64_t> limit_;
  std::vector<TimedFormula> operands_;
};

// Walks that end in a dead state or come back to a position. A chart waits by half units.
std::vector<TimedWord> random_lassos(const TimedSystem& system, std::mt19937& random) {
  std::vector<TimedWord> lassos;
  const std::int64_t unit = std::min<std::int64_t>(system.fine_unit(), 2);
  const std::size_t events = system.events().size();
  for (int walk = 0; walk < 40; ++walk) {
    TimedWord word{unit, {system.start(unit)}};
    for (int tries = 0; tries < 80 && word.positions.size() < 10 && !word.loop_start; ++tries) {
      const Position at = word.positions.back();
      const auto [least, limit] = system.waits(at);
      const std::int64_t most = limit.value_or(kLatestDeadline * unit + 1);
      const std::int64_t wait = random() % 2 == 0 ? most : least + random() % (most - least + 1);
      if (const auto next = system.after(at, wait, static_cast<int>(random() % events), unit)) {
        const std::size_t earlier =
            std::ranges::find(word.positions, next) - word.positions.begin();
        word.add(wait, *next);
        if (earlier + 1 < word.positions.size() && random() % 2 == 0) word.close_at(earlier);
      } else if (system.is_dead(at)) {
        word.end_dead();
      }
    }
    if (word.loop_start) lassos.push_back(std::move(word));
  }
  return lassos;
}

template <class System>
void judge_on_seeds(unsigned seeds) {
  int held = 0, failed = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const System system(seed);
    const ModelPtr model = system.model();
    Vocabulary names(model->outline());
    std::mt19937 random(seed);
    // The walks need not be fair, so under fairness only the two forms are compared.
    const bool fairly = seed % 4 == 3;
    if (fairly) names.assume({{system.action(2)}, {system.action(3)}});
    const auto lassos = fairly ? std::vector<TimedWord>() : random_lassos(system, random);
    std::vector<TimedFormula> formulas;
    std::vector<Question> questions;
    for (int count = 0; count < 8; ++count) {
      // The first form may be asked as CTL, and the second always gets an automaton.
      const std::string text = formulas.emplace_back(1 + count % 3, random).text();
      for (const std::string& form : {text, text + " | X false"})
        questions.push_back({form, parse_ltl(form, names)});
    }
    Job job({.threads = 1});
    const Answers answers = check(model, questions, job);
    const Answers within = check(restricted(model, {.max_depth = 3}), questions, job);
    for (std::size_t i = 0; i < questions.size(); ++i) {
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, questions[i].name));
      const Answer& answer = answers.list[i];
      const TimedFormula& formula = formulas[i / 2];
      ASSERT_TRUE(answer.holds);
      EXPECT_EQ(answer.holds, answers.list[i ^ 1].holds);
      EXPECT_EQ(answer.standstill.has_value(), answers.list[i ^ 1].standstill.has_value());
      EXPECT_TRUE(!within.list[i].known() || !within.list[i].exact ||
                  within.list[i].holds == answer.holds);
      ++(*answer.holds ? held : failed);
      if (*answer.holds) {
        for (const TimedWord& lasso : lassos)
          ASSERT_FALSE(formula.shows({system, lasso}, 0, false));
        continue;
      }
      const Trace trace = answer.trace.value_or(Trace());
      const std::optional<TimedWord> word = replayed(system, trace);
      ASSERT_TRUE(word);
      EXPECT_TRUE(formula.shows({system, *word, trace.loop_start.has_value()}, 0, false));
    }
  }
  EXPECT_GT(std::min(held, failed), 50);
}

TEST(TimedLtl, NetsAgreeWithTheDefinition) { judge_on_seeds<RandomNet>(16); }

TEST(TimedLtl, ChartsAgreeWithTheDefinition) { judge_on_seeds<RandomChart>(10); }

}  // namespace
}  // namespace trawl::test
