#include <fmt/format.h>

#include "formats/io/text.hpp"
#include "tools/help/synopsis.hpp"

namespace trawl::help {
namespace {

// A heading, and a text that starts at `column` on each of its lines.
std::string help_entry(const std::string& heading, const std::string& text, std::size_t column) {
  constexpr std::size_t kWidth = 80;
  std::string lines, line = "  " + heading + ' ';
  bool full = line.size() >= column;
  for (const std::string_view word : words_of(text)) {
    if (full || line.size() + 1 + word.size() > kWidth) {
      lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
      line.clear();
      full = false;
    }
    line = fmt::format("{:{}} {}", line, column - 1, word);
  }
  return lines + line + '\n';
}

std::string help_section(const char* title, const std::vector<Option>& options) {
  constexpr std::size_t kColumn = 26;
  std::string text = fmt::format("\n{}:\n", title);
  for (const Option& option : options)
    text += help_entry(option.heading(), option.explanation(), kColumn);
  return text;
}

std::string help_examples(const Usage& usage) {
  return fmt::format("\nExample:\n  {}\n", fmt::join(usage.examples, "\n  "));
}

}  // namespace

std::string program_help(const Synopsis& synopsis) {
  constexpr std::size_t kColumn = 13;
  std::string text = fmt::format("{}\n\nUsage: trawl COMMAND MODEL [OPTION...]\n\nCommands:\n",
                                 synopsis.program.summary);
  for (const Usage& command : synopsis.commands)
    text += help_entry(command.name, command.summary, kColumn);
  return text + help_section("Options", synopsis.program.options) +
         "\n'trawl COMMAND --help' gives a command's options and an example. The examples'\n"
         "data folder is in trawl's source, and is installed as share/trawl/data.\n";
}

std::string command_help(const Usage& command) {
  return fmt::format("{}\n\nUsage: {}\n", command.summary, command.pattern()) +
         help_section("Arguments", command.arguments) + help_section("Options", command.options) +
         help_section("Shared options", command.shared_options) + help_examples(command);
}

}  // namespace trawl::help
