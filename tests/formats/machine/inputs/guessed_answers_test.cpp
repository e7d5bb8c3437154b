// The oracle loads the chart once for each way to settle its guesses.

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/logic/check.hpp"
#include "engine/model/guesses.hpp"
#include "formats/logic/formula_text.hpp"
#include "tests/formats/machine/machine_testing.hpp"

namespace trawl::test {
namespace {

class RandomCase {
 public:
  explicit RandomCase(unsigned seed) : random_(seed) {}

  // The state `own` makes p and q the chart's own events.
  std::string chart(bool with_data) {
    std::string body;
    for (int state = 0; state < kStates; ++state) {
      body += fmt::format("<state id='s{}'>", state);
      for (const char* event : {"a", "b", "p", "q"}) {
        if (random_() % 5 >= 2) continue;
        // No comparison suggests 42.
        const bool guarded = with_data && *event == 'a';
        body += fmt::format("<transition event='{}' cond='{}' target='s{}'/>", event,
                            guarded ? pick({"_event.data == 1", "_event.data / 6 == 7"}) : "true",
                            random_() % kStates);
      }
      body += "</state>";
    }
    return scxml(body + R"(<state id="own"><transition event="a b p q"><raise event="p"/>
        <raise event="q"/></transition></state>)");
  }

  std::string formula(int depth) {
    if (depth == 0) return pick({"s1", "s2", "!s3", "deadlock", "enabled(b)", "enabled(a)"});
    const std::string shape = pick({"EX {0}", "AX {0}", "EF {0}", "AG {0}", "EG {0}", "AF {0}",
                                    "!{0}", "{0} & {1}", "E[{0} U {1}]", "A[{0} U {1}]"});
    const std::string first = formula(depth - 1);
    return '(' + fmt::format(fmt::runtime(shape), first, formula(depth - 1)) + ')';
  }

 private:
  static constexpr int kStates = 4;

  std::string pick(std::vector<std::string> texts) { return texts[random_() % texts.size()]; }

  std::mt19937 random_;
};

std::vector<Answer> answers_on(const std::string& chart, const std::vector<std::string>& formulas,
                               const LoadOptions& options, Job& job) {
  const ModelPtr model = load_text("m.scxml", chart, options);
  Vocabulary vocabulary(model->outline());
  std::vector<Question> questions{deadlock_question()};
  for (const std::string& text : formulas)
    questions.push_back({text, parse_formula(text, vocabulary)});
  return check(model, questions, job).list;
}

void compare_with_all_worlds(bool with_data) {
  Job job({.threads = 1});
  int known = 0, open = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomCase random(seed);
    const std::string chart = random.chart(with_data);
    std::vector<std::string> formulas{"max(s1 + s2)"};
    for (int i = 0; i < 12; ++i) formulas.push_back(random.formula(1 + i % 3));
    const std::vector<Answer> guessed = answers_on(chart, formulas, {}, job);
    std::vector<std::vector<Answer>> worlds;
    for (const char* inputs : {"a,b", "a,b,p", "a,b,q", "a,b,p,q"}) {
      const LoadOptions options{.overrides = {{"_inputs", inputs}},
                                .data = {{"a", "[undefined, 1, 2, 7, 8, 42]"}}};
      worlds.push_back(answers_on(chart, formulas, options, job));
    }
    for (std::size_t i = 0; i < guessed.size(); ++i) {
      SCOPED_TRACE(chart + '\n' + (i == 0 ? "deadlock" : formulas[i - 1]));
      const auto all_give = [&](const Answer& answer) {
        return std::ranges::all_of(worlds, [&](const std::vector<Answer>& world) {
          return world[i].holds == answer.holds && world[i].bound == answer.bound;
        });
      };
      ++(guessed[i].known() ? known : open);
      if (guessed[i].known()) {
        EXPECT_TRUE(all_give(guessed[i]));
      } else if (!with_data) {
        EXPECT_FALSE(all_give(worlds[0][i]));
      }
    }
  }
  EXPECT_GT(known, 100);
  EXPECT_GT(open, 50);
}

TEST(GuessedAnswers, StandExactlyIfNoWithheldEventChangesThem) { compare_with_all_worlds(false); }

TEST(GuessedAnswers, StandOnlyIfNoDataChangesThem) { compare_with_all_worlds(true); }

}  // namespace
}  // namespace trawl::test
