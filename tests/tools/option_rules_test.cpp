#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/testing/generate.hpp"
#include "formats/io/text.hpp"
#include "tests/support/program.hpp"

namespace trawl::test {
namespace {

// In a line, @ stands for the folder data/, % for a scratch folder, and '' for an empty word.
class OptionRules : public testing::Test {
 protected:
  Outcome run(std::string_view line) const {
    std::vector<std::string> arguments;
    for (const std::string_view word : words_of(line)) {
      if (word[0] == '@' || word[0] == '%') {
        arguments.emplace_back((word[0] == '@' ? source_file("data") : folder_) / word.substr(1));
      } else {
        arguments.emplace_back(word == "''" ? "" : word);
      }
    }
    return run_trawl(arguments);
  }

  void expect_refusals(std::initializer_list<std::pair<const char*, const char*>> cases) const {
    for (const auto& [line, message] : cases) {
      const Outcome outcome = run(line);
      EXPECT_EQ(outcome.exit, 2) << line;
      EXPECT_THAT(outcome.err, testing::HasSubstr(message)) << line;
    }
  }

 private:
  Scratch scratch_;
  std::filesystem::path folder_ =
      std::filesystem::path(scratch_.write("s.txt", "coin\n")).parent_path();
};

TEST_F(OptionRules, ACriterionTakesOnlyTheOptionsThatItReads) {
  const std::pair<std::string, std::vector<std::string>> readers[]{
      {"--extra-states 0", {"uio", "ds", "w", "wp", "hsi", "complete"}},
      {"--chain 2", {"switch"}},
      {"--requirements %s.txt", {"requirements"}},
      {"--outcome locked", {"scenarios"}},
      {"--scenario locked..unlocked", {"apco"}},
      {"--simulate 3", {"io-traces"}},
      {"--tests 100", {"usage"}},
      {"--weights %s.txt", {"usage"}}};
  for (const auto& [option, criteria] : readers) {
    for (const std::string& criterion : criterion_names()) {
      // The options are judged before the model is looked for.
      const Outcome outcome =
          run(fmt::format("tests %none.dot --criterion {} {}", criterion, option));
      const bool refused =
          outcome.err.find(" needs --criterion " + criteria[0]) != std::string::npos;
      EXPECT_EQ(refused, std::ranges::count(criteria, criterion) == 0)
          << criterion << ' ' << option;
    }
  }
}

TEST_F(OptionRules, AnOptionThatWouldBeDroppedIsRefused) {
  expect_refusals({
      {"explore @turnstile.dot --checkpoint-every 0", "--checkpoint-every needs --checkpoint"},
      {"tests @turnstile.dot --criterion io-traces --simulate 0", "--simulate must be at least 1"},
      {"tests @turnstile.dot --criterion edges --count -o %t.jsonl", "takes no -o"},
      {"tests @turnstile.dot --criterion apco --scenario max(locked)..locked",
       "a bound is neither"},
      {"replay @turnstile.dot %s.txt --chain 2", "--chain needs --criterion switch"},
      {"report @turnstile.dot --suite %s.txt -o %p.html --sample 3 --no-mutants",
       "--sample has no effect with --no-mutants"},
      {"rank @turnstile.dot %s.txt --weights %w", "--weights needs --by likelihood"},
      {"rank @turnstile.dot %s.txt --by limit-product --weights %w --limits %l",
       "--weights has no effect with --limits"},
      {"rank @turnstile.dot %s.txt --sample 5", "--sample needs --by mutation"},
      {"rank @turnstile.dot %s.txt --by likelihood --operators omit-arc", "--operators needs --by"},
      {"mutate @turnstile.dot --mutant omit-arc:1 --order 2", "--order is for a whole campaign"},
      {"mutate @turnstile.dot --mutant omit-arc:1 --sample 2", "--sample is for a whole campaign"},
      {"run @turnstile.dot --timeout 3", "--timeout needs --adapter"},
      {"run @turnstile.dot -o %a.jsonl --export %b.jsonl", "--export writes the same tests as -o"},
      {"run @turnstile.dot --suite %s.txt --steps 5", "--steps is for generated tests"},
      {"run @turnstile.dot --error-share 0.5", "--error-share needs --select mixed"},
      {"run @turnstile.dot --select any,mixed", "--select takes any alone"},
      {"run @turnstile.dot --duration 0", "--duration must be above 0"},
  });
  EXPECT_EQ(run("rank @turnstile.dot %s.txt --compare --sample 5").exit, 0);
  EXPECT_EQ(run("run @turnstile.dot --suite %s.txt --steps 5 --tests 2").exit, 0);
  EXPECT_THAT(run("explore @turnstile.dot -o %g.aut --store flat").err,
              testing::HasSubstr("have no effect"));
}

TEST_F(OptionRules, AValueIsNeitherEmptyNorOverruled) {
  expect_refusals({
      {"explore @turnstile.dot -o ''", "is empty"},
      {"explore @turnstile.dot --start ''", "--start is empty"},
      {"check @turnstile.dot --deadlock --ctl ''", "--ctl is empty"},
      {"check @turnstile.dot --deadlock --ctl {}", "--ctl is empty"},
      {"tests @turnstile.dot --criterion edges --inputs ''", "--inputs is empty"},
      {"mutate @turnstile.dot %s.txt --operators ''", "--operators is empty"},
      {"mutate @turnstile.dot %s.txt --mutant ''", "--mutant is empty"},
      {"explore @kanban.pnml --set cards1=1 --set cards1=2", "'cards1' is given two values"},
      {"explore @turnstile.dot --time ignore --time relative", "--time may be given only once"},
      {"tests @turnstile.dot --criterion edges --criterion w", "may be given only once"},
  });
}

TEST_F(OptionRules, AFormatRefusesWhatItCannotHonour) {
  ASSERT_EQ(run("explore @turnstile.dot -o %g.trawl").exit, 0);
  expect_refusals({
      {"explore %g.trawl --time relative", "--time has no effect on a .trawl file"},
      {"explore %g.trawl --wide-integers", "--wide-integers has no effect on a .trawl file"},
      {"explore @microwave.scxml --time relative",
       "--time relative has no effect on a .scxml file"},
      {"explore @kanban.pnml --net main", "--net has no effect on a .pnml file"},
      {"explore @kanban.pnml --start p", "--start has no effect on a .pnml file"},
  });
  EXPECT_EQ(run("explore @turnstile.dot --time relative --wide-integers --allow-read @.").exit, 0);
  EXPECT_EQ(run("explore %g.trawl --time absolute").exit, 0);
}

}  // namespace
}  // namespace trawl::test
