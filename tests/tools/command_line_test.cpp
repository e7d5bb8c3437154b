#include <filesystem>
#include <sstream>

#include <gtest/gtest.h>

#include "formats/io/text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sanitizers.hpp"

namespace trawl::test {
namespace {

// The entries below a heading of the help, without their further lines.
std::vector<std::string> help_entries(const std::string& help, const std::string& heading) {
  std::istringstream lines(help.substr(help.find('\n' + heading + '\n') + heading.size() + 2));
  std::vector<std::string> entries;
  for (std::string line; std::getline(lines, line) && !line.empty();)
    if (line[2] != ' ') entries.push_back(line.substr(2));
  return entries;
}

TEST(CommandLine, EveryExampleInTheHelpWorks) {
  SKIP_UNDER_SANITIZERS("the manual's examples take the same paths");
  const std::vector<std::string> commands = help_entries(run_trawl({"--help"}).out, "Commands:");
  ASSERT_GE(commands.size(), 12);
  const std::string program_folder = std::filesystem::path(trawl_program()).parent_path();
  for (const std::string& entry : commands) {
    const std::string command(words_of(entry)[0]);
    const Outcome help = run_trawl({command, "--help"});
    ASSERT_EQ(help.exit, 0) << command;
    EXPECT_EQ(run_trawl({"help", command}).out, help.out);
    const std::vector<std::string> examples = help_entries(help.out, "Example:");
    ASSERT_FALSE(examples.empty()) << command;
    EXPECT_TRUE(examples.back().starts_with("trawl " + command + ' ')) << examples.back();

    const Scratch scratch;
    std::filesystem::create_directory_symlink(source_file("data"), scratch.path("data"));
    for (const std::string& example : examples) {
      const Outcome outcome = Process({"sh", "-c", R"(cd "$0" && PATH="$1:$PATH" && )" + example,
                                       scratch.path(), program_folder})
                                  .wait();
      EXPECT_EQ(outcome.exit, 0) << example << '\n' << outcome.err;
    }
  }
}

TEST(CommandLine, SaysWhatIsWrongAndSuggestsAName) {
  const std::pair<const char*, const char*> cases[]{
      {"exlpore @kanban.pnml", "there is no command 'exlpore'; did you mean 'explore'?"},
      {"help mutat", "did you mean 'mutate'?"},
      {"--versoin", "did you mean '--version'?"},
      {"--json explore @kanban.pnml", "'--json' must come after the command"},
      {"explore", "MODEL is required\nSee 'trawl explore --help'."},
      {"explore @kanban.pnml --seed", "--seed needs a value"},
      {"explore @kanban.pnml --seed 1 --seed 2", "--seed may be given only once"},
      {"@kanban.pnml", "did you mean 'trawl explore "},
      {"tests @turnstile.dot", "--criterion is required: one of states, edges,"},
      {"explore @kanban.pnmll", "did you mean '.pnml'?"},
      {"explore @kanban.pnml --set crads1=1", "did you mean 'cards1'?"},
      {"explore @insulin-pump.cpn --set huors=1", "did you mean 'hours'?"},
      {"explore @turnstile.dot -o graph.trwal", "did you mean '.trawl'?"},
      {"tests @turnstile.dot --criterion edges -o suite.jsnol", "did you mean '.jsonl'?"},
      {"mutate @turnstile.dot -o /dev/null --operators omit-ark", "did you mean 'omit-arc'?"},
      {"explore @kanban.pnml more", "'more' is one argument too many"},
      {"explore --thread=2 @kanban.pnml", "no option '--thread'; did you mean '--threads'?"},
      {"tests @turnstile.dot --critrion edges", "did you mean '--criterion'?"},
      {"tests @turnstile.dot --criterion edge", "did you mean 'edges'?"},
      {"bench @turnstile.dot --criterion edges,swich", "did you mean 'switch'?"},
      {"explore @kanban.pnml --search best", "--search: 'best' is not one of bfs, dfs"},
      {"explore @kanban.pnml --search dsf", "did you mean 'dfs'?"},
      {"rank @turnstile.dot s.jsonl --by covrage", "did you mean 'coverage'?"},
      {"explore @kanban.pnml --time relativ", "did you mean 'relative'?"},
      {"explore @kanban.pnml --time-limit nan", "'nan' is not a positive number"},
      {"explore @kanban.pnml --max-memory lots", "'lots' is not a size such as 500M"},
      {"bench @kanban.pnml -o times.cvs", "did you mean '.csv'?"},
      {"bench @kanban.pnml --threads 1,0", "--threads"},
      {"", "give a command"}};
  for (const auto& [line, message] : cases) {
    std::vector<std::string> arguments;
    for (const std::string_view word : words_of(line))
      arguments.emplace_back(word[0] == '@' ? source_file("data") / word.substr(1) : word);
    const Outcome outcome = run_trawl(arguments);
    EXPECT_EQ(outcome.exit, 2) << line;
    EXPECT_EQ(outcome.out, "") << line;
    EXPECT_NE(outcome.err.find(message), std::string::npos) << line << '\n' << outcome.err;
  }
}

TEST(CommandLine, TheManualNamesEveryCommandAndSharedOption) {
  const std::string manual = contents_of(source_file("docs/commands.md"));
  for (const auto& entries : {help_entries(run_trawl({"--help"}).out, "Commands:"),
                              help_entries(run_trawl({"explore", "-h"}).out, "Shared options:")}) {
    for (const std::string& entry : entries)
      EXPECT_NE(manual.find('`' + std::string(words_of(entry)[0])), std::string::npos) << entry;
  }
}

}  // namespace
}  // namespace trawl::test
